"""What the players get of effects, powers, traits, declared results and the bestiary."""

import re
from pathlib import Path

import pytest

from tests.serving import served

DUEL = """
add Ann STUN=40 PRE=30
add Orc STUN=60 BODY=30 CON=40 PowD=2 FlashD=1 --side foes
power Ann wither 3d6 --drain STR
power Ann dazzle 3d6 --flash
power Orc web 2d6 --entangle
fight start
phase 1
"""


@pytest.fixture
def after(hero):
    """The players' replay of these lines in a duel, with the board, on one line."""

    def told(lines):
        hero.script(DUEL + lines)
        return " ".join(hero.ok("replay --players --from 9").split())

    return told


def test_their_own_effect_is_shown_with_what_it_has_left(hero, after):
    told = after("effect Ann blessed OCV+2 --for 3turns\nphase 1\nattack Ann Orc --roll 3,3,1")
    assert "Ann: effect blessed (OCV+2; 3 Turns)." in told
    assert "7 + OCV 5 hits DCV 2" in told
    assert "10/10 blessed (OCV+2; 2 Turns)" in told
    hero.ok("report --players -o page.html")
    assert "blessed (OCV+2; 2 Turns)" in Path("page.html").read_text("utf-8")
    with served() as site:
        assert "blessed (OCV+2; 2 Turns)" in site.get(site.players).words
        assert re.search("blessed OCV.2; 2 Turns .* OCV 5 from 3", site.get(f"{site.players}character/2.0").words)


def test_an_effect_on_an_enemy_is_seen_without_its_numbers(after):
    told = after(
        "attack Ann Orc --with wither --hit --damage 4,4,5\nattack Ann Orc --with dazzle --hit --damage 6,6,6 --force\n"
        "effect Orc rage STR+15 --for 2turns"
    )
    assert told.endswith("Orc unhurt wither, dazzle (blind), rage (2 Turns)")
    assert not re.search("STR[-+]|point|Defence|Segments", told)


def test_an_enemys_trait_and_the_steps_of_a_hit_on_them_are_not_told(hero, after):
    traits = ("vulnerable fire 2", "reduction 50", "regeneration 3", "unstunnable")
    lines = "".join(f"trait Orc {trait}\n" for trait in traits)
    told = after(f"{lines}hurt Orc 3d6 --sfx fire --by Ann --damage 4,4,4 --general\nfight end")
    hero.ok("report --players -o page.html")
    assert "12 STUN, 3 BODY, before Orc's defences" in told
    assert not re.search("(?i)vulnerab|reduction|regenerat|be stunned", told + Path("page.html").read_text("utf-8"))


def test_an_entangle_and_an_escape(after):
    told = after("attack Orc Ann --with web --hit --damage 3,3\nescape Ann --damage 6,6")
    assert "Orc attacks Ann with web. Hit. Ann: effect web (entangled; 2 BODY, DEF 2)." in told
    assert "Ann attacks the web. Success. Ann: free of web." in told


def test_what_is_declared_is_told_as_declared(after):
    told = after("attack Ann Orc --hits-dcv 7 --stun 9 --body 2 --location 10\nattack Orc Ann --hits-dcv 1")
    assert "declared to hit DCV 7. Hit. Declared damage to the chest: 9 STUN, 2 BODY, before Orc's defences." in told
    assert "Orc attacks Ann with fist. Miss." in told


def test_a_presence_attack_tells_only_what_came_of_it(after):
    assert "#9 Orc: hesitant (1 Phase) after Ann's Presence attack." in after("presence Ann Orc --roll 24")


def test_an_enemy_does_not_look_hurt_once_an_aid_has_gone(after):
    told = after("power Orc surge 3d6 --aid STUN\nuse Orc surge Orc --roll 12\nfight end\nrest\nfight start")
    assert "Orc uses surge on Orc. Orc: effect surge." in told
    assert told.endswith("Orc unhurt")


def test_the_harm_of_an_effect_names_only_one_that_they_know(after):
    told = after("effect Ann poison --hurts 1d6\neffect Ann,Orc pox --hurts 2d6 --secret\nphase 1 --damage 6")
    assert "Ann suffers poison, and takes 4 STUN, 0 BODY." in told
    assert not re.search("pox|Orc suffers", told)


@pytest.mark.parametrize("view", ["replay", "replay --json", "export --format markdown", "export --format csv"])
def test_nothing_mentions_the_bestiary(hero, view):
    hero.script(
        "add Ann\nadd Wyrm --shelve\nadd Imp --side foes --shelve\nweapon Wyrm fang 1d6\nfight start\nspawn Imp:2"
    )
    text = hero(f"{view} --players").out
    assert "Imp2" in text
    assert not re.search("(?i)wyrm|bestiary|shelve", text)


def test_an_automaton_has_no_stun_on_any_board(hero):
    hero.script("add Golem\ntrait Golem no-stun\nfight start\nphase 1")
    assert hero.ok("replay --players").split()[-4:] == ["Golem", "BODY", "██████", "10/10"]
    with served() as site:
        for place in ("", "fight/1"):
            assert "Golem – – 10/10" in site.get(site.gm + place).words


def test_an_object_that_was_placed_in_secret_is_still_an_object_once_it_is_cover(hero):
    hero.script("add Ann\nobject vault 9 9 --secret\nfight start\nhurt Ann 2d6 --behind vault --damage 3,3")
    replay = hero.ok("replay --players")
    assert ("vault  unhurt" in replay, "not in the fight" in replay) == (True, False)
