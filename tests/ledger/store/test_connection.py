"""The file is whole by itself, reading changes nothing, and only damage is called damage."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from ledger import Campaign, StorageError, backups
from ledger.errors import Corrupt, Damaged, Replaced
from ledger.store import connection, failures, rows
from ledger.store.connection import CampaignFile
from ledger.store.database import Database
from projections.readmodels import models

PATH = Path("campaign.db")


def entries_in_a_copy():
    with Campaign.open(shutil.copyfile(PATH, "copy.db")) as copy:
        return copy.verify().entries


def journal_mode(path=PATH):
    with closing(sqlite3.connect(path)) as sql:
        return sql.execute("PRAGMA journal_mode").fetchone()[0]


@pytest.fixture
def durable():
    return True


@pytest.fixture
def older(bare):
    """A campaign as an older release left it after a crash, with its last entry only in the write-ahead log."""
    bare.ok("-f source.db init")
    bare.ok("-f source.db backup old.db")
    bare.ok("-f source.db note Only in the log")
    with closing(sqlite3.connect("source.db")) as source:
        row = source.execute("SELECT * FROM stored_events WHERE rowid = 2").fetchone()
    with closing(sqlite3.connect("old.db", isolation_level=None)) as sql:
        sql.execute("PRAGMA journal_mode=WAL")
        sql.execute("INSERT INTO stored_events VALUES (?, ?, ?, ?)", row)
        for suffix in ("", "-wal"):
            shutil.copyfile(f"old.db{suffix}", f"campaign.db{suffix}")
    assert b"Only in the log" not in PATH.read_bytes()
    return bare


def version_of(path):
    with closing(sqlite3.connect(path)) as sql:
        return sql.execute("PRAGMA user_version").fetchone()[0]


def test_a_copy_has_every_acknowledged_entry(hero):
    with Campaign.open(PATH) as campaign, Campaign.open(PATH, read_only=True) as idle:
        for text in ("One", "Two"):
            assert campaign.enter("note", text=text).number == entries_in_a_copy() == idle.tip_on_disk()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_nothing_is_held_open_between_commands(hero):
    with Campaign.open(PATH) as campaign:
        campaign.enter("note", text="One")
        assert campaign.verify().entries == 2
        assert PATH.resolve() not in {each.resolve() for each in Path("/proc/self/fd").iterdir()}


def test_an_older_campaign_is_converted_by_its_first_write_with_all_of_its_log(older):
    assert older.json("note Next")["entry"] == 3
    assert (journal_mode(), [each.name for each in Path().glob("campaign.db*")]) == ("delete", ["campaign.db"])
    assert entries_in_a_copy() == 3


def test_an_older_campaign_that_another_program_has_open_is_read_but_not_written(older, monkeypatch):
    monkeypatch.setattr(connection, "CONVERSION_SECONDS", 0)
    older.ok("backup copy.db")
    with closing(sqlite3.connect(PATH)) as other:
        other.execute("SELECT * FROM record").fetchall()
        assert older.json("sql 'select text from notes'") == [{"text": "Only in the log"}]
        for line in ("note Next", "restore copy.db"):
            assert "open in another program" in older.refused(line)
    assert older.json("note Next")["entry"] == 3
    assert (journal_mode("copy.db"), older.json("-f copy.db verify")["entries"]) == ("delete", 2)


def test_writers_who_meet_on_an_older_campaign_all_get_in(older, hero_command):
    writers = [subprocess.Popen([*hero_command, "note", "At once"], stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [each.wait() for each in writers] == [0] * 4
    assert entries_in_a_copy() == 6


def test_an_older_campaign_in_a_read_only_folder_is_read_whole(older, monkeypatch):
    """SQLite cannot make its files there, though on Windows `os.access` says that it can."""
    opened, before = CampaignFile._open, {each: each.read_bytes() for each in Path().iterdir()}

    def denied(self, place, mode):
        return sqlite3.connect("no/such/folder") if mode == "rw" else opened(self, place, mode)

    monkeypatch.setattr(CampaignFile, "_open", denied)
    assert older.json("sql 'select text from notes'") == [{"text": "Only in the log"}]
    assert "read-only" in older.refused("note hello")
    assert {each: each.read_bytes() for each in Path().iterdir()} == before


@pytest.mark.parametrize("moment", ["before it is decided", "before it is written"])
def test_no_entry_is_added_to_a_log_other_than_the_one_it_was_decided_from(hero, monkeypatch, moment):
    shutil.copyfile(PATH, "twin.db")
    hero.ok("-f twin.db add Ann STUN=50")
    hero.ok("add Ann STUN=20")
    append = Database.append
    with Campaign.open(PATH) as campaign:
        assert campaign.character("Ann").stun == 20
        if moment == "before it is decided":
            shutil.copyfile("twin.db", PATH)
        monkeypatch.setattr(Database, "append", lambda *given: (shutil.copyfile("twin.db", PATH), append(*given)))
        with pytest.raises(Replaced):
            campaign.enter("adjust", target="Ann", stun=-1)
    assert PATH.read_bytes() == Path("twin.db").read_bytes()


def test_a_copy_is_made_whole_though_a_writer_gets_in_at_every_step(hero, monkeypatch):
    hero.script(f"note {'word ' * 500}\n" * 30)
    monkeypatch.setattr(connection, "_PAGES_AT_ONCE", (1, 2, 4, 8))
    monkeypatch.setattr(connection, "LOCK_SECONDS", 0)
    written = []

    class Interrupted(sqlite3.Connection):
        def backup(self, target, *, pages, progress):
            def after_step(*state):
                progress(*state)
                written.append(campaign.enter("note", text="Meanwhile").number)

            super().backup(target, pages=pages, progress=after_step)

    with Campaign.open(PATH) as campaign, monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Interrupted))
        last = campaign.backup(Path("copy.db")).number
    assert len(written) > 3
    assert hero.json("-f copy.db verify")["entries"] == last == written[-1]


@pytest.mark.parametrize(
    "line", ["verify", "export", "report -o all.html", "sql 'select * from notes'", "log --search rain", "backup b.db"]
)
def test_no_reader_holds_the_file_while_it_works(hero, monkeypatch, line):
    """Whenever it decodes a row or runs the GM's query, a writer who will not wait at all can get in."""
    hero.script("add Ann\nfight start\n" + "note Rain\n" * 40)
    hero.ok("fights")
    hero.ok("note Rain")
    tries = []

    def after_trying_to_write(function):
        def tried(*given):
            with closing(sqlite3.connect(PATH, timeout=0)) as writer:
                tries.append(writer.execute("BEGIN EXCLUSIVE"))
            return function(*given)

        return tried

    monkeypatch.setattr(rows, "_decoded", after_trying_to_write(rows._decoded))
    monkeypatch.setattr(models, "_authorise", after_trying_to_write(models._authorise))
    hero.ok(line)
    assert tries


