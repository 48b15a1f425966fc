"""One hit on one target: in how many ways it does each amount of STUN and BODY."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from ledger.model.frozen import replace
from ledger.model.state import Character, Rules
from ledger.rules import damage, deadly_blow, hitting, locations
from ledger.rules.damage import Harm
from ledger.rules.defence import Exposure, Layer, Protection
from ledger.rules.dice import THREE_DICE, Dice, Roll
from projections.odds.counting import MOST_DICE, TooLarge, Ways, require_countable, throws, typical


class Swing(NamedTuple):
    """The attacker's half of a hit."""

    harm: Harm
    dice: Dice
    location: int | None
    location_dice: Dice
    maximum: bool = False
    deadly: Dice | None = None
    anatomy: int | None = None  # what the Deadly Blow's check must make, if it needs one
    rough: bool = False  # only a few typical damage rolls are counted


class Spot(NamedTuple):
    """Hit locations that are all alike to this attack: one of them, their defence, and the ways to roll them."""

    location: int | None
    stack: tuple[Layer, ...]
    ways: int


class Hit(NamedTuple):
    outcomes: dict[tuple[int, int], int]  # the ways to take each STUN and BODY
    ways: int
    stun: int  # summed over all the ways
    body: int


def hit_on(target: Character, swing: Swing, exposure: Exposure, rules: Rules, *, powered: bool = True) -> Hit:
    """Without `powered`, the target has lost the powers that they sustain."""
    return _count(swing, Protection.of(target if powered else replace(target, sustained=()), exposure), rules)


def _spots(protection: Protection, swing: Swing, rules: Rules) -> tuple[Spot, ...]:
    places: list[tuple[int | None, int]] = [(swing.location, 1)]
    if swing.location is None and swing.harm.is_located(rules):
        places = [(locations.on_table(roll.total), ways) for roll, ways in throws(swing.location_dice).items()]
    alike: dict[object, Spot] = {}
    for location, ways in places:
        stack = damage.layers_met(protection, swing.harm, location, rules)
        row = locations.BY_ROLL[location] if location else None
        likeness = (stack, row and (row.stun_x, row.normal_stun, row.body_x))
        spot = alike.get(likeness, Spot(location, stack, 0))
        alike[likeness] = spot._replace(ways=spot.ways + ways)
    return tuple(alike.values())


@lru_cache(maxsize=4096)
def _count(swing: Swing, protection: Protection, rules: Rules) -> Hit:
    spots = _spots(protection, swing, rules)
    harm, size = swing.harm, swing.dice.size + (swing.deadly.size if swing.deadly else 0)
    if size > MOST_DICE and not swing.rough:
        raise TooLarge(
            f"Exact odds are counted for at most {MOST_DICE} dice a hit, not {size}.", "Try a smaller attack."
        )
    outcomes: dict[tuple[int, int], int] = {}
    for location, stack, here in spots:
        rolls = _rolls(swing, stack if swing.anatomy is not None else (), rules, len(spots))
        for multiplier, times in _multipliers(harm, location, rules):
            for roll, ways in rolls.items():
                taken = damage.take(damage.count(roll, harm, multiplier), harm, protection, location, rules)
                pair = (taken.stun, taken.body)
                outcomes[pair] = outcomes.get(pair, 0) + here * times * ways
    return Hit(
        outcomes,
        sum(outcomes.values()),
        sum(stun * ways for (stun, _), ways in outcomes.items()),
        sum(body * ways for (_, body), ways in outcomes.items()),
    )


def _multipliers(harm: Harm, location: int | None, rules: Rules) -> list[tuple[int, int]]:
    if not harm.killing:
        return [(1, 1)]
    die = throws(damage.MULTIPLIER_DIE)
    fixed = damage.fixed_multiplier(location, rules)
    bases = [(fixed, sum(die.values()))] if fixed else [(roll.total, ways) for roll, ways in die.items()]
    return [(damage.with_bonus(base, harm), ways) for base, ways in bases]


@lru_cache(maxsize=32)
def _rolls(swing: Swing, stack: tuple[Layer, ...], rules: Rules, spots: int) -> Ways:
    """The damage rolls, with a Deadly Blow's dice where it works. Only the anatomy form looks at `stack`."""

    def thrown(dice: Dice) -> Ways:
        if swing.maximum:
            return {dice.greatest: 1}
        return typical(dice) if swing.rough else throws(dice, with_body=swing.harm.needs_normal_body(rules))

    own = thrown(swing.dice)
    if swing.deadly is None:
        return own
    extra = thrown(swing.deadly)
    require_countable(len(own) * len(extra) * spots, "Leave out --deadly.")
    passes, fails = (1, 0) if swing.anatomy is None else _check(swing.anatomy)
    rolls, idle = Counter[Roll](), sum(extra.values())
    for roll, ways in own.items():
        if swing.anatomy is not None and not deadly_blow.gets_through(roll, swing.harm, stack, rules):
            rolls[roll] += ways * idle * (passes + fails)
            continue
        rolls[roll] += ways * idle * fails
        for added, more in extra.items():
            rolls[deadly_blow.joined(roll, added)] += ways * more * passes
    return +rolls


def _check(skill: int) -> tuple[int, int]:
    """The ways to pass a skill check, and to fail it."""
    passed = Counter[bool]()
    for roll, ways in throws(THREE_DICE).items():
        passed[hitting.check_verdict(roll.total, skill - roll.total) in hitting.SUCCEEDS] += ways
    return passed[True], passed[False]
