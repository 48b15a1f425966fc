"""The dice that were rolled, against fair ones, by Pearson's chi-squared test."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.vocabulary import PURPOSES, Purpose
from ledger.rules.dice import THREE_DICE, Dice, dice_rolled
from projections.odds.counting import throws

SUSPECT_BELOW = 0.01
"""Dice are suspect if the p-value is below this."""


class _Kind(NamedTuple):
    dice: Dice
    minimum: int  # rolls, below which no test is made
    low: int  # rarer totals are pooled with these two, so that each class expects at least five rolls
    high: int


_KINDS = {"3d6": _Kind(THREE_DICE, 100, 6, 15), "d6": _Kind(Dice(1), 120, 1, 6)}


class DiceCheck(NamedTuple):
    source: str  # typed or generated
    dice: str  # 3d6 for the totals of rolls to hit, checks and locations; d6 for every single face that is known
    rolls: int
    observed: dict[int, int]  # by total or face, with every possible one
    expected: dict[int, float]  # the same, for so many fair rolls
    mean: float | None
    fair_mean: float
    minimum: int
    p_value: float | None  # how often fair dice would stray at least as far; None below the minimum
    verdict: str  # too-few, plausible or suspect


class Fairness:
    def __init__(self) -> None:
        self._seen = {(source, dice): Counter[int]() for dice in _KINDS for source in ("typed", "generated")}

    def see(self, entry: Entry, roll: ev.Rolled) -> None:
        source, dice = "typed" if roll.typed else "generated", dice_rolled(roll.dice)
        if _is_declared(entry) or (roll.purpose == Purpose.LOCATION and _named(entry, roll)):
            return
        if dice == THREE_DICE and not PURPOSES[roll.purpose].is_amount:
            self._seen[source, "3d6"][roll.total] += 1
        # The typed total of a lone ½d6 or 1d6-1 could have come from either of two faces.
        guessed = roll.typed and dice.size == 1 and (dice.half or dice.flat < 0)
        if dice.sides == 6 and not guessed:
            self._seen[source, "d6"].update(roll.faces)

    def checks(self) -> list[DiceCheck]:
        return [_check(source, dice, seen) for (source, dice), seen in self._seen.items()]


def _is_declared(entry: Entry) -> bool:
    """With a declared hit, players tend to give the roll only if it is a 3 or an 18. That would skew the test."""
    return any(die.purpose in PURPOSES[Purpose.ATTACK].declared_by for die in entry.dice)


def _named(entry: Entry, roll: ev.Rolled) -> bool:
    """A location typed as `head` says too little of what the dice showed."""
    return any(die.word for die in entry.dice if (die.purpose, die.index) == (roll.purpose, roll.index))


def _check(source: str, dice: str, seen: Counter[int]) -> DiceCheck:
    kind, rolls = _KINDS[dice], seen.total()
    ways = dict(sorted((roll.total, count) for roll, count in throws(kind.dice).items()))
    every = sum(ways.values())
    observed = {value: seen[value] for value in ways}
    expected = {value: rolls * count / every for value, count in ways.items()}
    mean = sum(seen.elements()) / rolls if rolls else None
    fair_mean = sum(value * count for value, count in ways.items()) / every
    p_value, verdict = None, "too-few"
    if rolls >= kind.minimum:
        pairs = zip(_pooled(observed.items(), kind), _pooled(expected.items(), kind), strict=True)
        p_value = chi_squared_tail(sum((got - due) ** 2 / due for got, due in pairs), kind.high - kind.low)
        verdict = "suspect" if p_value < SUSPECT_BELOW else "plausible"
    return DiceCheck(source, dice, rolls, observed, expected, mean, fair_mean, kind.minimum, p_value, verdict)


def _pooled(counts: Iterable[tuple[int, float]], kind: _Kind) -> list[float]:
    pooled = [0.0] * (kind.high - kind.low + 1)
    for value, count in counts:
        pooled[min(max(value, kind.low), kind.high) - kind.low] += count
    return pooled


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance of at least this statistic, in the closed form for odd degrees of freedom."""
    tail = math.erfc(math.sqrt(statistic / 2))
    term = math.sqrt(2 * statistic / math.pi) * math.exp(-statistic / 2)
    for odd in range(3, freedom + 1, 2):
        tail += term
        term *= statistic / odd
    return min(1.0, tail)
