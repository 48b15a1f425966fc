"""Rolling one hit and applying it, for attacks, falls and any other hurt."""

from typing import NamedTuple

from ledger.engine import vitals
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.state import Id
from ledger.model.vocabulary import ASLEEP, PRONE, Cause, Purpose
from ledger.rules import damage, locations
from ledger.rules.damage import Counted, Harm
from ledger.rules.defence import Exposure, Protection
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
    scene.cup.vet(Purpose.DAMAGE, dice, hits)
    scene.cup.vet(Purpose.LOCATION, location_dice, hits)
    scene.cup.vet(Purpose.MULTIPLIER, damage.MULTIPLIER_DIE, hits)


def roll_location(scene: Scene, harm: Harm, by: Id | None, index: int = 0, dice: Dice = THREE_DICE) -> int | None:
    if not harm.is_located(scene.rules):
        return None
    return locations.on_table(scene.roll(Purpose.LOCATION, dice, by, index).total)


def measure(
    scene: Scene, harm: Harm, dice: str, roll: Roll, location: int | None, by: Id | None, index: int = 0
) -> Blow:
    """Count the STUN and BODY of a damage roll, rolling for the multiplier if need be."""
    if not harm.killing:
        return Blow(harm, dice, damage.count(roll, harm), location)
    base = damage.fixed_multiplier(location, scene.rules)
    multiplier = damage.with_bonus(base or scene.roll(Purpose.MULTIPLIER, damage.MULTIPLIER_DIE, by, index).total, harm)
    return Blow(harm, dice, damage.count(roll, harm, multiplier), location, multiplier)


def strike(scene: Scene, who: Id, blow: Blow, exposure: Exposure, cause: Cause, by: Id | None = None) -> None:
    if not scene[who].alive:
        return
    harm, location = blow.harm, blow.location
    taken = damage.take(blow.counted, harm, Protection.of(scene[who], exposure), location, scene.rules)
    vitals.wound(scene, who, taken.stun, taken.body)
    vitals.mark(scene, who, [PRONE] if cause == Cause.FALL else [], [ASLEEP])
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
            layers=tuple((layer.name, layer.size) for layer in taken.layers),
            resistant_layers=sum(layer.resistant for layer in taken.layers),
            pierced=taken.pierced,
            steps=tuple(taken.steps),
        )
    )
