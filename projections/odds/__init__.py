"""Exact odds of an attack or a power: every way that its dice can fall is counted, by the rules that are played.

Nothing here asks whether it may be made now. Whose Phase it is, ammunition and END make no difference.
"""

from fractions import Fraction
from typing import NamedTuple

from ledger.commands.attack.options import Attack
from ledger.commands.attack.planning import Plan, past_blocks, plan, plan_blow
from ledger.commands.powers import Use
from ledger.engine import items
from ledger.model.sheet import Weapon
from ledger.model.state import Id, State
from ledger.model.vocabulary import Verdict
from ledger.rules import hitting
from ledger.rules.dice import parse_dice
from projections.odds import attacks, powers
from projections.odds.counting import TooLarge
from projections.odds.endings import Endings
from projections.odds.hit import hit_on
from projections.odds.powers import Spread
from projections.odds.to_hit import ROLLS, attack_rolls, chance_it_works, hit_dice
from projections.odds.wounds import Following

__all__ = ["Fate", "Odds", "Spread", "TooLarge", "UseOdds", "expected_damage", "odds", "odds_of_use"]

_NIL, _SURE = Fraction(0), Fraction(1)


class Fate(NamedTuple):
    """How an attack leaves one target, whether or not they were so before. `ko` and `dying` include `dead`."""

    who: Id
    stunned: Fraction
    ko: Fraction
    dying: Fraction
    dead: Fraction
    mean_stun: Fraction
    mean_body: Fraction
    knockback: Fraction  # the chance to be knocked down by it
    mean_inches: Fraction
    hit: Fraction  # at least once


class Odds(NamedTuple):
    """All per attack made. Of a Sweep, `hit`, `critical`, `fumble`, `plan` and `hits_on` are the first blow's."""

    hit: Fraction  # criticals included
    critical: Fraction
    fumble: Fraction
    fizzle: Fraction
    mean_hits: Fraction
    targets: tuple[Fate, ...]
    plan: Plan
    hits_on: list[int]  # the attack rolls that hit
    blows: list[Fraction]  # for each of a Sweep, the chance that it is made and hits
    spreads: list[Spread]  # what a power does


class UseOdds(NamedTuple):
    """Of a power that needs no roll to hit."""

    power: Weapon
    fizzle: Fraction
    spreads: list[Spread]


def odds(state: State, attack: Attack) -> Odds:
    """The odds of a bound attack. It is refused as `attack` would refuse its options, or as `TooLarge`."""
    attack, whole, planned = _plans(state, attack)
    weapon, rolls = planned.weapon, attack_rolls(planned, state.rules)
    works = _SURE if attack.suppression else chance_it_works(state.characters[attack.actor], weapon)
    hit, critical, fumble = (
        works * rolls.chance(*each) for each in (hitting.LANDS, [Verdict.CRITICAL], [Verdict.FUMBLE])
    )
    hits, mean_hits = [hit] * len(attack.targets), works * rolls.mean_hits
    blows: list[Fraction] = []
    spreads: list[Spread] = []
    if weapon.is_power:
        chances = powers.rolls_of(weapon, planned.dice, hit - critical, critical)
        worked = [powers.worked(state, attack.actor, weapon, who, chances) for who in attack.targets]
        fates = [_fate(toll, _SURE, (_NIL, _NIL), hit) for toll, _ in worked]
        spreads = [spread for _, theirs in worked for spread in theirs]
    else:
        if whole.blows:
            swept = attacks.swept(state, attack, whole, Following(stun=True, knockback=state.rules.knockback))
            tolls = knocks = [each.toll for each in swept]
            blows = [works * chance for each in swept for chance in each.landed]
            hits, mean_hits = [works * max(each.landed, default=_NIL) for each in swept], sum(blows, _NIL)
        else:
            tolls = knocks = attacks.tolls(state, planned, attack.targets, Following(stun=True))
            if state.rules.knockback:  # apart, since a long burst has too many cases with both
                knocks = attacks.tolls(state, planned, attack.targets, Following(knockback=True))
        fates = [
            _fate(toll, works, knock.knockback(weapon) if state.rules.knockback else (_NIL, _NIL), chance)
            for toll, knock, chance in zip(tolls, knocks, hits, strict=True)
        ]
    hits_on = sorted(roll for roll, verdict in rolls.verdicts.items() if verdict in hitting.LANDS)
    return Odds(hit, critical, fumble, 1 - works, mean_hits, tuple(fates), planned, hits_on, blows, spreads)


def odds_of_use(state: State, use: Use) -> UseOdds:
    """Of a bound `use` of an Aid or a Healing."""
    user = state.characters[use.actor]
    power = items.find_weapon(user, use.power)
    works = chance_it_works(user, power)
    chances = powers.rolls_of(power, parse_dice(power.damage), works)
    spreads = [spread for who in use.targets for spread in powers.worked(state, user.id, power, who, chances)[1]]
    return UseOdds(power, 1 - works, spreads)


def expected_damage(state: State, attack: Attack) -> tuple[Fraction, Fraction]:
    """The mean STUN and BODY that one roll to hit deals to all its targets. Of a Sweep, that is its first blow.

    It is much cheaper than `odds`, and raises as it does.
    """
    attack, whole, planned = _plans(state, attack)
    targets = [state.characters[who] for who in attack.targets]
    if whole.blows:
        targets = [next((target for target in targets if target.alive), targets[0])]
    if planned.weapon.is_power:
        return _NIL, _NIL
    if planned.changes.shots > 1 or attacks.bound_together(targets):
        tolls = attacks.tolls(state, planned, attack.targets, Following())
        return sum((toll.stun for toll in tolls), _NIL), sum((toll.body for toll in tolls), _NIL)
    stun = body = _NIL
    for landing in attack_rolls(planned, state.rules).landings:
        for target, exposure in zip(targets, planned.exposures, strict=True):
            if target.alive:
                hit, ways = hit_on(target, hit_dice(planned, landing), exposure, state.rules), landing.hits[1]
                stun += Fraction(ways * hit.stun, ROLLS * hit.ways)
                body += Fraction(ways * hit.body, ROLLS * hit.ways)
    return stun, body


def _plans(state: State, attack: Attack) -> tuple[Attack, Plan, Plan]:
    """The attack without those who block it, its plan, and that of its first roll to hit, which a Sweep's is not."""
    actor, targets = state.characters[attack.actor], [state.characters[who] for who in attack.targets]
    whole = plan(attack, actor, targets, state.rules)
    if whole.blocked and (rest := past_blocks(attack, whole, targets)) is not attack:
        return _plans(state, rest)
    if not whole.blows:
        return attack, whole, whole
    first = next((target for target in targets if target.alive), targets[0])
    return attack, whole, plan_blow(attack, len(whole.blows), actor, first, state.rules, first=True)


def _fate(toll: Endings, works: Fraction, knockback: tuple[Fraction, Fraction], hit: Fraction) -> Fate:
    stunned, ko, dying, dead = toll.conditions(works)
    stun, body, down, inches = (works * each for each in (toll.stun, toll.body, *knockback))
    return Fate(toll.target.id, stunned, ko, dying, dead, stun, body, down, inches, hit)
