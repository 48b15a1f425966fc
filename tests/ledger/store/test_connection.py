"""The file is whole by itself, reading changes nothing, and only damage is called damage."""

import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from ledger import Campaign, StorageError
from ledger.errors import Corrupt, Damaged
from ledger.store import connection, failures, rows
from ledger.store.connection import Connection
from projections import readmodels

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows lets nobody move a file that is open")
PATH = Path("campaign.db")


def entries_in_a_copy():
    """Another process copies it, since this one would drop its own locks."""
    program = "import shutil; shutil.copyfile('campaign.db', 'copy.db')"
    subprocess.run([sys.executable, "-S", "-c", program], check=True)
    with Campaign.open("copy.db") as copy:
        return copy.verify().entries


def version_of(path):
    with closing(sqlite3.connect(path)) as sql:
        return sql.execute("PRAGMA user_version").fetchone()[0]


def test_a_copy_has_every_acknowledged_entry(hero):
    with Campaign.open(PATH) as campaign, Campaign.open(PATH, read_only=True) as idle:
        for text in ("One", "Two"):
            assert campaign.enter("note", text=text).number == entries_in_a_copy() == idle.tip_on_disk()


@pytest.mark.parametrize("read_only", [False, True])
def test_a_read_holds_up_no_writer_and_finishes_the_checkpoint_that_it_prevented(hero, read_only):
    with Campaign.open(PATH) as campaign, closing(Connection(PATH, read_only=read_only)) as reader:
        with reader.reading() as sql:
            sql.execute("BEGIN")
            sql.execute("SELECT count(*) FROM stored_events").fetchall()
            campaign.enter("note", text="During the read")
            assert entries_in_a_copy() == 1
            sql.rollback()
        assert entries_in_a_copy() == 2


def test_a_query_of_the_read_models_finishes_the_checkpoint_too(hero):
    with Campaign.open(PATH) as campaign, Campaign.open(PATH) as other:
        with readmodels.current(other):
            campaign.enter("note", text="During the query")
        assert entries_in_a_copy() == 2


def test_after_a_strangers_read_the_next_look_makes_the_file_whole(hero):
    with Campaign.open(PATH) as campaign, closing(sqlite3.connect(PATH, isolation_level=None)) as stranger:
        stranger.execute("BEGIN")
        stranger.execute("SELECT count(*) FROM stored_events").fetchall()
        campaign.enter("note", text="During the read")
        stranger.rollback()
        assert campaign.tip_on_disk() == entries_in_a_copy() == 2


def test_a_read_only_campaign_follows_the_writers_and_cannot_write(hero):
    with Campaign.open(PATH, read_only=True) as view:
        hero.ok("add Ann")
        assert view.character("Ann").name == "Ann"
        with pytest.raises(StorageError, match="read-only"):
            view.enter("note", text="No")


@posix
def test_a_renamed_campaign_keeps_its_entries_and_takes_no_more(hero):
    with Campaign.open(PATH) as campaign:
        campaign.enter("note", text="One")
        campaign.enter("note", text="Two")
        PATH.rename("moved.db")
        with pytest.raises(StorageError, match="while it was open"):
            campaign.enter("note", text="Three")
    assert hero.json("-f moved.db verify")["entries"] == 3


@posix
@pytest.mark.parametrize("length", [0, 300])
def test_a_file_moved_into_place_takes_nothing_from_the_one_that_was_open(hero, hero_command, length):
    with Campaign.create("other.db", title="Other") as other, other.batch():
        for _ in range(length):
            other.enter("note", text="Theirs")
    with Campaign.open(PATH) as campaign:
        with campaign.batch():
            for _ in range(100):
                campaign.enter("note", text="Ours")
        PATH.rename("moved.db")
        Path("other.db").rename(PATH)
        subprocess.run([*hero_command, "note", "After the move"], check=True, capture_output=True)
        with pytest.raises(StorageError, match="while it was open"):
            campaign.enter("note", text="Astray")
    assert hero.json("verify")["entries"] == length + 2
    assert hero.json("-f moved.db verify")["entries"] == 101


def test_every_connection_is_durable(hero, monkeypatch):
    said, connect = [], sqlite3.connect

    def traced(name, **settings):
        sql = connect(name, **settings)
        if name:  # not a temporary database
            said.append([])
            sql.set_trace_callback(said[-1].append)
        return sql

    monkeypatch.setattr(sqlite3, "connect", traced)
    for line in ("note hello", "fights", "backup copy.db", "restore copy.db", "rebuild"):
        hero.ok(line)
    assert len(said) > 5
    assert all({"PRAGMA synchronous=FULL", "PRAGMA fullfsync=ON"} <= set(statements) for statements in said)


