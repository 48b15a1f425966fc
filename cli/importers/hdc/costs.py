"""Active Points and END, which the file does not store."""

from fractions import Fraction

from cli.importers.hdc.draft import Draft
from cli.importers.hdc.items import Entry, Item, first_number
from ledger import limits
from ledger.rules.rounding import half_down

END_MODIFIERS = ("REDUCEDEND", "INCREASEDEND", "COSTSEND")
_QUARTERS_A_LEVEL = {"ARMORPIERCING": 2, "PENETRATING": 2, "HARDENED": 1, "INCREASEDSTUNMULTIPLIER": 1}
_METRES_FOR_A_QUARTER = {"RADIUS": 4, "CONE": 8, "LINE": 16}


def _value(modifier: Entry, edition: int) -> Fraction:
    """Positive for an Advantage. One that is bought in levels has no cost written down."""
    value = modifier.amount("BASECOST")
    if not value and modifier.kind == "AOE":
        sizes = max(1, -(-modifier.count() // _METRES_FOR_A_QUARTER.get(modifier.option, 2)))
        value = Fraction(1 + (sizes - 1).bit_length(), 4)
    elif not value:
        quarters = 1 if (edition, modifier.kind) == (6, "ARMORPIERCING") else _QUARTERS_A_LEVEL.get(modifier.kind, 0)
        value = Fraction(quarters * max(1, modifier.count()), 4)
    return value + sum(adder.amount("BASECOST") for adder in modifier.adders)


def active_points(draft: Draft, item: Item, base: int) -> int:
    """Those that END is paid on, so without Reduced Endurance."""
    values = (_value(each, draft.edition) for each in item.modifiers if each.kind not in ("CHARGES", *END_MODIFIERS))
    return half_down(base * (1 + sum(value for value in values if value > 0)), 1)


def end_cost(draft: Draft, item: Item, base: int) -> int:
    """For one use of a power that costs END unless its modifiers say otherwise."""
    reduced, increased = item.modifier("REDUCEDEND"), item.modifier("INCREASEDEND")
    halved = reduced is not None and reduced.option.startswith(("HALF", "1/2"))
    if base <= 0 or (reduced and not halved) or (item.has("CHARGES") and not item.has("COSTSEND")):
        return 0
    end = max(1, half_down(active_points(draft, item, base), draft.points_per_end))
    if halved:
        end = max(1, half_down(end, 2))
    if increased:
        end *= first_number(increased.option) or 2
    return limits.within(f"The END cost of {item.label}", end, 0)
