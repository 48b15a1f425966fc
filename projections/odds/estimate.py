"""A quick weighing of an attack on one target, for the simulator. Only typical damage rolls are counted."""

from typing import NamedTuple

from ledger.commands.attack import Attack
from ledger.engine.attack_plan import Plan, plan
from ledger.model.state import State
from ledger.rules import damage
from projections.odds.hit import hit_on
from projections.odds.to_hit import ROLLS, attack_rolls, swing


class Estimate(NamedTuple):
    """All per roll to hit, which is counted exactly."""

    hit: float
    mean_stun: float
    mean_body: float
    stunned: float
    plan: Plan


def estimate(state: State, attack: Attack) -> Estimate:
    (target,) = (state.characters[who] for who in attack.targets)
    planned = plan(attack, state.characters[attack.actor], [target], state.rules)
    lands = stun = body = stuns = 0.0
    for landing in attack_rolls(planned, state.rules).landings:
        chance = sum(landing.hits.values()) / ROLLS
        lands += chance
        if planned.weapon.is_power or not planned.does_damage:
            continue
        later = sum((hits - 1) * ways for hits, ways in landing.hits.items()) / ROLLS
        for times, kind in ((chance, swing(planned, landing)), (later, swing(planned))):
            hit = hit_on(target, kind._replace(rough=True), planned.exposures[0], state.rules)
            stunning = sum(
                ways for (taken, *_), ways in hit.outcomes.items() if damage.stuns(taken, target, state.rules)
            )
            stun += times * hit.stun / hit.ways
            body += times * hit.body / hit.ways
            stuns += times * stunning / hit.ways
    return Estimate(lands, stun, body, min(lands, stuns), planned)
