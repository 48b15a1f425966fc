"""`attack`: declaring it, paying for it, and the roll to hit."""

from ledger import numbers
from ledger.commands.attack import Attack
from ledger.engine import acting, harm, items, landing, skills, vitals
from ledger.engine.attack_plan import Plan, exposures, past_blocks, plan, plan_blow, require_located
from ledger.engine.deciders import decides
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Character, Id
from ledger.model.vocabulary import Action, FumbleOf, Purpose, Update, Verdict
from ledger.rules import hitting, knockback, phases
from ledger.rules.dice import THREE_DICE
from ledger.rules.powers import needs_normal_body


@decides(Attack)
def _attack(scene: Scene, attack: Attack) -> None:
    who, actor = attack.actor, scene[attack.actor]
    targets = [scene[target] for target in attack.targets]
    planned = plan(attack, actor, targets, scene.rules)
    _begin(scene, attack, planned)
    if any(each.effects for each in (actor, *targets)):  # starting their Phase may have ended one
        actor = replace(actor, effects=scene[who].effects)
        planned = plan(attack, actor, [scene[target] for target in attack.targets], scene.rules)
    elif who in attack.targets:  # or `surprised`
        planned = planned._replace(exposures=exposures(attack, [scene[target] for target in attack.targets]))
    blows = 1
    if attack.suppression or items.works(scene, who, planned.weapon, attack.targets):
        if planned.blows:
            blows = _sweep(scene, attack, actor, planned)
        else:
            _blow(scene, *_after_blocks(scene, attack, actor, planned))
        if scene.rules.knockback:
            landing.knock_back(scene, planned.weapon)
    if planned.blows:
        items.use_up(scene, who, planned.weapon, blows)
        scene.emit_if_changed(ev.Updated(who, Update.FIRED))
    vitals.pay(scene, who, tuple([(what, end * blows) for what, end in planned.end]))


def _begin(scene: Scene, attack: Attack, planned: Plan) -> None:
    """Check that the attack may be made, and pay for it with everything but END and a Sweep's shots."""
    who, weapon = attack.actor, planned.weapon
    if not weapon.mental:
        acting.require_free(scene, who, "attack")
    if attack.suppression:
        acting.require_able(scene, who, "attack")
    else:
        acting.act(scene, who, Action.ATTACK, phases.FULL if planned.blows else phases.FINAL)
        items.require_equipped(scene, who, weapon.name)
        if planned.blows:
            items.require_supplies(scene, who, weapon, len(planned.blows))
            scene.set(who, swept=scene[who].fighting)
        else:
            items.fire(scene, who, weapon, planned.shots)
        acting.linger(scene, who, weapon.dcv + planned.manoeuvre.dcv)
    acting.linger(scene, who, attack.dcv)
    living = [target for target in planned.blows if scene[target].alive]
    for target in dict.fromkeys(living) or attack.targets:
        acting.require_target(scene, target)
    if who in attack.targets and not weapon.area:
        scene.waivable(f"{scene[who].name} would be attacking themself.", "Check the two names")
    _vet_dice(scene, attack, planned)
    if planned.deadly and planned.deadly.blow.uses is not None:
        used, slot = dict(scene[who].blows_used), planned.deadly.blow.weapon or ""
        scene.set(who, blows_used=tuple((used | {slot: used.get(slot, 0) + 1}).items()))
    if attack.thrown:
        items.drop(scene, who, weapon.name)
    if not attack.suppression:
        scene.emit(ev.Acted(who, Action.ATTACK))


def _vet_dice(scene: Scene, attack: Attack, planned: Plan) -> None:
    if scene.cup.given():
        rolls = len(planned.blows) or 1
        scene.cup.vet(Purpose.ATTACK, THREE_DICE, rolls)
        scene.cup.vet(Purpose.HITS_DCV, None, rolls)
        scene.cup.vet(Purpose.CRIT, None, rolls)
        scene.cup.vet(Purpose.KNOCKBACK, knockback.dice_against(planned.weapon), len(attack.targets))
        if not planned.manoeuvre.harmless:
            weapon, hits = planned.weapon, len(planned.blows) or planned.shots
            needs_body = needs_normal_body(weapon) if weapon.is_power else planned.harm.needs_normal_body(scene.rules)
            harm.vet(scene, planned.dice, planned.location_dice, hits, needs_body=needs_body)
        if any(die.word != "max" for die in scene.cup.given(Purpose.CRIT)):
            require_located(planned.harm, scene.rules, "Picking a critical's location")
    if planned.deadly:
        dice = None if scene.cup.leaves_out(Purpose.DEADLY) else planned.deadly.dice
        scene.cup.vet(Purpose.DEADLY, dice, needs_body=planned.harm.needs_normal_body(scene.rules))
        scene.cup.vet(Purpose.ANATOMY, THREE_DICE)
    elif scene.cup.held(Purpose.DEADLY) or scene.cup.held(Purpose.ANATOMY):
        scene.warn("A Deadly Blow was rolled but not declared: it counts only with --deadly.")


