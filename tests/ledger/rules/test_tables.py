"""The tables and formulas, against counts and examples from the rules themselves."""

from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.model.state import Character, Rules
from ledger.rules import (
    characters,
    damage_classes,
    endurance,
    fumbles,
    healing,
    hitting,
    locations,
    phases,
    switches,
    travel,
)
from ledger.rules.dice import parse_dice

ROLLS = [sum(faces) for faces in product(range(1, 7), repeat=3)]


@pytest.mark.parametrize(
    ("preset", "edge", "verdicts"),
    [
        ("house", 0, {"hit": 134, "critical": 1, "miss": 80, "fumble": 1}),
        ("book", 0, {"hit": 135, "miss": 81}),
        ("house", -8, {"hit": 1, "miss": 214, "fumble": 1}),
        ("house", -9, {"miss": 215, "fumble": 1}),
        ("scifi", -20, {"hit": 1, "miss": 215}),
        ("book", 20, {"hit": 215, "miss": 1}),
    ],
)
def test_all_216_attack_rolls(preset, edge, verdicts):
    rules = switches.PRESETS[preset]
    assert Counter(hitting.verdict(roll, hitting.margin(roll, edge, 0, rules), rules) for roll in ROLLS) == verdicts


def test_the_presets():
    assert {name: " ".join(switches.settings(rules).values()) for name, rules in switches.PRESETS.items()} == {
        "house": "die 6 on high on on on rolled roll on week 3 5 plain on off 5 on on",
        "fantasy": "chart 6 off high on on on rolled roll on week 1 5 plus-ten off off 5 on on",
        "scifi": "die 6 on high off on on half roll off month 3 5 plain on off 5 on on",
        "book": "chart 6 on low off off on half roll off month 1 5 plain off off 5 on off",
        "champions": "chart 6 on low off off on half roll off month 1 10 plain off ground 5 on off",
        "champions6": "chart 6 on low off off on half roll off month 1 10 plain off ground 6 off off",
        "heroic6": "chart 6 on low off on on half roll off month 1 5 plain off off 6 off off",
    }


def test_each_spd_has_that_many_segments():
    assert [len(set(phases.chart(spd))) for spd in range(14)] == [*range(13), 12]


def test_the_killing_ladder():
    ladder = [str(damage_classes.killing_dice(dc)) for dc in range(1, 8)]
    assert ladder == ["1", "½d6", "1d6", "1d6+1", "1½d6", "2d6", "2d6+1"]
    assert [damage_classes.killing_dc(parse_dice(dice)) for dice in (*ladder, "2d6-1")] == [1, 2, 3, 4, 5, 6, 7, 5]


def test_falls():
    heights = {"1/2": 1, "19/2": 9, "10": 10, "15": 10, "31/2": 15, "30": 15, "31": 20, "50": 20, "75": 25, "76": 30}
    assert {inches: damage_classes.falling_dice(Fraction(inches)).whole for inches in heights} == heights


def test_end_for_moving_rounds_half_down():
    assert [endurance.for_move(Fraction(inches)) for inches in ("1", "7", "15/2", "8", "25/2", "13")] == [
        1,
        1,
        1,
        2,
        2,
        3,
    ]


def test_each_band_of_encumbrance_ends_exactly_on_its_percentage():
    sheet = characters.figure("Porter", {"running": 10}, Rules())  # lifts 100 kg
    loads = {
        "9": 10,
        "9.001": 10,
        "24": 10,
        "24.5": 9,
        "49": 9,
        "50": 8,
        "74": 8,
        "75": 6,
        "89.1": 2,
        "100": 2,
        "100.1": 0,
    }
    assert {load: travel.move(attrs.evolve(sheet, load=load)) for load in loads} == loads
    assert [travel.encumbrance(attrs.evolve(sheet, load=load)).dcv for load in ("9", "9.001")] == [0, -1]


HOURS = st.fractions(0, 500, max_denominator=60)


@given(st.integers(1, 30), st.integers(0, 12), HOURS, HOURS)
def test_splitting_a_span_never_changes_the_healing(lost, rec, first, second):
    points, progress = healing.regain(lost, Fraction(0), rec * first / 168)
    more, progress = healing.regain(lost - points, progress, rec * second / 168)
    assert (points + more, progress) == healing.regain(lost, Fraction(0), rec * (first + second) / 168)


@given(st.integers(0, 95), HOURS, HOURS)
def test_splitting_a_leg_never_changes_the_lte(load, first, second):
    porter = Character("#2.0", characters.figure("Porter", {"load": str(load)}, Rules()), 20, 20, 10)
    start = travel.March.of(porter)
    assert start.extended(porter, first).extended(porter, second) == start.extended(porter, first + second)


def test_the_fumble_table_has_33_different_outcomes_and_every_effect():
    mishaps = [column[roll] for column in fumbles.TABLE.values() for roll in range(2, 13)]
    assert len({mishap.text for mishap in mishaps}) == 33
    assert all(any(getattr(mishap, effect) for mishap in mishaps) for effect in ("prone", "drops", "strap"))


def test_the_locations_are_those_of_the_manual():
    page = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")
    for place in locations.LOCATIONS.values():
        factors = (str(each).replace("3/2", "1½").replace("1/2", "½") for each in (place.normal_stun, place.body_x))
        assert f"| {place.name} | {place.stun_x} | {' | '.join(factors)} | {place.called} |" in page
