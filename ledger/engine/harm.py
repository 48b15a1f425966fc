"""Rolling one hit and applying it, for attacks, falls and any other hurt."""

from typing import NamedTuple

from ledger.engine import vitals
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.state import Id
from ledger.rules import damage, locations
from ledger.rules.damage import Counted, Exposure, Harm
from ledger.rules.dice import THREE_DICE, Dice, Roll


class Blow(NamedTuple):
    """One hit, rolled but not yet applied."""

    harm: Harm
    dice: str
    counted: Counted
    location: int | None = None
    multiplier: int | None = None
    maximum: bool = False


def vet(scene: Scene, dice: Dice, location_dice: Dice = THREE_DICE, hits: int = 1) -> None:
    scene.cup.vet("damage", dice, hits)
    scene.cup.vet("location", location_dice, hits)
    scene.cup.vet("multiplier", damage.MULTIPLIER_DIE, hits)


def roll_location(scene: Scene, harm: Harm, by: Id | None, index: int = 0, dice: Dice = THREE_DICE) -> int | None:
    if not harm.is_located(scene.rules):
        return None
    return locations.on_table(scene.roll("location", dice, by, index).total)


def measure(
    scene: Scene, harm: Harm, dice: str, roll: Roll, location: int | None, by: Id | None, index: int = 0
) -> Blow:
    """Count the STUN and BODY of a damage roll, rolling for the multiplier if need be."""
    if not harm.killing:
        return Blow(harm, dice, damage.count(roll, harm), location)
    base = damage.fixed_multiplier(location, scene.rules)
    multiplier = damage.with_bonus(base or scene.roll("multiplier", damage.MULTIPLIER_DIE, by, index).total, harm)
    return Blow(harm, dice, damage.count(roll, harm, multiplier), location, multiplier)


def strike(scene: Scene, who: Id, blow: Blow, exposure: Exposure, cause: str, by: Id | None = None) -> None:
    if not scene[who].alive:
        return
    harm, location = blow.harm, blow.location
    stack = damage.layers_met(scene[who], harm, location, scene.rules, lucky=exposure.lucky)
    taken = damage.take(blow.counted, harm, stack, location, scene.rules, doubled=exposure.doubled)
    vitals.wound(scene, who, taken.stun, taken.body)
    vitals.mark(scene, who, ["prone"] if cause == "fall" else [], ["asleep"])
    scene.emit(
        ev.Struck(
            who,
            cause,
            rolled_stun=blow.counted.stun,
            rolled_body=blow.counted.body,
            stun=taken.stun,
            body=taken.body,
            by=by,
            dice=blow.dice,
            killing=harm.killing,
            multiplier=blow.multiplier,
            location=location,
            place=locations.BY_ROLL[location].name if location else None,
            maximum=blow.maximum,
            doubled=exposure.doubled,
            layers=tuple((layer.name, layer.size) for layer in stack),
            resistant_layers=sum(layer.resistant for layer in stack),
            pierced=taken.pierced,
            stun_defence=taken.stun_defence,
            body_defence=taken.body_defence,
            stun_times=str(taken.stun_times),
            body_times=str(taken.body_times),
        )
    )
