"""Attack rolls, DCV and skill checks."""

from collections.abc import Sequence
from fractions import Fraction
from operator import itemgetter
from typing import TypeVar

from msgspec import Struct

from ledger.model.sheet import Sheet
from ledger.model.state import Character, Id, Rules, Term, Terms, Working
from ledger.model.vocabulary import (
    ASLEEP,
    DEAD,
    EFFECT,
    GRABBED,
    KO,
    OPEN,
    PRONE,
    RECOVERING,
    RESTRAINED,
    SHEET,
    STUNNED,
    SURPRISED,
    Hindrance,
    Verdict,
)
from ledger.numbers import up
from ledger.rules import defence, ties, travel
from ledger.rules.current import current, hindered

T = TypeVar("T", bound=tuple[str, int] | Term)
AREA_DCV = 3
DODGE_DCV = 3
SUPPRESSION_OCV = -2
FURTHER_BLOCK_OCV = -2
FURTHER_BLOW_OCV = -2
AT_THE_HOLDER_OCV = -3
ROLLING_WITH_OCV = ROLLING_WITH_DCV = -2
LANDS = (Verdict.HIT, Verdict.CRITICAL)
SUCCEEDS = (Verdict.SUCCESS, Verdict.CRITICAL)
_HALVING = (PRONE, STUNNED, RECOVERING, GRABBED, SURPRISED)
_HELPLESS = (DEAD, KO, ASLEEP, RESTRAINED)
_UNSEEN = "invisible foe"
_amount = itemgetter(1)  # of a term


class Dcv(Struct, frozen=True):
    value: int
    terms: Working
    cut: str = ""  # why it was halved or is nil


def terms(base: T, *modifiers: T) -> tuple[T, ...]:
    """A sum's working, without the modifiers that are 0."""
    return (base, *filter(_amount, modifiers))


def not_nil(working: Terms) -> Terms:
    return tuple(filter(_amount, working))


def total(working: Terms | Working) -> int:
    return sum(map(_amount, working))


def with_hindrances(
    character: Character, working: Working, *, afar: bool = False, targets: Sequence[Id] = (), unseen: bool = False
) -> Working:
    """An OCV's terms, and what effects take off their sum. `afar` is for a ranged or thrown attack.

    A grab counts only where there are `targets`, so not for a block or on the board. If they are `unseen`, the attacker
    is as good as blind.
    """
    halved_by = _UNSEEN if unseen else None
    if character.ties and targets:
        holder, victims = ties.holder(character), ties.in_arms(character)
        if holder and set(targets) == {holder}:
            working = (*working, ("grabbed", AT_THE_HOLDER_OCV, EFFECT))
        elif holder:
            halved_by = "grabbed"
        if victims and not set(targets) <= set(victims):
            halved_by = halved_by or "holding someone"
    if not (character.effects or halved_by) or (ocv := total(working)) <= 0:
        return working
    if afar and ((blind := hindered(character, Hindrance.BLIND)) or unseen):
        return (*working, (f"at range, {blind.label if blind else _UNSEEN}", -ocv, EFFECT))
    if halving := hindered(character, Hindrance.HALF_OCV):
        halved_by = halving.label
    return terms(*working, (f"halved, {halved_by}", up(ocv, 2) - ocv, EFFECT)) if halved_by is not None else working


def ocv_terms(character: Character) -> Working:
    own = terms(("OCV", current(character).OCV, SHEET), ("levels", character.ocv_levels, SHEET))
    return with_hindrances(character, own)


def current_ocv(character: Character) -> int:
    return total(ocv_terms(character))


