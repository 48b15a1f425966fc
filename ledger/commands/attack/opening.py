"""The start of an attack: whether it may be made now, and all that it costs but END and the shots of a Sweep."""

from ledger import limits, names
from ledger.commands.attack import deadly_blows, legality
from ledger.commands.attack.options import Attack
from ledger.commands.attack.planning import Plan, plan_blow
from ledger.engine import acting, hits, items, moving, striking, ties
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.effects import Tie
from ledger.model.sheet import Weapon
from ledger.model.state import Character, State
from ledger.model.vocabulary import Action, Purpose, TieChange
from ledger.rules import gear, knockback, mind, phases
from ledger.rules.dice import THREE_DICE
from ledger.rules.manoeuvres import HAYMAKER
from ledger.rules.powers import needs_normal_body
from ledger.rules.ties import windup


def begin(scene: Scene, attack: Attack, planned: Plan) -> None:
    who, weapon = attack.actor, planned.weapon
    if scene[who].effects:
        acting.require_solid(scene, who)
        if not weapon.mental:
            acting.require_free(scene, who, "attack")
    if attack.suppression:
        acting.require_able(scene, who, "attack")
    else:
        _take_the_action(scene, attack, planned)
    acting.linger(scene, who, attack.dcv)
    living = planned.blows and {blow.target: None for blow in planned.blows if scene[blow.target].alive}
    for target in living or attack.targets:
        acting.require_target(scene, target)
    if who in attack.targets and not weapon.area:
        scene.waivable(f"{scene[who].name} would be attacking themself.", "Check the two names")
    striking.require_cover(scene, attack.behind, attack.targets)
    _vet_dice(scene, attack, planned)
    deadly_blows.begin(scene, who, planned.deadly, planned.harm)
    if attack.thrown:
        items.drop(scene, who, weapon.name)
    if not attack.suppression:
        scene.emit(ev.Acted(who, Action.ATTACK))
    if planned.free:
        ties.settle(scene, who, planned.free)
    if attack.manoeuvre == HAYMAKER:
        ties.end_windup(scene, who, TieChange.LANDED)
    if planned.manoeuvre.dc_per:
        ties.spoil_windups_at(scene, who)
    _caution(scene, attack, planned)


def weapons_of(attack: Attack, actor: Character, planned: Plan) -> list[Weapon]:
    """One for each roll to hit."""
    if not planned.blows:
        return [planned.weapon]
    return [items.find_weapon(actor, blow.weapon) if blow.weapon else planned.weapon for blow in planned.blows]


def _take_the_action(scene: Scene, attack: Attack, planned: Plan) -> None:
    who, actor, moved = attack.actor, scene[attack.actor], planned.changes.moved
    weapons, wound_up = weapons_of(attack, actor, planned), windup(actor) if attack.manoeuvre == HAYMAKER else None
    if wound_up:
        _require_as_wound_up(scene, attack, planned.weapon, wound_up)
    is_long = planned.manoeuvre.sweeps or (moved and moved > moving.half_move(actor, attack.using, scene.rules))
    acting.act(
        scene, who, Action.ATTACK, None if wound_up or planned.free else phases.FULL if is_long else phases.FINAL
    )
    if moved:
        moving.set_off(scene, who, moved, attack.using)
    for blow in planned.blows if attack.more_weapons else ():  # each weapon must suit a Sweep
        plan_blow(attack, blow, actor, scene[blow.target], scene.rules, first=False)
    for weapon in weapons if len(weapons) == 1 else dict.fromkeys(weapons):
        items.require_equipped(scene, who, weapon.name)
        if weapon.then:
            items.find_weapon(actor, weapon.then)
    if planned.manoeuvre.sweeps:
        items.require_supplies_for_all(scene, who, weapons)
        scene.set(who, swept=scene[who].fighting)
    else:
        items.fire(scene, who, planned.weapon, planned.changes.shots)
    acting.linger(scene, who, min([weapon.dcv for weapon in weapons]) + (0 if wound_up else planned.manoeuvre.dcv))


