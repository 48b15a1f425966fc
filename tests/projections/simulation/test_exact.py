"""The simulation against duels whose odds are worked out here by hand, with none of the program's rules."""

from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

from projections.simulation.tally import Chance
from tests.projections.simulation.fights import commands, fight, tally

# Ann acts first, and hits on 13 or more. Bob hits on 11 or more. Each hit does exactly 10 STUN, and nobody recovers.
P, Q = Fraction(56, 216), Fraction(108, 216)
DUEL = """
rules turn-order={order} stunning=off
add Ann DEX=15 SPD=4 OCV=3 DCV=4 REC=0 STUN={stun}
add Bob DEX=10 SPD=2 OCV=3 DCV=6 REC=0 STUN={stun} --side foes
weapon Ann,Bob ray 10 --no-defence --no-str
"""
TRIALS = 1_000


def agrees(found, exact):
    """Within three standard errors, which here is under 5 points."""
    return abs(found - exact) < 3 * (exact * (1 - exact) / TRIALS) ** 0.5


@cache
def by_the_die(ann_needs, bob_needs):
    """Ann's chance, given the hits that each still needs. On a 1 or 2 both act, and on a 3 or 4 only she does."""
    if not (ann_needs and bob_needs):
        return Fraction(not ann_needs)
    she_hits, he_hits = by_the_die(ann_needs - 1, bob_needs), by_the_die(ann_needs, bob_needs - 1)
    both_hit = by_the_die(ann_needs - 1, bob_needs - 1)
    alone = P * she_hits
    together = P * (1 - Q) * she_hits + P * Q * both_hit + (1 - P) * Q * he_hits
    return (alone + together) / (2 - (1 - P) - (1 - P) * (1 - Q))


@pytest.mark.parametrize("hits", [1, 2])
def test_a_duel_under_the_die(hits):
    found = tally(fight(DUEL.format(order="die", stun=10 * hits)), TRIALS)
    assert agrees(found.wins("party").value, by_the_die(hits, hits))
    assert found.wins("party").times + found.wins("foes").times == TRIALS


def test_a_duel_under_the_chart():
    """Both act in the opening Segment 12. From then on Ann acts twice, and then Bob once."""
    twice = (1 - P) ** 2
    exact = P + (1 - P) * (1 - Q) * (1 - twice) / (1 - twice * (1 - Q))
    found = tally(fight(DUEL.format(order="chart", stun=10)), TRIALS)
    assert agrees(found.wins("party").value, exact)
    assert [each.ko for each in found.prospects()] == [found.wins("foes").value, found.wins("party").value]
    # The opening Segment is a Turn of its own, and each later Turn holds two of those rounds.
    assert found.mean_turns == pytest.approx(1 + (1 - P) * (1 - Q) / (1 - (twice * (1 - Q)) ** 2), abs=0.06)


@pytest.mark.parametrize(("order", "tolerance"), [("die", 0.1), ("chart", 0.02)])
def test_spd_4_acts_twice_for_each_action_of_spd_2(order, tolerance):
    endless = fight(DUEL.format(order=order, stun=9_000))
    played = (command for number in range(8) for command in commands(endless, number))
    ann, bob = Counter(command.actor for command in played if command.kind == "attack").values()
    assert ann / bob == pytest.approx(2, abs=tolerance)


def test_it_is_a_draw_after_50_turns():
    found = tally(fight(DUEL.format(order="chart", stun=9_000)), 2)
    assert (found.draws.value, found.mean_turns) == (1, 50)


def test_the_margin_is_wilsons():
    assert Chance(81, 263).bounds == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Chance(0, 20).bounds == pytest.approx((0, 0.1611), abs=1e-4)
