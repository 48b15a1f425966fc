"""Characteristics: their keys, their defaults, and the figured ones."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import attrs

from ledger import limits, names, numbers
from ledger.errors import Refused
from ledger.model.sheet import MENTAL_VALUES, MODES, Sheet
from ledger.model.state import Character, Rules
from ledger.numbers import half_up
from ledger.rules.current import combat_value, current

PRIMARY = ("STR", "DEX", "CON", "BODY", "INT", "EGO", "PRE")
FIGURED = ("PD", "ED", "SPD", "REC", "END", "STUN", "OCV", "DCV", *MENTAL_VALUES)
KEYS = tuple(field.name for field in attrs.fields(Sheet))
TYPED_KEYS = (*KEYS, "ECV")
_BY_LOWER_CASE = {key.lower(): key for key in TYPED_KEYS}
_LEAST = {"BODY": 1, "STUN": 1} | dict.fromkeys(
    ("PD", "ED", "SPD", "REC", "END", "MD", "luck", "martial", "PowD", "FlashD", "xp"), 0
)
SIXTH = {"PD": 2, "ED": 2, "SPD": 2, "REC": 4, "END": 20, "STUN": 20} | dict.fromkeys(("OCV", "DCV", *MENTAL_VALUES), 3)
"""The 6th edition figures nothing, and starts from these."""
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
        hint = "It plays no part in combat: leave it out." if key.lower() == "com" else names.suggest(key, TYPED_KEYS)
        raise Refused(f"A character has no '{key}'.", hint)
    return known


def read_value(key: str, value: str | int) -> tuple[str, str | int]:
    """A key and its value as a command keeps them. A distance keeps any unit. Reading them again changes nothing."""
    known = _known(key)
    if known == "name":
        return known, names.clean_name(str(value))
    if known in ("side", "species"):
        return known, names.key(names.clean_name(str(value), f"A {known}"))
    if known == "load":
        return known, numbers.decimal(numbers.amount(str(value).lower().removesuffix("kg"), "The load"))
    if known in MODES:
        typed = numbers.tidy_distance(value, known.title())
        return known, int(typed) if typed.isdecimal() else typed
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


def in_units(values: Mapping[str, str | int], rules: Rules) -> dict[str, str | int]:
    """With a unit on each distance that the edition would read as metres."""
    moves = {key: numbers.in_metres(str(value)) for key, value in values.items() if key.rstrip("+-") in MODES}
    return {**values, **moves} if rules.metric else dict(values)


def as_typed(values: Mapping[str, Any], rules: Rules) -> dict[str, str | int]:
    """Values from a sheet, as a command would give them."""
    moves = {
        key: f"{numbers.decimal(2 * values[key])}m"
        for key in MODES
        if key in values and (rules.metric or values[key] % 1)
    }
    return {**values, **moves}


def _on_a_sheet(given: Mapping[str, str | int], rules: Rules) -> dict[str, Any]:
    """ECV is both OMCV and DMCV, unless they are given too. A distance goes to the nearest inch, or metre."""
    values: dict[str, Any] = {}
    for key, value in in_units(given, rules).items():
        bare = key.rstrip("+-")
        if bare == "ECV":
            values |= {each + key[len(bare) :]: value for each in MENTAL_VALUES if each not in given}
        elif bare in MODES:
            parts = 2 if rules.metric else 1
            values[key] = numbers.number(Fraction(half_up(numbers.inches(value, bare) * parts, 1), parts))
        else:
            values[key] = value
    return values


def changed(sheet: Sheet, changes: Mapping[str, str | int], rules: Rules) -> dict[str, Any]:
    """The values that `read_change` pairs come to on this sheet."""
    values: dict[str, Any] = {}
    for typed, value in _on_a_sheet(changes, rules).items():
        key = typed.rstrip("+-")
        if key != typed:
            own = Fraction(values.get(key, getattr(sheet, key)))
            value = numbers.decimal(own + Fraction(value) if typed.endswith("+") else own - Fraction(value))
        values[key] = numbers.number(numbers.amount(value, key.title())) if key in MODES else read_value(key, value)[1]
    return values


def figure(name: str, given: Mapping[str, str | int], rules: Rules) -> Sheet:
    """A whole sheet from the values that were given."""
    primary = {key: int(given.get(key, 10)) for key in PRIMARY}
    figured = SIXTH if rules.edition == 6 else _figured(primary)
    values: dict[str, Any] = {"side": "party", **primary, **figured, **_on_a_sheet(given, rules), "name": name}
    return Sheet(**values)


def _figured(primary: Mapping[str, int]) -> dict[str, int]:
    return (
        toughness(primary["STR"], primary["CON"], primary["BODY"])
        | {"SPD": 1 + max(0, primary["DEX"]) // 10}
        | dict.fromkeys(("OCV", "DCV"), combat_value(primary["DEX"]))
        | dict.fromkeys(MENTAL_VALUES, combat_value(primary["EGO"]))
    )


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
    old, new = _figured(primary), _figured({key: int(given.get(key, value)) for key, value in primary.items()})
    moves = {key: new[key] - old[key] for key in FIGURED if key not in given}
    return {key: max(getattr(sheet, key) + by, _LEAST.get(key, -limits.NUMBER)) for key, by in moves.items() if by}
