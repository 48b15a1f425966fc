"""Armour, force fields, Damage Resistance, shields, Mental Defence and Combat Luck."""

import re

import attrs

from cli.importers.hdc import attacks, costs, coverage, levels
from cli.importers.hdc.draft import Draft
from cli.importers.hdc.items import Entry, Item
from ledger import limits
from ledger.model.sheet import Armour
from ledger.rules import locations
from ledger.rules.rounding import half_up

_NATURAL = ("PD", "ED")
_APPLIED = ("HARDENED", "RESISTANT", "REDUCEDEND", "INCREASEDEND")
_OTHER_DEFENCES = {"MDLEVELS": "Mental Defence", "POWDLEVELS": "Power Defence"}


def is_resistant(item: Item) -> bool:
    return item.kind in _NATURAL and item.has("RESISTANT")


def only_against(item: Item) -> str:
    """The words that limit a defence to some attacks, such as `Only Against Fire`."""
    texts = (text for each in item.modifiers for text in (each.text("COMMENTS"), each.text("OPTION_ALIAS"), each.alias))
    pattern = r"\bonly (works |protects )?(against|vs|versus)\b"
    return next((text[:60] for text in texts if re.search(pattern, text, re.IGNORECASE)), "")


def _says_real_armour(modifier: Entry) -> bool:
    return modifier.kind in ("REALARMOR", "MASS") or modifier.alias.lower().startswith("real armo")


def read_shields(draft: Draft) -> None:
    """DCV that comes from gear."""
    for item in draft.untaken(*levels.KINDS):
        if item.is_gear and levels.is_defensive(item) and item.count():
            item.taken = True
            name = draft.new_name(item.label, "DCV")
            plain = [each for each in item.modifiers if _says_real_armour(each) or attacks.is_str_minimum(each)]
            draft.report_modifiers(item, name, plain)
            draft.add_armour(Armour(name, 0, 0, dcv=item.count()), on=item.is_on)


def read(draft: Draft) -> None:
    for item in draft.untaken("ARMOR", "FORCEFIELD", "DAMAGERESISTANCE", *_NATURAL):
        if item.kind == "DAMAGERESISTANCE":
            _read_resistance(draft, item)
        elif item.kind not in _NATURAL:
            _add_piece(draft, item, max(0, item.count("PDLEVELS")), max(0, item.count("EDLEVELS")))
        elif is_resistant(item):
            size = max(0, item.count())
            if item.flag("ADD_MODIFIERS_TO_BASE") and _is_always_there(item):
                size += _make_resistant(draft, item.kind, draft.values[item.kind])
            _add_piece(draft, item, *((size, 0) if item.kind == "PD" else (0, size)))
    _read_totals(draft, "COMBAT_LUCK", "luck")
    _read_totals(draft, "MENTALDEFENSE", "MD", half_up(max(0, draft.values["EGO"]), 5) if draft.edition == 5 else 0)


def _is_always_there(item: Item) -> bool:
    return item.is_on and not item.is_slot and not only_against(item)


def _make_resistant(draft: Draft, key: str, most: int) -> int:
    """Take natural defence off the sheet, for it to come back as armour. Answers how much there was."""
    had = draft.values[key]
    moved = max(0, min(most, had))
    draft.values[key] -= moved
    if moved:
        draft.note(
            f"{moved} of {had} {key} is resistant, so it is listed as armour and the sheet has {key} {had - moved}."
        )
    return moved


def _read_resistance(draft: Draft, item: Item) -> None:
    if not _is_always_there(item):
        return
    pd, ed = (_make_resistant(draft, key, item.count(f"{key}LEVELS")) for key in _NATURAL)
    if pd or ed:
        item.taken = True
        name = draft.new_name(item.label)
        draft.report_modifiers(item, name, _APPLIED)
        draft.add_armour(Armour(name, pd, ed, hardened=item.levels_of("HARDENED"), innate=True))


def _add_piece(draft: Draft, item: Item, pd: int, ed: int) -> None:
    if not pd and not ed:
        return
    item.taken = True
    name = draft.new_name(f"Resistant {item.kind}" if item.label in _NATURAL else item.label)
    limits.within(f"The defence of {name}", max(pd, ed))
    covers, real = coverage.read(item), [each for each in item.modifiers if _says_real_armour(each)]
    end = _upkeep(draft, item, pd + ed, real=bool(real))
    # Worn pieces do not stack with each other, and everything else does.
    field = item.kind == "FORCEFIELD" and draft.edition == 5
    worn = bool(real) or (not end and item.kind not in _NATURAL and (bool(covers) or (item.is_gear and not field)))
    if worn and not real and not covers:
        draft.guess(f"{name} is taken to be worn, so it does not stack with other worn armour.")
    piece = Armour(name, pd, ed, hardened=item.levels_of("HARDENED"), innate=not worn, power=name if end else None)
    on, why_off = item.is_on, ""
    if limit := only_against(item):
        on, why_off = False, f"is off because it is limited ({limit})"
    elif on and item.is_slot and not end and not real:
        on, why_off = False, "is off because it is one slot among several"
    if covers and covers.rolls is None:
        on, why_off = False, "is off because its locations are unknown, and would cover everything"
        draft.guess(f"{name}: no hit locations from 3 to 18 can be read in '{covers.text[:60]}'.")
    elif covers and covers.rolls is not None:
        piece = attrs.evolve(piece, locations=covers.rolls)
        if covers.doubtful:
            draft.guess(f"{name}: locations {locations.show_coverage(covers.rolls)}, from '{covers.text[:60]}'.")
    draft.add_armour(piece, on=on, why_off=why_off)
    if end:
        draft.suggest(f"{name} protects only while it is kept up", "sustain", name, "--end", end)
    if others := [f"{item.count(key)} {defence}" for key, defence in _OTHER_DEFENCES.items() if item.count(key)]:
        draft.leave_out(f"{name}: {', '.join(others)}.")
    applied: list[str | Entry] = [*_APPLIED, *real, *(covers.modifiers if covers else ())]
    if end:
        applied.append("COSTSEND")
    draft.report_modifiers(item, name, applied)


def _upkeep(draft: Draft, item: Item, points: int, *, real: bool) -> int:
    """END a Phase. A 5th edition Force Field costs it, unless it is real armour copied from the 6th."""
    field = item.kind == "FORCEFIELD" and draft.edition == 5 and not real
    costs_end = item.modifier("COSTSEND")
    once = item.has("COSTSENDONLYTOACTIVATE") or (costs_end is not None and costs_end.option == "ACTIVATE")
    if once or not (field or costs_end):
        return 0
    points += sum(max(0, item.count(key)) for key in _OTHER_DEFENCES)
    return costs.end_cost(draft, item, points if field or item.kind in _NATURAL else half_up(3 * points, 2))


def _read_totals(draft: Draft, kind: str, key: str, bonus: int = 0) -> None:
    """A defence that is one number on the sheet. `bonus` comes with having any of it."""
    found = [item for item in draft.take(kind) if item.count() > 0]
    total = sum(item.count() for item in found if _is_always_there(item))
    if total:
        draft.values[key] = total + bonus
    for item in found:
        if _is_always_there(item):
            draft.report_modifiers(item, item.label, ())
        else:
            draft.suggest(
                f"{item.label} is not counted; while it is on", "set", f"{key}={total + bonus + item.count()}"
            )
