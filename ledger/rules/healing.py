"""BODY and Long Term END coming back over time."""

from fractions import Fraction

from ledger.model.state import Character, Rules
from ledger.model.vocabulary import DEAD, DYING
from ledger.numbers import up
from ledger.rules import effects, traits
from ledger.rules.current import current

PERIODS = {"week": 168, "month": 720}
LTE_PERIOD = 5
NIGHT = 8
"""The hours of one rest that end a march."""
UNSKILLED_PARAMEDICS = 8


def period(rules: Rules) -> int:
    return PERIODS[rules.healing]


def body_rate(character: Character, rules: Rules) -> Fraction:
    """The BODY that heals in an hour."""
    return Fraction(current(character).REC, period(rules)) + traits.regenerates_each_hour(character)


def lte_rate(character: Character) -> Fraction:
    return Fraction(current(character).REC, LTE_PERIOD)


def wounds(character: Character) -> int:
    return current(character).BODY - character.body


def regain(lost: int, progress: Fraction, gained: Fraction) -> tuple[int, Fraction]:
    """The whole points regained, and the progress toward the next."""
    points, progress = divmod(progress + gained, 1)
    return (lost, Fraction(0)) if points >= lost else (points, progress)


def hours_for(points: int, progress: Fraction, rate: Fraction) -> Fraction | None:
    """How long until so many points are back; None for never."""
    if points <= 0:
        return Fraction(0)
    return (points - progress) / rate if rate > 0 else None


def hours_to_heal(character: Character, rules: Rules, points: int | None = None) -> Fraction | None:
    """To full BODY, or for so many points."""
    lost = wounds(character)
    if character.alive and (each_turn := traits.regenerates_each_turn(character)):
        return Fraction(up(lost if points is None else min(points, lost), each_turn) * effects.TURN, effects.HOUR)
    if character.has(DYING, DEAD):
        return None
    wanted = lost if points is None else min(points, lost)
    return hours_for(wanted, Fraction(character.body_progress), body_rate(character, rules))


def hours_to_rest(character: Character) -> Fraction | None:
    """The rest that brings all Long Term END back."""
    return hours_for(character.lte_lost, Fraction(character.lte_progress), lte_rate(character))


def stabilise_penalty(body: int) -> int:
    return -(-body // 2)
