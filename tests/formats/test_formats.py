"""A campaign stored by any release, and a script written for it, keep working."""

import json
import shutil

import pytest

from ledger import Campaign
from ledger.commands import SUBJECT_OF
from ledger.entries import CORRECTIONS, MOVES, PLAY
from ledger.model.events import KINDS
from ledger.model.vocabulary import FlagKind
from ledger.store import rows
from tests.formats import freeze

DERIVED_TODAY = ("dcv", "bomr", "hours_to_heal")


@pytest.fixture(params=range(1, rows.FORMAT + 1))
def expected(request, bare):
    folder = freeze.FOLDER / str(request.param)
    shutil.copy(folder / "campaign.db", "campaign.db")
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("first", ["receipt", "rebuild"])
def test_it_opens_verifies_and_replays_to_the_same_numbers(bare, expected, first):
    bare.ok(first)
    assert bare.json("verify --receipt", expected["receipt"])["ok"]
    with Campaign.open("campaign.db") as campaign:
        assert freeze.numbers(campaign) == expected["numbers"]
    status = bare.json("status")
    assert status["campaign"].items() >= expected["status"]["campaign"].items()
    for now, then in zip(status["characters"], expected["status"]["characters"], strict=True):
        assert now.keys() >= then.keys()
        assert all(now[field] == value for field, value in then.items() if field not in DERIVED_TODAY)


def test_all_of_it_can_be_read_and_played_on(bare, expected):
    for line in ("replay", "log --record", "log --record --json", "stats", "report -o all.html", "export --format csv"):
        assert bare.ok(line)
    bare.ok("insert 2 note An afterthought")
    bare.ok("note And on we go")
    assert (
        bare.json("verify --receipt", expected["receipt"])["entries"] == expected["status"]["campaign"]["entries"] + 2
    )


def test_every_entry_would_be_decided_the_same_today(bare, expected):
    assert bare.json("verify")["rules_changed"] == []


def test_no_command_or_option_has_gone(expected):
    today = freeze.interface()
    assert {name: set(flags.split()) - set(today[name]) for name, flags in expected["interface"].items()} == {
        name: set() for name in expected["interface"]
    }


def test_no_stored_shape_changes_without_a_new_format():
    assert freeze.shapes() == (freeze.FOLDER / str(rows.FORMAT) / "shapes.txt").read_text(encoding="utf-8")


def test_the_latest_sample_holds_every_kind_of_everything(tmp_path):
    with Campaign.open(shutil.copy(freeze.FOLDER / str(rows.FORMAT) / "campaign.db", tmp_path)) as campaign:
        assert freeze.contents(campaign) == {
            "rows": {PLAY, *CORRECTIONS, *MOVES},
            "commands": set(SUBJECT_OF),
            "events": set(KINDS),
            "flags": set(FlagKind),
        }
