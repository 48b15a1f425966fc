"""Hit locations and called shots."""

import re
from fractions import Fraction
from typing import NamedTuple

from ledger import limits, names
from ledger.numbers import plain_signs
from ledger.rules.dice import Dice


class Location(NamedTuple):
    name: str
    rolls: range
    stun_x: int
    normal_stun: Fraction
    body_x: Fraction
    called: int


_HALF, _ONE, _HALF_AGAIN, _TWO = Fraction(1, 2), Fraction(1), Fraction(3, 2), Fraction(2)
LOCATIONS = {
    location.name: location
    for location in (
        Location("head", range(3, 6), 5, _TWO, _TWO, -8),
        Location("hands", range(6, 7), 1, _HALF, _HALF, -6),
        Location("arms", range(7, 9), 2, _HALF, _HALF, -5),
        Location("shoulders", range(9, 10), 3, _ONE, _ONE, -5),
        Location("chest", range(10, 12), 3, _ONE, _ONE, -3),
        Location("stomach", range(12, 13), 4, _HALF_AGAIN, _ONE, -7),
        Location("vitals", range(13, 14), 4, _HALF_AGAIN, _TWO, -8),
        Location("thighs", range(14, 15), 2, _ONE, _ONE, -4),
        Location("legs", range(15, 17), 2, _HALF, _HALF, -6),
        Location("feet", range(17, 19), 1, _HALF, _HALF, -8),
    )
}
BY_ROLL = {roll: location for location in LOCATIONS.values() for roll in location.rolls}
GENERAL = 10
"""General damage meets the armour at this location."""

SPECIAL_SHOTS = {
    "head-shot": (-4, Dice(1, flat=3)),
    "high": (-2, Dice(2, flat=1)),
    "body": (-1, Dice(2, flat=4)),
    "low": (-2, Dice(2, flat=7)),
    "leg-shot": (-4, Dice(1, flat=12)),
}
"""Each one's OCV penalty, and the dice for its location."""


def on_table(total: int) -> int:
    """A low shot's 19 is the feet."""
    return min(total, 18)


def named(typed: str) -> Location:
    return LOCATIONS[names.match("feet" if typed.lower() == "foot" else typed, LOCATIONS, "hit location")]


def number_of(typed: str) -> int:
    """A location by number or by name, which is the lowest number of its row."""
    if re.fullmatch(r"[0-9]{1,9}", typed):
        return limits.within("A hit location", int(typed), 3, 18)
    return named(typed).rolls[0]


def read_place(typed: str) -> str:
    """A location as it is kept: its number, or its whole name."""
    return str(number_of(typed)) if typed.isdecimal() else named(typed).name


def read_called(typed: str) -> str:
    """A called shot as it is kept: a location or a special shot."""
    typed = typed.strip().lower()
    if typed.isdecimal() or typed == "foot" or names.candidates(typed, LOCATIONS):
        return read_place(typed)
    return names.match(typed.replace(" ", "-"), [*LOCATIONS, *SPECIAL_SHOTS], "called shot")


def called_penalty(called: str) -> int:
    return SPECIAL_SHOTS[called][0] if called in SPECIAL_SHOTS else BY_ROLL[number_of(called)].called


def read_coverage(typed: str) -> tuple[int, ...]:
    """`3-5,9-14` or `head,chest`, as 3d6 results. All of them is the empty tuple."""
    covered: set[int] = set()
    for part in re.split(r"[,;\s]+", re.sub(r" *- *", "-", plain_signs(typed).lower()).strip(", ")):
        if part == "all":
            return ()
        ends = [BY_ROLL[number_of(end)].rolls if end.isalpha() else [number_of(end)] for end in part.split("-", 1)]
        rolls = [roll for end in ends for roll in end]
        covered.update(range(min(rolls), max(rolls) + 1))
    return () if len(covered) == len(BY_ROLL) else tuple(sorted(covered))


def show_coverage(covered: tuple[int, ...]) -> str:
    starts = [roll for roll in covered if roll - 1 not in covered]
    ends = [roll for roll in covered if roll + 1 not in covered]
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True)) or "all"
