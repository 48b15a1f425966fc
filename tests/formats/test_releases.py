"""What each earlier release gave for its frozen campaign, taken by running that release. Never change a figure."""

import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from tests.formats import freeze

GAVE = {
    "1": (
        "heroledger:85:dd464e23227072727bba49d84976e76a",
        "a0853af1b662a31a6665ba9428ee28274041bc7785022a0ea7b9094db473548d",
    ),
    "2": (
        "heroledger:144:c9e8725a8ba558d64d394571ba93df8b",
        "3568a572a532641b06148382634689a02ac7dcc91246a9227cbd8f57b51f97c3",
    ),
}
"""By format: the receipt, and the SHA-256 of the export."""


@pytest.fixture
def first(bare):
    shutil.copy(freeze.FOLDER / "1" / "campaign.db", "campaign.db")
    return bare


@pytest.mark.parametrize("release", GAVE)
def test_the_same_receipt_and_the_same_bytes_exported_imported_and_restored(bare, release):
    receipt, export = GAVE[release]
    for name in ("campaign.db", "backup.db"):
        shutil.copy(freeze.FOLDER / release / "campaign.db", name)
    bare.ok("export -o saved.jsonl")
    assert sha256(Path("saved.jsonl").read_bytes()).hexdigest() == export
    bare.ok("-f again.db import saved.jsonl")
    bare.ok("-f restored.db restore backup.db")
    assert {bare.ok(f"-f {name}.db receipt").strip() for name in ("campaign", "again", "restored")} == {receipt}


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
