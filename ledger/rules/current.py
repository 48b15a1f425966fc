"""A character as their effects leave them. Rules read characteristics through `current`, and not from the sheet."""

from collections import Counter
from functools import lru_cache

from ledger.model.effects import Effect
from ledger.model.frozen import replace
from ledger.model.sheet import Sheet
from ledger.model.state import Character, Terms
from ledger.model.vocabulary import Hindrance
from ledger.numbers import half_up

HIGHEST_SPD = 12
_LEAST = {"STUN": 1, "BODY": 1}
_FOLLOWERS = {"DEX": ("OCV", "DCV"), "EGO": ("ECV",)}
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
    return _changed(character.sheet, tuple([change for effect in character.effects for change in effect.changes]))


@lru_cache(maxsize=512)
def _changed(sheet: Sheet, changes: Terms) -> Sheet:
    totals: Counter[str] = Counter()
    for key, amount in changes:
        totals[key] += amount
    for key, followers in _FOLLOWERS.items():
        own = getattr(sheet, key)
        for follower in followers:
            totals[follower] += combat_value(own + totals[key]) - combat_value(own)
    values = {}
    for key, amount in totals.items():
        own = getattr(sheet, key)
        values[key] = max(own + amount, _LEAST.get(key, min(0, own)))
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
