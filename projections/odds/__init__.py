"""The odds of an attack or a power. Every way that its dice can fall is counted, except where `sampling` serves.

Nothing here asks whether it may be made now. Whose Phase it is, ammunition and END make no difference.
"""

from fractions import Fraction
from typing import NamedTuple

from ledger.commands.attack.options import Attack
from ledger.commands.attack.planning import Plan, past_blocks, plan, plan_blow
from ledger.commands.powers import Use
from ledger.errors import Refused
from ledger.model.sheet import Weapon
from ledger.model.state import Id, State
from ledger.model.vocabulary import Verdict
from ledger.rules import hitting
from ledger.rules.dice import parse_dice
from projections.odds import attacks, powers, sampling
from projections.odds.counting import TooLarge
from projections.odds.endings import Endings
from projections.odds.hit import hit_on
from projections.odds.powers import Spread
from projections.odds.to_hit import ROLLS, attack_rolls, chance_it_works, hit_dice
from projections.odds.wounds import Following

__all__ = ["Fate", "Odds", "Spread", "TooLarge", "UseOdds", "expected_damage", "odds", "odds_of_a_hit", "odds_of_use"]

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
    broken: Fraction = _NIL  # an object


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
    trials: int = 0  # if `mean_hits`, `targets` and `blows` are from a sample


class UseOdds(NamedTuple):
    """Of a power that needs no roll to hit."""

    power: Weapon
    fizzle: Fraction
    spreads: list[Spread]


def odds(state: State, attack: Attack, share: int = 1) -> Odds:
    """The odds of a bound attack. It is refused as `attack` would refuse its options, or as `TooLarge`.

    `share` is how many attacks are being weighed at once, among which any sampling is shared.
    """
    attack, whole, planned = _plans(state, attack)
    found, targets = _to_hit(state, attack, planned), [state.characters[who] for who in attack.targets]
    if planned.weapon.is_power:
        found = _of_a_power(state, attack, whole, found)
    if sampling.changes_the_hits(attack, whole, targets) or sampling.changes_what_follows(
        state, attack, whole, targets
    ):
        return _sampled(attack, whole, sampling.sample(state, attack, whole, share), found)
    return found if planned.weapon.is_power else _of_damage(state, attack, whole, found)


def odds_of_a_hit(state: State, attack: Attack) -> Odds:
    """Those of the roll to hit alone, without the cost of counting any damage."""
    attack, _, planned = _plans(state, attack)
    return _to_hit(state, attack, planned)


def _to_hit(state: State, attack: Attack, planned: Plan) -> Odds:
    rolls = attack_rolls(planned, state.rules)
    works = _SURE if attack.suppression else chance_it_works(state.characters[attack.actor], planned.weapon)
    hit, critical, fumble = (
        works * rolls.chance(*each) for each in (hitting.LANDS, [Verdict.CRITICAL], [Verdict.FUMBLE])
    )
    hits_on = sorted(roll for roll, verdict in rolls.verdicts.items() if verdict in hitting.LANDS)
    return Odds(hit, critical, fumble, 1 - works, works * rolls.mean_hits, (), planned, hits_on, [], [])


def _of_a_power(state: State, attack: Attack, whole: Plan, found: Odds) -> Odds:
    """If it is spread, each target has a roll to hit of their own."""
    actor, works, fates, spreads = state.characters[attack.actor], 1 - found.fizzle, [], []
    for nth, who in enumerate(attack.targets):
        hit, critical = found.hit, found.critical
        if whole.blows:
            own = plan_blow(attack, whole.blows[nth], actor, state.characters[who], state.rules, first=not nth)
            rolls = attack_rolls(own, state.rules)
            hit, critical = (works * rolls.chance(*each) for each in (hitting.LANDS, [Verdict.CRITICAL]))
        chances = powers.rolls_of(whole.weapon, whole.dice, hit - critical, critical)
        toll, theirs = powers.worked(state, actor.id, whole.payload, who, chances, whole.harm.weakness, attack.level)
        fates.append(_fate(toll, _SURE, (_NIL, _NIL), hit))
        spreads += theirs
    blows = [fate.hit for fate in fates] if whole.blows else []
    return found._replace(
        targets=tuple(fates), spreads=spreads, blows=blows, mean_hits=sum(blows, _NIL) or found.mean_hits
    )


def _of_damage(state: State, attack: Attack, whole: Plan, found: Odds) -> Odds:
    planned, works, knocking = found.plan, 1 - found.fizzle, bool(state.rules.knockback)
    hits = [found.hit] * len(attack.targets)
    if whole.blows:
        swept = attacks.swept(state, attack, whole, Following(stun=True, knockback=knocking))
        tolls = knocks = [each.toll for each in swept]
        blows = [works * chance for each in swept for chance in each.landed]
        hits = [works * max(each.landed, default=_NIL) for each in swept]
        found = found._replace(blows=blows, mean_hits=sum(blows, _NIL))
    else:
        tolls = knocks = attacks.tolls(state, planned, attack.targets, Following(stun=True))
        if knocking:  # apart, since a long burst has too many cases with both
            knocks = attacks.tolls(state, planned, attack.targets, Following(knockback=True))
    knocking = knocking and planned.wounds
    fates = (
        _fate(toll, works, knock.knockback(planned.weapon, state.rules) if knocking else (_NIL, _NIL), chance)
        for toll, knock, chance in zip(tolls, knocks, hits, strict=True)
    )
    return found._replace(targets=tuple(fates))


def _sampled(attack: Attack, whole: Plan, sample: sampling.Sample, found: Odds) -> Odds:
    fates = (Fate(who, *(sample.mean(sample.sums[who, field]) for field in Fate._fields[1:])) for who in attack.targets)
    blows = [sample.mean(sample.landed[nth]) for nth in range(len(whole.blows))]
    mean_hits = sample.mean(sample.hits.total()) if blows else found.mean_hits
    return found._replace(targets=tuple(fates), blows=blows, mean_hits=mean_hits, trials=sample.trials)


def odds_of_use(state: State, use: Use) -> UseOdds:
    """Of a bound `use` of an Aid or a Healing."""
    user = state.characters[use.actor]
    power = use.payload(user)
    if power.is_sustained:
        raise Refused(f"The {power.name} has no dice, and so no odds.", "`sheet NAME` says what it gives.")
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
    if sampling.changes_the_hits(attack, whole, targets):
        raise Refused("The mean damage of this attack is not counted exactly.", "`odds` estimates it.")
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
    first = next((blow for blow in whole.blows if state.characters[blow.target].alive), whole.blows[0])
    return attack, whole, plan_blow(attack, first, actor, state.characters[first.target], state.rules, first=True)


def _fate(toll: Endings, works: Fraction, knockback: tuple[Fraction, Fraction], hit: Fraction) -> Fate:
    stunned, ko, dying, dead = toll.conditions(works)
    stun, body, down, inches = (works * each for each in (toll.stun, toll.body, *knockback))
    return Fate(toll.target.id, stunned, ko, dying, dead, stun, body, down, inches, hit)
