"""All that follows from an attack that hits: its damage or power, what it inflicts, and knockback."""

from ledger.engine import harm, items, powers, skills, vitals
from ledger.engine.attack_plan import Plan
from ledger.engine.harm import Blow
from ledger.engine.scene import Scene
from ledger.errors import BadRoll, Refused
from ledger.model import events as ev
from ledger.model.sheet import Weapon
from ledger.model.state import Id
from ledger.model.vocabulary import ASLEEP, PRONE, Cause, ContestOf, Purpose, Update, Verdict
from ledger.rules import damage, deadly_blow, gear, hitting, knockback, locations
from ledger.rules.current import current
from ledger.rules.damage import Counted, Harm
from ledger.rules.defence import Exposure, Protection
from ledger.rules.dice import Roll
from ledger.rules.powers import is_immune, needs_normal_body


def land(scene: Scene, planned: Plan, attack: ev.Attacked, first: int) -> None:
    """`first` is the number of its first hit's dice: 0, but for the later blows of a Sweep."""
    weapon, deals_damage = planned.weapon, planned.does_damage and not planned.weapon.is_power
    blows, wounded = [], set()
    for index in range(first, first + (attack.hits if deals_damage else 0)):
        if not any(scene[target].alive for target in attack.targets):
            break
        with scene.unless_unrolled():
            blows.append(_roll_blow(scene, planned, attack, index, is_first=index == first))
            for target, exposure in zip(attack.targets, planned.exposures, strict=True):
                if harm.strike(scene, target, blows[-1], exposure, Cause.ATTACK, attack.who):
                    wounded.add(target)
    if weapon.is_power:
        with scene.unless_unrolled():
            _work_power(scene, planned, attack)
    for target in attack.targets:
        if not deals_damage:
            vitals.mark(scene, target, remove=[ASLEEP])
            scene.emit_if_changed(ev.Updated(target, Update.WOKEN))
        inflict(scene, planned, target, wounded=target in wounded)
    if planned.manoeuvre.disarms:
        with scene.unless_unrolled():
            _disarm(scene, attack.who, attack.targets[0], planned.strength)
    if blows and planned.manoeuvre.recoil:
        _recoil(scene, attack.who, blows[0], planned.manoeuvre.recoil)


def inflict(scene: Scene, planned: Plan, target: Id, *, wounded: bool) -> None:
    """Leave the conditions of the weapon and the manoeuvre on someone who was hit."""
    weapon = planned.weapon
    spared = is_immune(scene[target], weapon) or (weapon.if_body and not wounded)
    for condition in filter(None, (None if spared else weapon.inflicts, planned.manoeuvre.inflicts)):
        vitals.mark(scene, target, [condition])
        scene.emit_if_changed(ev.Updated(target, Update.INFLICTED, condition))


def _work_power(scene: Scene, planned: Plan, attack: ev.Attacked) -> None:
    roll = planned.dice.greatest
    if attack.verdict != Verdict.CRITICAL or _is_declared(scene, 0):
        needs_body = needs_normal_body(planned.weapon)
        roll = harm.power_roll(scene, Purpose.DAMAGE, planned.dice, attack.who, needs_body=needs_body)
    for target in attack.targets:
        powers.apply(scene, attack.who, planned.weapon, roll, target)


def _is_declared(scene: Scene, index: int) -> bool:
    return any(scene.cup.held(purpose, index) for purpose in (Purpose.STUN, Purpose.BODY))


def _roll_blow(scene: Scene, planned: Plan, attack: ev.Attacked, index: int, *, is_first: bool) -> Blow:
    who, kind, dice = attack.who, planned.harm, planned.dice
    maximum, location = attack.verdict == Verdict.CRITICAL and is_first, planned.location
    if (
        maximum
        and kind.is_located(scene.rules)
        and (scene.cup.held(Purpose.CRIT, index) or not _is_declared(scene, index))
    ):
        choice = scene.cup.critical_choice(scene.question(Purpose.CRIT, None, None, index))
        if choice != "max":
            maximum, location = False, locations.number_of(choice)
    deadly = planned.deadly if is_first else None
    if counted := harm.declared(scene, kind, None if maximum else dice, who, index):
        location = location or harm.roll_location(scene, kind, who, index, planned.location_dice)
        if deadly and _deadly_is_in(scene, planned, attack, counted, location, index):
            dice = dice._replace(whole=dice.whole + deadly.dice.whole)
        return harm.as_declared(scene, kind, counted, dice, location)
    roll = dice.greatest if maximum else harm.roll_damage(scene, kind, dice, who, index)
    location = location or harm.roll_location(scene, kind, who, index, planned.location_dice)
    shown = str(dice)
    if deadly and not _deadly_failure(scene, planned, attack, roll, location):
        extra, needs_body = deadly.dice, kind.needs_normal_body(scene.rules)
        added = extra.greatest if maximum else scene.roll(Purpose.DEADLY, extra, who, needs_body=needs_body)
        roll, shown = deadly_blow.joined(roll, added), f"{dice} + {extra}"
    return harm.measure(scene, kind, shown, roll, location, who, index)._replace(maximum=maximum)