def _after_blocks(scene: Scene, attack: Attack, actor: Character, planned: Plan) -> tuple[Attack, Plan]:
    rest = past_blocks(attack, planned, [scene[target] for target in attack.targets]) if planned.blocked else attack
    if rest is attack:
        return attack, planned
    for blocker in (target for target in attack.targets if target not in rest.targets):
        _spend_block(scene, blocker, attack.actor)
        scene.emit(ev.Updated(blocker, Update.BLOCKED))
    return rest, plan(rest, actor, [scene[target] for target in rest.targets], scene.rules)


def _spend_block(scene: Scene, blocker: Id, attacker: Id) -> None:
    scene.set(blocker, blocking=tuple(other for other in scene[blocker].blocking if other != attacker))


def _sweep(scene: Scene, attack: Attack, actor: Character, planned: Plan) -> int:
    """Strike until a blow does not hit, and return how many were made. Each is planned as things then stand."""
    made = 0
    for target in planned.blows:
        if not scene[target].alive:
            continue
        blow, hit = plan_blow(attack, len(planned.blows), actor, scene[target], scene.rules, first=not made), False
        with scene.unless_unrolled():
            hit = _blow(scene, replace(attack, targets=(target,)), blow, made)
            made += 1
        if not hit:
            break
        actor = replace(actor, effects=scene[actor.id].effects)
    return made


def _blow(scene: Scene, attack: Attack, planned: Plan, index: int = 0) -> bool:
    """Roll to hit, and say whether it did."""
    made = _roll_to_hit(scene, attack, planned, index)
    if made.hits:
        landing.land(scene, planned, made, index)
    elif planned.weapon.area and made.verdict != Verdict.BLOCKED:
        distance = numbers.inches(attack.range, "The range") if attack.range else None
        thrown = replace(planned.weapon, damage=str(planned.dice))
        scene.emit(ev.Scattered(made.who, str(knockback.scatter(made.margin, distance)), thrown, distance is not None))
    return bool(made.hits)


def _margin(scene: Scene, attack: Attack, planned: Plan, index: int) -> tuple[int | None, int, Purpose | None]:
    """The roll if there is one, the margin, and how that was declared if it was."""
    who, ocv, dcv = attack.actor, hitting.total(planned.ocv), planned.dcv.value
    called = scene.declared(Purpose.ATTACK, THREE_DICE, who, index)
    if not called:
        roll = scene.roll(Purpose.ATTACK, THREE_DICE, who, index).total
        return roll, hitting.margin(roll, ocv, dcv, scene.rules), None
    result = next(iter(called.values()))
    if isinstance(result, str):
        return None, 0 if result == Verdict.HIT else -1, Purpose.VERDICT
    margin = result + attack.ocv - dcv
    if not scene.cup.held(Purpose.ATTACK, index):
        return None, margin, Purpose.HITS_DCV
    roll = scene.roll(Purpose.ATTACK, THREE_DICE, who, index).total
    own = ocv - attack.ocv
    if (by_sheet := hitting.margin(roll, own, 0, scene.rules)) != result:
        scene.warn(f"By the sheet, {roll} and OCV {own} hit DCV {by_sheet}, not {result}. It stands as declared.")
    return roll, margin, Purpose.HITS_DCV


def _roll_to_hit(scene: Scene, attack: Attack, planned: Plan, index: int) -> ev.Attacked:
    who, weapon, rules = attack.actor, planned.weapon, scene.rules
    roll, margin, declared = _margin(scene, attack, planned, index)
    by_the_player = {"range": attack.range, "called shot": attack.called} if declared == Purpose.HITS_DCV else {}
    verdict = Verdict.BLOCKED if planned.blocked else hitting.verdict(roll, margin, rules)
    if planned.blocked:
        for target in attack.targets:
            _spend_block(scene, target, who)
    if verdict == Verdict.FUMBLE:
        skills.open_fumble(scene, who, FumbleOf.RANGED if planned.afar else FumbleOf.MELEE, weapon.name)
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
        damage=f"{planned.dice}{' killing' if weapon.killing else ''}" if planned.does_damage else "",
        damage_terms=planned.dice_terms,
        dcv_cut=planned.dcv.cut,
        low=rules.attack_roll == "low",
        shots=planned.shots,
        manoeuvre="suppression" if attack.suppression else attack.manoeuvre,
        called=attack.called,
        mental=weapon.mental,
        plus_ten=rules.dcv_display == "plus-ten" and not weapon.mental,
        declared=declared,
        thrown=attack.thrown,
        added=attack.ocv if declared == Purpose.HITS_DCV else 0,
        left_to_player=tuple([what for what, given in by_the_player.items() if given]),
    )
    scene.emit(event)
    return event
