"""Backups that are made without being asked for, and named when they are needed."""

import io
import re
import shutil
from pathlib import Path

import pytest

FOLDER = Path("campaign-backups")


def lengths(hero):
    return [each["entries"] for each in hero.json("restore")["backups"]]


def evening(hero, *notes):
    hero.script("\n".join(["session start", *(f"note {note}" for note in notes)]))
    return hero.json("session end")["backup"]


def play(hero, monkeypatch, *lines, campaign="campaign.db"):
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
    return hero("-f", campaign, "play")


def spoil(path, word=b"Rain"):
    Path(path).write_bytes(Path(path).read_bytes().replace(word, word[::-1]))


def test_session_end_makes_one_that_restore_takes(hero):
    hero.ok("session start")
    assert f"Backed up to {FOLDER}" in hero.ok("session end")
    receipt = hero.ok("receipt")
    hero.ok("note Later")
    hero.ok("restore", hero.json("restore")["backups"][0]["file"])
    assert hero.ok("receipt") == receipt


def test_a_session_file_and_a_dry_run_make_none(hero):
    hero.script("session start\nsession end\nsession start")
    hero.ok("session end --dry-run")
    assert "no automatic backups" in hero.ok("restore")
    assert not FOLDER.exists()


def test_play_makes_one_as_it_starts_and_ends_if_the_log_has_grown(hero, monkeypatch):
    play(hero, monkeypatch, "note One")
    assert lengths(hero) == [2, 1]
    play(hero, monkeypatch, "status")
    assert lengths(hero) == [2, 1]
    hero.ok("note Two")
    play(hero, monkeypatch, "session start", "session end")
    assert lengths(hero) == [5, 3, 2, 1]


def test_looking_at_a_backup_from_the_prompt_changes_nothing(hero, monkeypatch):
    backup = evening(hero)
    before = {file: file.read_bytes() for file in FOLDER.iterdir()}
    assert play(hero, monkeypatch, "status", "fights", campaign=backup).status == 0
    assert {file: file.read_bytes() for file in FOLDER.iterdir()} == before


def test_the_newest_five_are_kept_and_the_gms_own_files_too(hero):
    evening(hero)
    hero.ok("backup", FOLDER / "mine.db")
    for _ in range(6):
        evening(hero)
    assert lengths(hero) == [15, 13, 11, 9, 7]
    assert len(list(FOLDER.iterdir())) == 6


@pytest.mark.parametrize("other", ["an earlier copy", "another campaign"])
def test_a_shorter_or_different_log_never_pushes_out_the_only_copy_of_a_longer(hero, other):
    shutil.copy("campaign.db", "early.db")
    evening(hero)
    longest = evening(hero, *["Rain"] * 3)
    Path("campaign.db").unlink()
    hero.ok("restore early.db" if other == "an earlier copy" else "init --rules book")
    for _ in range(7):
        evening(hero, "Sun")
    assert lengths(hero) == [22, 19, 16, 13, 10, 8]
    assert hero.json("-f", longest, "verify")["entries"] == 8


def test_a_damaged_copy_does_not_count_as_holding_an_older_one(hero):
    first, second = evening(hero, "Rain"), evening(hero)
    spoil(second)
    Path("campaign.db").unlink()
    hero.ok("init --rules book")
    for _ in range(4):
        evening(hero)
    assert Path(first).exists()


def test_a_backup_that_fails_is_a_warning_and_the_entry_stands(hero, monkeypatch):
    FOLDER.write_text("A file is in the way")
    hero.ok("session start")
    for outcome in (hero("session end"), play(hero, monkeypatch, "note One")):
        assert outcome.status == 0
        assert outcome.err.startswith("Warning: No backup was made.")
    assert hero.json("verify")["entries"] == 4


def test_a_damaged_campaign_is_not_copied_and_costs_no_good_backup(hero):
    good = evening(hero, "Rain", *["Sun"] * 70)
    spoil("campaign.db")
    hero.ok("session start")
    outcome = hero("session end")
    assert (outcome.status, [str(each) for each in FOLDER.iterdir()]) == (0, [good])
    assert "damaged at entry 3" in outcome.err
    assert good in outcome.err


DAMAGE = {
    "a flipped byte": spoil,
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5_000]),
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_text("A shopping list. " * 50),
    "deleted": Path.unlink,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize("name", ["campaign.db", "The Salt Road.db"])
def test_every_message_about_damage_gives_the_command_that_restores_the_newest_good_backup(bare, damage, name):
    for line in ("init", "session start", "note Rain", "session end", "session start", "note Hail", "session end"):
        bare.ok("-f", name, *line.split())
    newest, good = (each["file"] for each in bare.json("-f", name, "restore")["backups"])
    spoil(newest, b"Hail")
    damage(Path(name))
    Path("more.hero").write_text("note More")
    lines = ("status", "verify", "export -o saved.jsonl", "backup copy.db", "run more.hero", "rebuild", "play")
    (command,) = {re.search("`hero ([^`]*)` restores it", bare.refused("-f", name, *line.split()))[1] for line in lines}
    assert good in command
    assert "DAMAGED" in bare.ok("-f", name, "restore")
    bare.ok(command.replace("\\", "/"))
    assert bare.json("-f", name, "verify")["entries"] == 4


def test_the_prompt_names_it_in_a_form_that_works_there(bare, monkeypatch):
    bare.ok("-f salt.db init")
    bare.ok("-f salt.db note Rain")
    bare.ok("-f salt.db backup bad.db")
    spoil("bad.db")
    assert "`hero restore " in play(bare, monkeypatch, "restore bad.db", campaign="salt.db").err


def test_with_no_backup_the_message_says_so(hero):
    hero.ok("note Rain")
    spoil("campaign.db")
    assert "no good automatic backup" in hero.refused("verify")
