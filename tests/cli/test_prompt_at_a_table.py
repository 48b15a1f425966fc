"""The prompt with what a real table says: called results, bursts, groups and effects."""

from contextlib import closing
from pathlib import Path

import pytest

from cli.context import CommandContext
from cli.prompt.table import Table
from tests.cli.test_prompt import GM

FIGHT = """
add Wren DEX=18 SPD=4 STUN=400 BODY=200 CON=50
weapon Wren rapier 2d6 --killing --no-str
weapon Wren carbine 2d6 --killing --ranged --autofire 3
deadly-blow Wren skill 1d6 --end 1
power Wren might 2d6 --aid STR
add Goblin BODY=60 STUN=200 CON=50 --side raiders --count 12
add Missy DEX=5 SPD=2
fight start
phase 2
"""


@pytest.fixture
def gm(hero, capsys):
    hero.script(FIGHT)
    with closing(CommandContext(Path("campaign.db"), 1)) as context:
        yield GM(Table(context, asks=True), capsys)


@pytest.mark.parametrize(
    ("line", "answers", "meant"),
    [
        ("a g1 dcv7 15s5b chest", [], "--hits-dcv 7 --stun 15 --body 5 --location chest"),
        ("a g1 hit", ["15s5b", "11"], "--hit --stun 15 --body 5 --location 11"),
        ("a g1 HIT head", ["7"], "--hit --damage 7 --location head"),
        ("a g1 15s5b ch", ["dcv7"], "--hits-dcv 7 --stun 15 --body 5 --location chest"),
        ("a g1", ["13; 15s5b chest"], "--roll 13 --stun 15 --body 5 --location chest"),
        ("a g1 13", ["3 4 head"], "--roll 13 --damage 3,4 --location head"),
        ("a wren g1 miss", [], "--miss"),
        ("a g1 +car x2 16 7 chest 9 head", [], "--damage 7 --damage 9 --location chest --location head"),
        ("a g1 +car x2 16", ["7 chest; 9; 4"], "--damage 7 --damage 9 --location chest --location 4"),
        ("a g1 16 7 11 !4", [], "--damage 7 --location 11 --deadly --deadly-roll 4"),
        ("a g1 16 !", ["7; 11; 4"], "--damage 7 --location 11 --deadly --deadly-roll 4"),
    ],
)
def test_an_attack_as_it_is_called(gm, line, answers, meant):
    assert "Warning" not in gm(line, *answers)
    assert gm.last.startswith("attack Wren Goblin1 ")
    assert meant in gm.last


def test_a_name_is_meant_before_a_verdict(gm):
    gm("a wren miss 5")
    assert gm.last == "attack Wren Missy --roll 5"


def test_a_bad_answer_drops_those_after_it_and_a_spare_one_is_reported(gm):
    assert "not used: 6" in gm("a g1 13", "99; head", "7; 11; 6")
    assert gm.last.endswith("--damage 7 --location 11")


def test_a_run_of_mooks_attacks_in_one_line_and_one_undo(gm):
    gm("h")
    before = gm.tip
    said = gm("a * wren")
    assert said.startswith("= attack Goblin1-12 Wren\n")
    assert "another terminal" not in said
    assert (gm.tip, gm.table.cue()) == (before + 12, "Missy>")
    gm("u")
    assert gm.table.cue() == "Goblin1>"


def test_plain_rolls_go_to_a_groups_members_in_turn(gm, hero):
    gm("a g1-3 wren 5 6 7")
    assert [entry["command"] for entry in hero.json("log --last 3")] == [
        f"attack Goblin{n} Wren --roll {n + 4}" for n in (1, 2, 3)
    ]


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("act bars the door --half", 'act Wren "bars the door" --half'),
        ("act g2 bars the door", 'act Goblin2 "bars the door"'),
        ("use might missy --roll 7", "use Wren might Missy --roll 7"),
        ("use might missy g1 --roll 7", "use Wren might Missy Goblin1 --roll 7"),
        ("presence g1-2 --roll 7", "presence Wren Goblin1 Goblin2 --roll 7"),
    ],
)
def test_the_newer_actions_leave_out_whoever_is_up(gm, line, meant):
    gm(line)
    assert gm.last == meant


def test_defining_a_power_needs_its_owner(gm):
    assert "Missing argument" in gm("power glare 2d6 --flash")


def test_the_board_shows_effects_and_what_they_have_left(gm):
    gm("use might wren --roll 7")
    gm("effect g1 haste SPD+1 --for 2turns")
    gm("trait Missy no-stun")
    gm("sustain Missy flickering-ward --end 1")
    assert any("might (STR+7; 7 points, fading in 1 Turn)" in line for line in gm.table.board(120, 40))
    for columns in (80, 45):
        rows = "\n".join(gm.table.board(columns, 24))
        assert "might 7pt" in rows
        assert "haste 2T" in rows
        assert " flickering" in rows
        assert "sustains" not in rows
        assert "█" not in next(row for row in rows.splitlines() if "* Missy" in row or "*Missy" in row)[:22]
