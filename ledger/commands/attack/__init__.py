"""`attack`: its rolls to hit, a payload for each that hits, and then its follow-ups."""

from ledger.commands.attack import deadly_blows, follow_ups, payloads
from ledger.commands.attack.follow_ups import RollToHit
from ledger.commands.attack.options import ROLLS_OF_A_BLOW, Attack
from ledger.commands.attack.planning import Plan, exposures, past_blocks, plan, plan_blow, require_located
from ledger.engine import acting, hits, items, skills, vitals
from ledger.engine.command import decides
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
    rolls = []
    if works := attack.suppression or items.works(scene, who, planned.weapon, attack.targets):
        if planned.blows:
            rolls = _sweep(scene, attack, actor, planned)
        else:
            rolls = [_play_roll(scene, *_after_blocks(scene, attack, actor, planned))]
        for follow_up in follow_ups.IN_ORDER:
            follow_up(scene, rolls)
    paid_for = len(rolls) if works else 1
    if planned.blows:
        items.use_up(scene, who, planned.weapon, paid_for)
        scene.emit_if_changed(ev.Updated(who, Update.FIRED))
    vitals.pay(scene, who, tuple([(what, end * paid_for) for what, end in planned.end]))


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
            items.fire(scene, who, weapon, planned.changes.shots)
        acting.linger(scene, who, weapon.dcv + planned.manoeuvre.dcv)
    acting.linger(scene, who, attack.dcv)
    living = [blow.target for blow in planned.blows if scene[blow.target].alive]
    for target in dict.fromkeys(living) or attack.targets:
        acting.require_target(scene, target)
    if who in attack.targets and not weapon.area:
        scene.waivable(f"{scene[who].name} would be attacking themself.", "Check the two names")
    _vet_dice(scene, attack, planned)
    deadly_blows.begin(scene, who, planned.deadly, planned.harm)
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
            weapon, most = planned.weapon, len(planned.blows) or planned.changes.shots
            needs_body = needs_normal_body(weapon) if weapon.is_power else planned.harm.needs_normal_body(scene.rules)
            hits.vet(scene, planned.dice, planned.location_dice, most, needs_body=needs_body)
        if any(die.word != "max" for die in scene.cup.given(Purpose.CRIT)):
            require_located(planned.harm, scene.rules, "Picking a critical's location")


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


def _sweep(scene: Scene, attack: Attack, actor: Character, planned: Plan) -> list[RollToHit]:
    """Strike until a blow does not hit. Each is planned as things then stand.

    The blows that are never made still claim their dice, in case a correction lets the Sweep go on.
    """
    rolls, goes_on = list[RollToHit](), True
    for index, blow in enumerate(blow for blow in planned.blows if scene[blow.target].alive):
        scene.cup.claim(ROLLS_OF_A_BLOW, index, blow.owner)
        if goes_on:
            goes_on = False
            now = plan_blow(attack, len(planned.blows), actor, scene[blow.target], scene.rules, first=not rolls)
            with scene.unless_unrolled():
                rolls.append(_play_roll(scene, replace(attack, targets=(blow.target,)), now, index))
                goes_on = bool(rolls[-1].event.hits)
            actor = replace(actor, effects=scene[actor.id].effects)
    return rolls


def _play_roll(scene: Scene, attack: Attack, planned: Plan, index: int = 0) -> RollToHit:
    event = _roll_to_hit(scene, attack, planned, index)
    return RollToHit(planned, event, payloads.land(scene, planned, event, index) if event.hits else [])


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
        hits=hitting.autofire_hits(margin, planned.changes.shots) if verdict in hitting.LANDS else 0,
        damage=f"{planned.dice}{' killing' if weapon.killing else ''}" if planned.does_damage else "",
        damage_terms=planned.dice_terms,
        dcv_cut=planned.dcv.cut,
        low=rules.attack_roll == "low",
        shots=planned.changes.shots,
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
