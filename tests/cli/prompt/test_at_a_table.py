"""The prompt with what a real table says: called results, bursts, groups and effects."""

from contextlib import closing
from pathlib import Path

import pytest

from cli.context import CommandContext
from cli.prompt.table import Table
from tests.cli.prompt.test_table import GM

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
    hero.prepare_script(FIGHT)
    with closing(CommandContext(Path("campaign.db"), 1)) as context:
        yield GM(Table(context, asks=True), capsys)


@pytest.mark.parametrize(
    ("line", "answers", "meant"),
    [
        ("a g1 dcv7 15s5b chest", [], "--hits-dcv 7 --stun 15 --body 5 --location chest"),
        ("a g1 hit", ["15s5b", "11"], "--hit --stun 15 --body 5 --location 11"),
        ("a g1 dcv5 12s 4b chest", [], "--hits-dcv 5 --stun 12 --body 4 --location chest"),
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


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("a wren g1,g2 --as sweep +rap 13 12", "--with rapier --roll 13 --roll 12"),
        ("a g1 g2 --as=sw dcv7 dcv5", "--hits-dcv 7 --hits-dcv 5"),
        ("a wren g1 g2 --as sweep 13 dcv5", "--roll 13 --hits-dcv auto --hits-dcv 5"),
        ("a g1-2 --as sweep dcv7 15s 5b dcv5 9s3b", "--hits-dcv 7 --hits-dcv 5 --stun 15 --stun 9 --body 5 --body 3"),
        ("a g1,g2 --as sweep 13 7 chest 12 9 head", "--roll 13 --roll 12 --damage 7 --damage 9 --location chest"),
        ("a g1,g2 --as sweep hit 7 chest", "--hit --damage 7 --location chest"),
    ],
)
def test_a_sweep_takes_a_roll_for_each_blow(gm, line, meant):
    gm(f"{line} --auto")
    assert gm.last.startswith(f"attack Wren Goblin1 Goblin2 {meant}")


def test_someone_who_is_not_up_can_still_sweep_the_other_side(gm):
    gm("a g1 wren missy --as sweep 5 --auto")
    assert gm.last.startswith("attack Goblin1 Wren Missy")


def test_an_escape_takes_its_weapon_by_a_sign(gm):
    gm("power Missy web 2d6 --entangle")
    gm("a missy wren +web hit --auto")
    gm("escape wren +rap --auto")
    assert gm.last == "escape Wren --with rapier"


def test_questions_name_who_was_hit_when_a_line_makes_several_attacks(gm):
    gm("a g1,g2 --as sweep 15 14", "7; 11", "7; 11")
    assert gm.asked == ["Hit on Goblin1. Damage, 2d6?", "Hit on Goblin2. Damage, 2d6?"]
    gm("a g3-4 wren 16 5 --ask", "7/2; 11")
    assert gm.asked[0].startswith("Goblin3: Hit on Wren. Damage")


def test_questions_at_a_turns_end_name_the_effect(gm):
    gm("effect wren poison --hurts 2d6 --no-defence")
    gm("effect wren acid --hurts 1d6 --no-defence")
    gm("phase 1")
    gm("phase 2", "7", "3")
    assert gm.asked == ["Damage for Wren from poison, 2d6?", "Damage for Wren from acid, 1d6?"]


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("might missy 7", "use Wren might Missy --roll 7"),
        ("Carbine g1 4", "attack Wren Goblin1 --roll 4 --with carbine"),
        ("trip g1 13", "attack Wren Goblin1 --roll 13 --as trip"),
        ("a g1 dcv 8 15s5b ch", "attack Wren Goblin1 --hits-dcv 8 --damage 15s5b --location ch"),
        ("a g4 14 15 5 chest", "attack Wren Goblin4 --roll 14 --damage 15s5b --location chest"),
        ("a g4 14 15 5 11", "attack Wren Goblin4 --roll 14 --damage 15s5b --location 11"),
        ("a g4 14 10 5", "attack Wren Goblin4 --roll 14 --damage 10 --location 5"),
        ("a g1 +fist 14 9 2 chest", "attack Wren Goblin1 --roll 14 --damage 9/2 --location chest --with fist"),
        ("a g1,g2 +carbine x2 4 5", "attack Wren g1,g2 --roll 4 --roll 5 --with carbine --shots 2"),
        ("mark goblins prone", "mark Goblin1-12 prone"),
        ("presence goblins --roll 7", "presence Wren Goblin1-12 --roll 7"),
    ],
)
def test_it_takes_what_is_plainly_meant_and_shows_that(gm, line, meant):
    before = gm.tip
    assert gm(line).startswith(f"= {meant}\n")
    assert gm.tip == before + 1


def test_an_item_that_several_own_is_not_guessed_at(gm):
    gm("weapon g1,g2 bite 1d6")
    assert "`a Goblin1 wren --with bite`" in gm("bite wren")


def test_a_plural_is_only_read_where_a_name_may_stand(gm):
    gm("note goblins")
    assert gm.last == "note goblins"


@pytest.mark.parametrize(("answer", "taken"), [("27 9", "--stun 27 --body 9"), ("5 4", "5,4")])
def test_two_numbers_are_stun_and_body_only_if_they_cannot_be_faces(gm, answer, taken):
    gm("a g1 +rapier 14", answer, "chest")
    assert f"{taken} --location chest" in gm.last