def _require_as_wound_up(scene: Scene, attack: Attack, weapon: Weapon, tie: Tie) -> None:
    name, target = scene[attack.actor].name, scene[tie.other].name
    if tie.other not in attack.targets or names.key(weapon.name) != names.key(tie.weapon):
        raise Refused(
            f"{name}'s haymaker was wound up at {target}, with the {tie.weapon}.",
            f"Give `attack {name} {target} --as haymaker`.",
        )
    if not tie.ready:
        scene.waivable(f"{name}'s haymaker lands in the next Segment.", "`phase` opens it", of_actor=True)


def _vet_dice(scene: Scene, attack: Attack, planned: Plan) -> None:
    if not (attack.rolls_with or scene.cup.given()):
        return
    weapons, cup = weapons_of(attack, scene[attack.actor], planned), scene.cup
    rolls, is_rolled_with = len(weapons), attack.rolls_with or cup.given(Purpose.ROLL_WITH)
    if is_rolled_with:
        if attack.thrown or not any(map(gear.is_melee, weapons)):
            raise Refused("Only a melee attack can be rolled with.", "Leave out --roll-with.")
        if planned.harm.at_objects:
            raise Refused("An object cannot roll with a blow.", "Leave out --roll-with.")
        acting.require_fight(scene, "--roll-with")
    cup.vet(Purpose.ARMOUR, THREE_DICE, limits.NUMBER)
    for purpose in (Purpose.ATTACK, Purpose.ROLL_WITH):
        cup.vet(purpose, THREE_DICE, rolls)
    for purpose in (Purpose.HITS_DCV, Purpose.CRIT):
        cup.vet(purpose, None, rolls)
    cup.vet(Purpose.BURN, None, 1 + rolls if is_rolled_with else 1)
    cup.vet(Purpose.IMPACT, None, len(attack.targets))
    is_plain = not (attack.more_weapons or planned.weapon.then)  # so that all its hits have the same dice
    against = {knockback.dice_against(planned.weapon, exposure) for exposure in planned.exposures}
    is_alike = is_plain and len(against) == 1 and not is_rolled_with
    cup.vet(Purpose.KNOCKBACK, against.pop() if is_alike else None, len(attack.targets))
    weapon, most = planned.weapon, len(planned.blows) or planned.changes.shots
    if not is_plain:
        # A disarm's two rolls, then each hit, and its follow-up on each target.
        hits.vet(scene, None, planned.location_dice, 2 + most * (1 + len(attack.targets)), needs_body=False)
    elif not planned.manoeuvre.harmless:
        needs_body = needs_normal_body(weapon) if weapon.is_power else planned.harm.needs_normal_body(scene.rules)
        hits.vet(scene, planned.dice, planned.location_dice, most, needs_body=needs_body)
    if any(die.word != "max" for die in cup.given(Purpose.CRIT)):
        legality.require_located(planned.harm, scene.rules, "Picking a critical's location")


def friendly_fire(state: State, attack: Attack) -> str:
    """A sentence naming the targets on the attacker's own side. It is empty if there are none.

    It is empty too where that is no surprise: there is no other side, or the attacker is under a mental power.
    """
    actor = state.characters[attack.actor]
    side = actor.sheet.side
    friends = [each.name for target in attack.targets if (each := state.characters[target]).sheet.side == side]
    if not friends or mind.holds_on(actor) or all(each.sheet.side == side for each in state.people):
        return ""
    return f"{names.listing(friends)} {'is' if len(friends) == 1 else 'are'} on {actor.name}'s own side."


def _caution(scene: Scene, attack: Attack, planned: Plan) -> None:
    if warning := friendly_fire(scene.state, attack):
        scene.warn(warning)
    for target in attack.targets if planned.afar else ():
        if attack.actor in scene[target].blocking and not gear.can_block(scene[target], planned.weapon, thrown=True):
            why = (
                "an area or a mental attack" if planned.weapon.area or planned.weapon.mental else "an attack from afar"
            )
            scene.warn(f"{scene[target].name}'s block cannot stop {why}.")
    if attack.velocity and not planned.manoeuvre.dc_per:
        scene.warn("--velocity was not used: it counts only with --as move-by or --as move-through.")
    if attack.coordinated and not scene.state.fight_open:
        scene.warn("--coordinated was not used: hits add up within a Segment, and there is no fight.")
    if attack.impact and not scene.rules.knockback:
        scene.warn("--impact was not used: `rules knockback=on` turns knockback on.")
