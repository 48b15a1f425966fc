"""A Sweep or Rapid Fire: blow after blow until one does not hit, each planned as things then stand."""

from collections import Counter
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from ledger.commands.attack import Attack
from ledger.engine.attack_plan import Plan, plan_blow
from ledger.model.frozen import replace
from ledger.model.state import Character, Id, State
from projections.odds.counting import Work
from projections.odds.hit import Hit, hit_on, mixed
from projections.odds.situation import Situation
from projections.odds.to_hit import ROLLS, attack_rolls, swing
from projections.odds.toll import Toll
from projections.odds.wounds import Case, Cases, Following, Victim


class Swept(NamedTuple):
    toll: Toll
    landed: list[Fraction]  # for each blow at this target, the chance that it is made and hits


def swept(state: State, attack: Attack, planned: Plan, following: Following) -> list[Swept]:
    """What it does to each target. `planned` is of the whole attack."""
    actor, blows = state.characters[attack.actor], len(planned.blows)

    def hit_in(who: Id, first: bool, situation: Situation) -> Hit:
        now = replace(actor, effects=situation[actor.id].effects)
        blow = plan_blow(attack, blows, now, situation[who], state.rules, first=first)
        hits = [
            (hit_on(situation[who], swing(blow, landing), blow.exposures[0], state.rules), landing.hits[1])
            for landing in attack_rolls(blow, state.rules).landings
        ]
        return mixed(hits, ROLLS)

    going, found, first = Cases.unhurt(Situation(state, attack.people())), [], True
    for target in (state.characters[who] for who in attack.targets):
        victim = Victim(target, following._replace(stun=True), Work("Give fewer --blows."), planned)
        toll, landed, later = Toll(target), [], cache(partial(hit_in, target.id, False))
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
    """Forget what befell a target, but not the effects on others that they let go."""
    without, ways = cache(lambda situation: situation.with_character(target)), Counter[Case]()
    for (situation, *_), count in cases.ways.items():
        ways[without(situation), 0, 0, 0] += count
    return Cases(ways, cases.whole)
