"""Armour, force fields, Damage Resistance, shields, and the defences that are one number."""

import re

import attrs

from cli.importers.hdc import costs, coverage, levels
from cli.importers.hdc.draft import Draft
from cli.importers.hdc.items import Item
from cli.importers.hdc.powers import is_of_sight
from ledger import limits
from ledger.model.sheet import Armour
from ledger.rules import locations
from ledger.rules.rounding import half_up

_NATURAL = ("PD", "ED")
_REAL = ("REALARMOR", "MASS")
_OTHER_DEFENCES = {
    "MDLEVELS": ("MD", "Mental Defence"),
    "POWDLEVELS": ("PowD", "Power Defence"),
}


def is_resistant(item: Item) -> bool:
    return item.kind in _NATURAL and item.has("RESISTANT")


def read_shields(draft: Draft) -> None:
    """DCV that comes from gear."""
    for item in draft.untaken(*levels.KINDS):
        if item.is_gear and levels.is_defensive(item) and item.count():
            name = draft.new_name(item.label, "DCV")
            item.take(name)
            item.use("REALARMOR")
            draft.add_armour(Armour(name, 0, 0, dcv=item.count()), on=item.is_on)


def read(draft: Draft) -> None:
    for item in draft.untaken("ARMOR", "FORCEFIELD", "DAMAGERESISTANCE", *_NATURAL):
        if item.kind == "DAMAGERESISTANCE":
            _read_resistance(draft, item)
        elif item.kind not in _NATURAL:
            _add_piece(draft, item, max(0, item.count("PDLEVELS")), max(0, item.count("EDLEVELS")))
        elif is_resistant(item):
            size = max(0, item.count())
            if item.flag("ADD_MODIFIERS_TO_BASE") and item.is_always_there:
                size += _make_resistant(draft, item.kind, draft.values[item.kind])
            _add_piece(draft, item, *((size, 0) if item.kind == "PD" else (0, size)))
    _read_totals(draft, "COMBAT_LUCK", "luck")
    _read_totals(draft, "POWERDEFENSE", "PowD")
    _read_totals(draft, "FLASHDEFENSE", "FlashD")
    _read_totals(draft, "KBRESISTANCE", "KBR")
    _read_totals(draft, "MENTALDEFENSE", "MD", half_up(max(0, draft.values["EGO"]), 5) if draft.edition == 5 else 0)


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
    if not item.is_always_there:
        return
    pd, ed = (_make_resistant(draft, key, item.count(f"{key}LEVELS")) for key in _NATURAL)
    if pd or ed:
        name = draft.new_name(item.label)
        item.take(name)
        draft.add_armour(Armour(name, pd, ed, hardened=item.use_levels("HARDENED"), innate=True))


def _add_piece(draft: Draft, item: Item, pd: int, ed: int) -> None:
    if not pd and not ed:
        return
    name = draft.new_name(f"Resistant {item.kind}" if item.label in _NATURAL else item.label)
    item.take(name)
    item.use("RESISTANT")
    limits.within(f"The defence of {name}", max(pd, ed))
    covers, real = coverage.read(item), [each for each in item.modifiers if each.kind in _REAL]
    end = _upkeep(draft, item, pd + ed, real=bool(real))
    # Worn pieces do not stack with each other, and everything else does.
    field = item.kind == "FORCEFIELD" and draft.edition == 5
    worn = bool(real) or (not end and item.kind not in _NATURAL and (bool(covers) or (item.is_gear and not field)))
    if worn and not real and not covers:
        draft.guess(f"{name} is taken to be worn, so it does not stack with other worn armour.")
    piece = Armour(name, pd, ed, hardened=item.use_levels("HARDENED"), innate=not worn, power=name if end else None)
    on, why_off = item.is_on, ""
    if limit := item.only_when:
        on, why_off = False, f"is off because it is limited ({limit})"
    elif on and item.is_slot and not end and not real:
        on, why_off = False, "is off because it is one slot among several"
    elif on and item.must_be_invoked and not (end or real or covers):
        on, why_off = False, "is off because it takes a Charge or a skill roll"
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
    item.apply(*real, *(covers.modifiers if covers else ()))
    if covers and covers.text == item.notes and re.fullmatch(r"\(?locations?[^.()]*\)?", item.notes.lower()):
        item.apply("NOTES")
    if on and not end:
        _count_other_defences(draft, item, name)


def _count_other_defences(draft: Draft, item: Item, name: str) -> None:
    for attribute, (key, defence) in _OTHER_DEFENCES.items():
        if (amount := item.count(attribute)) > 0:
            item.apply(attribute)
            draft.add_to(key, amount)
            draft.remind(f"{name} gives {amount} {defence}, which stays in {key} even when it is unequipped.")


def _upkeep(draft: Draft, item: Item, points: int, *, real: bool) -> int:
    """END a Phase. A 5th edition Force Field costs it, unless it is real armour copied from the 6th."""
    field = item.kind == "FORCEFIELD" and draft.edition == 5 and not real
    costs_end = item.modifier("COSTSEND")
    once = item.has("COSTSENDONLYTOACTIVATE") or (costs_end is not None and costs_end.option == "ACTIVATE")
    if once or not (field or costs_end):
        item.use("REDUCEDEND")
        return 0
    points += sum(max(0, item.count(key)) for key in _OTHER_DEFENCES)
    return costs.end_cost(draft, item, points if field or item.kind in _NATURAL else half_up(3 * points, 2))


def _read_totals(draft: Draft, kind: str, key: str, bonus: int = 0) -> None:
    """A defence that is one number on the sheet. `bonus` comes with having any of it."""
    found = [item for item in draft.untaken(kind) if item.count() > 0 and (key != "FlashD" or is_of_sight(item))]
    metres = (key, draft.edition) == ("KBR", 6)
    amounts = {item: half_up(item.count(), 2) if metres else item.count() for item in found}
    own = sum(amount for item, amount in amounts.items() if item.is_always_there)
    draft.add_to(key, own + bonus if own else 0)
    for item, amount in amounts.items():
        item.take()
        if not item.is_always_there:
            total = draft.values.get(key, 0) + amount + (0 if own else bonus)
            draft.suggest(f"{item.label} is not counted; while it is on", "set", f"{key}={total}")
