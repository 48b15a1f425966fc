"""A line that named a side follows that side when a correction changes who is on it."""

import random

import pytest

from ledger import Campaign
from tests.games import Game, anonymous

OPENING = """
add Ann END=99
add Orc --label orc
add Gob --shelve --label gob
weapon Ann,Orc,Gob bomb 2d6 --area --ranged
spawn Gob:2 --label band
"""
FOR_A_SIDE = [
    "effect {side} blessing STR+10",
    "set {side} xp+=3",
    "set {side},Orc xp+=1",
    "weapon {side} club 2d6",
    "levels {side} --with bomb --ocv 1",
    "mark {side} prone",
    "attack Ann {side} --with bomb --roll 15 --damage 3,3",
    "fight start --who {side}",
    "travel {side} --km 30 --terrain road",
    "remove {side}",
]
CHANGES = [("add Orc --label orc", "add Orc --side foes --label orc"), ("spawn Gob:2", "spawn Gob:3")]


@pytest.mark.parametrize("seed", range(12))
def test_after_the_correction_it_is_as_if_it_had_been_entered_so(tmp_path, seed):
    dice = random.Random(seed)
    later = [FOR_A_SIDE[n].format(side=dice.choice(["party", "foes"])) for n in sorted(dice.sample(range(10), 4))]
    later = [line for line in later if not (line.startswith("travel") and any("fight" in each for each in later))]
    old, new = CHANGES[seed % 2]
    corrected, direct = (
        Game(tmp_path, opening=[*opening.strip().split("\n"), *later])
        for opening in (OPENING, OPENING.replace(old, new))
    )
    assert corrected.attempt(f"amend {'band' if seed % 2 else 'orc'} {new}")
    assert anonymous(corrected.campaign.state) == anonymous(direct.campaign.state)
    assert corrected.campaign.position.story_state.flags == ()


def test_names_stay_names_and_amending_an_option_keeps_the_side(hero):
    hero.script(OPENING + "effect party blessing STR+10 --label bless\nset Ann,Orc xp+=3\namend bless --for 1h")
    hero.ok("amend orc --side foes")
    assert (hero.character("Orc")["str"], hero.json("sheet Orc")["xp"]) == (10, 3)
    hero.ok("amend bless --target Orc")
    hero.ok("amend orc --side party")
    assert [hero.character(name)["str"] for name in ("Ann", "Orc")] == [10, 20]


@pytest.mark.parametrize("line", ["attack foes Ann --miss", "attack Ann foes --with fist --as sweep --miss"])
def test_a_newcomer_who_would_need_an_entry_or_dice_is_flagged(hero, line):
    hero.script(OPENING + line)
    (flagged,) = hero.json("amend band spawn Gob:3")["result"]["flagged"]
    assert "Gob3 is now on the side 'foes', and had no part in this line" in hero.ok("flags")
    hero.ok("undo")
    assert hero.json("flags") == []
    hero.ok("redo")
    hero.ok("accept", flagged)
    assert (hero.json("flags"), hero.json("verify")["rules_changed"]) == ([], [])


def test_a_groups_entry_for_someone_who_has_left_the_side_does_nothing(hero):
    hero.script(OPENING + "adjust party --stun -5\namend orc --side foes")
    assert [hero.character(name)["stun"] for name in ("Ann", "Orc")] == [15, 20]
    assert "Orc is no longer on the side 'party'" in hero.ok("flags")
    hero.ok("amend orc --side party")
    assert (hero.character("Orc")["stun"], hero.json("flags")) == (15, [])


def test_a_side_that_is_left_empty_does_not_come_to_mean_everyone(hero):
    hero.script("add Ann\nadd Orc --side foes --label orc\nfight start --who foes\namend orc --side party")
    assert hero.json("status")["campaign"]["fight"] is None
    assert "Orc is no longer on the side 'foes'" in hero.ok("flags")


def test_remove_takes_a_sides_dead_too(hero):
    hero.script(OPENING + "adjust Gob1 --body -30\nremove foes")
    with Campaign.open("campaign.db") as campaign:
        assert [each.name for each in campaign.state.characters.values()] == ["Ann", "Orc"]


def test_one_attacker_is_dealt_the_first_of_a_side_and_the_hint_names_only_those_who_can_act(hero):
    hero.script(OPENING + "equip Gob1 bomb\nfight start\nphase 2\nadjust Gob2 --stun -30")
    assert [each["name"] for each in hero.json("attack Gob1 party --with fist --miss")["result"]["targets"]] == ["Ann"]
    assert "Still to act: Ann, Orc. " in hero.refused("attack Gob1 Ann")
    assert "takes one target" in hero.refused("attack Ann Orc Gob1 --with fist")


@pytest.mark.parametrize("attackers", ["Ann", "party"])
def test_a_blow_dealt_to_a_side_is_not_left_on_someone_who_has_changed_sides(hero, attackers):
    hero.script("add Ann\nadd Orc --side foes --label orc\nadd Gob --side foes --label gob")
    hero.ok(f"attack {attackers} foes --hit --damage 8/2 --location 10")
    hero.ok("amend gob --count 2")
    assert hero.json("flags") == []
    hero.ok("amend orc --side cult")
    assert (hero.character("Orc")["stun"], "Orc is no longer on the side 'foes'" in hero.ok("flags")) == (20, True)


def test_a_lone_attacker_is_dealt_someone_who_is_in_the_fight_and_up(hero):
    hero.script("add A\nadd B\nadd C\nadd Orc --side foes\nfight start --who B,C,Orc\nadjust B --stun -25\nphase 1")
    assert "Orc attacks C" in hero.ok("attack Orc party --miss")