def _deadly_is_in(
    scene: Scene, planned: Plan, attack: ev.Attacked, counted: Counted, location: int | None, index: int
) -> bool:
    """Whether damage that was called out has the Blow's dice in it. If the Blow fails it must not."""
    assert planned.deadly is not None
    dice, left_out, failure = planned.deadly.dice, scene.cup.leaves_out(Purpose.DEADLY), ""
    own = min(
        planned.dice.greatest.total, counted.body - (0 if left_out or scene.force else dice.least.total)
    )  # at the most
    with scene.unless_unrolled():
        failure = _deadly_failure(scene, planned, attack, Roll(own, counted.normal_body), location)
    if left_out and not failure:
        if scene.cup.given(Purpose.DEADLY):
            raise BadRoll(
                f"The Deadly Blow succeeds, so the damage must count its {dice}.", "Leave out --deadly-roll 0."
            )
        scene.unrolled.append(f"{Purpose.DEADLY} ({dice})")
    elif failure and scene.force:
        scene.cup.leave_out(Purpose.DEADLY)
    elif failure and not left_out:
        check = scene.cup.held(Purpose.ANATOMY)
        same_check = f", and --anatomy-roll {check}" if check and not check.typed else ""
        message = f"The Deadly Blow fails, as {failure}, so the damage must be given without its {dice}."
        try:
            scene.waivable(message, of_actor=True)
        except Refused:
            refusal = BadRoll(message, f"Give that damage, with --force to say that it leaves them out{same_check}.")
            needs_body = planned.harm.needs_normal_body(scene.rules)
            question = scene.question(Purpose.DAMAGE, planned.dice, attack.who, index, needs_body=needs_body)
            raise scene.cup.ask_again_without(Purpose.DEADLY, question, refusal) from None
    if failure and scene.cup.leaves_out(Purpose.DEADLY):
        scene.emit(ev.Declared(Purpose.DEADLY, 0))
    return not (left_out or failure)


def _deadly_failure(scene: Scene, planned: Plan, attack: ev.Attacked, own: Roll, location: int | None) -> str:
    """Try the Blow, and say why it adds nothing if it does not."""
    deadly = planned.deadly
    assert deadly is not None
    failure = deadly.failure(attack.margin)
    if deadly.check and not failure:
        protection = Protection.of(scene[attack.targets[0]], planned.exposures[0])
        stack = damage.layers_met(protection, planned.harm, location, scene.rules)
        if not deadly_blow.gets_through(own, planned.harm, stack, scene.rules):
            failure = "the blow does not get past the armour"
        elif skills.check(scene, attack.who, deadly.check, Purpose.ANATOMY).verdict not in hitting.SUCCEEDS:
            failure = "the anatomy check fails"
    scene.emit(ev.DeadlyBlowTried(attack.who, deadly.blow.form, str(deadly.dice), failure))
    return failure


def _disarm(scene: Scene, who: Id, target: Id, strength: int) -> None:
    pull, grip = harm.strength_contest(scene, ((who, strength), (target, current(scene[target]).STR)))
    in_hand = (gear.default_weapon(scene[target]), *gear.equipped(scene[target]))
    held = next((weapon.name for weapon in in_hand if gear.can_be_dropped(weapon)), None)
    if held and pull > grip:
        items.drop(scene, target, held)
    scene.emit(ev.Contested((who, target), (pull, grip), who if pull > grip else target, ContestOf.DISARM, held))


def _recoil(scene: Scene, who: Id, blow: Blow, parts: int) -> None:
    counted = Counted(blow.counted.stun // parts, blow.counted.body // parts, 0)
    kind = Harm(killing=blow.harm.killing, energy=blow.harm.energy, general=True)
    exposure = Exposure.of(scene[who])._replace(doubled=False)
    harm.strike(scene, who, Blow(kind, f"1/{parts} of {blow.dice}", counted), exposure, Cause.RECOIL)


def knock_back(scene: Scene, weapon: Weapon) -> None:
    """After all of an attack's hits, by the greatest BODY that was counted against each target."""
    greatest: dict[Id, int] = {}
    for hit in scene.events:
        if isinstance(hit, ev.Struck) and hit.cause == Cause.ATTACK:
            greatest[hit.who] = max(greatest.get(hit.who, 0), hit.rolled_body)
    dice = knockback.dice_against(weapon)
    for who, body in greatest.items():
        resistance = current(scene[who]).KBR
        if not scene[who].alive or not knockback.is_possible(body, resistance, dice):
            continue
        with scene.unless_unrolled():
            roll = scene.roll(Purpose.KNOCKBACK, dice, who, scene.next_index(Purpose.KNOCKBACK, who))
            terms = knockback.working(body, resistance, dice, roll.total)
            if knockback.knocks_down(hitting.total(terms)):
                vitals.mark(scene, who, [PRONE])
            scene.emit(ev.KnockedBack(who, terms))
