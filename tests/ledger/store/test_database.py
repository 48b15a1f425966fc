import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from freezegun import freeze_time

from ledger import Campaign
from ledger.errors import Conflict
from ledger.store.database import Database

ODD_NAME = "odd name#1 %20 mode=memory.db" if sys.platform == "win32" else "odd ?name#1 %20 mode=memory.db"


@pytest.fixture
def path(tmp_path):
    with Campaign.create(tmp_path / ODD_NAME) as campaign:
        campaign.enter("add", name="Ann", values={"STUN": 99})
        return campaign.journal.database.path


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE stored_events SET state = x'00'",
        "DELETE FROM stored_events",
        "INSERT OR REPLACE INTO stored_events VALUES ('campaign', 2, 'entry', x'00')",
        "INSERT OR REPLACE INTO stored_events (rowid, originator_id, originator_version) VALUES (1, 'campaign', 3)",
        "INSERT INTO stored_events VALUES ('campaign', 4, 'entry', x'00')",
        "INSERT INTO stored_events VALUES ('other', 3, 'entry', x'00')",
    ],
)
def test_the_database_itself_refuses_anything_but_the_next_row(path, statement):
    with closing(sqlite3.connect(path)) as connection, pytest.raises(sqlite3.IntegrityError, match="only grows"):
        connection.execute(statement)


def test_the_view_gives_each_row_as_json(path):
    with closing(sqlite3.connect(path)) as connection:
        found = connection.execute("SELECT entry, json_extract(json, '$.entries[0].kind') FROM record").fetchall()
    assert found == [(1, "init"), (2, "add")]


def test_closing_leaves_one_file(path):
    assert list(path.parent.iterdir()) == [path]


def test_an_entry_says_when_and_by_whom(path, monkeypatch):
    monkeypatch.setenv("HERO_USER", "the GM")
    with freeze_time("2031-03-04 19:30:00"), Campaign.open(path) as campaign:
        row = campaign.enter("note", text="Dusk").row
    assert (row.at, row.by, row.entries[0].at) == ("2031-03-04T19:30:00+00:00", "the GM", row.at)


def test_the_environment_cannot_move_the_store(path, monkeypatch):
    monkeypatch.setenv("PERSISTENCE_MODULE", "eventsourcing.popo")
    monkeypatch.setenv("SQLITE_DBNAME", ":memory:")
    with Campaign.open(path) as campaign:
        campaign.enter("note", text="Kept")
    with Campaign.open(path) as campaign:
        assert campaign.journal.tip == 3


def interrupt_next_append(monkeypatch, path):
    """Another writer takes 5 STUN just before the next append."""
    append = Database.append

    def interrupted(self, sealed):
        monkeypatch.setattr(Database, "append", append)
        with Campaign.open(path) as other:
            other.enter("adjust", target="Ann", stun=-5)
        append(self, sealed)

    monkeypatch.setattr(Database, "append", interrupted)


def test_after_a_conflict_a_command_is_decided_again_with_the_same_dice(path, monkeypatch):
    with Campaign.open(path, seed=4) as campaign, campaign.batch(keep=False):
        alone = campaign.enter("hurt", target="Ann", dice="3d6")
    interrupt_next_append(monkeypatch, path)
    with Campaign.open(path, seed=4) as campaign:
        second = campaign.enter("hurt", target="Ann", dice="3d6")
        assert (second.number, second.row.entries[0].dice) == (4, alone.row.entries[0].dice)
        assert campaign.character("Ann").stun == alone.after.characters["#2.0"].stun - 5


@pytest.mark.parametrize("act", [Campaign.undo, lambda campaign: campaign.retract("last")])
def test_undo_and_corrections_do_not_strike_another_writers_entry(path, monkeypatch, act):
    interrupt_next_append(monkeypatch, path)
    with Campaign.open(path) as campaign:
        with pytest.raises(Conflict):
            act(campaign)
        assert (campaign.character("Ann").stun, campaign.journal.tip) == (94, 3)


@pytest.mark.parametrize("content", [b"", b"just some text, long enough to fill a header " * 5, None])
def test_someone_elses_file_is_left_as_it_is(bare, content):
    if content is None:
        with closing(sqlite3.connect("campaign.db")) as connection:
            connection.execute("CREATE TABLE recipes (name)")
    else:
        Path("campaign.db").write_bytes(content)
    before = Path("campaign.db").read_bytes()
    for line in ("status", "note hello", "rebuild", "export"):
        assert "not a heroledger campaign" in bare.refused(line)
    assert "never overwritten" in bare.refused("init")
    assert [(file.name, file.read_bytes()) for file in Path().iterdir()] == [("campaign.db", before)]


def test_a_mistyped_path_is_not_created(bare):
    assert "`hero init`" in bare.refused("-f typo.db note hello")
    assert "no/such" in bare.refused("-f no/such/folder.db init").replace("\\", "/")
    assert "no preset" in bare.refused("init --rules homebrew")
    assert list(Path().iterdir()) == []