def test_a_read_only_campaign_follows_the_writers_and_cannot_write(hero):
    with Campaign.open(PATH, read_only=True) as view:
        hero.ok("add Ann")
        assert view.character("Ann").name == "Ann"
        with pytest.raises(StorageError, match="read-only"):
            view.enter("note", text="No")


def test_a_renamed_campaign_keeps_its_entries_and_takes_no_more(hero):
    with Campaign.open(PATH) as campaign:
        campaign.enter("note", text="One")
        campaign.enter("note", text="Two")
        PATH.rename("moved.db")
        with pytest.raises(StorageError, match="while it was open"):
            campaign.enter("note", text="Three")
    assert hero.json("-f moved.db verify")["entries"] == 3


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


def test_every_write_is_durable(hero, monkeypatch):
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
    writers = [set(statements) for statements in said if "BEGIN IMMEDIATE" in statements]
    assert len(writers) > 5
    assert all({"PRAGMA synchronous=EXTRA", "PRAGMA fullfsync=ON"} <= statements for statements in writers)
    assert journal_mode() == "delete"


def test_reading_a_backup_changes_no_byte_and_playing_on_it_works(hero):
    hero.script("add Ann\nfight start\n" + "note Rain\n" * 80)
    with closing(sqlite3.connect(PATH, isolation_level=None)) as sql:
        sql.execute("DELETE FROM snapshots")
    hero.ok("backup bare.db")  # it has no caches, which reading would like to build
    hero.ok("fights")
    hero.ok("backup full.db")
    for backup in (Path("bare.db"), Path("full.db")):
        before = backup.read_bytes(), set(Path().iterdir())
        for line in ("status", "log", "fights", "stats", "verify", "export", "receipt", "log --search rain", "recap"):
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
    assert hero.json("note More")["entry"] == 3


def test_restore_leaves_no_connection_with_a_file_that_has_lost_its_name(hero):
    hero.ok("backup early.db")
    hero.ok("note later")
    with closing(sqlite3.connect("campaign.db")) as open_meanwhile:
        assert open_meanwhile.execute("SELECT count(*) FROM record").fetchall() == [(2,)]
        hero.ok("restore early.db")
        assert open_meanwhile.execute("SELECT count(*) FROM record").fetchall() == [(1,)]
    assert "later" in hero.ok("-f campaign.replaced-1.db log")


def test_a_file_cut_off_before_its_first_entry_never_replaces_an_export(hero):
    hero.ok("export -o saved.jsonl")
    saved = Path("saved.jsonl").read_bytes()
    Path("cut.db").write_bytes(Path("campaign.db").read_bytes()[:5000])
    assert "damaged" in hero.refused("-f cut.db export -o saved.jsonl")
    assert Path("saved.jsonl").read_bytes() == saved
    assert "import" in hero.refused("restore saved.jsonl")


def test_another_campaigns_backup_is_not_offered_after_damage(hero):
    hero.ok("session start")
    hero.ok("session end")
    Path("campaign.db").unlink()
    hero.ok("init --title Another")
    assert (backups.newest_good(Path("campaign.db")), len(backups.listed(Path("campaign.db")))) == (None, 1)
    assert backups.folder_of(Path("game.mon")) != backups.folder_of(Path("game.fri"))


def test_a_copy_that_writers_keep_restarting_takes_only_the_log(hero, monkeypatch):
    hero.script("add Ann\nnote one")
    receipt = hero.json("receipt")
    monkeypatch.setattr(connection, "_copied", lambda *_: False)
    hero.ok("backup busy.db")
    assert hero.json("-f busy.db receipt") == receipt
    assert hero.json("sql", "select (select count(*) from record) as a, count(*) as b from entries") == [
        {"a": 3, "b": 3}
    ]
    hero.ok("verify")
    hero.ok("-f busy.db note two")
    hero.ok("-f busy.db verify")
