"""The odds of what is not counted exactly: `decide` plays the attack many times, with dice from a fixed seed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from ledger import engine, limits
from ledger.commands.attack.options import Attack
from ledger.commands.attack.planning import Plan
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import BROKEN, FLYING, Hindrance, TieKind
from ledger.rules import defence, knockback, traits
from ledger.rules.current import current, hindered
from ledger.rules.damage import DamageKind, leaves_untouched
from projections.odds.endings import Ending

TRIALS = 4_000
"""A chance is then within 1.6 points of the truth, 19 times in 20."""
_FEWEST_TRIALS = 100
_HITS_PLAYED = 12_000
"""Trials times the hits that each may deal: a second or two of work."""


def changes_the_hits(attack: Attack, planned: Plan, targets: Sequence[Character]) -> bool:
    """Whether the hits themselves meet a rule that the exact count does not follow."""
    if planned.weapon.is_power:
        return False
    entangles = (hindered(target, Hindrance.ENTANGLED) for target in targets)
    return bool(
        (planned.blows and not planned.manoeuvre.sweeps)
        or attack.more_weapons
        or attack.behind
        or attack.rolls_with
        or planned.weapon.doses
        or any(exposure.spared for exposure in planned.exposures)
        or any(target.is_object or _meets_it_first(target, planned.harm) for target in targets)
        or (planned.harm.does_body and any(each and not each.transparent for each in entangles))
    )


def _meets_it_first(target: Character, harm: DamageKind) -> bool:
    """Whether they have something that works on a hit as a whole, and not only on its STUN and BODY."""
    return bool(
        traits.negation(target.traits, harm.type)
        or traits.absorptions(target.traits, harm.type)
        or leaves_untouched(harm, target.traits, desolid=defence.is_desolid(target))
        or (harm.meets_armour and any(piece.activation for piece in defence.in_use(target)))
    )


def changes_what_follows(state: State, attack: Attack, planned: Plan, targets: Sequence[Character]) -> bool:
    """The same for Stunning, knockback, and all else that comes of the hits."""
    if planned.weapon.then or attack.coordinated:
        return True
    if planned.blows and any(each.ties or each.has(FLYING) for each in (state.characters[attack.actor], *targets)):
        return True
    return bool(state.rules.knockback and planned.wounds) and bool(
        knockback.impact_taken(attack.impact, state.rules) not in (None, knockback.NOTHING)
        or planned.harm.does_knockback
        or planned.harm.double_knockback
        or planned.manoeuvre.wrestles
        or any(current(target).KBR < 0 for target in targets)
    )


class Sample(NamedTuple):
    trials: int
    sums: dict[tuple[Id, str], Fraction]  # by target and field of `Fate`
    hits: Counter[int]  # by roll to hit
    landed: Counter[int]  # how often each of those hit at all

    def mean(self, total: Fraction | int) -> Fraction:
        return Fraction(total, self.trials)


def sample(state: State, attack: Attack, planned: Plan, share: int = 1) -> Sample:
    """With a `share` of N it does an Nth of the work, as one of N attacks to be ranked."""
    size = len(planned.blows) or len(attack.targets) * planned.changes.shots
    trials = max(_FEWEST_TRIALS, min(TRIALS, _HITS_PLAYED // (size * share)))
    found, dice = Sample(trials, defaultdict(Fraction), Counter(), Counter()), Random(0)
    state, attack = _ready(state, attack), replace(attack, weapon=planned.weapon.name)
    for _ in range(trials):
        cup = engine.Cup(throw=lambda sides: int(dice.random() * sides) + 1)
        after, events, *_ = engine.decide(state, attack, cup, force=True)
        _count(found, attack, after, events)
    return found


def _ready(state: State, attack: Attack) -> State:
    """Only those who matter, with the attacker past the start of their Phase and in no want of END."""
    actor = state.characters[attack.actor]
    ties = tuple(tie for tie in actor.ties if tie.kind != TieKind.WINDUP)
    actor = replace(actor, end=limits.NUMBER, regained_end=0, phase=None, ties=ties)
    named = set(attack.people())
    wanted = (each for each in state.characters.values() if each.id in named or each.ties or each.sustained)
    kept = {each.id: each for each in wanted} | {actor.id: actor}
    others = {tie.other for each in kept.values() for tie in each.ties}
    return replace(state, characters={who: state.characters[who] for who in others} | kept)


def _count(found: Sample, attack: Attack, after: State, events: Sequence[ev.Event]) -> None:
    rolls = [event for event in events if isinstance(event, ev.Attacked)]
    found.hits.update({nth: roll.hits for nth, roll in enumerate(rolls)})
    found.landed.update(nth for nth, roll in enumerate(rolls) if roll.hits)
    for who in {who for roll in rolls if roll.hits for who in roll.targets}:
        found.sums[who, "hit"] += 1
    for event in events:
        if isinstance(event, ev.Struck) and event.by:
            found.sums[event.who, "mean_stun"] += event.stun
            found.sums[event.who, "mean_body"] += event.body
        elif isinstance(event, ev.KnockedBack) and knockback.knocks_down(event.inches):
            found.sums[event.who, "knockback"] += 1
            found.sums[event.who, "mean_inches"] += event.inches
    for who in attack.targets:
        if target := after.characters.get(who):
            ending = Ending.of(target)._asdict() | {"broken": target.has(BROKEN)}
            for field in filter(ending.get, ending):
                found.sums[who, field] += 1
