"""Numbers as people type them, exact fractions as they are stored, and division as the game rounds it."""

import re
from contextlib import suppress
from datetime import date
from fractions import Fraction

from ledger import limits
from ledger.errors import Malformed, Refused

Exact = str
"""A fraction kept as text, `3` or `7/2`, so that JSON does not round it."""

Inches = int | float
"""A distance on a sheet. An odd metre is half an inch, which a float holds exactly."""
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))


def plain_signs(text: str) -> str:
    """Read any dash as a minus, and any run of spaces as one."""
    return " ".join(text.split()).translate(_DASHES)


def whole(text: str | int, what: str) -> int:
    found = re.fullmatch(r"([+-]?[0-9]{1,12})(\.0*)?", plain_signs(str(text)))
    if not found:
        raise Malformed(f"{what} must be a whole number, not '{text}'.", "Write it like 12 or -2.")
    return limits.within(what, int(found[1]))


def amount(text: str | int | float, what: str) -> Fraction:
    """A number of 0 or more that may have decimals."""
    typed = plain_signs(str(text))
    if not re.fullmatch(r"[+-]?([0-9]{1,12}(\.[0-9]{0,20})?|\.[0-9]{1,20})", typed):
        raise Malformed(f"{what} must be a number, not '{text}'.", "Write it like 12 or 7.5.")
    value = Fraction(typed)
    if not 0 <= value <= limits.NUMBER:
        raise Refused(f"{what} cannot be {text}.", f"Give a number from 0 to {limits.NUMBER:,}.")
    if (value * 10**limits.DECIMALS).denominator != 1:
        raise Refused(f"{what} has too many decimals: {text}.", f"Give at most {limits.DECIMALS}.")
    return value


def inches(text: str | int | float, what: str) -> Fraction:
    """A distance: `6`, `6in` and `12m` are all 6 inches."""
    typed = str(text).strip().lower()
    if typed.endswith("m"):
        return amount(typed[:-1], what) / 2
    return amount(re.sub(r'(in|["”])$', "", typed), what)


def tidy_distance(text: str | int, what: str) -> str:
    """`6`, `6in` or `12m`: with a unit only if it was typed with one."""
    length, typed = inches(text, what), str(text).strip().lower()
    if typed.endswith("m"):
        return f"{decimal(2 * length)}m"
    return decimal(length) + ("" if in_metres(typed) != typed else "in")


def in_metres(text: str) -> str:
    """A distance with no unit, as the 6th edition means it. Any other is left as it is."""
    return f"{text}m" if re.search(r"[0-9.]$", text) else text


def distance(length: Fraction | Inches, *, metric: bool) -> str:
    """So many inches, for reading."""
    return f"{decimal(2 * length)} m" if metric else f'{decimal(length)}"'


def hours(text: str | int | float, what: str) -> Fraction:
    """A time: `1.5` and `90min` are both 1.5 hours."""
    typed = str(text).strip().lower()
    return amount(typed.removesuffix("min"), what) / 60 if typed.endswith("min") else amount(text, what)


def calendar_date(text: str) -> str:
    """As YYYY-MM-DD. The year must come first, since 3/4 is March to some and April to others."""
    if found := re.fullmatch(r"([12][0-9]{3})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})", plain_signs(text)):
        with suppress(ValueError):
            return date(*map(int, found.groups())).isoformat()
    raise Malformed(f"'{text[:40]}' is not a date.", "Give the year, the month and the day, like 2031-03-04.")


def decimal(value: Fraction | Exact | float, places: int = limits.DECIMALS) -> str:
    """For reading: `7.5`, `12`."""
    return f"{float(Fraction(value)):.{places}f}".rstrip("0").removesuffix(".")


def number(value: Fraction | Exact | float) -> int | float:
    """For JSON: an integer where that is exact."""
    if isinstance(value, int):
        return value
    exact = Fraction(value)
    return exact.numerator if exact.denominator == 1 else float(exact)


def half_up(value: int | Fraction, by: int) -> int:
    return (2 * value + by) // (2 * by)


def half_down(value: int | Fraction, by: int) -> int:
    return -half_up(-value, by)


def up(value: int | Fraction, by: int) -> int:
    return -(-value // by)
