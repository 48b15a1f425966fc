"""Rolling one hit, for attacks, falls and any other hurt. `striking` applies it."""

from collections.abc import Iterable

from ledger.engine.command import DECLARED_DAMAGE
from ledger.engine.scene import Scene
from ledger.engine.striking import Hit, strike
from ledger.errors import BadRoll
from ledger.model import events as ev
from ledger.model.sheet import Weapon
from ledger.model.state import Id
from ledger.model.vocabulary import Cause, Purpose
from ledger.rules import damage, damage_classes, locations
from ledger.rules.damage import Counted, DamageKind
from ledger.rules.defence import Exposure
from ledger.rules.dice import THREE_DICE, Dice, Roll, parse_dice
from ledger.rules.powers import needs_normal_body


def vet(scene: Scene, dice: Dice | None, location_dice: Dice = THREE_DICE, hits: int = 1, *, needs_body: bool) -> None:
    scene.cup.vet(Purpose.DAMAGE, dice, hits, needs_body=needs_body)
    scene.cup.vet(Purpose.LOCATION, location_dice, hits)
    scene.cup.vet(Purpose.MULTIPLIER, damage.multiplier_die(scene.rules), hits)
    for purpose in DECLARED_DAMAGE:
        scene.cup.vet(purpose, None, hits)


def roll_location(scene: Scene, harm: DamageKind, by: Id | None, index: int = 0, dice: Dice = THREE_DICE) -> int | None:
    if not harm.is_located(scene.rules):
        return None
    return locations.on_table(scene.roll(Purpose.LOCATION, dice, by, index).total)


def measure(
    scene: Scene, harm: DamageKind, dice: Dice, roll: Roll, location: int | None, by: Id | None, index: int = 0
) -> Hit:
    """Count the STUN and BODY of a damage roll, rolling for the multiplier if need be."""
    if not harm.killing:
        return Hit(harm, str(dice), damage.count(roll, harm), location, thrown=dice, faces=roll.faces)
    base = 1 if harm.at_objects else damage.fixed_multiplier(location, scene.rules)
    base = base or scene.roll(Purpose.MULTIPLIER, damage.multiplier_die(scene.rules), by, index).total
    multiplier = damage.with_bonus(base, harm)
    return Hit(harm, str(dice), damage.count(roll, harm, multiplier), location, multiplier, thrown=dice)


def roll_damage(scene: Scene, harm: DamageKind, dice: Dice, by: Id | None, index: int = 0) -> Roll:
    needs_body = harm.needs_normal_body(scene.rules)
    roll = scene.roll(Purpose.DAMAGE, dice, by, index, needs_body=needs_body)
    die = scene.cup.held(Purpose.DAMAGE, index)
    if harm.killing and not needs_body and die and die.body is not None:
        scene.warn(
            f"The damage {die} was read as {roll.total} BODY. For STUN and BODY as counted, give --stun and --body."
        )
    return roll


def declared(scene: Scene, harm: DamageKind, dice: Dice | None, by: Id | None, index: int = 0) -> Counted | None:
    """The STUN and BODY that were called out in place of a hit's dice, if they were."""
    needs_body = harm.needs_normal_body(scene.rules)
    called = scene.declared(Purpose.DAMAGE, dice, by, index, needs_body=needs_body, killing=harm.killing)
    if not called:
        return None
    stun, body = (int(called.get(purpose, 0)) for purpose in (Purpose.STUN, Purpose.BODY))
    normal_body = 0 if harm.killing else body
    if harm.killing and needs_body:
        refusal = BadRoll(
            "Piercing or Penetrating goes by the normal BODY of the dice, which --stun and --body do not give.",
            "Add --normal-body N: each 1 rolled counts 0, each 6 counts 2, and the rest count 1.",
        )
        normal_body = scene.cup.figure(scene.question(Purpose.NORMAL_BODY, None, by, index), refusal)
        scene.emit(ev.Declared(Purpose.NORMAL_BODY, normal_body, index))
    return Counted(stun, body if harm.does_body else 0, normal_body)


