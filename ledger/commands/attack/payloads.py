"""What a weapon or power does to its targets once it has reached them."""

from typing import assert_never

from ledger import names
from ledger.commands.attack.deadly_blows import Attempt
from ledger.commands.attack.planning import Plan
from ledger.engine import effects, hits, vitals
from ledger.engine.hits import Hit
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.sheet import Weapon
from ledger.model.state import Id
from ledger.model.vocabulary import ASLEEP, Cause, Purpose, Update, Verdict
from ledger.rules import locations, powers
from ledger.rules.dice import Roll


def land(scene: Scene, planned: Plan, attack: ev.Attacked, first: int) -> list[Hit]:
    """Play a roll that hit, and return its hits. `first` is the index of their dice: 0, or that of a Sweep's blow."""
    weapon, deals_damage = planned.weapon, planned.does_damage and not planned.weapon.is_power
    landed, wounded = [], set()
    for index in range(first, first + (attack.hits if deals_damage else 0)):
        if not any(scene[target].alive for target in attack.targets):
            break
        with scene.unless_unrolled():
            landed.append(_roll_hit(scene, planned, attack, index, is_first=index == first))
            for target, exposure in zip(attack.targets, planned.exposures, strict=True):
                if hits.strike(scene, target, landed[-1], exposure, Cause.ATTACK, attack.who):
                    wounded.add(target)
    if weapon.is_power:
        with scene.unless_unrolled():
            roll = planned.dice.greatest
            if attack.verdict != Verdict.CRITICAL or _is_declared(scene, 0):
                roll = hits.power_roll(scene, Purpose.DAMAGE, weapon, attack.who)
            for target in attack.targets:
                apply_power(scene, attack.who, weapon, roll, target)
    for target in attack.targets:
        if not deals_damage:
            vitals.mark(scene, target, remove=[ASLEEP])
            scene.emit_if_changed(ev.Updated(target, Update.WOKEN))
        inflict(scene, planned, target, wounded=target in wounded)
    return landed


def inflict(scene: Scene, planned: Plan, target: Id, *, wounded: bool) -> None:
    """Leave the conditions of the weapon and the manoeuvre on someone who was hit."""
    weapon = planned.weapon
    spared = powers.is_immune(scene[target], weapon) or (weapon.if_body and not wounded)
    for condition in filter(None, (None if spared else weapon.inflicts, planned.manoeuvre.inflicts)):
        vitals.mark(scene, target, [condition])
        scene.emit_if_changed(ev.Updated(target, Update.INFLICTED, condition))


# Damage


def _is_declared(scene: Scene, index: int) -> bool:
    return any(scene.cup.held(purpose, index) for purpose in (Purpose.STUN, Purpose.BODY))


def _roll_hit(scene: Scene, planned: Plan, attack: ev.Attacked, index: int, *, is_first: bool) -> Hit:
    """Only the first hit of a roll gains by a critical or a Deadly Blow."""
    who, harm, dice = attack.who, planned.harm, planned.dice
    maximum, location = attack.verdict == Verdict.CRITICAL and is_first, planned.location
    may_choose = maximum and harm.is_located(scene.rules)
    if may_choose and (scene.cup.held(Purpose.CRIT, index) or not _is_declared(scene, index)):
        choice = scene.cup.critical_choice(scene.question(Purpose.CRIT, None, None, index))
        if choice != "max":
            maximum, location = False, locations.number_of(choice)
    counted = hits.declared(scene, harm, None if maximum else dice, who, index)
    roll = dice.greatest if maximum or counted else hits.roll_damage(scene, harm, dice, who, index)
    location = location or hits.roll_location(scene, harm, who, index, planned.location_dice)
    attempt = (
        is_first and planned.deadly and Attempt(planned.deadly, attack, harm, dice, planned.exposures[0], location)
    )
    if counted:
        if attempt and attempt.is_counted_in(scene, counted):
            dice = dice._replace(whole=dice.whole + attempt.deadly.dice.whole)
        return hits.as_declared(scene, harm, counted, dice, location)
    shown = str(dice)
    if attempt and (whole := attempt.added_to(scene, roll, maximum=maximum)):
        roll, shown = whole, f"{dice} + {attempt.deadly.dice}"
    return hits.measure(scene, harm, shown, roll, location, who, index)._replace(maximum=maximum)


# Powers


def apply_power(scene: Scene, by: Id, power: Weapon, roll: Roll, who: Id, *, in_full: bool = False) -> None:
    """`in_full` lifts the limit on a repeated Healing."""
    if not scene[who].alive:
        return
    match rule := powers.RULES[power.does]:
        case powers.Lasting():
            terms = rule.working(power, roll, scene[who])
            scene.emit(ev.Affected(who, by, power.name, power.does, terms))
            if effect := rule.leaves(power, terms, scene[who]):
                effects.begin(scene, who, effect)
        case powers.Healing():
            _heal(scene, by, power.name, who, *rule.gives(roll), in_full=in_full)
        case powers.Wounding():
            raise ValueError(f"The {power.name} is not a power.")
        case _:
            assert_never(rule)


def _heal(scene: Scene, by: Id, power: str, who: Id, stun: int, body: int, *, in_full: bool) -> None:
    """Until a night's rest, the same healer's same power gives only what exceeds its best."""
    bests = {(healer, name): (most_stun, most_body) for healer, name, most_stun, most_body in scene[who].healed}
    source = by, names.key(power)
    best = bests.get(source, (0, 0))
    bests[source] = max(best[0], stun), max(best[1], body)
    if any(best) and in_full:
        scene.waivable(f"{scene[who].name} has had {scene[by].name}'s {power} since their last night's rest.")
        best = (0, 0)
    scene.set(who, healed=tuple((*each, *most) for each, most in bests.items()))
    stun, body = max(0, stun - best[0]), max(0, body - best[1])
    vitals.change(scene, who, stun=stun, body=body)
    scene.emit(ev.Healed(who, stun, body, by, power, best))
