"""What a purchase adds to the numbers on a sheet, and its price. Every distance here is in metres."""

import re
from collections import Counter
from fractions import Fraction

from cli.importers.hdc import costs
from cli.importers.hdc.items import Item
from ledger.model.sheet import MODES
from ledger.numbers import half_down
from ledger.rules.characters import FIGURED, PRIMARY, toughness
from ledger.rules.damage_classes import POINTS_PER_DC
from ledger.rules.powers import COSTS

METRES_A_UNIT = {5: 2, 6: 1}
DEFENCES = {
    "MENTALDEFENSE": "MD",
    "POWERDEFENSE": "PowD",
    "FLASHDEFENSE": "FlashD",
    "KBRESISTANCE": "KBR",
    "COMBAT_LUCK": "luck",
}
MOVES = {
    "RUNNING": "running",
    "SWIMMING": "swimming",
    "LEAPING": "leaping",
    "FLIGHT": "flight",
    "GLIDING": "flight",
    "TELEPORTATION": "teleport",
}
KEYS = {key: key for key in (*PRIMARY, *FIGURED)} | MOVES | DEFENCES
"""The number that a level of each kind of purchase raises."""
SIZES = ("DENSITYINCREASE", "GROWTH", "SHRINKING")
_GROWN = ("LARGE", "ENORMOUS", "HUGE", "GIGANTIC", "GARGANTUAN", "COLOSSAL")
_A_SIZE_LARGER = {"STR": 15, "CON": 5, "PRE": 5, "PD": 3, "ED": 3, "BODY": 3, "STUN": 6, "DCV": -2}
_A_SIZE_LARGER |= {"running": 12, "KBR": 6}
_HALF_PRICE = ("CON", "DCV", "DMCV", "PD", "ED", "REC", "END", "BODY", "STUN")
"""In the 6th edition these are bought for half the points that an Aid needs."""
_PRICES: dict[int, dict[str, Fraction | int]] = {
    5: COSTS[5] | {"DENSITYINCREASE": 5, "GROWTH": 5, "SHRINKING": 10, "KBRESISTANCE": 2, "OCV": 5, "DCV": 5},
    6: COSTS[6]
    | {key: Fraction(COSTS[6][key], 2) for key in _HALF_PRICE}
    | {"DENSITYINCREASE": 4, "GROWTH": 0, "SHRINKING": 6},
}
_PRICE_OF_LUCK = 6


def bought(item: Item, edition: int) -> Counter[str]:
    """Its levels, as the one number that they raise."""
    key = KEYS.get(item.kind)
    unit = METRES_A_UNIT[edition] if key in (*MODES, "KBR") else 1
    return Counter({key: item.count() * unit} if key and item.count() else {})


def with_figured(primary: Counter[str], edition: int) -> Counter[str]:
    """In 5th edition, add what these values give to the figured ones. The caller works out SPD."""
    totals = primary.copy()
    if edition == 5:
        totals.update(toughness(primary["STR"], primary["CON"], primary["BODY"]))
        totals["leaping"] += METRES_A_UNIT[5] * (max(0, primary["STR"]) // POINTS_PER_DC)
    return totals


def adds(item: Item, edition: int) -> Counter[str]:
    """What a power adds while it is on. It is empty for one that adds to no number on the sheet."""
    if item.kind in SIZES:
        return _size(item, edition)
    if item.kind == "COMBAT_LEVELS":
        return Counter(DMCV=item.count()) if item.option == "DECV" and item.count() else Counter()
    is_no_move_of_theirs = item.kind in MOVES and (item.has("MEGASCALE") or item.is_used_as_an_attack)
    is_no_defence = (item.kind in DEFENCES and item.count() < 1) or (
        item.kind == "FLASHDEFENSE" and not item.is_of_sight
    )
    own = Counter() if is_no_move_of_theirs or is_no_defence or item.is_resistant else bought(item, edition)
    return own if not own or item.use("NOFIGURED") else with_figured(own, edition)


def _size(item: Item, edition: int) -> Counter[str]:
    in_sizes = item.kind == "GROWTH" and item.option in _GROWN
    levels = 1 + _GROWN.index(item.option) if in_sizes else item.count()
    if levels < 1 or ((item.kind, edition) == ("GROWTH", 6) and not in_sizes):
        return Counter()
    if in_sizes:
        return Counter({key: amount * levels for key, amount in _A_SIZE_LARGER.items()})
    if item.kind == "SHRINKING":
        return Counter(DCV=2 * levels, KBR=-6 * levels)
    more = Counter(STR=0 if item.use("NOSTRINCREASE") else 5 * levels, KBR=2 * levels)
    if item.kind == "GROWTH":
        more.update(BODY=levels, STUN=levels, DCV=-2 * (levels // 3))
        return more
    without = item.use("NODEFINCREASE")
    lost = (re.findall(r"(?:\b|(?<=pd))[pe]d(?=\b|ed\b)", without.wording) or ["pd", "ed"]) if without else []
    more.update({key: levels for key in ("PD", "ED") if key.lower() not in lost})
    return more


def points(item: Item, edition: int) -> int:
    """Its price before modifiers."""
    a_level = _PRICE_OF_LUCK if item.kind == "COMBAT_LUCK" else _PRICES[edition].get(item.kind, 1)
    return half_down(a_level * item.count(), 1) + costs.flat_points(item)
