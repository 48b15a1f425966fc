"""BODY and Long Term END coming back over time."""

from fractions import Fraction

from ledger.model.state import Character, Rules
from ledger.model.vocabulary import DEAD, DYING

PERIODS = {"week": 168, "month": 720}
LTE_PERIOD = 5
NIGHT = 8
"""The hours of one rest that end a march."""
UNSKILLED_PARAMEDICS = 8


def period(rules: Rules) -> int:
    return PERIODS[rules.healing]


def mend(lost: int, progress: Fraction, rec: int, hours: Fraction, every: int) -> tuple[int, Fraction]:
    """The points regained at REC for `every` so many hours, and the progress toward the next."""
    points, progress = divmod(progress + rec * hours / every, 1)
    return (lost, Fraction(0)) if points >= lost else (points, progress)


def hours_for(points: int, progress: Fraction, rec: int, every: int) -> Fraction | None:
    """How long until so many points are back; None for never."""
    if points <= 0:
        return Fraction(0)
    return (points - progress) * every / rec if rec > 0 else None


def hours_to_heal(character: Character, rules: Rules, points: int | None = None) -> Fraction | None:
    """To full BODY, or for so many points."""
    if character.has(DYING, DEAD):
        return None
    lost = character.sheet.BODY - character.body
    wanted = lost if points is None else min(points, lost)
    return hours_for(wanted, Fraction(character.body_progress), character.sheet.REC, period(rules))


def hours_to_rest(character: Character) -> Fraction | None:
    """The rest that brings all Long Term END back."""
    return hours_for(character.lte_lost, Fraction(character.lte_progress), character.sheet.REC, LTE_PERIOD)


def stabilise_penalty(body: int) -> int:
    return -(-body // 2)
