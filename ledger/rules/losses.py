"""What a hit loses before it reaches its target: Damage Classes, and whatever is in the way takes."""

from fractions import Fraction

from msgspec import Struct

from ledger import numbers
from ledger.errors import Refused
from ledger.model.events import Step
from ledger.model.frozen import record
from ledger.model.sheet import Sheet
from ledger.model.vocabulary import HitStep
from ledger.numbers import Exact
from ledger.rules.damage import BODY, STUN, Counted, DamageKind, count, past_defence
from ledger.rules.damage_classes import classes_in
from ledger.rules.dice import Dice, Roll


class Arriving(Struct, frozen=True):
    """What is left of a hit, and the steps that have left it so."""

    counted: Counted
    steps: tuple[Step, ...] = ()
    arrives: bool = True

    def cut_to(self, left: Counted, label: HitStep, by: Exact, *, arrives: bool) -> "Arriving":
        steps = (Step(label, STUN, left.stun, by), Step(label, BODY, left.body, by))
        return Arriving(left, self.steps + steps, arrives)


def require_one_each(distances: tuple[str, ...], targets: int) -> None:
    if len(distances) > targets:
        raise Refused("--at has more distances than there are targets.", "Give one for each target, in order.")


def lost_to_distance(distance: Fraction, falloff: str | None) -> int:
    """The Damage Classes that an explosion loses."""
    return int(distance / numbers.inches(falloff or 1, "--falloff"))


def less_classes(
    counted: Counted, harm: DamageKind, dice: Dice, faces: tuple[int, ...], negation: int, distance: int
) -> Arriving:
    """A hit that loses Damage Classes to Negation, and then to distance. `faces` is empty if only totals are known."""
    whole, each = classes_in(dice, killing=harm.killing, costly=harm.is_costly), 2 if harm.is_costly else 1
    hit, so_far = Arriving(counted), 0
    for label, wanted in ((HitStep.NEGATION, negation), (HitStep.EXPLOSION, negation + distance)):
        lost = whole if wanted >= whole else wanted - wanted % each
        if lost == so_far:
            continue
        if harm.killing or not faces or lost == whole:
            left = Counted(*(amount * (whole - lost) // whole for amount in counted))
        else:
            negated = min(negation, lost) // each
            left = count(_without(dice, faces, last=negated, highest=lost // each - negated), harm)
        is_out_of_reach = label == HitStep.EXPLOSION and distance >= whole
        hit, so_far = hit.cut_to(left, label, str(lost - so_far), arrives=not is_out_of_reach), lost
    return hit


def _without(dice: Dice, faces: tuple[int, ...], *, last: int, highest: int) -> Roll:
    """The `last` dice given are dropped, and then the `highest` of the rest, of which a half die goes last."""
    faces = faces[: len(faces) - last]
    whole, half = faces[: dice.whole], faces[dice.whole :]
    kept = sorted(whole)[: max(0, len(whole) - highest)]
    return dice._replace(whole=len(kept), half=bool(half)).read([*kept, *half])


@record
class Barrier:
    """An object or an Entangle, as a hit meets it. Piercing, Penetrating and a weakness do nothing to it."""

    defence: int
    body: int
    harm: DamageKind

    @classmethod
    def of_object(cls, sheet: Sheet, body: int, harm: DamageKind) -> "Barrier":
        return cls(sheet.ED if harm.energy else sheet.PD, body, harm)

    def damage(self, body: int) -> int:
        return past_defence(body, self.defence, self.harm)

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
