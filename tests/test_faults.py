"""Faults, met by real processes. `make faults` runs the first four at full size."""

import ctypes
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks import faults, moves
from ledger import Campaign
from ledger.store import connection as connections

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits, modes or terminals")


@pytest.fixture
def durable():
    return True


@pytest.fixture
def played(hero):
    hero.prepare_script("add Ann STUN=500\n" + "adjust Ann --stun -1\n" * 198)
    return hero


@pytest.fixture
def process(hero_command):
    def run(*words, **settings):
        done = subprocess.run([*hero_command, *words], capture_output=True, text=True, **settings)
        assert "Traceback" not in done.stderr
        return done

    return run


def test_eight_writers_lose_and_double_nothing(tmp_path):
    assert faults.writers(tmp_path, 8, 3) == {"acknowledged": 24, "lost": 0, "doubled": 0, "STUN unaccounted for": 0}


def test_kills_lose_nothing_acknowledged_and_leave_no_part_of_a_batch(tmp_path):
    tally = faults.kills(tmp_path, 12)
    assert (tally["kills"], tally["acknowledged but lost"], tally["partial"]) == (12, 0, 0)


def test_a_file_that_is_copied_renamed_or_replaced_during_play_keeps_its_own_entries(tmp_path):
    tallies = moves.moves(tmp_path, 1)
    assert {name for name, tally in tallies.items() if tally["acknowledged"] != 3} == {"rename"}
    assert {(tally["lost"], tally["strayed"]) for tally in tallies.values()} == {(0, 0)}


@posix
def test_on_a_nearly_full_disk_the_file_alone_has_every_acknowledged_entry(tmp_path):
    tally = faults.full_disk(tmp_path, 8)
    assert (tally["lost"], tally["strayed"]) == (0, 0)
    assert 0 < tally["refused"] < 8


@posix
@pytest.mark.parametrize("words", [("run", "big.hero"), ("backup", "copy.db"), ("export", "-o", "out.jsonl")])
def test_a_full_disk(played, process, words):
    import resource

    Path("big.hero").write_text("note " + "word " * 500 + "\n" + "adjust Ann --stun -1\n" * 200)
    before, files = played.ok("receipt"), set(Path().iterdir())
    done = process(*words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)))
    assert (done.returncode, done.stdout) == (1, "")
    assert "full" in done.stderr
    assert played.ok("receipt") == before
    assert played.json("verify")["ok"]
    assert set(Path().iterdir()) == files


def obey_file_modes():
    """Root ignores them, unless it gives up the power to (PR_CAPBSET_DROP, CAP_DAC_OVERRIDE)."""
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(24, 1) == 0


@posix
@pytest.mark.parametrize("what", ["campaign.db", "."])
@pytest.mark.parametrize("journal_mode", ["delete", "wal"])
def test_read_only_can_be_read_but_not_written(played, process, what, journal_mode):
    with closing(sqlite3.connect("campaign.db")) as connection:
        connection.execute(f"PRAGMA journal_mode={journal_mode}")
    files, mode = set(Path().iterdir()), Path(what).stat().st_mode
    Path(what).chmod(0o555)
    try:
        refused = process("note", "hello", preexec_fn=obey_file_modes)
        counted = process("sql", "select count(*) n from entries", "--json", preexec_fn=obey_file_modes)
        status = process("status", "--json", preexec_fn=obey_file_modes)
    finally:
        Path(what).chmod(mode)
    assert refused.returncode == 1
    assert "read-only" in refused.stderr
    assert json.loads(counted.stdout) == [{"n": 200}]
    assert json.loads(status.stdout)["characters"][0]["stun"] == 302
    assert set(Path().iterdir()) == files


