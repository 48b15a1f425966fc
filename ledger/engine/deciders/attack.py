"""`attack`: the roll to hit, and all that follows from it."""

from ledger.commands.attack import Attack
from ledger.engine import acting, harm, items, skills, vitals
from ledger.engine.attack_plan import Plan, exposures, plan, require_located
from ledger.engine.cup import Question
from ledger.engine.deciders import decides
from ledger.engine.harm import Blow
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.state import Id
from ledger.model.vocabulary import ASLEEP, Action, Cause, ContestOf, FumbleOf, Purpose, Update, Verdict
from ledger.rules import damage, damage_classes, deadly_blow, gear, hitting, locations, phases
from ledger.rules.damage import Counted, Harm
from ledger.rules.defence import Exposure, Protection
from ledger.rules.dice import THREE_DICE, Roll


@decides(Attack)
def _attack(scene: Scene, attack: Attack) -> None:
    who = attack.actor
    planned = plan(attack, scene[who], [scene[target] for target in attack.targets], scene.rules)
    _begin(scene, attack, planned)
    if who in attack.targets:  # starting their Phase may have ended `surprised`
        planned = planned._replace(exposures=exposures(attack, [scene[target] for target in attack.targets]))
    made = _roll_to_hit(scene, attack, planned)
    blows = _land(scene, planned, made) if made.hits else []
    if blows and planned.manoeuvre.recoil:
        _recoil(scene, who, blows[0], planned.manoeuvre.recoil)
    vitals.pay(scene, who, planned.end)


def _begin(scene: Scene, attack: Attack, planned: Plan) -> None:
    """Check that the attack may be made, and pay for it with everything but END."""
    who, weapon = attack.actor, planned.weapon
    if attack.suppression:
        acting.require_able(scene, who, "attack")
    else:
        acting.act(scene, who, Action.ATTACK, phases.FINAL)
        items.require_equipped(scene, who, weapon.name)
        items.fire(scene, who, weapon, planned.shots)
        acting.linger(scene, who, weapon.dcv + planned.manoeuvre.dcv)
    acting.linger(scene, who, attack.dcv)
    for target in attack.targets:
        acting.require_target(scene, target)
    if who in attack.targets and not weapon.area:
        scene.waivable(f"{scene[who].name} would be attacking themself.", "Check the two names")
    _vet_dice(scene, attack, planned)
    if planned.deadly and planned.deadly.blow.uses is not None:
        used, slot = dict(scene[who].blows_used), planned.deadly.blow.weapon or ""
        scene.set(who, blows_used=tuple((used | {slot: used.get(slot, 0) + 1}).items()))
    if not attack.suppression:
        scene.emit(ev.Acted(who, Action.ATTACK))


def _vet_dice(scene: Scene, attack: Attack, planned: Plan) -> None:
    if not planned.manoeuvre.harmless:
        harm.vet(scene, planned.dice, planned.location_dice, planned.shots)
    if any(die.word != "max" for die in scene.cup.given(Purpose.CRIT)):
        require_located(planned.harm, scene.rules, "Picking a critical's location")
    if planned.deadly:
        scene.cup.vet(Purpose.DEADLY, planned.deadly.dice)
        scene.cup.vet(Purpose.ANATOMY, THREE_DICE)
    elif scene.cup.holds(Purpose.DEADLY):
        scene.warn("A Deadly Blow was rolled but not declared: it counts only with --deadly.")


def _roll_to_hit(scene: Scene, attack: Attack, planned: Plan) -> ev.Attacked:
    who, weapon, rules = attack.actor, planned.weapon, scene.rules
    roll = scene.roll(Purpose.ATTACK, THREE_DICE, who).total
    margin = hitting.margin(roll, hitting.total(planned.ocv), planned.dcv.value, rules)
    verdict = Verdict.BLOCKED if planned.blocked else hitting.verdict(roll, margin, rules)
    if planned.blocked:
        for target in attack.targets:
            scene.set(target, blocking=tuple(other for other in scene[target].blocking if other != who))
    if verdict == Verdict.FUMBLE:
        skills.open_fumble(scene, who, FumbleOf.RANGED if gear.reaches_afar(weapon) else FumbleOf.MELEE, weapon.name)
    event = ev.Attacked(
        who,
        attack.targets,
        weapon.name,
        roll,
        planned.ocv,
        planned.dcv.value,
        planned.dcv.terms,
        margin,
        verdict,
        hits=hitting.autofire_hits(margin, planned.shots) if verdict in hitting.LANDS else 0,
        damage=f"{planned.dice}{' killing' * weapon.killing}" if planned.does_damage else "",
        damage_terms=planned.dice_terms,
        dcv_cut=planned.dcv.cut,
        low=rules.attack_roll == "low",
        shots=planned.shots,
        manoeuvre="suppression" if attack.suppression else attack.manoeuvre,
        called=attack.called,
        mental=weapon.mental,
        plus_ten=rules.dcv_display == "plus-ten" and not weapon.mental,
    )
    scene.emit(event)
    return event


