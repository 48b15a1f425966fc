"""Characteristics: the edition's bases, what was bought, and what powers add. Also the load."""

import re
from collections import Counter
from fractions import Fraction

from cli.importers.hdc import defences
from cli.importers.hdc.draft import SheetDraft
from cli.importers.hdc.items import ROLLS, Item
from ledger import limits, numbers
from ledger.numbers import half_up
from ledger.rules.characters import PRIMARY, toughness
from ledger.rules.current import combat_value

POUNDS_A_KG = Fraction("2.20462")
_BASES = {
    5: dict.fromkeys(PRIMARY, 10) | {"RUNNING": 6},
    6: dict.fromkeys(PRIMARY, 10)
    | dict.fromkeys(("OCV", "DCV", "OMCV", "DMCV"), 3)
    | {"PD": 2, "ED": 2, "SPD": 2, "REC": 4, "END": 20, "STUN": 20, "RUNNING": 12},
}
_LEAST = {"BODY": 1, "STUN": 1} | dict.fromkeys(("PD", "ED", "SPD", "REC", "END", "running"), 0)
_SAME_KEY = (*PRIMARY, "PD", "ED", "SPD", "REC", "END", "STUN", "OCV", "DCV")
_KINDS = (*_SAME_KEY, "OMCV", "DMCV", "RUNNING")
_SIZES = ("DENSITYINCREASE", "GROWTH", "SHRINKING")


def read(draft: SheetDraft, *, automaton: bool) -> None:
    bought = Counter(_BASES[draft.edition])
    if automaton:
        bought["EGO"] = 0
    for item in draft.untaken():
        if item.section == "CHARACTERISTICS":
            bought[item.kind] += 0 if defences.is_resistant(item) else item.count()
            if (item.kind in _KINDS or not item.count()) and not defences.is_resistant(item):
                item.take(item.kind)
    totals = _with_figured(bought, draft.edition)
    if draft.edition == 5:
        totals["SPD"] += 1
    powers = [item for item in draft.untaken(*_KINDS, *_SIZES) if _adds(item, draft.edition)]
    figuring_dex = bought["DEX"] + sum(item.count() for item in powers if _is_counted(item) and _speeds_up(item))
    totals["SPD"] += max(0, figuring_dex) // 10 if draft.edition == 5 else 0
    for item in filter(_is_counted, powers):
        totals.update(_adds(item, draft.edition))
        _tell_counted(draft, item)
    draft.values |= _sheet(draft, totals)
    draft.add_to("KBR", totals["KBR"])
    _tell_adjustments(draft, totals)
    for item in powers:
        if not _is_counted(item):
            _offer(draft, item, totals, figuring_dex)
    _read_load(draft)


def _with_figured(primary: Counter[str], edition: int) -> Counter[str]:
    """In 5th edition, add what these values give to the figured characteristics. The caller works out SPD."""
    totals = primary.copy()
    if edition == 5:
        totals.update(toughness(primary["STR"], primary["CON"], primary["BODY"]))
    return totals


def _adds(item: Item, edition: int) -> Counter[str]:
    """What a power adds while it is on. Empty for one that is not read here."""
    levels = item.count()
    if not levels or defences.is_resistant(item) or (item.kind, edition) == ("GROWTH", 6):
        return Counter()
    if item.kind in _SIZES:
        return _size(item, max(0, levels))
    own = Counter({item.kind: levels})
    return own if item.use("NOFIGURED") else _with_figured(own, edition)


