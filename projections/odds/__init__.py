"""Exact odds of an attack: every way that its dice can fall is counted, by the rules that `attack` plays.

Nothing here asks whether the attack may be made now. Whose Phase it is, ammunition and END make no difference.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ledger.commands.attack import Attack
from ledger.engine.attack_plan import Deadly, Plan, plan
from ledger.model.state import Character, Id, Rules, State
from ledger.model.vocabulary import Verdict
from ledger.rules import damage, hitting
from ledger.rules.defence import Exposure
from ledger.rules.dice import THREE_DICE
from projections.odds.burst import NEVER, UNHURT, Burst, Stakes, Wounds
from projections.odds.counting import TooLarge, throws
from projections.odds.hit import Swing, hit_on

__all__ = ["Estimate", "Fate", "Odds", "TooLarge", "estimate", "expected_damage", "odds"]

ROLLS = sum(throws(THREE_DICE).values())
_NIL = Fraction(0)


class Fate(NamedTuple):
    """How an attack leaves one target, whether or not they were so before. `ko` and `dying` include `dead`."""

    who: Id
    stunned: Fraction
    ko: Fraction
    dying: Fraction
    dead: Fraction
    mean_stun: Fraction
    mean_body: Fraction


class Odds(NamedTuple):
    """All per attack made. From `stunned` to `mean_body` are the first target's; `targets` has everyone's."""

    hit: Fraction  # criticals included
    critical: Fraction
    fumble: Fraction
    mean_hits: Fraction
    stunned: Fraction
    ko: Fraction
    dying: Fraction
    dead: Fraction
    mean_stun: Fraction
    mean_body: Fraction
    targets: tuple[Fate, ...]
    plan: Plan
    hits_on: list[int]  # the attack rolls that hit


class Estimate(NamedTuple):
    """All per attack made."""

    hit: float
    mean_stun: float
    mean_body: float
    stunned: float
    plan: Plan


class _Landing(NamedTuple):
    """The attack rolls that give one kind of first hit."""

    critical: bool
    deadly: bool
    hits: dict[int, int]  # the ways to roll each number of hits


def odds(state: State, attack: Attack) -> Odds:
    """The odds of a bound attack. It is refused as `attack` would refuse its options, or as `TooLarge`."""
    planned, targets = _plan(state, attack)
    verdicts, landings = _attack_rolls(planned, state.rules)
    fates = tuple(
        _fate(planned, landings, target, exposure, state.rules)
        for target, exposure in zip(targets, planned.exposures, strict=True)
    )
    return Odds(
        _chance(verdicts, *hitting.LANDS),
        _chance(verdicts, Verdict.CRITICAL),
        _chance(verdicts, Verdict.FUMBLE),
        Fraction(sum(hits * ways for landing in landings for hits, ways in landing.hits.items()), ROLLS),
        *fates[0][1:],
        fates,
        planned,
        sorted(roll for roll, verdict in verdicts.items() if verdict in hitting.LANDS),
    )


def estimate(state: State, attack: Attack) -> Estimate:
    """A quick weighing of an attack on one target. The roll to hit is exact, but only typical damage rolls count."""
    planned, (target,) = _plan(state, attack)
    lands = stun = body = stuns = 0.0
    for landing in _attack_rolls(planned, state.rules)[1]:
        chance = sum(landing.hits.values()) / ROLLS
        lands += chance
        if planned.weapon.is_power or not planned.does_damage:
            continue
        later = sum((hits - 1) * ways for hits, ways in landing.hits.items()) / ROLLS
        for times, swing in ((chance, _swing(planned, landing)), (later, _swing(planned))):
            hit = hit_on(target, swing._replace(rough=True), planned.exposures[0], state.rules)
            stunning = sum(
                ways for (taken, _), ways in hit.outcomes.items() if damage.stuns(taken, target, state.rules)
            )
            stun += times * hit.stun / hit.ways
            body += times * hit.body / hit.ways
            stuns += times * stunning / hit.ways
    return Estimate(lands, stun, body, min(lands, stuns), planned)


def expected_damage(state: State, attack: Attack) -> tuple[Fraction, Fraction]:
    """The mean STUN and BODY taken, summed over all targets. It is much cheaper than `odds`, and raises as it does."""
    planned, targets = _plan(state, attack)
    stun = body = _NIL
    if not planned.does_damage:
        return stun, body
    for landing in _attack_rolls(planned, state.rules)[1]:
        for target, exposure in zip(targets, planned.exposures, strict=True):
            if target.alive:
                more_stun, more_body = _mean(planned, landing, target, exposure, state.rules)
                stun, body = stun + more_stun, body + more_body
    return stun, body


def _plan(state: State, attack: Attack) -> tuple[Plan, list[Character]]:
    targets = [state.characters[who] for who in attack.targets]
    return plan(attack, state.characters[attack.actor], targets, state.rules), targets


def _chance(verdicts: Mapping[int, str], *wanted: str) -> Fraction:
    return Fraction(sum(ways for roll, ways in throws(THREE_DICE).items() if verdicts.get(roll.total) in wanted), ROLLS)


def _attack_rolls(planned: Plan, rules: Rules) -> tuple[dict[int, str], tuple[_Landing, ...]]:
    if planned.blocked:
        return {}, ()
    return _sort_rolls(hitting.total(planned.ocv), planned.dcv.value, planned.shots, planned.deadly, rules)


@lru_cache(maxsize=2048)
def _sort_rolls(
    ocv: int, dcv: int, shots: int, deadly: Deadly | None, rules: Rules
) -> tuple[dict[int, str], tuple[_Landing, ...]]:
    verdicts: dict[int, str] = {}
    kinds: dict[tuple[bool, bool], Counter[int]] = {}
    for roll, ways in throws(THREE_DICE).items():
        margin = hitting.margin(roll.total, ocv, dcv, rules)
        verdict = verdicts[roll.total] = hitting.verdict(roll.total, margin, rules)
        if verdict in hitting.LANDS:
            kind = (verdict == Verdict.CRITICAL, deadly is not None and not deadly.failure(margin))
            kinds.setdefault(kind, Counter())[hitting.autofire_hits(margin, shots)] += ways
    return verdicts, tuple(_Landing(*kind, hits) for kind, hits in kinds.items())


def _swing(planned: Plan, first_of: _Landing | None = None) -> Swing:
    """Only the first hit of an attack gains by a critical or a Deadly Blow."""
    deadly = planned.deadly if first_of and first_of.deadly else None
    return Swing(
        planned.harm,
        planned.dice,
        planned.location,
        planned.location_dice,
        maximum=bool(first_of and first_of.critical),
        deadly=deadly.dice if deadly else None,
        anatomy=hitting.total(deadly.check) if deadly and deadly.check else None,
    )


def _burst(
    planned: Plan, landing: _Landing, target: Character, exposure: Exposure, rules: Rules, stakes: Stakes
) -> Burst:
    first = later = bared = hit_on(target, _swing(planned, landing), exposure, rules)
    if max(landing.hits) > 1:
        later = hit_on(target, _swing(planned), exposure, rules)
        bared = hit_on(target, _swing(planned), exposure, rules, powered=False)
    return Burst(first, later, bared, stakes)


def _reaching(landing: _Landing, nth: int) -> Fraction:
    """The chance of an attack roll of this kind that gives at least `nth` hits."""
    return Fraction(sum(ways for hits, ways in landing.hits.items() if hits >= nth), ROLLS)


def _fate(planned: Plan, landings: tuple[_Landing, ...], target: Character, exposure: Exposure, rules: Rules) -> Fate:
    stakes = Stakes.of(target, rules)
    stun = body = _NIL
    untouched = Fraction(1)
    endings: list[tuple[Fraction, Mapping[Wounds, int]]] = []
    for landing in landings if planned.does_damage else ():
        untouched -= _reaching(landing, 1)
        burst = _burst(planned, landing, target, exposure, rules, stakes)
        for nth, step in enumerate(burst.steps(max(landing.hits)), 1):
            stun += _reaching(landing, nth) * step.stun
            body += _reaching(landing, nth) * step.body
            if nth in landing.hits:
                endings.append((Fraction(landing.hits[nth], ROLLS), step.wounds))
    chances = [_NIL] * len(stakes)
    for chance, ending in [(untouched, {UNHURT: 1}), *endings]:
        alike = Counter[tuple[bool, ...]]()
        for wounds, ways in ending.items():
            alike[stakes.conditions(wounds)] += ways
        for conditions, ways in alike.items():
            share = chance * Fraction(ways, alike.total())
            chances = [so_far + share * holds for so_far, holds in zip(chances, conditions, strict=True)]
    stunned, ko, dying, dead = chances
    return Fate(target.id, stunned, ko, dying, dead, stun, body)


def _mean(
    planned: Plan, landing: _Landing, target: Character, exposure: Exposure, rules: Rules
) -> tuple[Fraction, Fraction]:
    most = max(landing.hits)
    if most == 1:
        hit, ways = hit_on(target, _swing(planned, landing), exposure, rules), landing.hits[1]
        return Fraction(ways * hit.stun, ROLLS * hit.ways), Fraction(ways * hit.body, ROLLS * hit.ways)
    stakes = Stakes.of(target, rules)
    if not target.sustained:  # then only death changes what a later hit does, and STUN need not be followed
        stakes = Stakes(NEVER, 0, 0, stakes.dead)
    steps = list(enumerate(_burst(planned, landing, target, exposure, rules, stakes).steps(most), 1))
    return (
        sum((_reaching(landing, nth) * step.stun for nth, step in steps), _NIL),
        sum((_reaching(landing, nth) * step.body for nth, step in steps), _NIL),
    )
