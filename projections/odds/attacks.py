"""What a whole attack does to each target: one roll to hit with all its hits, or the blows of a Sweep."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from ledger.commands.attack.options import Attack, Blow
from ledger.commands.attack.planning import Plan, plan_blow
from ledger.engine import striking
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import Cause
from ledger.rules.defence import Exposure, Protection
from projections.odds.counting import Work
from projections.odds.endings import Ending, Endings, Situation
from projections.odds.hit import HitDice, HitOutcomes, hit_on, mixed, possible_hits
from projections.odds.to_hit import ROLLS, attack_rolls, hit_dice
from projections.odds.wounds import Case, Cases, Following, Victim

_HINT = "Give fewer --shots."
_CASES_A_STRIKE = 100
"""A hit that the engine plays takes about as long as so many cases that are only counted."""


def tolls(state: State, planned: Plan, targets: Sequence[Id], following: Following) -> list[Endings]:
    exposures = dict(zip(targets, planned.exposures, strict=True))
    bound = bound_together([state.characters[who] for who in targets])
    found = _together(state, planned, {who: exposures[who] for who in bound}) if bound else {}
    return [found.get(who) or _alone(state, planned, who, exposures[who], following) for who in targets]


def bound_together(targets: Sequence[Character]) -> list[Id]:
    """Targets of whom one sustains an effect on another, so that hurting the first changes what the other takes."""
    ids = [target.id for target in targets]
    pairs = ({target.id, effect.sustained_by} for target in targets for effect in target.effects)
    bound = {who for pair in pairs if len(pair.intersection(ids)) == 2 for who in pair}
    return [who for who in ids if who in bound]


def _alone(state: State, planned: Plan, who: Id, exposure: Exposure, following: Following) -> Endings:
    def hit_in(kind: HitDice, situation: Situation) -> HitOutcomes:
        return hit_on(situation[who], kind, exposure, state.rules)

    start, toll, later = Situation(state, [who]), Endings(state.characters[who]), partial(hit_in, hit_dice(planned))
    if toll.target.sustained:  # being stunned or knocked out then changes what a later hit does
        following = following._replace(stun=True)
    for landing in attack_rolls(planned, state.rules).landings:
        victim, cases = Victim(toll.target, following, Work(_HINT)), Cases.unhurt(start)
        for nth in range(1, max(landing.hits) + 1):
            step = victim.hit(cases, later if nth > 1 else partial(hit_in, hit_dice(planned, landing)))
            toll.stun += landing.reaching(nth) * step.stun
            toll.body += landing.reaching(nth) * step.body
            cases = step.after
            if nth in landing.hits:
                victim.end(cases, toll, Fraction(landing.hits[nth], ROLLS))
    return toll


def _together(state: State, planned: Plan, exposures: dict[Id, Exposure]) -> dict[Id, Endings]:
    """The engine plays every roll of the damage on them all, in order."""
    found, work = {who: Endings(state.characters[who]) for who in exposures}, Work("Name fewer targets or shots.")
    first = next(iter(exposures))
    protection = Protection.of(state.characters[first], exposures[first])

    def strike(blow: striking.Hit, chance: Fraction, scene: Scene) -> None:
        for who, exposure in exposures.items():
            striking.strike(scene, who, blow, exposure, Cause.ATTACK)
        for hit in (event for event in scene.events if isinstance(event, ev.Struck)):
            found[hit.who].stun += chance * hit.stun
            found[hit.who].body += chance * hit.body

    for landing in attack_rolls(planned, state.rules).landings:
        cases = {(Situation(state, list(exposures)), 0): Fraction(1)}  # with the greatest BODY counted
        for nth in range(1, max(landing.hits) + 1):
            rolls = Counter[striking.Hit]()
            for counted, location, ways in possible_hits(
                hit_dice(planned, None if nth > 1 else landing), protection, state.rules
            ):
                rolls[striking.Hit(planned.harm, "", counted, location)] += ways
            work.add(len(cases) * len(rolls) * len(exposures) * _CASES_A_STRIKE)
            before, cases, whole = cases, defaultdict(Fraction), rolls.total()
            for (situation, greatest), so_far in before.items():
                for blow, ways in rolls.items():
                    chance = so_far * Fraction(ways, whole)
                    then = situation.after(partial(strike, blow, chance * landing.reaching(nth)))
                    cases[then, max(greatest, blow.counted.body)] += chance
            for (situation, greatest), chance in cases.items():
                for who, toll in found.items():
                    toll.endings[Ending.of(situation[who], greatest)] += chance * landing.hits.get(nth, 0) / ROLLS
    return found


class Swept(NamedTuple):
    toll: Endings
    landed: list[Fraction]  # for each blow at this target, the chance that it is made and hits


def swept(state: State, attack: Attack, planned: Plan, following: Following) -> list[Swept]:
    """What it does to each target. `planned` is of the whole attack."""
    actor = state.characters[attack.actor]

    def hit_in(who: Id, first: bool, situation: Situation) -> HitOutcomes:
        now = replace(actor, effects=situation[actor.id].effects)
        blow = plan_blow(attack, Blow(who, 0), now, situation[who], state.rules, first=first)
        hits = [
            (hit_on(situation[who], hit_dice(blow, landing), blow.exposures[0], state.rules), landing.hits[1])
            for landing in attack_rolls(blow, state.rules).landings
        ]
        return mixed(hits, ROLLS)

    going, found, first = Cases.unhurt(Situation(state, attack.people())), [], True
    for target in (state.characters[who] for who in attack.targets):
        victim = Victim(target, following._replace(stun=True), Work("Give fewer --blows."), planned)
        toll, landed, later = Endings(target), [], cache(partial(hit_in, target.id, False))
        for _ in range((attack.blows or 1) if target.alive else 0):
            step = victim.hit(going, cache(partial(hit_in, target.id, True)) if first else later)
            victim.end(step.missed, toll)
            toll.stun, toll.body = toll.stun + step.stun, toll.body + step.body
            landed.append(step.landed)
            going, first = step.after, False
        victim.end(going, toll)
        found.append(Swept(toll, landed))
        going = _moving_on(going, target)
    return found


def _moving_on(cases: Cases, target: Character) -> Cases:
    """Forget a target's wounds, but not that the effects which they sustained on others have ended."""
    without, ways = cache(lambda situation: situation.with_character(target)), Counter[Case]()
    for (situation, *_), count in cases.ways.items():
        ways[without(situation), 0, 0, 0] += count
    return Cases(ways, cases.whole)
