"""All that is known of an attack before any die is rolled. `attack` plays a plan, and `odds` counts one."""

from fractions import Fraction
from typing import NamedTuple

from ledger import limits, numbers
from ledger.commands.attack import deadly_blows
from ledger.commands.attack.deadly_blows import Deadly
from ledger.commands.attack.options import Attack, Blow
from ledger.engine import items
from ledger.errors import Refused
from ledger.model.frozen import replace
from ledger.model.sheet import Delivery, Weapon
from ledger.model.state import Character, Rules, Terms, Working
from ledger.model.vocabulary import OPEN, SHEET
from ledger.rules import damage_classes, endurance, gear, hitting, locations
from ledger.rules.current import current
from ledger.rules.damage import DamageKind
from ledger.rules.defence import Exposure
from ledger.rules.dice import THREE_DICE, Dice
from ledger.rules.hitting import Dcv
from ledger.rules.manoeuvres import MANOEUVRES, STRIKE, Manoeuvre


class Changes(NamedTuple):
    """What the line changes for this one attack, read into numbers."""

    strength: int
    shots: int
    velocity: int
    range: Fraction | None  # in inches

    @classmethod
    def of(cls, attack: Attack, actor: Character) -> "Changes":
        return cls(
            strength=current(actor).STR if attack.strength is None else attack.strength,
            shots=attack.shots or (actor.suppress_shots if attack.suppression else 1),
            velocity=int(numbers.inches(attack.velocity, "The velocity")) if attack.velocity else 0,
            range=numbers.inches(attack.range, "The range") if attack.range else None,
        )


class Plan(NamedTuple):
    weapon: Weapon
    manoeuvre: Manoeuvre
    changes: Changes
    harm: DamageKind
    ocv: Working
    dcv: Dcv
    dice: Dice
    dice_terms: Terms
    location: int | None  # where a called shot lands
    location_dice: Dice
    exposures: tuple[Exposure, ...]  # a target each
    blocked: bool
    deadly: Deadly | None
    end: Terms  # for a Sweep, of each blow
    afar: bool  # it is shot or thrown
    blows: tuple[Blow, ...]  # of a Sweep. The rest of the plan is for the first

    @property
    def does_damage(self) -> bool:
        return bool(self.dice.size or self.dice.flat)


def plan(attack: Attack, actor: Character, targets: list[Character], rules: Rules) -> Plan:
    manoeuvre = MANOEUVRES[attack.manoeuvre] if attack.manoeuvre else STRIKE
    weapon, changes = _weapon(attack, actor, manoeuvre), Changes.of(attack, actor)
    _check(attack, actor, weapon, manoeuvre, rules)
    items.check_burst(weapon, changes.shots)
    blows = _blows(attack, weapon, manoeuvre)
    afar = gear.reaches_afar(weapon) or attack.thrown

    levels = gear.dc_levels(actor, weapon)
    dice, dice_terms = damage_classes.attack_dice(weapon, changes.strength, manoeuvre, changes.velocity, levels)
    if manoeuvre.harmless:
        dice, dice_terms = Dice(0), ()
    special = locations.SPECIAL_SHOTS.get(attack.called or "")
    deadly = (
        deadly_blows.declare(attack, actor, targets, weapon, harmless=manoeuvre.harmless) if attack.deadly else None
    )
    end = () if attack.suppression else endurance.for_attack(weapon, changes.strength, changes.shots, rules)
    by_manoeuvre = manoeuvre.ocv_at(changes.velocity) + hitting.sweep_penalty(len(blows))
    return Plan(
        weapon,
        manoeuvre,
        changes,
        DamageKind.of(weapon),
        _ocv(attack, changes, actor, weapon, by_manoeuvre, rules),
        _dcv(attack, targets[0], weapon),
        dice,
        dice_terms,
        location=locations.number_of(attack.called) if attack.called and not special else None,
        location_dice=special[1] if special else THREE_DICE,
        exposures=exposures(attack, targets),
        blocked=not afar and any(actor.id in target.blocking for target in targets),
        deadly=deadly,
        end=(*end, ("Deadly Blow", deadly.blow.end)) if deadly else end,
        afar=afar,
        blows=blows,
    )


def plan_blow(attack: Attack, blows: int, actor: Character, target: Character, rules: Rules, *, first: bool) -> Plan:
    """One of a Sweep of so many blows. Aim and a feint count for the first only."""
    actor = actor if first else replace(actor, aim=0, feint=0)
    return plan(replace(attack, targets=(target.id,), blows=blows), actor, [target], rules)


def past_blocks(attack: Attack, planned: Plan, targets: list[Character]) -> Attack:
    """An area attack that only some of its targets block goes on against the rest."""
    blockers = [target.id for target in targets if attack.actor in target.blocking]
    return (attack.without(blockers) if planned.blocked and not planned.blows else None) or attack


def exposures(attack: Attack, targets: list[Character]) -> tuple[Exposure, ...]:
    no_luck = attack.no_luck or attack.surprise
    return tuple([Exposure.of(target, ambush=attack.ambush, no_luck=no_luck) for target in targets])


