"""One hit on one target: in how many ways it does each amount of STUN and BODY."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from ledger.model.state import Character, Rules
from ledger.rules import damage, deadly_blow, hitting, locations
from ledger.rules.damage import Counted, DamageKind
from ledger.rules.defence import Exposure, Layer, Protection
from ledger.rules.dice import THREE_DICE, Dice, Roll
from projections.odds.counting import Ways, require_countable, require_few, throws, typical


class HitDice(NamedTuple):
    """The attacker's half of a hit."""

    harm: DamageKind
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


class HitOutcomes(NamedTuple):
    outcomes: dict[tuple[int, int, int], int]  # the ways to take each STUN and BODY, by the BODY for knockback
    ways: int  # any that are not among the outcomes are misses
    stun: int  # summed over all the ways
    body: int


def hit_on(target: Character, rolling: HitDice, exposure: Exposure, rules: Rules) -> HitOutcomes:
    return _count(rolling, Protection.of(target, exposure), rules)


def mixed(parts: Sequence[tuple[HitOutcomes, int]], rolls: int) -> HitOutcomes:
    """Combine the kinds of hit of one roll to hit. Each comes with its number of `rolls`, and the other rolls miss."""
    each = lcm(*(hit.ways for hit, _ in parts))
    outcomes, stun, body = Counter[tuple[int, int, int]](), 0, 0
    for hit, ways in parts:
        times = ways * each // hit.ways
        outcomes.update({outcome: count * times for outcome, count in hit.outcomes.items()})
        stun, body = stun + hit.stun * times, body + hit.body * times
    return HitOutcomes(outcomes, each * rolls, stun, body)


def _spots(protection: Protection, rolling: HitDice, rules: Rules) -> tuple[Spot, ...]:
    places: list[tuple[int | None, int]] = [(rolling.location, 1)]
    if rolling.location is None and rolling.harm.is_located(rules):
        places = [(locations.on_table(roll.total), ways) for roll, ways in throws(rolling.location_dice).items()]
    alike: dict[object, Spot] = {}
    for location, ways in places:
        stack = damage.layers_met(protection, rolling.harm, location, rules)
        row = locations.BY_ROLL[location] if location else None
        likeness = (stack, row and (row.stun_x, row.normal_stun, row.body_x))
        spot = alike.get(likeness, Spot(location, stack, 0))
        alike[likeness] = spot._replace(ways=spot.ways + ways)
    return tuple(alike.values())


@lru_cache(maxsize=4096)
def _count(rolling: HitDice, protection: Protection, rules: Rules) -> HitOutcomes:
    outcomes: dict[tuple[int, int, int], int] = {}
    for counted, location, ways in possible_hits(rolling, protection, rules):
        taken = damage.take(counted, rolling.harm, protection, location, rules)
        outcome = (taken.stun, taken.body, counted.body if rules.knockback else 0)
        outcomes[outcome] = outcomes.get(outcome, 0) + ways
    return HitOutcomes(
        outcomes,
        sum(outcomes.values()),
        sum(stun * ways for (stun, _, _), ways in outcomes.items()),
        sum(body * ways for (_, body, _), ways in outcomes.items()),
    )


def possible_hits(rolling: HitDice, protection: Protection, rules: Rules) -> Iterator[tuple[Counted, int | None, int]]:
    """Each STUN and BODY that a hit can roll, with its location, and the number of ways."""
    if not rolling.rough:
        require_few(rolling.dice.size + (rolling.deadly.size if rolling.deadly else 0))
    spots = _spots(protection, rolling, rules)
    for location, stack, here in spots:
        rolls = _rolls(rolling, stack if rolling.anatomy is not None else (), rules, len(spots))
        for multiplier, times in _multipliers(rolling.harm, location, rules):
            for roll, ways in rolls.items():
                yield damage.count(roll, rolling.harm, multiplier), location, here * times * ways


def _multipliers(harm: DamageKind, location: int | None, rules: Rules) -> list[tuple[int, int]]:
    if not harm.killing:
        return [(1, 1)]
    die = throws(damage.multiplier_die(rules))
    fixed = damage.fixed_multiplier(location, rules)
    bases = [(fixed, sum(die.values()))] if fixed else [(roll.total, ways) for roll, ways in die.items()]
    return [(damage.with_bonus(base, harm), ways) for base, ways in bases]


@lru_cache(maxsize=32)
def _rolls(rolling: HitDice, stack: tuple[Layer, ...], rules: Rules, spots: int) -> Ways:
    """The damage rolls, with a Deadly Blow's dice where it works. Only the anatomy form looks at `stack`."""

    def thrown(dice: Dice) -> Ways:
        if rolling.maximum:
            return {dice.greatest: 1}
        return typical(dice) if rolling.rough else throws(dice, with_body=rolling.harm.needs_normal_body(rules))

    own = thrown(rolling.dice)
    if rolling.deadly is None:
        return own
    extra = thrown(rolling.deadly)
    require_countable(len(own) * len(extra) * spots, "Leave out --deadly.")
    passes, fails = (1, 0) if rolling.anatomy is None else check(rolling.anatomy)
    rolls, idle = Counter[Roll](), sum(extra.values())
    for roll, ways in own.items():
        if rolling.anatomy is not None and not deadly_blow.gets_through(roll, rolling.harm, stack, rules):
            rolls[roll] += ways * idle * (passes + fails)
            continue
        rolls[roll] += ways * idle * fails
        for added, more in extra.items():
            rolls[deadly_blow.joined(roll, added)] += ways * more * passes
    return +rolls


def check(skill: int) -> tuple[int, int]:
    """The ways to pass a skill check, and to fail it."""
    passed = Counter[bool]()
    for roll, ways in throws(THREE_DICE).items():
        passed[hitting.check_verdict(roll.total, skill - roll.total) in hitting.SUCCEEDS] += ways
    return passed[True], passed[False]
