"""Dice, Active Points and END, which the file does not store."""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from cli.importers.hdc.draft import SheetDraft
from cli.importers.hdc.items import Item, Node, first_number
from ledger import limits
from ledger.numbers import half_down, up
from ledger.rules.dice import Dice

_NOT_PAID_FOR_IN_END = ("CHARGES", "REDUCEDEND", "INCREASEDEND", "COSTSEND", "COSTSENDONLYTOACTIVATE")
_QUARTERS_A_LEVEL = {"ARMORPIERCING": 2, "PENETRATING": 2} | dict.fromkeys(
    ("HARDENED", "IMPENETRABLE", "INCREASEDSTUNMULTIPLIER"), 1
)
_METRES_FOR_A_QUARTER = {"RADIUS": 4, "CONE": 8, "LINE": 16}
_PARTS_OF_A_DIE = ("PLUSONEHALFDIE", "MINUSONEPIP", "PLUSONEPIP")
_LIMITATIONS = (
    *("ACTIVATIONROLL", "CONDITIONALPOWER", "LIMITEDPOWER", "LIMITEDRECOVERY", "LOCKOUT", "NOFIGURED", "NORANGE"),
    *("NOSTRBONUS", "REALARMOR", "REALWEAPON", "REQUIRESASKILLROLL", "SELFONLY", "SIDEEFFECTS", "SLOWRECOVERY"),
    *("STRMINIMUM", "STUNONLY"),
)
"""These are Limitations whatever value the file gives. Requires A Roll 14- is stored as +1/4, for example."""


class Price(NamedTuple):
    die: int
    half: int
    pip: int


def dice_and_points(item: Item, price: Price) -> tuple[Dice, int]:
    """Its dice, and its price with its adders but before modifiers."""
    whole, part = item.count(), item.use_detail(item, *_PARTS_OF_A_DIE)
    dice, extra = {
        "": (Dice(whole), 0),
        "PLUSONEHALFDIE": (Dice(whole, half=True), price.half),
        "MINUSONEPIP": (Dice(whole + 1, flat=-1), price.half),
        "PLUSONEPIP": (Dice(whole, flat=1), price.pip),
    }[part.kind if part else ""]
    limits.within(f"The number of dice of {item.label}", whole, 0, limits.DICE - (dice.whole - whole))
    return dice, price.die * whole + extra + adder_points(item)


def adder_points(item: Item) -> int:
    return int(sum(_adder_cost(adder) for adder in item.adders if adder.kind not in _PARTS_OF_A_DIE))


def flat_points(item: Item) -> int:
    """The part of its price that does not go by its levels."""
    return item.count("BASECOST") + adder_points(item)


def has_dice(item: Item) -> bool:
    return bool(item.count() or item.detail(*_PARTS_OF_A_DIE))


def _adder_cost(adder: Node) -> Fraction:
    """An adder that is not selected is only a heading for those inside it."""
    counts = adder.flag("SELECTED", absent=True) and not _is_discount(adder)
    return (_own_cost(adder) if counts else Fraction(0)) + sum(map(_adder_cost, adder.adders))


def _own_cost(adder: Node) -> Fraction:
    steps = up(adder.count(), max(1, adder.count("LVLVAL")))
    return adder.amount("BASECOST") + steps * adder.amount("LVLCOST")


def _is_discount(adder: Node) -> bool:
    """With a negative custom adder the player pays less, but the power is as strong as before."""
    return adder.kind == "ADDER" and _own_cost(adder) < 0


def is_limitation(node: Node) -> bool:
    return node.element.tag == "MODIFIER" and (node.kind in _LIMITATIONS or node.amount("BASECOST") < 0)


