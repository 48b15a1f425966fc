"""What a weapon or power does to its targets once it has reached them."""

from typing import assert_never

from ledger import names
from ledger.commands.attack.deadly_blows import Attempt
from ledger.commands.attack.options import Attack
from ledger.commands.attack.planning import Plan
from ledger.engine import effects, hits, striking, ties, vitals
from ledger.engine.scene import Scene
from ledger.engine.striking import Hit, Landed
from ledger.model import events as ev
from ledger.model.effects import Effect
from ledger.model.frozen import replace
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Id
from ledger.model.vocabulary import ASLEEP, GRABBED, KO, Cause, Purpose, Update, Verdict
from ledger.rules import damage, gear, hitting, locations, mind, powers
from ledger.rules.current import current
from ledger.rules.damage import DamageKind
from ledger.rules.defence import is_desolid
from ledger.rules.dice import Roll
from ledger.rules.effects import in_doses
from ledger.rules.manoeuvres import STR_A_METRE_SHOVED


def land(scene: Scene, command: Attack, planned: Plan, attack: ev.Attacked, first: int) -> list[Landed]:
    """Play a roll that hit, and return each hit on each target. `first` is the index of their dice: 0, or a blow's."""
    targets, cover = dict(zip(attack.targets, planned.exposures, strict=True)), command.behind
    landed: list[Landed] = []
    if wounds := planned.wounds:
        for index in range(first, first + attack.hits):
            if [target for target in targets if scene[target].alive]:
                with scene.unless_unrolled():
                    hit = _roll_hit(scene, planned, attack, index, is_first=index == first)
                    landed += striking.strike_all(scene, targets, hit, Cause.ATTACK, attack.who, cover)
    else:
        stopped = not planned.weapon.is_power and striking.is_in_the_way(scene, cover, planned.harm)
        landed = [
            Landed(who, each, not stopped and touches(scene[who], planned.payload)) for who, each in targets.items()
        ]
        if stopped and cover:
            scene.emit(ev.Updated(cover, Update.IN_THE_WAY))
        elif planned.does_damage:
            _land_what_lasts(scene, planned, attack, first, command.level)
    for target in targets:
        if not wounds and (touches(scene[target], planned.payload) or not is_desolid(scene[target])):
            vitals.mark(scene, target, remove=[ASLEEP])
            scene.emit_if_changed(ev.Updated(target, Update.WOKEN))
        theirs = [each for each in landed if each.who == target]
        if not theirs or [each for each in theirs if each.touched]:
            if planned.weapon.inflicts:
                inflict(scene, planned.payload, target, wounded=any(each.body for each in theirs))
            _manhandle(scene, planned, attack.who, target)
        elif planned.manoeuvre.wrestles and touches(scene[target], planned.payload):
            _manhandle(scene, planned, attack.who, target)  # an Entangle took all of the damage
        elif not (wounds or planned.weapon.is_power or touches(scene[target], planned.payload)):
            scene.emit(ev.Updated(target, Update.UNTOUCHED, planned.weapon.name))
    return landed


def touches(target: Character, weapon: Weapon) -> bool:
    """Whether they are neither desolid to it nor immune."""
    if not (target.traits or target.effects):
        return True
    desolid = is_desolid(target) and not weapon.flash
    return not damage.leaves_untouched(DamageKind.of(weapon), target.traits, desolid=desolid)


def _land_what_lasts(scene: Scene, planned: Plan, attack: ev.Attacked, index: int, level: int | None) -> None:
    """A power, or doses."""
    payload = planned.payload
    if not payload.is_power:
        for target in attack.targets:
            begin_doses(scene, payload, target)
        return
    with scene.unless_unrolled():
        roll = planned.dice.greatest
        if attack.verdict != Verdict.CRITICAL or _is_declared(scene, index):
            roll = hits.power_roll(scene, Purpose.DAMAGE, payload, attack.who, index)
        for target in attack.targets:
            apply_power(scene, attack.who, payload, roll, target, weakness=planned.harm.weakness, level=level)


def begin_doses(scene: Scene, weapon: Weapon, who: Id) -> None:
    if not powers.immunity(scene[who], weapon):
        kinds = {kind: getattr(weapon, kind) for kind in (*DamageKind._fields, "does_body") if hasattr(weapon, kind)}
        hurts = replace(Weapon(weapon.name, weapon.damage), **kinds)
        effects.begin(scene, who, in_doses(Effect(weapon.name, hurts=hurts), weapon.doses, weapon.every))


