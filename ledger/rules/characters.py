"""Characteristics: their keys, their defaults, and the figured ones."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import attrs

from ledger import limits, names, numbers
from ledger.errors import Refused
from ledger.model.sheet import MODES, Sheet
from ledger.model.state import Character
from ledger.numbers import half_up
from ledger.rules.current import combat_value, current

PRIMARY = ("STR", "DEX", "CON", "BODY", "INT", "EGO", "PRE")
FIGURED = ("PD", "ED", "SPD", "REC", "END", "STUN", "OCV", "DCV", "ECV")
KEYS = tuple(field.name for field in attrs.fields(Sheet))
_BY_LOWER_CASE = {key.lower(): key for key in KEYS}
_LEAST = {"BODY": 1, "STUN": 1} | dict.fromkeys(
    ("PD", "ED", "SPD", "REC", "END", "MD", "luck", "martial", "PowD", "FlashD", "xp"), 0
)
_WORDS = ("name", "side", "species")
FULL_NAMES = {
    "strength": "STR",
    "dexterity": "DEX",
    "constitution": "CON",
    "intelligence": "INT",
    "presence": "PRE",
    "speed": "SPD",
    "recovery": "REC",
    "endurance": "END",
}
"""As character files may spell them."""
SUSPICIOUS_DCV = 8
"""A typed DCV this far above the figured one was probably written as DCV + 10."""


def _known(key: str) -> str:
    known = _BY_LOWER_CASE.get(key.strip().lower())
    if known is None:
        hint = "It plays no part in combat: leave it out." if key.lower() == "com" else names.suggest(key, KEYS)
        raise Refused(f"A character has no '{key}'.", hint)
    return known


def read_value(key: str, value: str | int) -> tuple[str, str | int]:
    """A key and its value as they are kept. Reading them a second time changes nothing."""
    known = _known(key)
    if known == "name":
        return known, names.clean_name(str(value))
    if known in ("side", "species"):
        return known, names.key(names.clean_name(str(value), f"A {known}"))
    if known == "load":
        return known, numbers.decimal(numbers.amount(str(value).lower().removesuffix("kg"), "The load"))
    if known in MODES:
        return known, half_up(numbers.inches(value, known.title()), 1)
    return known, limits.within(known, numbers.whole(value, known), _LEAST.get(known, -limits.NUMBER))


def read_change(key: str, value: str | int) -> tuple[str, str | int]:
    """For `set`, where a key may end in + or -, as in `STR+=5`. A value typed as `+5` is kept so, to be warned of."""
    typed = numbers.plain_signs(key)
    if not typed.endswith(("+", "-")):
        known, new = read_value(key, value)
        return known, f"+{new}" if isinstance(new, int) and str(value).strip().startswith("+") else new
    known = _known(typed[:-1])
    if known in _WORDS:
        raise Refused(f"The {known} is not a number, so nothing can be added to it.", f"Give {known}={value}.")
    amount = read_value(known, value)[1] if known in ("load", *MODES) else numbers.whole(value, known)
    return known + typed[-1], amount


def changed(sheet: Sheet, changes: Mapping[str, str | int]) -> dict[str, str | int]:
    """The values that `read_change` pairs come to on this sheet."""
    values: dict[str, str | int] = {}
    for typed, value in changes.items():
        key = typed.rstrip("+-")
        if key != typed:
            own = Fraction(values.get(key, getattr(sheet, key)))
            value = numbers.decimal(own + Fraction(value) if typed.endswith("+") else own - Fraction(value))
        values[key] = read_value(key, value)[1]
    return values


def figure(name: str, given: Mapping[str, str | int]) -> Sheet:
    """A whole sheet from the values that were given."""
    primary = {key: int(given.get(key, 10)) for key in PRIMARY}
    dex, ego = primary["DEX"], primary["EGO"]
    figured = toughness(primary["STR"], primary["CON"], primary["BODY"]) | {
        "SPD": 1 + max(0, dex) // 10,
        "OCV": combat_value(dex),
        "DCV": combat_value(dex),
        "ECV": combat_value(ego),
    }
    values: dict[str, Any] = {"side": "party", **primary, **figured, **given, "name": name}
    return Sheet(**values)


def toughness(strength: int, con: int, body: int) -> dict[str, int]:
    """What is figured from STR, CON and BODY."""
    strength, con, body = max(0, strength), max(0, con), max(0, body)
    return {
        "PD": half_up(strength, 5),
        "ED": half_up(con, 5),
        "REC": half_up(strength, 5) + half_up(con, 5),
        "END": 2 * con,
        "STUN": body + half_up(strength, 2) + half_up(con, 2),
    }


def characteristic_roll(value: int) -> int:
    return 9 + half_up(value, 5)


def rolls(character: Character) -> dict[str, int]:
    """All that a character can be asked to check: their skills, then their characteristics."""
    skills = {names.key(skill) for skill, _ in character.skills}
    known = {key: characteristic_roll(getattr(current(character), key)) for key in PRIMARY}
    return dict(character.skills) | {key: roll for key, roll in known.items() if key.lower() not in skills}


def refigured(sheet: Sheet, given: Mapping[str, str | int]) -> dict[str, str | int]:
    """The figured values that new primary ones would move, each by as much as its formula does. Those given stay."""
    primary = {key: getattr(sheet, key) for key in PRIMARY}
    old, new = figure("", primary), figure("", {key: given.get(key, value) for key, value in primary.items()})
    moves = {key: getattr(new, key) - getattr(old, key) for key in FIGURED if key not in given}
    return {key: max(getattr(sheet, key) + by, _LEAST.get(key, -limits.NUMBER)) for key, by in moves.items() if by}
