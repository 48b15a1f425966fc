"""One roll to hit, and the hits that it earns. A plain attack is a burst of one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from ledger.engine import hits
from ledger.engine.attack_plan import Plan
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import Cause
from ledger.rules.defence import Exposure, Protection
from projections.odds.counting import Work
from projections.odds.hit import Hit, Swing, blows, hit_on
from projections.odds.situation import Situation
from projections.odds.to_hit import ROLLS, attack_rolls, swing
from projections.odds.toll import Ending, Toll
from projections.odds.wounds import Cases, Following, Victim

_HINT = "Give fewer --shots."
_CASES_A_STRIKE = 100
"""A hit that the engine plays takes about as long as so many cases that are only counted."""


def tolls(state: State, planned: Plan, targets: Sequence[Id], following: Following) -> list[Toll]:
    exposures = dict(zip(targets, planned.exposures, strict=True))
    bound = bound_together([state.characters[who] for who in targets])
    found = _together(state, planned, {who: exposures[who] for who in bound}) if bound else {}
    return [found.get(who) or _alone(state, planned, who, exposures[who], following) for who in targets]


def bound_together(targets: Sequence[Character]) -> list[Id]:
    """Those of whom one sustains an effect on another, so that what befalls the first changes what the other takes."""
    ids = [target.id for target in targets]
    pairs = ({target.id, effect.sustained_by} for target in targets for effect in target.effects)
    bound = {who for pair in pairs if len(pair.intersection(ids)) == 2 for who in pair}
    return [who for who in ids if who in bound]


def _alone(state: State, planned: Plan, who: Id, exposure: Exposure, following: Following) -> Toll:
    def hit_in(kind: Swing, situation: Situation) -> Hit:
        return hit_on(situation[who], kind, exposure, state.rules)

    start, toll, later = Situation(state, [who]), Toll(state.characters[who]), partial(hit_in, swing(planned))
    if toll.target.sustained:  # being stunned or knocked out then changes what a later hit does
        following = following._replace(stun=True)
    for landing in attack_rolls(planned, state.rules).landings:
        victim, cases = Victim(toll.target, following, Work(_HINT)), Cases.unhurt(start)
        for nth in range(1, max(landing.hits) + 1):
            step = victim.hit(cases, later if nth > 1 else partial(hit_in, swing(planned, landing)))
            toll.stun += landing.reaching(nth) * step.stun
            toll.body += landing.reaching(nth) * step.body
            cases = step.after
            if nth in landing.hits:
                victim.end(cases, toll, Fraction(landing.hits[nth], ROLLS))
    return toll


def _together(state: State, planned: Plan, exposures: dict[Id, Exposure]) -> dict[Id, Toll]:
    """The engine plays every roll of the damage on them all, in order."""
    found, work = {who: Toll(state.characters[who]) for who in exposures}, Work("Name fewer targets or shots.")
    first = next(iter(exposures))
    protection = Protection.of(state.characters[first], exposures[first])

    def strike(blow: hits.Hit, chance: Fraction, scene: Scene) -> None:
        for who, exposure in exposures.items():
            hits.strike(scene, who, blow, exposure, Cause.ATTACK)
        for hit in (event for event in scene.events if isinstance(event, ev.Struck)):
            found[hit.who].stun += chance * hit.stun
            found[hit.who].body += chance * hit.body

    for landing in attack_rolls(planned, state.rules).landings:
        cases = {(Situation(state, list(exposures)), 0): Fraction(1)}  # with the greatest BODY counted
        for nth in range(1, max(landing.hits) + 1):
            rolls = Counter[hits.Hit]()
            for counted, location, ways in blows(swing(planned, None if nth > 1 else landing), protection, state.rules):
                rolls[hits.Hit(planned.harm, "", counted, location)] += ways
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
