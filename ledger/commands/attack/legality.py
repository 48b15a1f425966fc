"""The options of an attack that cannot go together, or cannot go with its weapon. Each refusal gives the rule."""

from ledger import limits
from ledger.commands.attack.options import Attack, Blow
from ledger.errors import Refused
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Rules
from ledger.model.vocabulary import PRONE
from ledger.rules import gear, losses
from ledger.rules.current import current
from ledger.rules.damage import DamageKind
from ledger.rules.manoeuvres import AT_A_DISTANCE, HAYMAKER, MOVE_THROUGH, SQUEEZE, Manoeuvre
from ledger.rules.ties import hold_on


def check(attack: Attack, actor: Character, weapon: Weapon, manoeuvre: Manoeuvre) -> None:
    if weapon.is_power:
        _check_power(attack, actor, weapon)
    if attack.thrown:
        _check_throw(attack, weapon, manoeuvre)
    if not attack.suppression:
        gear.required_check(actor, weapon)
    if len(attack.targets) > 1 and not (weapon.area or manoeuvre.sweeps):
        _check_several_targets(attack, weapon)
    if attack.strength is not None and attack.strength > (most := weapon.telekinesis or current(actor).STR):
        raise Refused(f"{actor.name} has only STR {most}.", "--str is for using less than all of it.")
    if attack.manoeuvre:
        _check_manoeuvre(attack, actor, weapon, manoeuvre)
    _check_movement(attack, manoeuvre)
    _check_changes(attack, weapon)


def _check_power(attack: Attack, actor: Character, power: Weapon) -> None:
    if not power.is_attack:
        line = f"sustain {actor.name} {power.name}" if power.is_sustained else f"use {actor.name} {power.name} TARGET"
        raise Refused(f"The {power.name} is not an attack.", f"Give `{line}`.")
    if attack.manoeuvre or attack.deadly:
        raise Refused("A power takes no manoeuvre or Deadly Blow.", "Leave out --as and --deadly.")


def _check_throw(attack: Attack, weapon: Weapon, manoeuvre: Manoeuvre) -> None:
    if weapon.ranged:
        raise Refused(f"The {weapon.name} is ranged already.", "Leave out --thrown.")
    if not gear.can_be_dropped(weapon):
        raise Refused(f"The {weapon.name} cannot be thrown.", "Name a weapon that is held, with --with.")
    if manoeuvre.melee or manoeuvre.sweeps or attack.suppression:
        raise Refused(
            f"A thrown {weapon.name} cannot be used to {attack.manoeuvre or 'suppress'}.", "Leave out --thrown."
        )


def _check_several_targets(attack: Attack, weapon: Weapon) -> None:
    targets = len(attack.targets)
    if not (attack.spread or attack.shots) or attack.suppression:
        others = "--as sweep, or --spread N" if weapon.ranged else "--as sweep"
        raise Refused(
            f"The {weapon.name} is not an area weapon, so it takes one target.",
            f"Attack each in turn or with {others}, and put quotes round a name with spaces.",
        )
    if (attack.spread and attack.shots) or attack.manoeuvre or attack.deadly or attack.thrown:
        raise Refused(
            "An attack across several targets is either spread or a burst, with no manoeuvre or Deadly Blow.",
            "Give just one of --spread and --shots.",
        )
    if attack.spread and targets > attack.spread + 1:
        message = f"A spread of {attack.spread} reaches at most {attack.spread + 1} targets, not {targets}."
        raise Refused(message, f"Give --spread {targets - 1}.")
    if attack.shots and targets > attack.shots:
        raise Refused(f"A burst needs a shot for each of its {targets} targets.", f"Give --shots {targets} or more.")