def inflict(scene: Scene, weapon: Weapon, target: Id, *, wounded: bool) -> None:
    """Leave a weapon's condition on someone who was hit."""
    if weapon.inflicts and not (powers.immunity(scene[target], weapon) or (weapon.if_body and not wounded)):
        _leave(scene, target, weapon.inflicts)


def _leave(scene: Scene, target: Id, condition: str) -> None:
    vitals.mark(scene, target, [condition])
    scene.emit_if_changed(ev.Updated(target, Update.INFLICTED, condition))


def _manhandle(scene: Scene, planned: Plan, who: Id, target: Id) -> None:
    """What a grab, a throw, a trip or a shove does."""
    manoeuvre, weapon = planned.manoeuvre, planned.weapon
    if manoeuvre.inflicts:
        _leave(scene, target, manoeuvre.inflicts)
    is_martial_grab = weapon.inflicts == GRABBED and (weapon.martial or weapon.grab_str) and gear.is_melee(weapon)
    if (manoeuvre.inflicts == GRABBED or is_martial_grab) and scene[target].has(GRABBED) and target != who:
        ties.grab(scene, who, target, weapon.name, planned.changes.strength if weapon.telekinesis else 0)
    elif manoeuvre.wrestles and manoeuvre.inflicts:
        ties.part(scene, who, [target])
        ties.spoil_windups_at(scene, target)
    elif manoeuvre.shoves:
        scene.emit(ev.Updated(target, Update.SHOVED, f"{max(0, planned.exerted) // STR_A_METRE_SHOVED} m"))
        ties.displace(scene, target)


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
    location = location if harm.is_located(scene.rules) else None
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
        dice = dice._replace(whole=dice.whole + attempt.deadly.dice.whole)
    return hits.measure(scene, harm, dice, roll, location, who, index)._replace(dice=shown, maximum=maximum)


# Powers


def apply_power(
    scene: Scene,
    by: Id,
    power: Weapon,
    roll: Roll,
    who: Id,
    *,
    in_full: bool = False,
    weakness: int = 0,
    level: int | None = None,
) -> None:
    """`in_full` lifts the limit on a repeated Healing. Someone desolid is solid enough for their own powers."""
    if not scene[who].alive:
        return
    power = replace(power, affects_desolid=True) if who == by else power
    match rule := powers.RULES[power.does]:
        case powers.Lasting():
            terms = rule.working(power, roll, scene[who], scene.rules, weakness)
            scene.emit(ev.Affected(who, by, power.name, power.does, terms))
            if power.mind and not scene[who].is_object:
                _sway(scene, by, power, who, hitting.total(terms), level)
            elif power.restores:
                _restore(scene, power, who, hitting.total(terms))
            elif effect := rule.leaves(power, terms, scene[who], scene.rules):
                effects.begin(scene, who, effect)
        case powers.Healing() if powers.immunity(scene[who], power):
            scene.emit(ev.Updated(who, Update.UNTOUCHED, power.name))
        case powers.Healing():
            _heal(scene, by, power.name, who, *rule.gives(roll), in_full=in_full)
        case powers.Wounding() | powers.Sustained():
            raise ValueError(f"The {power.name} has no roll to apply.")
        case _:
            assert_never(rule)


def _sway(scene: Scene, by: Id, power: Weapon, who: Id, total: int, wanted: int | None) -> None:
    ego, is_open = current(scene[who]).EGO, not powers.immunity(scene[who], power)
    level = mind.level_reached(total, ego) if wanted is None and is_open else wanted
    held = is_open and level is not None and total >= ego + level
    scene.emit(ev.Swayed(who, by, power.name, total, ego + (level or 0), level, held))
    if held and level is not None:
        effects.begin(scene, who, mind.taking_hold(power.name, level, total - ego - level))
        effects.note_breakouts(scene, who)


def _restore(scene: Scene, power: Weapon, who: Id, points: int) -> None:
    amount = powers.restored(power, points, scene[who], scene.rules)
    if power.aid != "END":
        vitals.change(scene, who, **{power.characteristic.lower(): amount})
    elif not scene[who].has(KO):
        vitals.change_end(scene, who, amount)
    scene.emit(ev.Updated(who, Update.RESTORED, power.characteristic))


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
