"""Encumbrance, overland movement and the Long Term END that it costs."""

import re
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from ledger import limits, numbers
from ledger.errors import Refused
from ledger.model.frozen import record, replace
from ledger.model.sheet import Sheet
from ledger.model.state import Character, State
from ledger.numbers import Inches
from ledger.rules import endurance
from ledger.rules.current import current

TERRAINS = {"road": "2", "open": "3/2", "forest": "3/4", "mountains": "1/4"}
"""Kilometres for each movement unit."""
HOURS_PER_BOMR = 10
LONGEST_LEG = 24
HOURS_A_DAY = 10


class Encumbrance(Struct, frozen=True):
    dcv: int
    move: int | None  # None leaves no move at all
    end: int  # each Turn


_BANDS = (
    (9, Encumbrance(0, 0, 0)),
    (24, Encumbrance(-1, 0, 0)),
    (49, Encumbrance(-2, -1, 1)),
    (74, Encumbrance(-3, -2, 2)),
    (89, Encumbrance(-4, -4, 3)),
    (100, Encumbrance(-5, -8, 4)),
)
_OVERLOADED = Encumbrance(-5, None, 4)


def encumbrance(sheet: Sheet) -> Encumbrance:
    return _band(sheet.STR, sheet.load)


@lru_cache(maxsize=256)
def _band(strength: int, load: str) -> Encumbrance:
    # Lift is 25 x 2^(STR/5) kg. Comparing fifth powers keeps the edge of each band exact.
    needed = (100 * Fraction(load)) ** 5 / Fraction(2) ** strength
    return next((band for percent, band in _BANDS if needed <= (25 * percent) ** 5), _OVERLOADED)


def move(sheet: Sheet, mode: str = "running") -> Inches:
    penalty, rate = encumbrance(sheet).move, getattr(sheet, mode)
    return 0 if penalty is None else numbers.number(max(0, rate + penalty))


def bomr(sheet: Sheet) -> int | float:
    return numbers.number(move(sheet) * sheet.SPD)


def terrains(state: State) -> dict[str, str]:
    return TERRAINS | dict(state.terrains)


def hours(mu: Fraction, pace: int | float) -> Fraction:
    return HOURS_PER_BOMR * mu / Fraction(pace)


@record
class March:
    """All the travel since a night's rest: its MU, and the two amounts of LTE before rounding."""

    mu: Fraction
    load: Fraction
    far: Fraction

    @classmethod
    def of(cls, character: Character) -> "March":
        return cls(Fraction(character.march_mu), Fraction(character.march_load), Fraction(character.march_far))

    def extended(self, walker: Character, mu: Fraction) -> "March":
        if endurance.is_tireless(walker):
            return replace(self, mu=self.mu + mu)
        sheet = current(walker)
        rate = bomr(sheet)
        beyond = max(Fraction(0), self.mu + mu - max(self.mu, Fraction(rate)))
        return March(self.mu + mu, self.load + encumbrance(sheet).end * mu / 2, self.far + beyond / 2)

    def cost_since(self, earlier: "March") -> tuple[int, int]:
        """The whole LTE lost for the load, and for distance."""
        return int(self.load) - int(earlier.load), int(self.far) - int(earlier.far)


def exhausts(character: Character, mu: Fraction) -> bool:
    """Whether a leg of this length would take their LTE lost to their END."""
    march = March.of(character)
    lost = character.lte_lost + sum(march.extended(character, mu).cost_since(march))
    return lost >= current(character).END and not endurance.is_tireless(character)


def read_route(typed: str) -> list[tuple[str, Fraction]]:
    """`road:72,open:54` as each stretch's terrain, still as typed, and its km."""
    parts = [part for part in typed.split(",") if part.strip()]
    limits.within("The number of stretches", len(parts), 1, limits.STRETCHES)
    stretches = []
    for part in parts:
        found = re.fullmatch(r"(.+):([^:]+?) *(km)?", part.strip(), re.IGNORECASE)
        if not found:
            raise Refused(f"'{part}' is not a stretch of a route.", "Give TERRAIN:KM, as in road:72,open:54.")
        km = numbers.amount(found[2], "A stretch's length")
        if not km:
            raise Refused(f"A stretch of 0 km goes nowhere: {part}.", "Leave it out.")
        stretches.append((found[1].strip(), km))
    return stretches