def as_declared(scene: Scene, harm: DamageKind, counted: Counted, dice: Dice | None, location: int | None) -> Hit:
    """A declared hit. It stands even if the dice could not have rolled it, but with a warning."""
    fixed = damage.fixed_multiplier(location, scene.rules)
    multipliers = [fixed] if fixed else range(1, damage.multiplier_die(scene.rules).greatest.total + 1)
    if (
        dice is not None
        and not harm.at_objects
        and not damage.could_roll(counted, harm, dice, multipliers, scene.rules)
    ):
        normal = (
            f" and {counted.normal_body} normal BODY" if harm.killing and harm.needs_normal_body(scene.rules) else ""
        )
        times = f", at x {damage.with_bonus(fixed, harm)} STUN," if harm.killing and fixed else ""
        scene.warn(
            f"{dice}{' killing' if harm.killing else ''}{times} cannot roll {counted.stun} STUN with "
            f"{counted.body} BODY{normal}. It stands as declared."
        )
    return Hit(harm, "" if dice is None else str(dice), counted, location, declared=True, thrown=dice)


def power_roll(scene: Scene, purpose: Purpose, power: Weapon, by: Id, index: int = 0) -> Roll:
    """A power's roll. If it is declared, STUN is its total and BODY its normal BODY."""
    dice, needs_body = parse_dice(power.damage), needs_normal_body(power)
    called = scene.declared(purpose, dice, by, index, needs_body=needs_body)
    if not called:
        return scene.roll(purpose, dice, by, index, needs_body=needs_body)
    total, body = (int(called.get(each, 0)) for each in (Purpose.STUN, Purpose.BODY))
    totals = [total] if total or not needs_body else range(dice.least.total, dice.greatest.total + 1)
    if not any(
        dice.can_show(each, body) if needs_body else dice.least.total <= each <= dice.greatest.total for each in totals
    ):
        scene.warn(f"{dice} cannot roll that. It stands as declared.")
    return Roll(total, body)


def strength_contest(scene: Scene, strengths: Iterable[tuple[Id, int]]) -> list[int]:
    """The normal BODY that each rolls on their STR dice."""
    return [
        scene.roll(Purpose.DAMAGE, damage_classes.str_dice(strength), who, index, needs_body=True).body or 0
        for index, (who, strength) in enumerate(strengths)
    ]


def roll_next(
    scene: Scene, weapon: Weapon, by: Id, owner: str, location: int | None = None, first: tuple[int, int] = (0, 0)
) -> Hit:
    """A hit with no roll to hit, whose dice are numbered among those of all such hits in the entry.

    `first` has the place of the first such hit's damage, and of its multiplier.
    """
    harm, dice = DamageKind.of(weapon), parse_dice(weapon.damage)
    location = location if harm.is_located(scene.rules) else None
    index = scene.next_index(Purpose.DAMAGE, owner, first[0]) if dice.size else 0
    rolls_multiplier = harm.killing and not damage.fixed_multiplier(location, scene.rules)
    multiplier_index = scene.next_index(Purpose.MULTIPLIER, owner, first[1]) if rolls_multiplier else 0
    roll = roll_damage(scene, harm, dice, by, index) if dice.size else dice.least
    return measure(scene, harm, dice, roll, location, by, multiplier_index)


def suffer_dose(scene: Scene, who: Id, hurts: Weapon, label: str, nth: int = 0) -> None:
    """One hit of a poison or a fire. `nth` counts this effect's doses within the entry."""
    scene.hurting = label
    with scene.unless_unrolled():
        hit = roll_next(scene, hurts, who, f"{who} {hurts.name}{f' #{nth}' if nth else ''}")
        strike(scene, who, hit._replace(effect=hurts.name), Exposure.of(scene[who], no_luck=True), Cause.EFFECT)
    scene.hurting = ""
