"""`attack`: its rolls to hit, a payload for each that hits, and then its follow-ups."""

from ledger.commands.attack import follow_ups, opening, payloads, repeated
from ledger.commands.attack.follow_ups import Aftermath, RollToHit
from ledger.commands.attack.options import ROLLS_OF_A_BLOW, Attack, Blow
from ledger.commands.attack.planning import Plan, exposures, past_blocks, plan, plan_blow
from ledger.engine import acting, items, skills, vitals
from ledger.engine.command import decides
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Character, Id, Terms
from ledger.model.vocabulary import GRABBED, OPEN, Action, FumbleOf, Purpose, Update, Verdict
from ledger.rules import endurance, gear, hitting
from ledger.rules.dice import THREE_DICE
from ledger.rules.ties import hold_on


@decides(Attack)
def _attack(scene: Scene, attack: Attack) -> None:
    who, actor = attack.actor, scene[attack.actor]
    targets = [scene[target] for target in attack.targets]
    planned = (repeated.plan if scene.cup.only_throws else plan)(attack, actor, targets, scene.rules)
    opening.begin(scene, attack, planned)
    if [each for each in (actor, *targets) if each.effects is not scene[each.id].effects]:  # as their Phase started
        actor = replace(actor, effects=scene[who].effects)
        planned = plan(attack, actor, [scene[target] for target in attack.targets], scene.rules)
    elif who in attack.targets:  # or `surprised`
        now = [scene[target] for target in attack.targets]
        planned = planned._replace(exposures=exposures(attack, planned.weapon, now))
    if planned.blows:
        after, costs = _blows(scene, attack, actor, planned)
    else:
        after, costs = _one_roll(scene, attack, actor, planned), planned.end
    for follow_up in follow_ups.IN_ORDER:
        follow_up(scene, after)
    vitals.pay(scene, who, _added_up((*costs, *planned.changes.end, *after.end)))


def _added_up(costs: Terms) -> Terms:
    totals: dict[str, int] = {}
    for what, end in costs:
        totals[what] = totals.get(what, 0) + end
    return tuple(totals.items())


def _one_roll(scene: Scene, attack: Attack, actor: Character, planned: Plan) -> Aftermath:
    if not (attack.suppression or items.works(scene, actor.id, planned.weapon, attack.targets)):
        return Aftermath(attack, [], 0)
    rest, planned = _after_blocks(scene, attack, actor, planned)
    dice_by_owner = planned.weapon.then and attack.shots  # a follow-up's dice come after those of however many hit
    if dice_by_owner:
        scene.cup.claim(ROLLS_OF_A_BLOW, 0, Blow(rest.targets[0], 0).owner)
    event = _roll_to_hit(scene, rest, planned, 0)
    for nth in range(1, event.hits if dice_by_owner else 0):
        scene.cup.claim(ROLLS_OF_A_BLOW, nth, Blow(rest.targets[0], nth).owner)
    roll = _land(scene, attack, planned, event, 0)
    if planned.manoeuvre.inflicts == GRABBED and event.hits and hold_on(scene[actor.id], event.targets[0]):
        acting.linger(scene, actor.id, -planned.manoeuvre.dcv)  # a holder's DCV is halved instead
        scene.emit_if_changed(ev.Updated(actor.id, Update.GRIP))
    return Aftermath(attack, [roll], event.hits if planned.dice.size and not planned.weapon.doses else 0)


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


def _blows(scene: Scene, attack: Attack, actor: Character, planned: Plan) -> tuple[Aftermath, Terms]:
    """Make each roll to hit, planned as things then stand. Also returns their END.

    A Sweep ends at the first blow that does not hit, and pays for each that is made. The blows that are never made
    still claim their dice, in case a correction lets it go on.
    """
    who, sweeps, rolls, costs = actor.id, planned.manoeuvre.sweeps, list[RollToHit](), list[tuple[str, int]]()
    weapons, tried = list(dict.fromkeys(opening.weapons_of(attack, actor, planned))), set()
    goes_on, index = True, -1
    for index, blow in enumerate(blow for blow in planned.blows if scene[blow.target].alive):
        scene.cup.claim(ROLLS_OF_A_BLOW, index, blow.owner)
        if not goes_on:
            continue
        now = plan_blow(attack, blow, actor, scene[blow.target], scene.rules, first=not rolls)
        works = now.weapon in tried or items.works(scene, who, now.weapon, attack.targets, weapons)
        tried.add(now.weapon)
        goes_on, is_paid_for = works and not sweeps, not works  # a fizzle is paid for as a miss is
        if works:
            with scene.unless_unrolled():
                event = _roll_to_hit(scene, replace(attack, targets=(blow.target,)), now, index)
                rolls.append(_land(scene, attack, now, event, index))
                goes_on, is_paid_for = goes_on or bool(event.hits), True
        if is_paid_for and sweeps:
            costs += now.end
            items.use_up(scene, who, now.weapon, 1)
        actor = replace(actor, effects=scene[who].effects, ties=scene[who].ties)
    scene.emit_if_changed(ev.Updated(who, Update.FIRED))
    return Aftermath(attack, rolls, index + 1), tuple(costs) if sweeps else planned.end


