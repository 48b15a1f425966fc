"""Division as the game rounds it."""

from fractions import Fraction


def half_up(value: int | Fraction, by: int) -> int:
    return (2 * value + by) // (2 * by)


def half_down(value: int | Fraction, by: int) -> int:
    return -half_up(-value, by)


def up(value: int | Fraction, by: int) -> int:
    return -(-value // by)
