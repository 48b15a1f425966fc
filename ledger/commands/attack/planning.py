"""All that is known of an attack before any die is rolled. `attack` plays a plan, and `odds` counts one."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from ledger import numbers
from ledger.commands.attack import deadly_blows, legality
from ledger.commands.attack.deadly_blows import Deadly
from ledger.commands.attack.options import Attack, Blow
from ledger.engine import items, moving
from ledger.errors import Refused
from ledger.model.effects import Tie
from ledger.model.frozen import replace
from ledger.model.sheet import MENTAL_VALUES, Delivery, Weapon
from ledger.model.state import Character, Rules, Terms, Working
from ledger.model.vocabulary import OPEN
from ledger.rules import damage_classes, endurance, gear, hitting, locations, losses, powers
from ledger.rules.current import current
from ledger.rules.damage import DamageKind
from ledger.rules.damage_classes import POINTS_PER_DC
from ledger.rules.defence import Exposure
from ledger.rules.dice import THREE_DICE, Dice
from ledger.rules.hitting import Dcv
from ledger.rules.manoeuvres import HAYMAKER, MANOEUVRES, STRIKE, Manoeuvre
from ledger.rules.ties import hold_on, windup

_changing = attrgetter("velocity", "range", "moved", "dc", "push", "spread", "end")


class Changes(Struct, frozen=True):
    """What the line changes for this one attack, read into numbers."""

    strength: int
    shots: int
    velocity: int
    range: Fraction | None  # in inches
    moved: Fraction | None
    classes: Terms  # Damage Classes that are counted last
    end: Terms  # paid once for the line

    @classmethod
    def of(cls, attack: Attack, actor: Character, weapon: Weapon) -> "Changes":
        strength = (weapon.telekinesis or current(actor).STR) if attack.strength is None else attack.strength
        shots = attack.shots or (actor.suppress_shots if attack.suppression else 1)
        if not any(_changing(attack)):
            return cls(strength, shots, 0, None, None, (), ())
        moved, push = moving.read_distance(attack.moved) if attack.moved else None, attack.push or 0
        classes = (("GM", attack.dc), ("push", push // POINTS_PER_DC), ("spread", -(attack.spread or 0)))
        end = (("extra", attack.end), ("push", push), ("moving", endurance.for_move(moved) if moved else 0))
        return cls(
            strength,
            shots,
            int(numbers.inches(attack.velocity, "The velocity")) if attack.velocity else 0,
            numbers.inches(attack.range, "The range") if attack.range else None,
            moved,
            hitting.not_nil(classes),
            hitting.not_nil(end),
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
    blows: tuple[Blow, ...]  # if there are several rolls to hit. The rest of the plan is for the first
    free: Tie | None  # the grab that it comes with, so that it needs no Phase, roll or END

    @property
    def does_damage(self) -> bool:
        return bool(self.dice.size or self.dice.flat)

    @property
    def wounds(self) -> bool:
        """Whether a hit rolls damage at once."""
        return self.does_damage and not (self.weapon.is_power or self.weapon.doses)

    @property
    def exerted(self) -> int:
        """The STR of a shove or a disarm, to which pushing and a martial art add."""
        return self.changes.strength + dict(self.changes.end).get("push", 0) + self.weapon.exert_str

    @property
    def most_hits(self) -> int:
        """Of one roll to hit."""
        return 1 if self.blows else self.changes.shots

    @property
    def split_ecv(self) -> bool:
        """Whether a mental attack is told as OMCV against DMCV."""
        return self.weapon.mental and any(term[0] in MENTAL_VALUES for term in (*self.ocv, *self.dcv.terms))

    @property
    def payload(self) -> Weapon:
        """The weapon, with the dice that it has for this attack."""
        return replace(self.weapon, damage=str(self.dice), affects_desolid=self.harm.affects_desolid)


def plan(attack: Attack, actor: Character, targets: list[Character], rules: Rules) -> Plan:
    """`targets` are all the attack's, or just the one of a blow."""
    attack, manoeuvre = attack.in_units(rules), MANOEUVRES[attack.manoeuvre] if attack.manoeuvre else STRIKE
    weapon = _weapon(attack, actor, manoeuvre)
    if weapon.manoeuvre and weapon.manoeuvre == attack.manoeuvre:
        manoeuvre = manoeuvre._replace(ocv=0, dcv=0)  # the art has its own
    changes = Changes.of(attack, actor, weapon)
    if weapon.drain:
        powers.require_key(weapon.drain, rules)
    blows, harm = attack.blows_with(weapon), _harm(attack, weapon, manoeuvre, targets)
    legality.check(attack, actor, weapon, manoeuvre)
    if attack.called:
        legality.require_located(harm._replace(at_objects=False) if blows else harm, rules, "A called shot")
    items.check_burst(weapon, changes.shots)
    legality.check_sweep(attack, weapon, blows)
    dice, dice_terms = (Dice(0), ()) if manoeuvre.harmless else _dice(actor, weapon, manoeuvre, changes, rules)
    special = locations.SPECIAL_SHOTS.get(attack.called or "")
    deadly = (
        deadly_blows.declare(attack, actor, targets, weapon, harmless=manoeuvre.harmless) if attack.deadly else None
    )
    hold = hold_on(actor, targets[0].id) if manoeuvre.wrestles else None
    free = hold if hold and hold.ready else None
    end = () if attack.suppression or free else endurance.for_attack(weapon, changes.strength, changes.shots, rules)
    blockers = [] if free else [target for target in targets if actor.id in target.blocking]
    return Plan(
        weapon,
        manoeuvre,
        changes,
        harm,
        _ocv(attack, manoeuvre.ocv_at(changes.velocity), changes, actor, weapon, targets, rules),
        _dcv(attack, actor, targets[0], weapon, rules),
        dice,
        dice_terms,
        location=locations.number_of(attack.called) if attack.called and not special else None,
        location_dice=special[1] if special else THREE_DICE,
        exposures=exposures(attack, weapon, targets),
        blocked=bool(blockers) and any(gear.can_block(each, weapon, thrown=attack.thrown) for each in blockers),
        deadly=deadly,
        end=(*end, ("Deadly Blow", deadly.blow.end)) if deadly else end,
        afar=gear.reaches_afar(weapon) or attack.thrown,
        blows=blows,
        free=free,
    )


