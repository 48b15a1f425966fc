"""Hits applied in turn to one target, counting the ways that the target can be left after each.

STUN and BODY are followed as plain numbers. Only where a hit stuns, fells or kills is the engine asked what follows.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from math import lcm
from typing import NamedTuple

from ledger.commands.attack import payloads
from ledger.commands.attack.planning import Plan
from ledger.engine import vitals
from ledger.engine.scene import Scene
from ledger.model.state import Character, Id
from ledger.model.vocabulary import ASLEEP, DYING, KO, STUNNED
from ledger.rules import damage
from projections.odds.counting import Work
from projections.odds.endings import Ending, Endings, Situation
from projections.odds.hit import HitOutcomes

NEVER = 2**30

Case = tuple[Situation, int, int, int]
"""With the STUN and BODY taken so far, each counted no further than matters, and the greatest BODY for knockback."""


class Cases(NamedTuple):
    ways: Mapping[Case, int]
    whole: int  # the ways that would make a certainty

    @classmethod
    def unhurt(cls, situation: Situation) -> "Cases":
        return cls({(situation, 0, 0, 0): 1}, 1)


class Following(NamedTuple):
    """What is followed besides BODY. Each multiplies the cases, so none is followed without need."""

    stun: bool = False
    knockback: bool = False


class Stakes(NamedTuple):
    """The least damage that does each thing to a target, or 0 if it is already so."""

    ko: int
    dying: int
    dead: int

    @classmethod
    def of(cls, target: Character) -> "Stakes":
        if not target.alive:
            return cls(0, 0, 0)
        stun = target.stun - (target.regained_stun if target.fighting else 0)
        dying = _least(lambda taken: damage.bleeds(target) and damage.dying(target.body - taken))
        return cls(
            0 if target.has(KO) else _least(lambda taken: damage.knocked_out(stun - taken)),
            0 if target.has(DYING) else dying,
            _least(lambda taken: target.body - taken <= damage.fatal_body(target)),
        )


def _least(is_enough: Callable[[int], bool]) -> int:
    return bisect_left(range(NEVER), True, lo=1, key=is_enough)


class NthHit(NamedTuple):
    stun: Fraction  # the mean taken
    body: Fraction
    landed: Fraction  # the chance that it was made, and hit
    after: Cases  # without those in which it missed
    missed: Cases


class Victim:
    """One target. With `inflicting`, each hit is a blow of a Sweep, and leaves its conditions before the next."""

    def __init__(self, target: Character, following: Following, work: Work, inflicting: Plan | None = None) -> None:
        self._who: Id = target.id
        self._following, self._work, self._inflicting = following, work, inflicting
        stakes = Stakes.of(target)
        self._stakes = stakes if following.stun else stakes._replace(ko=0)
        self._tables: dict[tuple[object, Situation, int], list[tuple[Case, int]]] = {}
        self._then = cache(self._play)

    def hit(self, before: Cases, hit_in: Callable[[Situation], HitOutcomes]) -> NthHit:
        """One more hit, unless they are dead. `hit_in` says what it can do in each situation."""
        ko, _, dead = self._stakes
        hits = {situation: hit_in(situation) for situation in {case[0] for case in before.ways if case[2] < dead}}
        each = lcm(*(hit.ways for hit in hits.values()))
        lands = {situation: sum(hit.outcomes.values()) for situation, hit in hits.items()}
        after: dict[Case, int] = {}
        missed: dict[Case, int] = {}
        stun_sum = body_sum = landed = 0
        for case, count in before.ways.items():
            situation, stun, body, counted = case
            if body >= dead:
                after[case] = after.get(case, 0) + count * each
                continue
            hit, table = hits[situation], self._table(hit_in, situation, ko - stun)
            ways = count * each // hit.ways
            stun_sum, body_sum = stun_sum + ways * hit.stun, body_sum + ways * hit.body
            landed, missed[case] = landed + ways * lands[situation], ways * (hit.ways - lands[situation])
            self._work.add(len(table))
            killed = (self._then(situation, 0, dead, False), ko, dead, 0)
            for (then, more_stun, more_body, more_counted), more in table:
                if body + more_body >= dead:
                    now = killed
                else:
                    now = (
                        then,
                        stun + more_stun,
                        body + more_body,
                        more_counted if more_counted > counted else counted,
                    )
                after[now] = after.get(now, 0) + ways * more
        whole = before.whole * each
        means = (Fraction(total, whole) for total in (stun_sum, body_sum, landed))
        return NthHit(next(means), next(means), next(means), Cases(after, whole), Cases(missed, whole))

    def end(self, cases: Cases, toll: Endings, chance: Fraction | int = 1) -> None:
        """Record that with this chance the attack leaves them so."""
        alike = Counter[tuple[Situation, bool, int]]()
        for (situation, _, body, counted), ways in cases.ways.items():
            alike[situation, body >= self._stakes.dying, counted] += ways
        for (situation, dying, counted), ways in alike.items():
            ending = Ending.of(situation[self._who], counted)
            toll.endings[ending._replace(dying=dying or ending.dead)] += chance * Fraction(ways, cases.whole)

    def _table(
        self, hit_in: Callable[[Situation], HitOutcomes], situation: Situation, room: int
    ) -> list[tuple[Case, int]]:
        """A hit's outcomes for someone `room` STUN from a knockout, with those that come to the same merged."""
        if (hit_in, situation, room) not in self._tables:
            target, rules = situation[self._who], situation.state.rules
            stuns = NEVER if target.has(STUNNED) else _least(lambda taken: damage.stuns(taken, target, rules))
            outcomes, merged = hit_in(situation).outcomes, Counter[Case]()
            for (stun, body, counted), ways in outcomes.items():
                enough = target.stun if 0 < room <= stun else stuns if stuns <= stun < room else 0
                then = self._then(situation, enough, 0, body > 0)
                counted_too = counted if self._following.knockback else 0
                merged[then, min(stun, room), min(body, self._stakes.dead), counted_too] += ways
            self._work.add(len(outcomes))
            self._tables[hit_in, situation, room] = list(merged.items())
        return self._tables[hit_in, situation, room]

    def _play(self, situation: Situation, stun: int, body: int, wounded: bool) -> Situation:
        """One hit stands for all that do the same: it does just enough to stun them, knock them out or kill them."""

        def suffer(scene: Scene) -> None:
            vitals.wound(scene, self._who, stun, body)
            vitals.mark(scene, self._who, remove=[ASLEEP])
            if self._inflicting:
                payloads.inflict(scene, self._inflicting.weapon, self._who, wounded=wounded)

        return situation.after(suffer)
