"""A character as their effects leave them. Rules read characteristics through `current`, and not from the sheet."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ledger import limits
from ledger.model.effects import Effect
from ledger.model.frozen import replace
from ledger.model.sheet import MENTAL_VALUES, Sheet
from ledger.model.state import Character
from ledger.model.vocabulary import Hindrance
from ledger.numbers import decimal, half_up, number

HIGHEST_SPD = 12
_LEAST = {"STUN": 1, "BODY": 1, "KBR": -limits.NUMBER, "initiative": -limits.NUMBER}
FOLLOWERS = {"DEX": ("OCV", "DCV"), "EGO": MENTAL_VALUES}
"""In the 5th edition."""
_Changes = tuple[tuple[str, int | float, int], ...]
"""Each key and amount, and the edition that it follows."""
_IMPLIES = {
    Hindrance.BLIND: (Hindrance.HALF_OCV, Hindrance.HALF_DCV),
    Hindrance.ENTANGLED: (Hindrance.HALF_OCV, Hindrance.NO_DCV),
}


def combat_value(characteristic: int) -> int:
    return half_up(max(0, characteristic), 3)


def current(character: Character) -> Sheet:
    """The sheet's values plus every effect's changes."""
    if not character.effects:
        return character.sheet
    changes = [(key, amount, effect.edition) for effect in character.effects for key, amount in effect.changes]
    return _changed(character.sheet, tuple(changes))


@lru_cache(maxsize=512)
def _changed(sheet: Sheet, changes: _Changes) -> Sheet:
    totals: dict[str, Any] = defaultdict(int)
    for key, amount, _ in changes:
        for each in MENTAL_VALUES if key == "ECV" else (key,):
            totals[each] += amount
    for key, followers in FOLLOWERS.items():
        own = getattr(sheet, key)
        moved = sum(int(amount) for each, amount, edition in changes if (each, edition) == (key, 5))
        for follower in followers:
            totals[follower] += combat_value(own + moved) - combat_value(own)
    values: dict[str, Any] = {"load": decimal(max(0, Fraction(sheet.load) + totals.pop("load", 0)))}
    for key, amount in totals.items():
        own = getattr(sheet, key)
        values[key] = number(max(own + amount, _LEAST.get(key, min(0, own))))
    if "SPD" in values:
        values["SPD"] = min(values["SPD"], max(HIGHEST_SPD, sheet.SPD))
    return replace(sheet, **values)


def hindered(character: Character, hindrance: Hindrance) -> Effect | None:
    """The first effect that hinders someone in this way."""
    for effect in character.effects:
        for own in effect.hindrances:
            if own == hindrance or hindrance in _IMPLIES.get(own, ()):
                return effect
    return None
