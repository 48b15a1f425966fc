import sqlite3
from contextlib import closing
from pathlib import Path

import attrs
import pytest

from ledger import Campaign
from ledger.rules import endurance
from ledger.store import snapshots
from ledger.store.database import Database
from ledger.store.rows import Sealed
from projections import verifying


@pytest.fixture
def played(hero):
    hero.prepare_script("add Ann STUN=500\n" + "adjust Ann --stun -1\n" * 98)
    return hero


def edit(*statements):
    """What someone with a SQLite shell, and the will to drop the triggers, can do."""
    with closing(sqlite3.connect("campaign.db", isolation_level=None)) as connection:
        for guard in ("refuses_update", "refuses_delete", "takes_only_the_next"):
            connection.execute(f"DROP TRIGGER IF EXISTS log_{guard}")
        for statement, *values in statements:
            connection.execute(statement, values)


def resealed(number, /, **changes):
    with Campaign.open("campaign.db") as campaign:
        row = attrs.evolve(campaign.journal.row(number), hash="", **changes)
    return "UPDATE stored_events SET state = ? WHERE rowid = ?", Sealed.of(row).data, number


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda: ("DELETE FROM stored_events WHERE rowid = 40",), "entry 40: it is missing"),
        (lambda: ("UPDATE stored_events SET topic = 'undo' WHERE rowid = 40",), "entry 40: it is filed under"),
        (lambda: ("UPDATE stored_events SET state = 'text' WHERE rowid = 40",), "entry 40: its bytes"),
        (lambda: resealed(40, by="someone else"), "entry 41: it does not follow"),
        (lambda: resealed(100, parent=50), "entry 100: it points at the wrong"),
        (lambda: resealed(100, number=7), "entry 100: entry 7 stands in its place"),
    ],
)
def test_verify_names_the_first_bad_entry_and_the_way_back(played, change, said):
    edit(change())
    error = played.refused("verify")
    assert said in error
    assert "hero restore" in error


def test_a_receipt_holds_as_the_log_grows(played):
    receipt = played.ok("receipt").strip()
    played.ok("undo")
    assert played.json("verify --receipt", f"Tonight's: {receipt.upper()}!")["receipt_covers"] == 100
    assert "not a whole receipt" in played.refused("verify --receipt", receipt[:-3], status=2)


def test_only_a_receipt_shows_a_shortened_or_rewritten_log(played):
    receipt = played.ok("receipt").strip()
    edit(("DELETE FROM stored_events WHERE rowid = 100",))
    assert played.json("verify")["ok"]
    assert "shortened" in played.refused("verify --receipt", receipt)
    played.ok("adjust Ann --stun 5")
    assert played.json("verify")["ok"]
    assert "not the one in the receipt" in played.refused("verify --receipt", receipt)


@pytest.mark.parametrize(
    "statement", ["UPDATE snapshots SET state = x'00'", "DELETE FROM snapshots", "DROP TABLE snapshots"]
)
def test_lost_snapshots_cost_only_time(played, statement):
    edit((statement,))
    assert played.character("Ann")["stun"] == 402
    played.ok("retract 50")
    assert played.character("Ann")["stun"] == 403
    played.ok("rebuild")
    assert played.json("verify")["snapshots"] == 4


def test_verify_finds_a_well_sealed_snapshot_of_the_wrong_state(played):
    with Campaign.open("campaign.db") as campaign:
        forged = snapshots.freeze(campaign.as_of(3), campaign.journal.row(64))
    with closing(Database(Path("campaign.db"))) as database:
        database.keep_snapshots([forged])
    error = played.refused("verify")
    assert "snapshot at entry 64" in error
    assert "hero rebuild" in error


def test_verify_changes_nothing_and_rebuild_puts_the_guards_back(played):
    edit()
    before = Path("campaign.db").read_bytes()
    played.ok("verify")
    assert Path("campaign.db").read_bytes() == before
    played.ok("rebuild")
    with closing(sqlite3.connect("campaign.db")) as connection, pytest.raises(sqlite3.IntegrityError):
        connection.execute("DELETE FROM stored_events")


def test_a_long_log_is_checked_by_two_processes_with_the_same_findings(hero, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(endurance, "for_move", lambda inches: 3)
        hero.script("add Ann\nmove Ann 2\n" + "note On\n" * 40)
    hero.ok("fights")
    alone = hero.json("verify")
    monkeypatch.setattr(verifying, "LONG", 10)
    assert hero.json("verify") == alone
    assert (alone["rules_changed"], alone["snapshots"], alone["read_models"]) == ([3], 1, True)