def plan_blow(attack: Attack, blow: Blow, actor: Character, target: Character, rules: Rules, *, first: bool) -> Plan:
    """One of several rolls to hit. Aim and a feint count for the first only."""
    actor = actor if first else replace(actor, aim=0, feint=0)
    return plan(replace(attack, weapon=blow.weapon) if blow.weapon else attack, actor, [target], rules)


def past_blocks(attack: Attack, planned: Plan, targets: list[Character]) -> Attack:
    """An area attack that only some of its targets block goes on against the rest."""
    blockers = [target.id for target in targets if attack.actor in target.blocking]
    return (attack.without(blockers) if planned.blocked and not planned.blows else None) or attack


def exposures(attack: Attack, weapon: Delivery, targets: Sequence[Character]) -> tuple[Exposure, ...]:
    no_luck = attack.no_luck or attack.surprise
    found = [Exposure.of(target, ambush=attack.ambush, no_luck=no_luck) for target in targets]
    if attack.at or attack.coordinated:
        lost = (losses.lost_to_distance(attack.distance_to(target.id), weapon.falloff) for target in targets)
        found = [each._replace(coordinated=attack.coordinated, spared=next(lost)) for each in found]
    return tuple(found)


def _harm(attack: Attack, weapon: Weapon, manoeuvre: Manoeuvre, targets: list[Character]) -> DamageKind:
    harm, at_objects = DamageKind.of(weapon), targets[0].is_object and all(each.is_object for each in targets)
    if manoeuvre.wrestles or attack.weakness or attack.affects_desolid or at_objects:
        return harm._replace(
            affects_desolid=harm.affects_desolid or attack.affects_desolid,
            general=harm.general or manoeuvre.wrestles,
            weakness=attack.weakness or 0,
            at_objects=at_objects,
        )
    return harm


