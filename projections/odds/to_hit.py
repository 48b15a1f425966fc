"""The rolls that come before any damage: activation, a required skill, and the roll to hit."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ledger.commands.attack.deadly_blows import Deadly
from ledger.commands.attack.planning import Plan
from ledger.model.sheet import Limits
from ledger.model.state import Character, Rules
from ledger.model.vocabulary import Verdict
from ledger.rules import gear, hitting
from ledger.rules.dice import THREE_DICE
from projections.odds.counting import throws
from projections.odds.hit import HitDice, check

ROLLS = sum(throws(THREE_DICE).values())


def chance_it_works(character: Character, weapon: Limits) -> Fraction:
    """That it does not fizzle. It is refused without a skill that it requires."""
    chance = Fraction(1)
    if (activation := weapon.activation) is not None:
        rolls = throws(THREE_DICE).items()
        chance *= Fraction(sum(ways for roll, ways in rolls if hitting.activates(roll.total, activation)), ROLLS)
    if skill := gear.required_check(character, weapon):
        chance *= Fraction(check(hitting.total(skill))[0], ROLLS)
    return chance


class HitRolls(NamedTuple):
    """The attack rolls that give one kind of first hit."""

    critical: bool
    deadly: bool
    hits: dict[int, int]  # the ways to roll each number of hits

    def reaching(self, nth: int) -> Fraction:
        """The chance of an attack roll of this kind that gives at least `nth` hits."""
        return Fraction(sum(ways for hits, ways in self.hits.items() if hits >= nth), ROLLS)


class AttackRolls(NamedTuple):
    verdicts: dict[int, str]  # of each total; none if the attack is blocked
    landings: tuple[HitRolls, ...]

    def chance(self, *wanted: str) -> Fraction:
        rolls = throws(THREE_DICE).items()
        return Fraction(sum(ways for roll, ways in rolls if self.verdicts.get(roll.total) in wanted), ROLLS)

    @property
    def mean_hits(self) -> Fraction:
        return Fraction(sum(hits * ways for landing in self.landings for hits, ways in landing.hits.items()), ROLLS)


def chance_to_hit(ocv: int, dcv: int, rules: Rules) -> Fraction:
    return _sort_rolls(ocv, dcv, 1, None, rules).chance(*hitting.LANDS)


def attack_rolls(planned: Plan, rules: Rules) -> AttackRolls:
    if planned.blocked:
        return AttackRolls({}, ())
    if planned.free:
        return AttackRolls(dict.fromkeys(range(3, 19), Verdict.HIT), (HitRolls(False, False, {1: ROLLS}),))
    return _sort_rolls(hitting.total(planned.ocv), planned.dcv.value, planned.most_hits, planned.deadly, rules)


@lru_cache(maxsize=2048)
def _sort_rolls(ocv: int, dcv: int, shots: int, deadly: Deadly | None, rules: Rules) -> AttackRolls:
    verdicts: dict[int, str] = {}
    kinds: dict[tuple[bool, bool], Counter[int]] = {}
    for roll, ways in throws(THREE_DICE).items():
        margin = hitting.margin(roll.total, ocv, dcv, rules)
        verdict = verdicts[roll.total] = hitting.verdict(roll.total, margin, rules)
        if verdict in hitting.LANDS:
            kind = (verdict == Verdict.CRITICAL, deadly is not None and not deadly.failure(margin))
            kinds.setdefault(kind, Counter())[hitting.autofire_hits(margin, shots)] += ways
    return AttackRolls(verdicts, tuple(HitRolls(*kind, hits) for kind, hits in kinds.items()))


def hit_dice(planned: Plan, first_of: HitRolls | None = None) -> HitDice:
    """Only the first hit of an attack gains by a critical or a Deadly Blow."""
    deadly = planned.deadly if first_of and first_of.deadly else None
    return HitDice(
        planned.harm,
        planned.dice,
        planned.location,
        planned.location_dice,
        maximum=bool(first_of and first_of.critical),
        deadly=deadly.dice if deadly else None,
        anatomy=hitting.total(deadly.check) if deadly and deadly.check else None,
    )