def test_an_attack_on_a_friend_is_asked_about_first(gm):
    before = gm.tip
    assert "Abandoned" in gm("a missy", "")
    assert (gm.asked, gm.tip) == (["Missy is on Wren's own side. Attack all the same? [y/N]"], before)
    assert "Warning: Missy is on Wren's own side." in gm("a missy", "y", "4")


def test_a_haymaker_is_a_turn_in_the_order(gm):
    gm("windup g1")
    assert "Due: Wren's haymaker." in gm("p2")
    assert [each.name for each in gm.table.waiting()][-1] == "Wren"
    gm("h *")
    gm("h")
    assert gm.table.cue() == "Wren (haymaker)>"
    assert gm("a 4").startswith("= attack Wren Goblin1 --roll 4 --as haymaker\n")


def test_knockback_to_the_ground_is_asked_for_only_with_ask(gm):
    gm("rules knockback=ground")
    assert "knocked" in gm("a g1 14 12 chest")
    assert gm.asked == []
    gm("a wren g2 14 12 chest --ask --force", "3", "14/4")
    assert gm.asked == ["Hit. Knockback for Goblin2, 3d6?", "Impact for Goblin2, 4d6 (faces, or total/BODY)?"]


def test_a_velocity_that_does_nothing_is_warned_of(gm):
    assert "--velocity was not used" in gm("a g1 4 --velocity 6")


def test_a_name_is_meant_before_a_verdict(gm):
    gm("a wren miss 5", "y")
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
        ("presence g1-2 +2 --roll 7", "presence Wren Goblin1 Goblin2 --dice 2 --roll 7"),
        ("c int 9 -2", "check Wren INT --roll 9 --mod -2"),
        ("act gains +2", 'act Wren "gains +2"'),
        ("presence g1-2 --roll 7", "presence Wren Goblin1 Goblin2 --roll 7"),
    ],
)
def test_the_newer_actions_leave_out_whoever_is_up(gm, line, meant):
    gm(line)
    assert gm.last == meant


def test_defining_a_power_needs_its_owner(gm):
    assert "no character called 'glare'" in gm("power glare 2d6 --flash")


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


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("squeeze 7/2", "attack Wren Goblin1 --damage 7/2 --as squeeze"),
        ("throw g1 7/2", "attack Wren Goblin1 --damage 7/2 --as throw"),
        ("a wren g1 --as squeeze 7/2", "attack Wren Goblin1 --damage 7/2 --as squeeze"),
        ("let-go", "let-go Wren"),
    ],
)
def test_what_follows_a_grab_is_the_holders_though_another_is_up(gm, line, meant):
    gm("grab g1 hit")
    said = gm(line)
    assert (f"= {meant}" in said, "Warning" in said, "Error" in said) == (True, False, False)


@pytest.mark.parametrize("how", ["x2", "--spread 1"])
def test_two_of_one_side_are_both_targets_of_a_burst_or_a_spread(gm, how):
    assert "= attack Wren Goblin1 Goblin2 --roll 5 --roll 6 " in gm(f"a g1 g2 +car {how} 5 6")


def test_a_breakout_is_for_whoever_has_one_due_and_takes_a_bare_roll(gm):
    gm("power wren sway 8d6 --mind control")
    assert "--damage 44 --level 10" in gm("sway g5 hit 44 10")
    said = gm("breakout 8")
    assert ("= breakout Goblin5 --roll 8" in said, "tries to break out of sway" in said) == (True, True)


def test_a_roll_may_follow_a_distance_and_a_power_that_gives_is_sustained_by_its_name(gm):
    gm("power wren growth --gives STR+15")
    assert "= sustain Wren growth" in gm("growth")
    assert "= dive Wren 2 --roll 9" in gm("dive 2 9")


def test_a_haymaker_that_is_due_lands_by_its_name_while_others_are_up(gm):
    gm("windup g1 +fist")
    gm("p2")
    assert "= attack Wren Goblin1 --roll 5 --as haymaker" in gm("haymaker g1 5")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("a g1 12 38 stun 11 body chest", "--roll 12 --damage 38s11b --location chest"),
        ("a wren g1 misses", "= attack Wren Goblin1 --miss"),
        ("amend 2 damage 5", "Give `amend 2 --damage 5`"),
        ("travel 10 miles road", "A mile is 1.6 km"),
    ],
)
def test_words_as_they_are_spoken(gm, line, said):
    assert said in gm(line)


def test_the_stunned_are_not_taken_to_make_the_next_players_attack(gm):
    gm("mark wren stunned --force")
    assert "Wren is up, and is stunned" in gm("a g1 13")


def test_an_area_weapon_takes_a_name_for_each_target(gm):
    gm("weapon Wren bomb 4d6 --ranged --explosion")
    assert "Wren attacks Goblin1 and Goblin2 with bomb" in gm("bomb g1 g2 --at 0,2 12 --auto")


def test_each_target_of_a_sweep_can_roll_with_it_by_the_programs_dice(gm):
    said = gm("attack Wren Goblin1 Goblin2 --as sweep --hit --hit --roll-with auto --roll-with auto --auto")
    assert "Goblin1 tries to roll with it" in said
    assert "Goblin2 tries to roll with it" in said
