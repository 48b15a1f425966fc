"""Knockback and its impact, and where a missed area attack goes."""

from fractions import Fraction

from ledger import limits, numbers
from ledger.errors import Malformed, Refused
from ledger.model.sheet import Weapon
from ledger.model.state import Rules, Terms
from ledger.rules import hitting
from ledger.rules.damage import Counted, DamageKind
from ledger.rules.defence import Exposure
from ledger.rules.dice import Dice

GROUND, NOTHING = "ground", "none"
"""What `--impact` may be, other than the DEF + BODY of something upright."""


def dice_against(weapon: Weapon, exposure: Exposure) -> Dice:
    """The dice that come off the BODY of a hit."""
    return Dice(max(1, 2 + weapon.killing + bool(weapon.martial) - exposure.flying - exposure.rolling))


def force(counted: Counted, harm: DamageKind) -> int | None:
    """The BODY that a hit counts toward knockback. None if it causes none."""
    if not (harm.does_body or harm.does_knockback):
        return None
    return (counted.body if harm.does_body else counted.normal_body) * (2 if harm.double_knockback else 1)


def read_impact(typed: str) -> str:
    word = typed.strip().lower()
    if found := next((each for each in (GROUND, NOTHING) if word and each.startswith(word)), None):
        return found
    try:
        return str(limits.within("--impact", numbers.whole(word, "--impact"), 0))
    except Malformed:
        hint = "Give ground, none, or the DEF + BODY of what they hit, as in --impact 8."
        raise Refused(f"--impact cannot be '{typed}'.", hint) from None


def impact_taken(declared: str | None, rules: Rules) -> str | None:
    return declared or (GROUND if rules.knockback == GROUND else None)


def impact_dice(impact: str | None, inches: Fraction) -> Dice:
    """Part of an inch is no die."""
    if impact in (None, NOTHING) or inches < 1:
        return Dice(0)
    return Dice(inches // 2 if impact == GROUND else min(int(inches), int(impact or 0)))


def working(body: int, resistance: int, dice: Dice, rolled: int, rules: Rules) -> Terms:
    """The terms that add up to the distance, in the edition's unit. Knockback Resistance is in that unit too."""
    if rules.metric:
        return hitting.terms(
            (f"2 x {body} BODY", 2 * body), ("Knockback Resistance", -resistance), (f"2 x {dice}", -2 * rolled)
        )
    return hitting.terms(("BODY", body), ("Knockback Resistance", -resistance), (str(dice), -rolled))


def knocks_down(distance: Fraction | int) -> bool:
    return distance >= 0


def is_possible(body: int, resistance: int, dice: Dice, rules: Rules) -> bool:
    return knocks_down(hitting.total(working(body, resistance, dice, dice.least.total, rules)))


def scatter(margin: int, inches: Fraction | None) -> Fraction:
    """An inch for each point missed by, and at most half the range, if that is known."""
    missed_by = Fraction(max(1, -margin))
    return missed_by if inches is None else min(missed_by, inches / 2)