def _value(modifier: Node, edition: int) -> Fraction:
    """Positive for an Advantage. One that is bought in levels has no cost written down."""
    value = modifier.amount("BASECOST")
    if not value and modifier.kind == "AOE":
        sizes = max(1, up(modifier.count(), _METRES_FOR_A_QUARTER.get(modifier.option, 2)))
        value = Fraction(1 + (sizes - 1).bit_length(), 4)
    elif modifier.kind == "EXPLOSION":
        value += Fraction(max(0, modifier.count() - 1), 4)
    elif not value:
        quarters = 1 if (edition, modifier.kind) == (6, "ARMORPIERCING") else _QUARTERS_A_LEVEL.get(modifier.kind, 0)
        value = Fraction(quarters * max(1, modifier.count()), 4)
    value += sum(map(_adder_cost, modifier.adders))
    nested = [each for each in modifier.details if each.element.tag == "MODIFIER"]
    if modifier.kind == "DAMAGEOVERTIME" and modifier.detail("ONEDEFENSE"):
        # Defences that apply only once double the price of the increments, and of nothing else.
        value += sum(_adder_cost(each) for each in modifier.adders if each.kind == "INCREMENTS")
        nested = [each for each in nested if each.kind != "ONEDEFENSE"]
    inner = [_signed(each, each.amount("BASECOST")) for each in nested]
    value *= Fraction(1 + sum(each for each in inner if each > 0), 1 - sum(each for each in inner if each < 0))
    return _signed(modifier, value)


def _signed(modifier: Node, value: Fraction) -> Fraction:
    """A Limitation never adds to Active Points, except for Charges, which adders can turn into an Advantage."""
    return min(Fraction(0), value) if is_limitation(modifier) and modifier.kind != "CHARGES" else value


def advantages(draft: SheetDraft, modifiers: Collection[Node]) -> Fraction:
    """The factor by which the Advantages among these modifiers multiply a price."""
    return 1 + sum((max(Fraction(0), _value(each, draft.edition)) for each in modifiers), Fraction(0))


def active_points(draft: SheetDraft, item: Item, base: int, without: Collection[str] = _NOT_PAID_FOR_IN_END) -> int:
    """By default, the points that END is paid on, which leave out modifiers such as Reduced Endurance."""
    return half_down(base * advantages(draft, [each for each in item.modifiers if each.kind not in without]), 1)


def drains_each_phase(item: Item, *, free: bool) -> bool:
    """Whether a lasting power costs END for as long as it is on. A `free` one needs Costs Endurance."""
    costly = item.modifier("COSTSEND")
    once = item.has("COSTSENDONLYTOACTIVATE") or (costly is not None and costly.option == "ACTIVATE")
    return not once and _costs_end(item, free=free)


def _is_halved(modifier: Node | None) -> bool:
    return modifier is not None and modifier.option.startswith(("HALF", "1/2"))


def _costs_end(item: Item, *, free: bool) -> bool:
    reduced = item.modifier("REDUCEDEND")
    return (reduced is None or _is_halved(reduced)) and (item.has("COSTSEND") or not (free or item.has("CHARGES")))


def upkeep(draft: SheetDraft, item: Item, base: int, *, free: bool) -> int:
    """The END that a lasting power costs each Phase."""
    item.use("REDUCEDEND")
    return end_cost(draft, item, base) if drains_each_phase(item, free=free) else 0


def end_cost(draft: SheetDraft, item: Item, base: int, *, free: bool = False) -> int:
    """The END for one use. A `free` power costs none, unless it has Costs Endurance."""
    reduced, costly = item.use("REDUCEDEND"), item.use("COSTSEND")
    if base <= 0 or not _costs_end(item, free=free):
        return 0
    end = max(1, half_down(active_points(draft, item, base), draft.points_per_end))
    if _is_halved(reduced) or _is_halved(costly):
        end = max(1, half_down(end, 2))
    increased = item.modifier("INCREASEDEND")
    if increased and not increased.adders:  # an adder says that it is only in some circumstances
        item.apply(increased)
        end *= first_number(increased.option) or 2
    return limits.within(f"The END cost of {item.label}", end, 0)
