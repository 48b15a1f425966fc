"""Every way that some dice can fall, counted."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate

from ledger.errors import Refused
from ledger.rules.dice import Dice, Roll

MOST_DICE = 60
"""In one hit, a Deadly Blow's included."""
MOST_CASES = 3_000_000
"""Combinations to go through for one burst on one target: a second or two of work."""

_SHARES = 6

Ways = Mapping[Roll, int]


class TooLarge(Refused):
    """An attack with more outcomes than can be counted while the GM waits."""


def require_countable(cases: int, hint: str) -> None:
    if cases > MOST_CASES:
        raise TooLarge(f"Exact odds for this attack would mean counting more than {MOST_CASES:,} cases.", hint)


def require_few(dice: int) -> None:
    if dice > MOST_DICE:
        raise TooLarge(
            f"Exact odds are counted for at most {MOST_DICE} dice a hit, not {dice}.", "Try a smaller attack."
        )


class Work:
    """The cases counted so far toward `MOST_CASES`."""

    def __init__(self, hint: str) -> None:
        self._cases, self._hint = 0, hint

    def add(self, cases: int) -> None:
        self._cases += cases
        require_countable(self._cases, self._hint)


@lru_cache(maxsize=128)
def throws(dice: Dice, *, with_body: bool = False) -> Ways:
    """How many throws give each total or, `with_body`, each pair of total and normal BODY."""
    ways: Mapping[tuple[int, int], int] = {(dice.flat, 0): 1}
    for die in [Dice(1, sides=dice.sides)] * dice.whole + [Dice(0, half=True)] * dice.half:
        faces = [die.read([face]) for face in range(1, dice.sides + 1)]
        grown: dict[tuple[int, int], int] = {}
        for pips, extra in ((face.total, (face.body or 0) * with_body) for face in faces):
            for (total, body), count in ways.items():
                pair = (total + pips, body + extra)
                grown[pair] = grown.get(pair, 0) + count
        ways = grown
    rolls = Counter[Roll]()
    for (total, body), count in ways.items():
        rolls[Roll(dice.floor(total), body if with_body else None)] += count
    return rolls


@lru_cache(maxsize=128)
def typical(dice: Dice) -> Ways:
    """A few totals that stand for equal shares of all the throws. Their normal BODY is the likeliest: 1 a die."""
    ways = throws(dice)
    totals = sorted(roll.total for roll in ways)
    running = list(accumulate(ways[Roll(total)] for total in totals))
    middles = (running[-1] * (2 * share + 1) // (2 * _SHARES) for share in range(_SHARES))
    return Counter(Roll(totals[bisect_right(running, middle)], dice.whole) for middle in middles)