def _weapon(attack: Attack, actor: Character, manoeuvre: Manoeuvre) -> Weapon:
    named = items.find_weapon(actor, attack.weapon) if attack.weapon else None
    if not attack.suppression:
        return named or (damage_classes.FIST if manoeuvre.bare_handed else gear.default_weapon(actor))
    if actor.suppress_with is None:
        raise Refused(f"{actor.name} is not laying down suppression fire.", "`suppress NAME --shots N` starts it.")
    weapon = items.find_weapon(actor, actor.suppress_with)
    if (named or weapon) != weapon or (attack.shots or 0) > actor.suppress_shots:
        raise Refused(
            f"{actor.name} is suppressing with {actor.suppress_shots} shots of the {weapon.name}.",
            "Leave out --with and --shots.",
        )
    return weapon


def _check(attack: Attack, actor: Character, weapon: Weapon, manoeuvre: Manoeuvre, rules: Rules) -> None:
    if weapon.is_power:
        _check_power(attack, actor, weapon)
    if attack.thrown:
        _check_throw(attack, weapon, manoeuvre)
    if not attack.suppression:
        gear.required_check(actor, weapon)
    if len(attack.targets) > 1 and not (weapon.area or manoeuvre.sweeps):
        raise Refused(
            f"The {weapon.name} is not an area weapon, so it takes one target.",
            "Attack each in turn or with --as sweep, and put quotes round a name with spaces.",
        )
    if attack.strength is not None and attack.strength > current(actor).STR:
        raise Refused(f"{actor.name} has only STR {current(actor).STR}.", "--str is for using less than all of it.")
    if attack.called:
        require_located(DamageKind.of(weapon), rules, "A called shot")
    if (manoeuvre.melee and weapon.ranged) or (attack.manoeuvre and weapon.mental):
        raise Refused(f"The {weapon.name} cannot be used to {attack.manoeuvre}.", "Name another, as in --with fist.")
    if attack.manoeuvre and attack.suppression:
        raise Refused("Suppression fire is no time for a manoeuvre.", "Leave out --as.")
    if manoeuvre.dc_per and attack.velocity is None:
        raise Refused(f"A {attack.manoeuvre} depends on velocity.", "Add --velocity N, in inches.")


def _check_power(attack: Attack, actor: Character, power: Weapon) -> None:
    if not power.is_attack:
        raise Refused(f"The {power.name} is not an attack.", f"Give `use {actor.name} {power.name} TARGET`.")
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


def _blows(attack: Attack, weapon: Delivery, manoeuvre: Manoeuvre) -> tuple[Blow, ...]:
    if not manoeuvre.sweeps:
        if attack.blows is not None:
            raise Refused("--blows is for a Sweep or Rapid Fire.", "Add --as sweep.")
        return ()
    each = attack.blows or 1
    if len(attack.targets) * each < 2:
        raise Refused("A Sweep makes at least two blows.", "Name more targets, or add --blows 2.")
    limits.within("The number of blows", len(attack.targets) * each, 2, limits.SHOTS)
    if weapon.area or attack.shots or attack.deadly:
        raise Refused("A Sweep takes no area weapon, --shots or --deadly.", "Leave out --as sweep.")
    return attack.sweep


def require_located(harm: DamageKind, rules: Rules, what: str) -> None:
    if rules.hit_locations == "off":
        raise Refused(f"{what} needs hit locations, which are off.", "`rules hit-locations=on` turns them on.")
    if not harm.is_located(rules):
        raise Refused(f"{what} is no use here: this attack does general damage.", "Leave it out.")


def _ocv(
    attack: Attack, changes: Changes, actor: Character, weapon: Delivery, by_manoeuvre: int, rules: Rules
) -> Working:
    by_the_gm = ("GM", attack.ocv, OPEN)
    if weapon.mental:
        return hitting.terms(*gear.ocv_terms(actor, weapon), by_the_gm)
    aim = actor.aim if actor.aim_at in attack.targets else 0
    called = locations.called_penalty(attack.called) if attack.called else 0
    working = hitting.terms(
        *gear.ocv_terms(actor, weapon),
        ("aim", aim, OPEN),
        ("feint", actor.feint, OPEN),
        (f"called {attack.called}", called, OPEN),
        ("aim at the location", min(aim, -called) if rules.aim_called else 0, OPEN),
        ("range", hitting.range_penalty(changes.range) if changes.range else 0, OPEN),
        gear.weakness_term(weapon, changes.strength),
        (attack.manoeuvre or "", by_manoeuvre, OPEN),
        ("suppression", hitting.SUPPRESSION_OCV if attack.suppression else 0, OPEN),
        by_the_gm,
    )
    return hitting.with_hindrances(actor, working, afar=weapon.ranged or attack.thrown)


def _dcv(attack: Attack, target: Character, weapon: Delivery) -> Dcv:
    if weapon.mental or weapon.area:
        base = ("ECV", current(target).ECV, SHEET) if weapon.mental else ("area", hitting.AREA_DCV, OPEN)
        terms = hitting.terms(base, ("GM", attack.target_dcv, OPEN))
        return Dcv(max(0, hitting.total(terms)), terms)
    return hitting.current_dcv(target, attack.target_dcv, surprised=attack.surprise or attack.ambush)