def _land(scene: Scene, planned: Plan, attack: ev.Attacked) -> list[Blow]:
    blows = []
    for index in range(attack.hits if planned.does_damage else 0):
        if not any(scene[target].alive for target in attack.targets):
            break
        with scene.unless_unrolled():
            blows.append(_roll_blow(scene, planned, attack, index))
            for target, exposure in zip(attack.targets, planned.exposures, strict=True):
                harm.strike(scene, target, blows[-1], exposure, Cause.ATTACK, attack.who)
    for target in attack.targets:
        if not planned.does_damage:
            vitals.mark(scene, target, remove=[ASLEEP])
            scene.emit_if_changed(ev.Updated(target, Update.WOKEN))
        for condition in filter(None, (planned.weapon.inflicts, planned.manoeuvre.inflicts)):
            vitals.mark(scene, target, [condition])
            scene.emit_if_changed(ev.Updated(target, Update.INFLICTED, condition))
    if planned.manoeuvre.disarms:
        with scene.unless_unrolled():
            _disarm(scene, attack.who, attack.targets[0], planned.strength)
    return blows


def _roll_blow(scene: Scene, planned: Plan, attack: ev.Attacked, index: int) -> Blow:
    who, kind, dice = attack.who, planned.harm, planned.dice
    located = kind.is_located(scene.rules)
    maximum, location = attack.verdict == Verdict.CRITICAL and index == 0, planned.location
    if maximum and located:
        choice = scene.cup.critical_choice(Question(Purpose.CRIT, 0, None, so_far=scene.events))
        if choice != "max":
            maximum, location = False, locations.number_of(choice)
    needs_body = kind.needs_normal_body(scene.rules)
    roll = dice.greatest if maximum else scene.roll(Purpose.DAMAGE, dice, who, index, needs_body=needs_body)
    location = location or harm.roll_location(scene, kind, who, index, planned.location_dice)
    shown = str(dice)
    if planned.deadly and index == 0 and _deadly_works(scene, planned, attack, roll, location):
        extra = planned.deadly.dice
        added = extra.greatest if maximum else scene.roll(Purpose.DEADLY, extra, who, needs_body=needs_body)
        roll, shown = deadly_blow.joined(roll, added), f"{dice} + {extra}"
    return harm.measure(scene, kind, shown, roll, location, who, index)._replace(maximum=maximum)


def _deadly_works(scene: Scene, planned: Plan, attack: ev.Attacked, own: Roll, location: int | None) -> bool:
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
    return not failure


def _disarm(scene: Scene, who: Id, target: Id, strength: int) -> None:
    pull, grip = (
        scene.roll(Purpose.DAMAGE, damage_classes.str_dice(force), roller, index, needs_body=True).body or 0
        for index, (roller, force) in enumerate(((who, strength), (target, scene[target].sheet.STR)))
    )
    held = next((weapon.name for weapon in gear.equipped(scene[target]) if gear.can_be_dropped(weapon)), None)
    if held and pull > grip:
        items.drop(scene, target, held)
    scene.emit(ev.Contested((who, target), (pull, grip), who if pull > grip else target, ContestOf.DISARM, held))


def _recoil(scene: Scene, who: Id, blow: Blow, parts: int) -> None:
    counted = Counted(blow.counted.stun // parts, blow.counted.body // parts, 0)
    kind = Harm(killing=blow.harm.killing, energy=blow.harm.energy, general=True)
    exposure = Exposure.of(scene[who])._replace(doubled=False)
    harm.strike(scene, who, Blow(kind, f"1/{parts} of {blow.dice}", counted), exposure, Cause.RECOIL)
