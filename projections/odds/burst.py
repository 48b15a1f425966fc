"""Hits applied in turn to one target, until they run out or the target is dead. A plain attack is a burst of one."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from ledger.model.state import Character, Rules
from ledger.model.vocabulary import DYING, KO, STUNNED
from ledger.rules import damage
from projections.odds.counting import require_countable
from projections.odds.hit import Hit

NEVER = 2**30

Wounds = tuple[int, int, bool]
"""STUN and BODY taken so far, each counted no further than matters, and whether a hit has stunned."""
UNHURT: Wounds = (0, 0, False)


class Stakes(NamedTuple):
    """The least damage that does each thing to a target, or 0 if it is already so."""

    stunned: int  # STUN in one hit
    ko: int
    dying: int
    dead: int

    @classmethod
    def of(cls, target: Character, rules: Rules) -> "Stakes":
        if not target.alive:
            return cls(NEVER, 0, 0, 0)
        stun = target.stun - (target.regained_stun if target.fighting else 0)
        return cls(
            0 if target.has(STUNNED) else _least(lambda taken: damage.stuns(taken, target, rules)),
            0 if target.has(KO) else _least(lambda taken: damage.knocked_out(stun - taken)),
            0 if target.has(DYING) else _least(lambda taken: damage.dying(target.body - taken)),
            _least(lambda taken: damage.dead(target.body - taken, target)),
        )

    def conditions(self, wounds: Wounds) -> tuple[bool, bool, bool, bool]:
        """Whether these wounds leave the target stunned; out or dead; dying or dead; dead."""
        stun, body, stunned = wounds
        dead = body >= self.dead
        out = dead or stun >= self.ko
        return (stunned or not self.stunned) and not out, out, dead or body >= self.dying, dead


def _least(is_enough: Callable[[int], bool]) -> int:
    return bisect_left(range(NEVER), True, lo=1, key=is_enough)


class NthHit(NamedTuple):
    """The nth hit: the mean damage that it does if it is made, and the ways for the target to stand after it."""

    stun: Fraction
    body: Fraction
    wounds: Mapping[Wounds, int]


class Burst:
    """`later` is any hit but the first, and `bared` one that follows the loss of sustained armour."""

    def __init__(self, first: Hit, later: Hit, bared: Hit, stakes: Stakes) -> None:
        self._hits, self._stakes = (first, later, bared), stakes
        self._tables: dict[tuple[int, int], list[tuple[Wounds, int]]] = {}
        self._cases = 0

    def steps(self, count: int) -> Iterator[NthHit]:
        before: Mapping[Wounds, int] = {UNHURT: 1}
        for nth in range(count):
            step = self._step(before, first=nth == 0)
            yield step
            before = step.wounds

    def _step(self, before: Mapping[Wounds, int], *, first: bool) -> NthHit:
        ko, dead = self._stakes.ko, self._stakes.dead
        each = self._hits[not first].ways
        after: dict[Wounds, int] = {}
        stun_sum = body_sum = 0
        for (stun, body, stunned), ways in before.items():
            if body >= dead:
                after[stun, body, stunned] = after.get((stun, body, stunned), 0) + ways * each
                continue
            which = 0 if first else 2 if stunned or 0 < ko <= stun else 1
            stun_sum += ways * self._hits[which].stun
            body_sum += ways * self._hits[which].body
            table = self._table(which, ko - stun)
            self._cases += len(table)
            require_countable(self._cases, "Give fewer --shots.")
            for (more_stun, more_body, stuns), more in table:
                if body + more_body >= dead:
                    wounds = (ko, dead, False)
                else:
                    wounds = (stun + more_stun, body + more_body, (stunned or stuns) and stun + more_stun < ko)
                after[wounds] = after.get(wounds, 0) + ways * more
        whole = sum(before.values()) * each
        return NthHit(Fraction(stun_sum, whole), Fraction(body_sum, whole), after)

    def _table(self, which: int, room: int) -> list[tuple[Wounds, int]]:
        """A hit's outcomes for someone `room` STUN from a knockout, with those that come to the same merged."""
        if (which, room) not in self._tables:
            stakes, merged = self._stakes, Counter[Wounds]()
            for (stun, body), ways in self._hits[which].outcomes.items():
                merged[min(stun, room), min(body, stakes.dead), 0 < stakes.stunned <= stun < room] += ways
            self._cases += len(self._hits[which].outcomes)
            self._tables[which, room] = list(merged.items())
        return self._tables[which, room]