def _land(scene: Scene, attack: Attack, planned: Plan, event: ev.Attacked, index: int) -> RollToHit:
    if not event.hits:
        return RollToHit(planned, event, [])
    target = event.targets[0]
    wants_to = index < attack.rolls_with or scene.cup.held(Purpose.ROLL_WITH, index)
    rolling = wants_to and gear.is_melee(planned.weapon) and not (attack.thrown or scene[target].is_object)
    if rolling:
        rolled_with = _roll_with_it(scene, planned, attack.actor, target, index)
        planned = planned._replace(exposures=(planned.exposures[0]._replace(rolling=True, rolled_with=rolled_with),))
    landed = payloads.land(scene, attack, planned, event, index)
    if rolling:
        acting.linger(scene, target, hitting.ROLLING_WITH_DCV)
        scene.emit_if_changed(ev.Updated(target, Update.OFF_BALANCE))
        vitals.pay(scene, target, (("rolling with it", endurance.DEFENDING),), 1 + index)
    return RollToHit(planned, event, landed)


def _roll_with_it(scene: Scene, planned: Plan, attacker: Id, who: Id, index: int) -> bool:
    """Take the target's action, and say whether their roll succeeds."""
    aborted = acting.act_or_abort(scene, who, Action.ROLL_WITH, abort=True)
    scene.emit(ev.Acted(who, Action.ROLL_WITH, attacker, aborted=aborted))
    terms = (*hitting.ocv_terms(scene[who]), ("rolling with it", hitting.ROLLING_WITH_OCV, OPEN))
    check = skills.parry(scene, who, terms, attacker, planned.weapon, Purpose.ROLL_WITH, index)
    scene.emit(check)
    return check.verdict == Verdict.SUCCESS


def _margin(scene: Scene, attack: Attack, planned: Plan, index: int) -> tuple[int | None, int, Purpose | None]:
    """The roll if there is one, the margin, and how that was declared if it was."""
    who, ocv, dcv = attack.actor, hitting.total(planned.ocv), planned.dcv.value
    if planned.free:
        return None, 0, Purpose.VERDICT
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


def _one_off(attack: Attack, planned: Plan) -> Terms:
    if not (planned.changes.classes or planned.blows or attack.push or attack.weakness or attack.coordinated):
        return ()
    burst = planned.changes.shots if planned.blows and attack.shots else 0
    given = ((field, int(getattr(attack, field) or 0)) for field in ("dc", "push", "spread", "weakness", "coordinated"))
    return hitting.not_nil((*given, ("burst", burst)))


def _roll_to_hit(scene: Scene, attack: Attack, planned: Plan, index: int) -> ev.Attacked:
    who, weapon, rules = attack.actor, planned.weapon, scene.rules
    roll, margin, declared = _margin(scene, attack, planned, index)
    is_called = declared == Purpose.HITS_DCV
    by_the_player = ("range",) * bool(attack.range) + ("called shot",) * bool(attack.called) if is_called else ()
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
        hits=hitting.autofire_hits(margin, planned.most_hits) if verdict in hitting.LANDS else 0,
        damage=f"{planned.dice}{' killing' if weapon.killing else ''}" if planned.does_damage else "",
        damage_terms=planned.dice_terms,
        dcv_cut=planned.dcv.cut,
        low=rules.attack_roll == "low",
        shots=planned.most_hits,
        manoeuvre="suppression" if attack.suppression else attack.manoeuvre,
        called=attack.called,
        mental=weapon.mental,
        plus_ten=rules.dcv_display == "plus-ten" and not weapon.mental,
        declared=declared,
        thrown=attack.thrown,
        added=attack.ocv if is_called else 0,
        left_to_player=by_the_player,
        one_off=_one_off(attack, planned),
        split_ecv=planned.split_ecv,
        free=planned.free is not None,
    )
    scene.emit(event)
    return event