def _check_manoeuvre(attack: Attack, actor: Character, weapon: Weapon, manoeuvre: Manoeuvre) -> None:
    unfit = (manoeuvre.melee and weapon.ranged) or (weapon.mental and attack.manoeuvre != HAYMAKER)
    needs_the_fist = manoeuvre.wrestles or manoeuvre.shoves or manoeuvre.inflicts == PRONE
    unfit = unfit or (needs_the_fist and (not (weapon.hand or weapon.manoeuvre == attack.manoeuvre) or weapon.area))
    if attack.manoeuvre not in AT_A_DISTANCE if weapon.telekinesis else unfit:
        raise Refused(f"The {weapon.name} cannot be used to {attack.manoeuvre}.", "Name another, as in --with fist.")
    if attack.push and manoeuvre.harmless and manoeuvre.inflicts:
        raise Refused(f"A {attack.manoeuvre} has no damage or STR roll for --push to add to.", "Leave out --push.")
    for field in ("dc", "weakness", "coordinated") if manoeuvre.harmless else ():
        if getattr(attack, field):
            raise Refused(f"A {attack.manoeuvre} does no damage for --{field} to change.", f"Leave out --{field}.")
    if attack.suppression:
        raise Refused("Suppression fire is no time for a manoeuvre.", "Leave out --as.")
    if manoeuvre.dc_per and attack.velocity is None:
        raise Refused(f"A {attack.manoeuvre} depends on velocity.", "Add --velocity DISTANCE.")
    hold = hold_on(actor, attack.targets[0])
    if manoeuvre.wrestles and hold and hold.strength and not weapon.telekinesis:
        raise Refused(f"{actor.name} holds them with the {hold.weapon}, and not by hand.", "Leave out --with.")
    if attack.manoeuvre == SQUEEZE and not hold:
        message = f"Only someone who is held can be squeezed, and {actor.name} is not holding the target."
        raise Refused(message, "An attack --as grab must hit first.")


def _check_movement(attack: Attack, manoeuvre: Manoeuvre) -> None:
    if attack.moved and not manoeuvre.dc_per:
        raise Refused("--moved is for a move by or a move through.", "Any other movement is a `move` of its own.")
    if attack.using and not attack.moved:
        raise Refused("--using says how the attacker moved, and no distance is given.", "Add --moved DISTANCE.")
    if attack.stopped and attack.manoeuvre != MOVE_THROUGH:
        raise Refused("--stopped is for a move through.", "Leave it out, or add --as move-through.")


def _check_changes(attack: Attack, weapon: Weapon) -> None:
    if attack.spread and (not weapon.ranged or weapon.area or weapon.mental):
        message = f"The {weapon.name} cannot be spread: only a ranged attack that is not mental or an area can."
        raise Refused(message, "Leave out --spread.")
    if attack.width and not (attack.shots and len(attack.targets) > 1 and not weapon.area):
        raise Refused(
            "--width is that of a burst across several targets.", "Give --shots N and name them, or leave it out."
        )
    if attack.at and not weapon.explosion:
        raise Refused(f"--at is for an explosion, and the {weapon.name} is not one.", "`weapon --explosion` makes one.")
    if attack.at:
        losses.require_one_each(attack.at, len(attack.targets))
    if attack.level is not None and not weapon.mind:
        raise Refused(
            f"--level is for a mental power, and the {weapon.name} is not one.", "`power --mind` defines one."
        )
    if attack.deadly and weapon.doses:
        raise Refused("A Deadly Blow adds nothing to doses.", "Leave out --deadly.")


def check_spread(weapon: Weapon, spread: int, classes_left: int) -> None:
    if spread and classes_left < 1:
        most = spread + classes_left - 1
        hint = f"Give --spread {most} or less." if most > 0 else "Leave out --spread."
        raise Refused(f"The {weapon.name} cannot give up {spread} Damage Classes: at least 1 must remain.", hint)


def check_sweep(attack: Attack, weapon: Weapon, blows: tuple[Blow, ...]) -> None:
    if not attack.sweep:
        if attack.blows is not None:
            raise Refused("--blows is for a Sweep or Rapid Fire.", "Add --as sweep.")
        return
    if len(blows) < 2:
        raise Refused("A Sweep makes at least two blows.", "Name more targets, or add --blows 2.")
    limits.within("The number of blows", len(blows), 2, limits.SHOTS)
    if weapon.area or attack.shots or attack.deadly:
        raise Refused("A Sweep takes no area weapon, --shots or --deadly.", f"Leave out --as {attack.manoeuvre}.")
    if attack.more_weapons and 1 + len(attack.more_weapons) != len(blows):
        message = f"There are {1 + len(attack.more_weapons)} weapons for {len(blows)} blows."
        raise Refused(message, "Give --with once, or once for each blow.")


def require_located(harm: DamageKind, rules: Rules, what: str) -> None:
    if rules.hit_locations == "off":
        raise Refused(f"{what} needs hit locations, which are off.", "`rules hit-locations=on` turns them on.")
    if not harm.is_located(rules):
        raise Refused(f"{what} is no use here: this attack does general damage.", "Leave it out.")
