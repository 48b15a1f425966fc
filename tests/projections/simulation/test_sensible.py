"""What `sensible` chooses, and that it pays."""

import random

import pytest

from projections import fights
from projections.simulation.encounter import encounter
from tests.games import Game
from tests.projections.simulation.fights import commands, fight, tally

SQUADS = """
add Red STR=15 DEX=14 CON=15 BODY=12 SPD=3 --count 3 --side red
add Blue STR=15 DEX=14 CON=15 BODY=12 SPD=3 --count 3 --side blue
weapon Red1-3,Blue1-3 sword 1d6+1 --killing --str-min 12
armour Red1-3,Blue1-3 mail 5
"""
ANN_IS_UP = """
add Ann STR=15 DEX=20 SPD=3 STUN=30 END=30
add Bob STR=20 DEX=11 SPD=3 STUN=40
add Orc STR=20 DEX=12 SPD=3 STUN=40 PD=8 --count 2 --side foes
weapon Ann sword 1d6+1 --killing --no-str --end 4
fight start
"""


def test_it_clearly_beats_plain_even_when_plain_acts_first():
    assert tally(fight(SQUADS, red="sensible"), 120).wins("red").bounds[0] > 0.55


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("adjust Orc2 --stun -35", {"kind": "attack", "weapon": "sword", "targets": ("Orc2",)}),
        ("weapon Ann ray 8d6 --energy --ranged", {"weapon": "ray"}),
        ("weapon Ann bomb 6d6 --ranged --area", {"weapon": "bomb", "targets": ("Orc1", "Orc2")}),
        ("weapon Ann gun 2d6 --killing --ranged --autofire 5 --ammo 3", {"weapon": "gun", "shots": 3}),
        ("weapon Ann ray 8d6 --energy --ranged --activation 4", {"weapon": "sword"}),
        (
            "weapon Ann gun 6d6 --killing --ranged --ammo 1\nattack Ann Bob --with gun --miss --force",
            {"kind": "reload"},
        ),
        ("mark Ann prone", {"kind": "stand"}),
        ("mark Ann stunned --force", {"kind": "recover"}),
        ("adjust Ann --end -30 --stun -22", {"kind": "recover"}),
        ("power Ann cure 8d6 --heals\nadjust Bob --stun -41", {"kind": "use", "targets": ("Bob",)}),
        ("power Ann cure 8d6 --heals", {"kind": "attack"}),
        ("power Ann might 10d6 --aid STR --fade 1h", {"kind": "use", "power": "might"}),
        ("power Ann wit 10d6 --aid INT --fade 1h", {"kind": "attack"}),
        ("power Ann web 8d6 --entangle --ranged", {"weapon": "web"}),
        ("power Ann glare 24d6 --flash --ranged", {"weapon": "glare"}),
        ("power Ann sap 8d6 --drain STUN --ranged", {"weapon": "sap"}),
        ("power Orc1 web 2d6 --entangle\nattack Orc1 Ann --with web --hit --force", {"kind": "escape"}),
        ("set Ann STR=25\nmark Ann grabbed", {"kind": "escape"}),
    ],
)
def test_what_someone_does_first(lines, expected):
    ready = fight(f"{ANN_IS_UP}{lines}\nphase 2", "sensible")
    first = commands(ready)[0]
    targets = tuple(ready.start.characters[who].name for who in getattr(first, "targets", ()))
    assert {field: targets if field == "targets" else getattr(first, field, None) for field in expected} == expected


def test_a_haymaker_is_wound_up_and_lands_in_the_next_segment():
    played = commands(fight(f"rules book{SQUADS}", "sensible"))
    landed = [at for at, each in enumerate(played) if getattr(each, "manoeuvre", None) == "haymaker"]
    assert landed
    for at in landed:
        own = [
            each.kind for each in played[:at] if each.kind == "phase" or getattr(each, "actor", "") == played[at].actor
        ]
        assert own[-2:] == ["windup", "phase"]


def test_a_force_field_is_up_when_a_new_fight_starts():
    lines = "add Ann\nadd Orc --side foes\npower Ann field --sustained --end 2\narmour Ann field 9 --while field\n"
    ann = next(iter(fight(f"{lines}power Ann mist --desolid", "sensible").start.characters.values()))
    assert ann.sustained == (("field", 2),)


def test_it_says_what_it_never_used():
    lines = "set Ann flight=10\ntrait Ann deflection\npower Ann wit 2d6 --aid INT\nweapon Ann venom 1d6 --doses 2\n"
    ready = fight(f"{ANN_IS_UP}{lines}weapon Ann sword 2d6 --killing --then venom", "sensible")
    ann = next(iter(ready.start.characters.values()))
    assert tally(ready, 3).unused(ann) == ["wit", "flight", "deflection"]


@pytest.mark.parametrize("seed", range(12))
def test_any_moment_of_a_random_game_can_be_played_out(tmp_path, seed):
    state = Game(tmp_path).play(random.Random(seed), 40).campaign.state
    for tactic in ("plain", "sensible"):
        ready = encounter(state, tactics={"": tactic})
        found = tally(ready, 1)
        assert found.draws.times + sum(found.wins(side).times for side in fights.sides_in(ready.start)) == 1
