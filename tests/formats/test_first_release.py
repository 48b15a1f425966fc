"""What the release of format 1 gave for its frozen campaign, taken by running that release. Never change a figure."""

import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from tests.formats import freeze

RECEIPT = "heroledger:85:dd464e23227072727bba49d84976e76a"
EXPORT = "a0853af1b662a31a6665ba9428ee28274041bc7785022a0ea7b9094db473548d"


@pytest.fixture
def first(bare):
    shutil.copy(freeze.FOLDER / "1" / "campaign.db", "campaign.db")
    return bare


def test_the_same_receipt_and_the_same_bytes_exported_and_imported(first):
    first.ok("export -o saved.jsonl")
    assert sha256(Path("saved.jsonl").read_bytes()).hexdigest() == EXPORT
    first.ok("-f again.db import saved.jsonl")
    assert [first.ok(f"-f {name} receipt").strip() for name in ("campaign.db", "again.db")] == [RECEIPT] * 2


@pytest.mark.parametrize(
    ("correction", "restated", "flagged", "orc_body"),
    [
        ("insert --cascade 2 rules book", 24, [27, 28, 35, 40, 41, 45, 46, 50], -3),
        ("insert --cascade 2 rules scifi", 11, [31, 46], -12),
        ("amend --cascade 2 STR=10", 2, [], -13),
        ("insert --cascade 4 armour Orc1-2 hide 3 --innate", 9, [], -6),
    ],
)
def test_the_same_outcome_of_a_correction(first, correction, restated, flagged, orc_body):
    result = first.json(correction)["result"]
    assert (len(result["restated"]), result["flagged"], first.character("Orc2")["body"]) == (
        restated,
        flagged,
        orc_body,
    )


def test_its_session_file_keeps_aim_called_off(first):
    assert "rules house aim-called=off" in first.ok("export --format session")


def test_amending_someone_added_with_no_side_leaves_them_in_the_party(hero, monkeypatch):
    with monkeypatch.context() as old_release:
        old_release.setattr("ledger.commands.roster.FOES", None)
        old_release.setattr("ledger.model.state.State.has_begun", False)
        hero.script("session start\nadd Gob --shelve --label gob\nspawn Gob\nadd Bo STUN=7319 --label bo")
    hero.script("amend gob DEX=18\namend bo DEX=18")
    assert (hero.character("Gob1")["side"], "7319" in hero.ok("replay --players")) == ("party", True)
