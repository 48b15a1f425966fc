import csv
import io
import json
from pathlib import Path

import pytest

from tests.magic_fight import MAGIC

FOR_PLAYERS = ["jsonl", "markdown", "csv"]
FORMATS = [*FOR_PLAYERS, "session"]
SETTING_UP = "add Ann\nadd Orc STUN=731 --side foes\n"
STORY = """
session start Dawn
fight start The ford
hurt Ann 2d6 --damage 3,3 --location 10 --label blow
fight end
note Heron.
session start Dusk
fight start The mill
hurt Orc 2d6 --damage 4,4 --location 10
note The butler did it. --secret
fight end
note Owl.
amend --reason Misheard blow --damage 2,2
"""


@pytest.fixture
def played(hero):
    hero.prepare_script(SETTING_UP + STORY)
    return hero


@pytest.mark.parametrize("form", FOR_PLAYERS)
def test_players_get_no_secrets_no_corrections_and_no_enemys_sheet(played, form):
    played.script(
        "weapon Orc soulrend 2d6 --no-str --secret\nattack Orc Ann --with soulrend --hit --damage 1,2 --location 10"
    )
    assert all(word in played.ok("export --format", form) for word in ("butler", "731", "soulrend"))
    shown = played.ok("export --players --format", form)
    assert "Orc attacks Ann" in shown
    assert not any(word in shown for word in ("butler", "Misheard", "3,3", "731", "725", "soulrend"))


def test_the_players_formats_hold_what_they_are_shown_elsewhere(played):
    assert [json.loads(line) for line in played.ok("export --players").splitlines()] == played.json("replay --players")
    rows = list(csv.DictReader(io.StringIO(played.ok("export --players --format csv"))))
    assert [(row["character"], row["stun"]) for row in rows if row["character"]] == [("Ann", "18")]
    assert "none for the players" in played.refused("export --players --format session")


@pytest.mark.parametrize("options", ["--players", "--fight 1"])
def test_only_the_whole_record_is_importable(played, options):
    assert played(f"export {options} -o part.jsonl").status == 0
    assert "without --players" in played.refused("-f new.db import part.jsonl")


@pytest.mark.parametrize("form", FORMATS)
def test_a_fight_or_a_session_leaves_out_the_rest(played, form):
    for bounds, expected in (("--fight 2", ["mill"]), ("--session 1", ["ford", "Heron"])):
        status, text, _ = played(f"export {bounds} --format {form}")
        assert (status, [word for word in ("ford", "Heron", "mill", "Owl") if word in text]) == (0, expected)
    assert "There is no fight 3." in played.refused(f"export --fight 3 -o none.txt --format {form}")
    assert not Path("none.txt").exists()


def test_a_part_of_the_table_has_the_rows_of_the_whole(played):
    whole, part = (list(csv.reader(io.StringIO(played.ok(f"export --format csv {b}")))) for b in ("", "--fight 2"))
    assert part == [row for row in whole if row[4] in ("fight", "2")]


def test_a_part_of_the_record_is_the_log_and_says_so(played):
    _, text, said = played("export --fight 1")
    assert [json.loads(line) for line in text.splitlines()] == played.json("log --fight 1")
    assert "`import` does not take it" in said


def test_a_part_as_a_session_file_plays_on_the_state_before_it(played):
    said = played("export --format session --fight 1 -o ford.hero").err
    assert "stands as this one did just before it" in said
    assert Path("ford.hero").read_text(encoding="utf-8").startswith(said.replace("Warning:", "#"))
    Path("start.hero").write_text(SETTING_UP, encoding="utf-8")
    for line in ("init", "run start.hero", "run ford.hero"):
        played.ok(f"-f new.db {line}")
    assert played.json("-f new.db status Ann")["characters"] == played.json("status Ann --as-of 7")["characters"]


def test_effects_and_called_results_are_in_the_table_and_the_write_up(hero):
    hero.script("add Ash\nadd Gob STUN=40 --side foes" + MAGIC)
    rows = list(csv.DictReader(io.StringIO(hero.ok("export --format csv"))))
    assert list(rows[0])[-3:] == ["conditions", "effects", "declared"]
    [drained] = (row for row in rows if "--with wither" in row["command"])
    assert (drained["character"], drained["declared"]) == ("Gob", "1")
    assert drained["effects"] == "wither (DEX-1; 4 points, fading in 1 Turn)"
    story = hero.ok("export --format markdown")
    assert all(words in story for words in ("Fizzle", "Drain of 4 points", "free of web", "regenerates"))


@pytest.mark.parametrize("form", FOR_PLAYERS)
def test_players_get_nothing_of_a_monster_that_was_only_ever_a_model(hero, form):
    hero.script(
        "add Ann\nadd Orc --side foes\nadd Dragon --side foes\nweapon Dragon breath 9d6\nrest\n"
        "fight start Duel --who Ann,Orc\n"
        "fight end\nshelve Dragon,Orc\ncopy Dragon Wyrm\nset Dragon STR=10\nremove Dragon"
    )
    shown = hero(f"export --players --format {form}").out
    assert [word for word in ("Ann", "Orc", "Dragon", "breath") if word in shown] == ["Ann", "Orc"]


def test_a_session_file_names_nobody_who_was_retracted(hero):
    hero.script("add Ann\nadd Bo --label bo\neffect Ann hex STR+1\nlift Ann Bo hex\nretract bo")
    hero.ok("export --format session -o story.hero")
    assert hero.json("replay story.hero")[-1]["command"] == hero.json("log")[-1]["command"] == "lift Ann hex"