def test_reading_a_backup_changes_no_byte_and_playing_on_it_works(hero):
    hero.script("add Ann\nfight start\n" + "note Rain\n" * 80)
    with closing(sqlite3.connect(PATH, isolation_level=None)) as sql:
        sql.execute("DELETE FROM snapshots")
        sql.execute("VACUUM INTO 'bare.db'")  # a backup with no caches, which reading would like to build
    hero.ok("fights")
    hero.ok("backup full.db")
    for backup in (Path("bare.db"), Path("full.db")):
        before = backup.read_bytes(), set(Path().iterdir())
        for line in ("status", "log", "fights", "stats", "verify", "export", "receipt", "log --search rain"):
            hero.ok(f"-f {backup} {line}")
        assert (backup.read_bytes(), set(Path().iterdir())) == before
        hero.ok(f"-f {backup} note Onward")
        hero.ok(f"-f {backup} fights")
        assert hero.json(f"-f {backup} verify")["read_models"]


def test_a_campaign_may_pass_from_thread_to_thread(hero):
    with Campaign.open(PATH) as campaign, ThreadPoolExecutor(1) as pool:
        assert pool.submit(campaign.enter, "note", text="From afar").result().number == 2
        assert pool.submit(lambda: [entry.kind for entry in campaign.story()]).result() == ["init", "note"]
        pool.submit(campaign.close).result()


def test_threads_that_each_open_the_campaign_may_write_at_once(hero):
    def write(_):
        with Campaign.open(PATH) as campaign:
            return [campaign.enter("note", text="At once").number for _ in range(5)]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(number for numbers in pool.map(write, range(4)) for number in numbers) == list(range(2, 22))


def test_an_old_sqlite_is_named(hero, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    for line in ("status", "backup copy.db", "-f new.db init"):
        assert "SQLite 3.26.0, and heroledger needs 3.27" in hero.refused(line)


@pytest.mark.parametrize("statement", ["VACUUM SIDEWAYS", "SELECT ?", "CREATE VIRTUAL TABLE t USING absent"])
def test_an_unknown_failure_is_not_called_damage(statement):
    with pytest.raises(StorageError) as raised, failures.translated(PATH), closing(sqlite3.connect("")) as sql:
        sql.execute(statement)
    assert not isinstance(raised.value, Corrupt | Damaged)
    assert "restore" not in raised.value.hint


@pytest.mark.parametrize("old", [b"stored_events", b"topic TEXT"])
def test_a_broken_schema_is_called_damage(hero, old):
    PATH.write_bytes(PATH.read_bytes().replace(old, b"x" + old[1:]))
    assert "damaged" in hero.refused("status")


def test_user_version_is_the_newest_format_of_any_row(hero, monkeypatch):
    old, new = rows.FORMAT, rows.FORMAT + 1
    hero.ok("backup old.db")
    monkeypatch.setattr(rows, "FORMAT", new)
    for line in ("fights", "rebuild", "note Dry --dry-run", "export -o old.jsonl", "-f a.db import old.jsonl"):
        hero.ok(line)
    assert version_of(PATH) == version_of("a.db") == old
    for line in ("note Newer", "export -o new.jsonl", "-f b.db import new.jsonl", "backup new.db"):
        hero.ok(line)
    assert version_of(PATH) == version_of("b.db") == version_of("new.db") == new
    for backup, version in (("old.db", old), ("new.db", new)):
        hero.ok("restore", backup)
        assert version_of(PATH) == version


def stat_numbering(monkeypatch, number_of):
    stat = os.stat

    def renumbered(*args, **settings):
        found = stat(*args, **settings)
        return os.stat_result((found.st_mode, number_of(found), *found[2:]))

    monkeypatch.setattr(os, "stat", renumbered)


@pytest.mark.parametrize(
    "number_of", [lambda _: 0, lambda found: found.st_ino if found.st_size else 999], ids=["all 0", "FAT"]
)
def test_a_drive_with_poor_inode_numbers_gets_no_good_file_refused(hero, monkeypatch, number_of):
    Path("empty.txt").touch()
    stat_numbering(monkeypatch, number_of)
    hero.script("note One")
    hero.ok("export --format markdown -o empty.txt")
    hero.ok("export --format markdown -o empty.txt")
    hero.ok("backup copy.db")
    hero.ok("restore copy.db")
    with Campaign.open(PATH) as campaign, closing(sqlite3.connect(PATH, isolation_level=None)) as stranger:
        stranger.execute("BEGIN")
        stranger.execute("SELECT count(*) FROM stored_events").fetchall()  # so that the log does not stay empty
        assert [campaign.enter("note", text="More").number for _ in range(2)] == [3, 4]
        assert "campaign's own file" in hero.refused("run campaign.db")


def test_a_folder_that_only_seems_writable_can_be_read(hero, monkeypatch):
    """As on Windows, where `os.access` says yes and SQLite then cannot make its write-ahead log."""
    connect = connection._connect

    def denied(path, mode, **settings):
        return sqlite3.connect("no/such/folder") if mode == "mode=rw" else connect(path, mode, **settings)

    monkeypatch.setattr(connection, "_connect", denied)
    assert hero.json("sql 'select count(*) n from entries'") == [{"n": 1}]
    assert "read-only" in hero.refused("note hello")
