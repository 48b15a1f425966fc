"""Characteristics: the edition's bases, what was bought, and what powers add. Also the load."""

from collections import Counter
from fractions import Fraction

from cli.importers.hdc import bonuses, sustained
from cli.importers.hdc.draft import SheetDraft
from cli.importers.hdc.items import ROLLS, Item
from ledger import limits, numbers
from ledger.model.sheet import MODES
from ledger.numbers import half_up
from ledger.rules.characters import FIGURED, PRIMARY, SIXTH
from ledger.rules.current import FOLLOWERS, combat_value

POUNDS_A_KG = Fraction("2.20462")
_BASES = {
    5: dict.fromkeys(PRIMARY, 10) | {"SPD": 1, "running": 12, "swimming": 4},
    6: dict.fromkeys(PRIMARY, 10) | SIXTH | {"running": 12, "swimming": 4, "leaping": 4},
}
_LEAST = {"BODY": 1, "STUN": 1} | dict.fromkeys(("PD", "ED", "SPD", "REC", "END", *MODES), 0)
_ON_EVERY_SHEET = (*PRIMARY, *FIGURED, "running")


def read(draft: SheetDraft, *, automaton: bool) -> None:
    bought = Counter(_BASES[draft.edition])
    if automaton:
        bought["EGO"] = 0
    for item in draft.untaken():
        if item.section == "CHARACTERISTICS" and not item.is_resistant:
            bought.update(bonuses.bought(item, draft.edition))
            if item.kind in bonuses.KEYS or not item.count():
                item.take(item.kind)
    adds = {item: more for item in draft.untaken() if (more := bonuses.adds(item, draft.edition))}
    counted, switched = _sorted_out(draft, adds)
    totals = bonuses.with_figured(bought, draft.edition)
    totals["figuring DEX"] = bought["DEX"]
    for item in counted:
        totals = _with(totals, item, adds[item])
        _tell_counted(draft, item)
    sheet = _sheet(draft, totals)
    unshown = _ordinary_moves(draft, sheet)
    draft.values |= {
        key: value for key, value in sheet.items() if key in _ON_EVERY_SHEET or (value and key not in unshown)
    }
    for key, value in _unbounded(draft, totals).items():
        if value != limits.within(key, sheet[key]):
            draft.guess(f"{key} comes to {value}: raised to {sheet[key]}.")
    for item in switched:
        changes = _changes(draft, sheet, _sheet(draft, _with(totals, item, adds[item])), unshown)
        if any(changes.values()):
            sustained.add(draft, item, changes, _upkept_points(draft, item))
    _read_load(draft)


def _sorted_out(draft: SheetDraft, adds: dict[Item, Counter[str]]) -> tuple[list[Item], list[Item]]:
    """The powers that are counted on the sheet, and those that must be switched on.

    To fly or teleport is a choice at each move, so someone who has that only in slots gets the fastest of them.
    """
    counted = [item for item in adds if _is_counted(draft, item)]
    passed_over = [item for item in adds if item.kind == "GLIDING"]
    for mode in ("flight", "teleport"):
        ways = [item for item in adds if adds[item][mode] > 0 and item.is_carried]
        at_will = [item for item in ways if _is_at_will(draft, item)]
        if at_will and not any(item in counted for item in ways):
            counted.append(max(at_will, key=lambda item: (item.kind != "GLIDING", item.count())))
            passed_over += at_will
    return counted, [item for item in adds if item not in counted and item not in passed_over]


def _is_counted(draft: SheetDraft, item: Item) -> bool:
    lasts = item.kind != "GLIDING" and not sustained.must_be_kept_up(draft, item)
    return lasts and item.is_always_there and not item.has(*ROLLS)


def _is_at_will(draft: SheetDraft, item: Item) -> bool:
    return not (item.must_be_invoked or item.only_when or item.has(*ROLLS) or sustained.must_be_kept_up(draft, item))


def _with(totals: Counter[str], item: Item, adds: Counter[str]) -> Counter[str]:
    more = totals.copy()
    more.update(adds)
    more["figuring DEX"] += 0 if item.has("NOFIGURED") else adds["DEX"]
    return more


def _tell_counted(draft: SheetDraft, item: Item) -> None:
    what = f"{item.alias} {item.count():+}" if item.count() else item.alias
    what = what if item.label == item.alias else f"{item.label} ({what})"
    item.use("ALWAYSON")
    if item.kind not in bonuses.MOVES:  # every move costs the same END here
        item.use("REDUCEDEND")
    if item.kind in bonuses.DEFENCES or bonuses.MOVES.get(item.kind) in ("flight", "teleport"):
        item.take()
        if item.kind == "GLIDING":
            draft.guess(f"{what} came in as flight, which costs END and can climb.")
        return
    item.take(what)
    if item.flag("AFFECTS_PRIMARY", absent=True) or item.has("ALWAYSON"):
        draft.note(f"{what} is counted on the sheet.")
    else:
        draft.guess(f"{what} is counted as switched on.")


def _unbounded(draft: SheetDraft, totals: Counter[str]) -> dict[str, int]:
    values = {key: totals[key] for key in bonuses.KEYS.values()}
    if draft.edition == 5:
        values["SPD"] += max(0, totals["figuring DEX"]) // 10
        values["MD"] += half_up(max(0, totals["EGO"]), 5) if totals["MD"] else 0
        for key, followers in FOLLOWERS.items():
            values |= {each: values[each] + combat_value(totals[key]) for each in followers}
    return values


def _sheet(draft: SheetDraft, totals: Counter[str]) -> dict[str, int]:
    return {key: max(value, _LEAST.get(key, value)) for key, value in _unbounded(draft, totals).items()}


def _ordinary_moves(draft: SheetDraft, sheet: dict[str, int]) -> set[str]:
    """Everyone can swim and leap. The sheet says so only if that was bought, or is faster than running."""
    bought = {bonuses.MOVES.get(item.kind) for item in draft.items if item.kind in bonuses.MOVES and item.count()}
    return {mode for mode in ("swimming", "leaping") if mode not in bought and sheet[mode] <= sheet["running"]}


def _changes(draft: SheetDraft, sheet: dict[str, int], boosted: dict[str, int], unshown: set[str]) -> Counter[str]:
    """What a power must give, for the one sheet to become the other."""
    changes = Counter({key: boosted[key] - sheet[key] for key in sheet if key not in unshown})
    if draft.edition == draft.rules.edition == 5:  # in play these follow by themselves
        for key, followers in FOLLOWERS.items():
            changes.subtract(dict.fromkeys(followers, combat_value(boosted[key]) - combat_value(sheet[key])))
    return changes


def _upkept_points(draft: SheetDraft, item: Item) -> int:
    """A way to move is paid for by the move."""
    return 0 if item.kind in bonuses.MOVES else bonuses.points(item, draft.edition)


def _read_load(draft: SheetDraft) -> None:
    weighed = [item for item in draft.items if item.section == "EQUIPMENT" and item.amount("WEIGHT") > 0]
    if not weighed:
        return
    carried = [(item, item.count("QUANTITY") if item.text("QUANTITY") else 1) for item in weighed if item.is_carried]
    pounds = sum((item.amount("WEIGHT") * max(0, quantity) for item, quantity in carried), Fraction(0))
    draft.load = numbers.decimal(pounds / POUNDS_A_KG, 2)
    if several := [f"{item.label} x{quantity}" for item, quantity in carried if quantity > 1]:
        draft.guess(f"The load of {draft.load} kg takes each weight as that of one piece: {', '.join(several)}.")
