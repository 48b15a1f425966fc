"""Knockback, and where a missed area attack goes."""

from fractions import Fraction

from ledger.model.sheet import Weapon
from ledger.model.state import Terms
from ledger.rules import hitting
from ledger.rules.dice import Dice


def dice_against(weapon: Weapon) -> Dice:
    """The dice that come off the BODY of a hit."""
    return Dice(2 + weapon.killing + bool(weapon.martial))


def working(body: int, resistance: int, dice: Dice, rolled: int) -> Terms:
    """The terms that add up to the inches."""
    return hitting.terms(("BODY", body), ("Knockback Resistance", -resistance), (str(dice), -rolled))


def knocks_down(inches: int) -> bool:
    return inches >= 0


def is_possible(body: int, resistance: int, dice: Dice) -> bool:
    return knocks_down(hitting.total(working(body, resistance, dice, dice.least.total)))


def scatter(margin: int, inches: Fraction | None) -> Fraction:
    """An inch for each point missed by, and at most half the range, if that is known."""
    missed_by = Fraction(max(1, -margin))
    return missed_by if inches is None else min(missed_by, inches / 2)