def test_a_locked_file(played, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_SECONDS", 0.05)
    with closing(sqlite3.connect("campaign.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked by another program" in played.refused("note hello")
        assert played.character("Ann")["stun"] == 302
        assert played.json("sql 'select count(*) n from entries'") == [{"n": 200}]
    assert played.json("status")["campaign"]["entries"] == 200


def salvaged(hero, process):
    """How many entries come back from a damaged campaign."""
    done = process("export", "-o", "saved.jsonl")
    assert done.returncode == 1
    assert "import saved.jsonl" in done.stderr
    count = hero.json("-f new.db import saved.jsonl")["entries"]
    assert hero.json("-f new.db status")["characters"][0]["stun"] == 500 - (count - 2)
    return count


def test_a_truncated_file(played, process):
    data = Path("campaign.db").read_bytes()
    Path("campaign.db").write_bytes(data[: len(data) * 2 // 3 + 100])
    done = process("note", "hello")
    assert done.returncode == 1
    assert "damaged or cut short" in done.stderr
    assert 100 < salvaged(played, process) < 200


def flip(number):
    data = Path("campaign.db").read_bytes()
    at = data.index(b'"entries":[{"number":%d,' % number) + 40
    Path("campaign.db").write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])


def test_a_flipped_byte_is_found_and_all_before_it_is_saved(played, process):
    flip(120)
    done = process("verify")
    assert done.returncode == 1
    assert "damaged at entry 120" in done.stderr
    assert salvaged(played, process) == 119


def test_nothing_is_appended_to_a_damaged_last_entry(played):
    flip(200)
    assert "damaged at entry 200" in played.refused("note hello")


@pytest.mark.parametrize("page", range(0, 48, 3))
def test_any_broken_page_gives_an_answer_or_a_clear_error(played, page):
    played.ok("fights")
    data = bytearray(Path("campaign.db").read_bytes())
    at = page * 4096 + (100 if page == 0 else 0)
    data[at : at + 64] = b"\xff" * 64
    Path("campaign.db").write_bytes(data)
    for line in ("status", "fights", "log --last 90", "verify", "note hello", "rebuild", "export"):
        outcome = played(line)
        assert outcome.status == 0 or (outcome.status == 1 and "Hint: " in outcome.err)


def test_broken_cache_pages_are_left_behind_by_rebuild(played):
    played.ok("fights")
    before = played.ok("receipt")
    with closing(sqlite3.connect("campaign.db")) as connection:
        pages = connection.execute(
            "SELECT rootpage FROM sqlite_master WHERE name IN ('snapshots', 'entries')"
        ).fetchall()
    data = bytearray(Path("campaign.db").read_bytes())
    for (page,) in pages:
        data[(page - 1) * 4096 : (page - 1) * 4096 + 64] = b"\xff" * 64
    Path("campaign.db").write_bytes(data)
    assert played.character("Ann")["stun"] == 302
    assert "`hero rebuild`" in played.refused("sql 'select * from entries'")
    assert played.json("rebuild")["kept"] == "campaign.replaced-1.db"
    assert played.json("verify")["read_models"]
    assert played.ok("receipt") == before


def test_a_newer_format_is_named_and_left_alone(played, process):
    with closing(sqlite3.connect("campaign.db")) as connection:
        connection.execute("PRAGMA user_version=99")
    before = Path("campaign.db").read_bytes()
    done = process("status")
    assert done.returncode == 1
    assert "format 99" in done.stderr
    assert Path("campaign.db").read_bytes() == before


def test_an_edited_export_makes_no_campaign(played, process):
    played.ok("export -o saved.jsonl")
    Path("saved.jsonl").write_text(Path("saved.jsonl").read_text().replace("400,399", "400,400"))
    done = process("-f", "new.db", "import", "saved.jsonl")
    assert done.returncode == 1
    assert "At entry 103" in done.stderr
    assert not list(Path().glob("*new.db*"))


@posix
def test_ctrl_c_at_a_question_writes_nothing(played, hero_command):
    import pexpect

    played.ok("add Bob")
    terminal = pexpect.spawn(hero_command[0], [*hero_command[1:], "attack", "Bob", "Ann", "--roll", "15"], timeout=60)
    terminal.expect_exact("Hit. Damage, 2d6")
    terminal.sendintr()
    assert b"Nothing unfinished was written" in terminal.read()
    terminal.close()
    assert terminal.exitstatus == 1
    assert played.json("status")["campaign"]["entries"] == 201


def drop_last_cell(hero, name):
    """Lower by 1 the count of cells in the last page of a table or an index. Returns the receipt from before."""
    with closing(sqlite3.connect("campaign.db")) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,)).fetchone()
    receipt, data = hero.json("receipt"), bytearray(Path("campaign.db").read_bytes())
    while data[at := (page - 1) * 4096] in (2, 5):  # an interior page, which names its last child
        page = int.from_bytes(data[at + 8 : at + 12])
    if data[at + 4] < 2:  # SQLite itself would notice an empty page
        hero.ok("adjust Ann --stun -1")
        return drop_last_cell(hero, name)
    data[at + 4] -= 1
    Path("campaign.db").write_bytes(data)
    return receipt


def test_a_log_that_has_lost_its_last_row_is_not_taken_for_whole(played, process):
    last = drop_last_cell(played, "stored_events")["entries"]
    for line in ("status", "verify", "note hello", "backup copy.db", "rebuild"):
        assert f"damaged at entry {last}" in played.refused(line)
    assert "itself damaged" in played.refused("-f other.db restore campaign.db")
    assert salvaged(played, process) == last - 1


def test_an_index_that_has_lost_its_last_row_is_rebuilt(played):
    before = drop_last_cell(played, "sqlite_autoindex_stored_events_1")
    assert "`hero rebuild`" in played.refused("note hello")
    played.ok("rebuild")
    assert played.json("receipt") == before


def test_damage_spoils_no_earlier_export_and_makes_no_backup(played):
    played.ok("export -o saved.jsonl")
    whole = Path("saved.jsonl").read_bytes()
    flip(120)
    assert "left as it is" in played.refused("export -o saved.jsonl")
    assert Path("saved.jsonl").read_bytes() == whole
    assert "damaged at entry 120" in played.refused("backup copy.db")
    assert not Path("copy.db").exists()


@pytest.mark.parametrize("line", ["run campaign.db", "add --file campaign.db", "export -o twin.txt"])
def test_naming_the_open_campaign_as_a_file_loses_no_later_entry(played, process, line):
    os.link("campaign.db", "twin.txt")
    with Campaign.open("campaign.db") as campaign:
        played.refused(line)
        process("note", "From another terminal")
        campaign.enter("note", text="From this one")
        assert json.loads(process("verify", "--json").stdout)["entries"] == 202


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_an_entry_that_could_not_be_shown_is_said_to_be_stored(played, hero_command):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*hero_command, "note", "hello"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert "Entry #201 was stored" in done.stderr