def _size(item: Item, levels: int) -> Counter[str]:
    if item.kind == "SHRINKING":
        return Counter(DCV=2 * levels)
    adds = Counter(STR=0 if item.use("NOSTRINCREASE") else 5 * levels, KBR=levels)
    if item.kind == "GROWTH":
        adds.update(BODY=levels, STUN=levels, DCV=-2 * (levels // 3))
        return adds
    without = item.use("NODEFINCREASE")
    lost = (re.findall(r"(?:\b|(?<=pd))[pe]d(?=\b|ed\b)", without.wording) or ["pd", "ed"]) if without else []
    adds.update({key: levels for key in ("PD", "ED") if key.lower() not in lost})
    return adds


def _speeds_up(item: Item) -> bool:
    return item.kind == "DEX" and not item.has("NOFIGURED")


def _is_counted(item: Item) -> bool:
    if item.kind in _SIZES and not (item.has("ALWAYSON") or item.flag("AFFECTS_PRIMARY")):
        return False
    return item.is_always_there and not item.has(*ROLLS)


def _tell_counted(draft: SheetDraft, item: Item) -> None:
    what = f"{item.alias} {item.count():+}"
    what = what if item.label == item.alias else f"{item.label} ({what})"
    if item.flag("AFFECTS_PRIMARY", absent=True) or item.has("ALWAYSON"):
        draft.note(f"{what} is counted on the sheet.")
    else:
        draft.guess(f"{what} is counted as switched on.")
    item.take(what)
    item.use("REDUCEDEND")
    item.use("ALWAYSON")
    if item.kind == "SHRINKING":
        draft.leave_out(f"{what}: the knockback that it adds.")


def _unbounded(draft: SheetDraft, totals: Counter[str]) -> dict[str, int]:
    values = {key: totals[key] for key in _SAME_KEY}
    if draft.edition == 6:
        attacks_minds = any(item.kind == "EGOATTACK" for item in draft.items)
        return values | {"ECV": totals["OMCV" if attacks_minds else "DMCV"], "running": half_up(totals["RUNNING"], 2)}
    agility = combat_value(totals["DEX"])
    return values | {
        "OCV": agility + totals["OCV"],
        "DCV": agility + totals["DCV"],
        "ECV": combat_value(totals["EGO"]) + totals["DMCV"],
        "running": totals["RUNNING"],
    }


def _sheet(draft: SheetDraft, totals: Counter[str]) -> dict[str, int]:
    return {key: max(value, _LEAST.get(key, value)) for key, value in _unbounded(draft, totals).items()}


def _tell_adjustments(draft: SheetDraft, totals: Counter[str]) -> None:
    for key, value in _unbounded(draft, totals).items():
        if value != limits.within(key, draft.values[key]):
            draft.guess(f"{key} comes to {value}: raised to {draft.values[key]}.")
    if draft.edition == 6:
        draft.note(f'Running {totals["RUNNING"]} m is {draft.values["running"]}".')
        if totals["OMCV"] != totals["DMCV"]:
            draft.guess(f"ECV {draft.values['ECV']} stands for both OMCV {totals['OMCV']} and DMCV {totals['DMCV']}.")


def _offer(draft: SheetDraft, item: Item, totals: Counter[str], figuring_dex: int) -> None:
    """Suggest the command that switches on a power that is not counted."""
    boosted = totals.copy()
    boosted.update(_adds(item, draft.edition))
    if draft.edition == 5 and _speeds_up(item):
        boosted["SPD"] += max(0, figuring_dex + item.count()) // 10 - max(0, figuring_dex) // 10
    changes = [f"{key}={value}" for key, value in _sheet(draft, boosted).items() if value != draft.values[key]]
    if more := boosted["KBR"] - totals["KBR"]:
        changes.append(f"KBR+={more}")
    if changes:
        item.take()
        draft.suggest(f"{item.label} is not counted; while it is on", "set", *changes)


def _read_load(draft: SheetDraft) -> None:
    weighed = [item for item in draft.items if item.section == "EQUIPMENT" and item.amount("WEIGHT") > 0]
    if not weighed:
        return
    carried = [(item, item.count("QUANTITY") if item.text("QUANTITY") else 1) for item in weighed if item.is_carried]
    pounds = sum((item.amount("WEIGHT") * max(0, quantity) for item, quantity in carried), Fraction(0))
    draft.load = numbers.decimal(pounds / POUNDS_A_KG, 2)
    if several := [f"{item.label} x{quantity}" for item, quantity in carried if quantity > 1]:
        draft.guess(f"The load of {draft.load} kg takes each weight as that of one piece: {', '.join(several)}.")