def current_dcv(character: Character, modifier: int = 0, *, surprised: bool = False, unseen: bool = False) -> Dcv:
    """`unseen` is for an attacker whom they cannot see."""
    sheet = current(character)
    working = terms(
        ("DCV", sheet.DCV, SHEET),
        ("levels", character.dcv_levels, SHEET),
        *[(piece.name, piece.dcv, SHEET) for piece in defence.in_use(character)],
        ("encumbrance", travel.encumbrance(sheet).dcv, SHEET),
        ("lingering", character.lingering, OPEN),
        ("GM", modifier, OPEN),
    )
    value = max(0, total(working))
    if character.is_object or not (
        character.conditions or character.effects or character.ties or character.swept or surprised or unseen
    ):
        return Dcv(value, working)
    for condition in _HELPLESS:
        if condition in character.conditions:
            return Dcv(0, working, f"nil, {condition}")
    if effect := hindered(character, Hindrance.NO_DCV):
        return Dcv(0, working, f"nil, {effect.label}")
    for condition in _HALVING:
        if condition in character.conditions or (surprised and condition == SURPRISED):
            return Dcv(up(value, 2), working, f"halved, {condition}")
    if effect := hindered(character, Hindrance.HALF_DCV):
        return Dcv(up(value, 2), working, f"halved, {effect.label}")
    if unseen or ties.in_arms(character):
        return Dcv(up(value, 2), working, f"halved, {_UNSEEN if unseen else 'holding someone'}")
    return Dcv(up(value, 2), working, "halved, sweep") if character.swept else Dcv(value, working)


def has_split_ecv(sheet: Sheet, rules: Rules) -> bool:
    """Whether OMCV and DMCV go by those names, and not both as ECV."""
    return rules.edition == 6 or sheet.OMCV != sheet.DMCV


def current_dmcv(character: Character, rules: Rules, modifier: int = 0) -> Dcv:
    sheet = current(character)
    working = terms(("DMCV" if has_split_ecv(sheet, rules) else "ECV", sheet.DMCV, SHEET), ("GM", modifier, OPEN))
    value = max(0, total(working))
    if rules.edition == 6 and (out := next(filter(character.has, (KO, ASLEEP)), None)):
        return Dcv(0, working, f"nil, {out}")
    if rules.edition == 6 and character.has(STUNNED):
        return Dcv(up(value, 2), working, f"halved, {STUNNED}")
    return Dcv(value, working)


def is_invisible(character: Character) -> bool:
    return bool(character.effects) and hindered(character, Hindrance.INVISIBLE) is not None


def natural(roll: int, rules: Rules) -> int:
    """An attack or block roll, read so that high is good."""
    return 21 - roll if rules.attack_roll == "low" else roll


def margin(roll: int, ocv: int, dcv: int, rules: Rules) -> int:
    return natural(roll, rules) + ocv - 10 - dcv


def verdict(roll: int | None, by: int, rules: Rules) -> Verdict:
    """The verdict of an attack that has the margin `by`. One that was declared may have no roll."""
    face = roll and natural(roll, rules)
    if face == 3:
        return Verdict.FUMBLE if rules.criticals else Verdict.MISS
    if face == 18 and not rules.criticals:
        return Verdict.HIT
    if face == 18 and by >= 1:
        return Verdict.CRITICAL
    return Verdict.HIT if by >= 0 else Verdict.MISS


def autofire_hits(by: int, shots: int) -> int:
    return max(1, min(shots, 1 + by // 2))


def sweep_penalty(blows: int) -> int:
    return FURTHER_BLOW_OCV * max(0, blows - 1)


def range_penalty(inches: Fraction) -> int:
    penalty, reach = 0, 4
    while inches > reach:
        penalty, reach = penalty - 2, reach * 2
    return penalty


def check_verdict(roll: int, by: int) -> Verdict:
    if roll == 3:
        return Verdict.CRITICAL
    if roll == 18:
        return Verdict.FUMBLE
    return Verdict.SUCCESS if by >= 0 else Verdict.FAILURE


def activates(roll: int, activation: int) -> bool:
    return roll <= activation


def feint_effect(result: Verdict, by: int) -> tuple[int, int]:
    """The OCV that a feint gains, and the DCV that it loses."""
    return (max(0, by) // 2, 0) if result in SUCCEEDS else (0, max(0, -by) // 2)