def _dice(actor: Character, weapon: Weapon, manoeuvre: Manoeuvre, changes: Changes, rules: Rules) -> tuple[Dice, Terms]:
    levels = gear.dc_levels(actor, weapon)
    weapon = replace(weapon, telekinesis=max(1, changes.strength)) if weapon.telekinesis else weapon
    dice, terms = damage_classes.attack_dice(weapon, changes.strength, rules, manoeuvre, changes.velocity, levels)
    last = changes.classes
    if manoeuvre.dc and damage_classes.counts_a_manoeuvre_last(weapon):
        last = (("manoeuvre", manoeuvre.dc), *last)
    if not last:
        return dice, terms
    costly = damage_classes.is_costly(weapon)
    classes = damage_classes.classes_in(dice, killing=weapon.killing, costly=costly)
    if costly or not terms:  # so that all the terms are in Damage Classes
        terms = ((weapon.name, classes),)
    legality.check_spread(weapon, -dict(last).get("spread", 0), classes + hitting.total(last))
    return damage_classes.with_classes(dice, hitting.total(last), weapon), (*terms, *last)


def _weapon(attack: Attack, actor: Character, manoeuvre: Manoeuvre) -> Weapon:
    named = items.find_weapon(actor, attack.weapon) if attack.weapon else None
    if attack.manoeuvre == HAYMAKER and not named and (wound_up := windup(actor)):
        return items.find_weapon(actor, wound_up.weapon)
    hold = hold_on(actor, attack.targets[0]) if manoeuvre.wrestles and not named else None
    if hold and hold.strength:
        return items.find_weapon(actor, hold.weapon)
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


def _ocv(
    attack: Attack,
    by_manoeuvre: int,
    changes: Changes,
    actor: Character,
    weapon: Weapon,
    targets: list[Character],
    rules: Rules,
) -> Working:
    by_the_gm = ("GM", attack.ocv, OPEN)
    if weapon.mental:
        return hitting.terms(*gear.ocv_terms(actor, weapon, rules), *_across(attack, weapon), by_the_gm)
    at = [target.id for target in targets]
    aim = actor.aim if actor.aim_at in at else 0
    called = locations.called_penalty(attack.called) if attack.called else 0
    for_range = hitting.range_penalty(changes.range) if changes.range else 0
    if attack.manoeuvre:
        by_manoeuvre += hitting.sweep_penalty(len(attack.sweep))
    placed: Working = ()
    if called:
        aimed = min(aim, -called) if rules.aim_called else 0
        placed = (f"called {attack.called}", called, OPEN), ("aim at the location", aimed, OPEN)
    working = hitting.terms(
        *gear.ocv_terms(actor, weapon, rules),
        ("aim", aim, OPEN),
        ("feint", actor.feint, OPEN),
        *placed,
        *((("range", for_range, OPEN), gear.range_term(weapon, for_range)) if for_range else ()),
        gear.weakness_term(weapon, changes.strength),
        (attack.manoeuvre or "", by_manoeuvre, OPEN),
        ("suppression", hitting.SUPPRESSION_OCV if attack.suppression else 0, OPEN),
        *_across(attack, weapon),
        by_the_gm,
    )
    unseen = bool(targets[0].effects) and not attack.seen and all(map(hitting.is_invisible, targets))
    return hitting.with_hindrances(actor, working, afar=weapon.ranged or attack.thrown, targets=at, unseen=unseen)


def _across(attack: Attack, weapon: Weapon) -> Working:
    """What spreading gives at one target, and what a burst across several takes."""
    if not (attack.spread or attack.shots):
        return ()
    if attack.sweep or not attack.blows_with(weapon):
        return (("spread", attack.spread or 0, OPEN),)
    width = ceil(numbers.inches(attack.width or len(attack.targets), "--width"))
    return (("across the burst", -width, OPEN),) if attack.shots else ()


def _dcv(attack: Attack, actor: Character, target: Character, weapon: Delivery, rules: Rules) -> Dcv:
    if weapon.mental:
        return hitting.current_dmcv(target, rules, attack.target_dcv)
    if weapon.area:
        terms = hitting.terms(("area", hitting.AREA_DCV, OPEN), ("GM", attack.target_dcv, OPEN))
        return Dcv(max(0, hitting.total(terms)), terms)
    unseen = hitting.is_invisible(actor) and not attack.seen
    return hitting.current_dcv(target, attack.target_dcv, surprised=attack.surprise or attack.ambush, unseen=unseen)
