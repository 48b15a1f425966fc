"""What a hit loses before it reaches its target: Damage Classes to distance, and more to what is in the way."""

from fractions import Fraction
from typing import NamedTuple

from ledger import numbers
from ledger.model.events import Step
from ledger.model.sheet import Sheet
from ledger.model.vocabulary import HitStep
from ledger.numbers import Exact
from ledger.rules.damage import BODY, STUN, Counted, DamageKind, count
from ledger.rules.damage_classes import classes_in
from ledger.rules.dice import Dice, Roll


class Arriving(NamedTuple):
    """What is left of a hit, and the steps that have left it so."""

    counted: Counted
    steps: tuple[Step, ...] = ()
    arrives: bool = True

    def cut_to(self, left: Counted, label: HitStep, by: Exact, *, arrives: bool) -> "Arriving":
        steps = (Step(label, STUN, left.stun, by), Step(label, BODY, left.body, by))
        return Arriving(left, self.steps + steps, arrives)


def lost_to_distance(distance: Fraction, falloff: str | None) -> int:
    """The Damage Classes that an explosion loses."""
    return int(distance / numbers.inches(falloff or 1, "--falloff"))


def less_classes(counted: Counted, harm: DamageKind, dice: Dice, faces: tuple[int, ...], distance: int) -> Arriving:
    """A hit that loses so many Damage Classes to `distance`. `faces` is empty if only totals are known."""
    whole = classes_in(dice, killing=harm.killing, costly=harm.is_costly)
    lost, each = min(distance, whole), 2 if harm.is_costly else 1
    if lost < whole:
        lost -= lost % each
    if not lost:
        return Arriving(counted)
    if harm.killing or not faces or lost == whole:
        left = Counted(*(amount * (whole - lost) // whole for amount in counted))
    else:
        left = count(_without_the_highest(dice, faces, lost // each), harm)
    return Arriving(counted).cut_to(left, HitStep.EXPLOSION, str(lost), arrives=lost < whole)


def _without_the_highest(dice: Dice, faces: tuple[int, ...], dropped: int) -> Roll:
    """A half die goes last."""
    kept = sorted(faces[: dice.whole])[: dice.whole - dropped]
    return dice._replace(whole=len(kept)).read([*kept, *faces[dice.whole :]])


class Barrier(NamedTuple):
    """An object or an Entangle, as a hit meets it. Piercing, Penetrating and a weakness do nothing to it."""

    defence: int
    body: int

    @classmethod
    def of_object(cls, sheet: Sheet, body: int, harm: DamageKind) -> "Barrier":
        return cls(sheet.ED if harm.energy else sheet.PD, body)

    def damage(self, body: int) -> int:
        return max(0, body - self.defence)

    def is_broken_by(self, body: int) -> bool:
        return self.damage(body) >= max(1, self.body)

    def past(self, hit: Arriving, label: HitStep, *, broken: bool) -> Arriving:
        """If it holds, nothing passes."""
        if not broken:
            return hit.cut_to(Counted(0, 0, 0), label, "", arrives=False)
        size = self.defence + self.body
        stun, body = (max(0, amount - size) for amount in (hit.counted.stun, hit.counted.body))
        left = Counted(stun, body, min(hit.counted.normal_body, body))
        return hit.cut_to(left, label, str(size), arrives=hit.arrives)
