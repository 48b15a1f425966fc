"""The public face, as `docs/python.md` gives it."""

import pytest

from cli.grammar import verb_for
from ledger import Campaign, Conflict, Malformed, Marks, StorageError
from ledger.commands import SUBJECT_OF, command_class


@pytest.fixture
def campaign(tmp_path):
    with Campaign.create(tmp_path / "campaign.db") as campaign:
        campaign.enter("add", name="Ann")
        yield campaign


@pytest.mark.parametrize(
    ("kind", "fields", "said"),
    [
        ("weapon", {"actors": ["Ann"], "item": {"name": "axe", "damage": "1d6", "kiling": True}}, "no field 'kiling'"),
        ("enlist", {"recruits": [{"name": "Bob", "valeus": {}}]}, "no field 'valeus'"),
        ("roll", {"dice": "3d6", "rolls": {"roll": [4, 5, 6]}}, "only one 'roll'"),
        ("roll", {"dice": "3d6", "rolls": {"roll": None}}, "cannot be read"),
        ("check", {"actor": "Ann", "skill": "INT", "rolls": {"roll": 9}}, "no use for 'roll'"),
    ],
)
def test_nothing_given_is_passed_over_in_silence(campaign, kind, fields, said):
    with pytest.raises(Malformed, match=said):
        campaign.enter(kind, **fields)
    assert len(list(campaign.story())) == 2


def test_programs_and_the_command_line_take_the_same_rolls():
    for kind in SUBJECT_OF.keys() - {"enlist"}:
        assert set(command_class(kind).rolls) == {each.field for each in verb_for(kind).params if each.is_roll}


def test_changing_a_state_that_was_handed_out_changes_nothing(campaign):
    campaign.state.characters.clear()
    campaign.enter("note", text="Hello", marks=Marks(secret=1)).after.characters.clear()
    assert campaign.character("Ann").stun == 20


def test_a_batch_that_another_writer_overtakes_is_a_conflict(campaign, tmp_path):
    def overtaken():
        with campaign.batch(), Campaign.open(tmp_path / "campaign.db") as other:
            campaign.enter("add", name="Bob")
            other.enter("add", name="Cat")

    with pytest.raises(Conflict):
        overtaken()
    assert [each.name for each in campaign.state.characters.values()] == ["Ann", "Cat"]


def test_a_closed_campaign_says_so(campaign):
    campaign.close()
    with pytest.raises(StorageError, match="has been closed"):
        campaign.enter("note", text="Too late")


def test_a_login_name_need_not_be_text(campaign, monkeypatch):
    monkeypatch.setenv("HERO_USER", "Zo\udceb\x1b")
    assert campaign.enter("note", text="Hello").row.by == "Zo"
