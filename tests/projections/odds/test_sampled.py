"""The odds that are sampled: they say so, and come close to what counting every throw gives."""

from fractions import Fraction

import pytest

from cli.grammar import verb_for, words
from projections.odds import odds
from tests import brute_force
from tests.games import Game

TABLE = """
rules book knockback=off
add Ann SPD=12 END=200
add Orc PD=1 ED=1 CON=4 STUN=9 SPD=12 --side foes --count 2
weapon Ann shock 1d6 --no-defence
weapon Ann prod 1d6 --no-str --then shock
weapon Ann bolt 2d6 --ranged --autofire 2
weapon Ann bomb 2d6 --ranged --explosion
power Ann web 1d6 --entangle
object door 0 1
fight start
phase
""".strip().split("\n")


@pytest.mark.parametrize(
    ("first", "line"),
    [
        ("note -", "Orc1 --with prod"),
        ("note -", "Orc1 Orc2 --with bolt --spread 1"),
        ("note -", "Orc1 --with bolt --behind door"),
        ("note -", "Orc1 --with fist --roll-with auto"),
        ("armour Orc1 vest 5 --activation 10", "Orc1 --with bolt"),
        ("attack Ann Orc1 --with web --hit --damage 3", "Orc1 --with bolt"),
        ("attack Ann Orc1 --with fist --hit --damage 4/1 --coordinated", "Orc1 --with fist --coordinated"),
    ],
)
def test_a_sample_is_close_to_the_whole(tmp_path, first, line):
    state, verb = Game(tmp_path, opening=[*TABLE, first]).campaign.state, verb_for("attack")
    attack = verb.build(verb.fields(verb.parse(words.split(f"Ann {line}")))).bind(state)
    found, last = odds(state, attack), attack.targets[-1]
    stun = stunned = Fraction(0)
    for decision, chance in brute_force.plays(state, attack):
        stun += chance * (state.characters[last].stun - decision.state.characters[last].stun)
        stunned += chance * decision.state.characters[last].has("stunned")
    assert found.trials
    assert stun > 0
    assert found.targets[-1].mean_stun == pytest.approx(stun, abs=0.2)
    assert found.targets[-1].stunned == pytest.approx(stunned, abs=0.025)


def test_it_says_so_in_words_and_in_json(hero):
    hero.script("\n".join(TABLE))
    assert "estimates, sampled from 4,000 tries" in " ".join(hero.ok("odds Ann Orc1 --with bomb --at 1").split())
    near, far = (hero.json(f"odds Ann Orc1 --with bomb --at {inches}") for inches in (0, 1))
    assert (near["sampled"], far["sampled"], far["exact"]) == (None, 4000, {})
    # The lower of two dice averages 91/36, and PD takes 1 of it.
    assert far["mean_stun"] == pytest.approx(far["hit"] * (91 / 36 - 1), abs=0.1)
    assert "door ends broken" in hero.ok("odds Ann door --with bolt")


def test_negation_drops_a_die_and_the_desolid_are_not_knocked_back(hero):
    hero.script("\n".join([*TABLE, "trait Orc1 negation 1", "effect Orc2 mist --desolid", "rules knockback=on"]))
    negated, desolid = (hero.json(f"odds Ann {who} --with bolt") for who in ("Orc1", "Orc2"))
    assert negated["mean_stun"] == pytest.approx(negated["hit"] * (3.5 - 1), abs=0.1)
    assert (desolid["mean_stun"], desolid["knockback"]) == (0, 0)
    assert hero.ok("odds Ann Orc2 --as grab").endswith("A hit leaves Orc2 untouched.\n")


def test_the_chance_that_a_mental_power_takes_hold_is_exact(hero):
    hero.script("\n".join([*TABLE, "power Ann sway 2d6 --mind control"]))
    found = hero.json("odds Ann Orc1 --with sway")
    assert found["targets"][0]["does"]["held"]["any"] == pytest.approx(found["hit"] * 6 / 36)
    assert hero.json("odds Ann Orc1 --with sway --level 10")["targets"][0]["does"]["held"]["any"] == 0
