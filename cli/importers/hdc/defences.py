"""Armour and what it covers, force fields, Damage Resistance, shields, and the defences that are one number."""

import re
from typing import NamedTuple

import attrs

from cli.importers.hdc import costs, levels
from cli.importers.hdc.draft import SheetDraft
from cli.importers.hdc.items import ROLLS, Item, Node
from cli.importers.hdc.powers import is_of_sight
from ledger import limits, numbers
from ledger.errors import HeroError
from ledger.model.sheet import Armour
from ledger.numbers import half_up
from ledger.rules import locations

_NATURAL = ("PD", "ED")
_REAL = ("REALARMOR", "MASS")
_OTHER_DEFENCES = {
    "MDLEVELS": ("MD", "Mental Defence"),
    "POWDLEVELS": ("PowD", "Power Defence"),
}
_CLAUSE = re.compile(r"\b(?:locations*|locs?)\b[.:]? ?([^.()\[\]]*)")
_RANGE = r"[0-9]{1,9}(?:-[0-9]{1,9})?"


def is_resistant(item: Item) -> bool:
    return item.kind in _NATURAL and item.has("RESISTANT")


def read_shields(draft: SheetDraft) -> None:
    """DCV that comes from gear."""
    for item in draft.untaken(*levels.KINDS):
        if item.is_gear and levels.is_defensive(item) and item.count():
            name = draft.new_name(item.label, "DCV")
            item.take(name)
            item.use("REALARMOR")
            draft.add_armour(Armour(name, 0, 0, dcv=item.count()), on=item.is_on)


def read(draft: SheetDraft) -> None:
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


def _make_resistant(draft: SheetDraft, key: str, most: int) -> int:
    """Take natural defence off the sheet, so that it can be added as armour. Return how much was moved."""
    had = draft.values[key]
    moved = max(0, min(most, had))
    draft.values[key] -= moved
    if moved:
        draft.note(
            f"{moved} of {had} {key} is resistant, so it is listed as armour and the sheet has {key} {had - moved}."
        )
    return moved


def _read_resistance(draft: SheetDraft, item: Item) -> None:
    if not item.is_always_there:
        return
    pd, ed = (_make_resistant(draft, key, item.count(f"{key}LEVELS")) for key in _NATURAL)
    if pd or ed:
        name = draft.new_name(item.label)
        item.take(name)
        draft.add_armour(Armour(name, pd, ed, hardened=item.use_levels("HARDENED"), innate=True))


def _add_piece(draft: SheetDraft, item: Item, pd: int, ed: int) -> None:
    if not pd and not ed:
        return
    name = draft.new_name(f"Resistant {item.kind}" if item.label in _NATURAL else item.label)
    item.take(name)
    item.use("RESISTANT")
    limits.within(f"The defence of {name}", max(pd, ed))
    covers, real = _coverage(item), [each for each in item.modifiers if each.kind in _REAL]
    field = item.kind == "FORCEFIELD" and draft.edition == 5
    end = _upkeep(draft, item, pd + ed, field=field and not real)
    # Worn pieces do not stack with each other, and everything else does.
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


def _count_other_defences(draft: SheetDraft, item: Item, name: str) -> None:
    for attribute, (key, defence) in _OTHER_DEFENCES.items():
        if (amount := item.count(attribute)) > 0:
            item.apply(attribute)
            draft.add_to(key, amount)
            draft.remind(f"{name} gives {amount} {defence}, which stays in {key} even when it is unequipped.")


def _upkeep(draft: SheetDraft, item: Item, points: int, *, field: bool) -> int:
    """Its END cost each Phase. `field` is a 5th edition Force Field that is not real armour copied from the 6th."""
    costs_end = item.modifier("COSTSEND")
    once = item.has("COSTSENDONLYTOACTIVATE") or (costs_end is not None and costs_end.option == "ACTIVATE")
    if once or not (field or costs_end):
        item.use("REDUCEDEND")
        return 0
    points += sum(max(0, item.count(key)) for key in _OTHER_DEFENCES)
    return costs.end_cost(draft, item, points if field or item.kind in _NATURAL else half_up(3 * points, 2))


def _read_totals(draft: SheetDraft, kind: str, key: str, bonus: int = 0) -> None:
    """A defence that is one number on the sheet. `bonus` is added once, if the character has any."""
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


class Coverage(NamedTuple):
    """The hit locations that armour covers. The file has them only as free text, in several places."""

    rolls: tuple[int, ...] | None  # empty for the whole body, and None if the text cannot be read
    text: str = ""
    doubtful: bool = False
    modifiers: tuple[Node, ...] = ()  # those that the coverage replaces


def _coverage(item: Item) -> Coverage | None:
    """None when nothing limits it to part of the body."""
    sectional = item.modifier("SECTIONAL_DEFENSES")
    standing = tuple(each for each in item.modifiers if each is sectional or each.kind in ROLLS)
    for modifier in item.modifiers:
        for text in modifier.texts:
            bare = modifier in standing and text == modifier.text("COMMENTS")
            if found := _coverage_in(text, bare=bare or modifier is sectional):
                return found._replace(modifiers=(modifier,))
    wholes = [item, *(each for each in item.containers if each.kind == "COMPOUNDPOWER")]
    for text in [each.notes for each in wholes] + [item.label]:
        if found := _coverage_in(text, bare=False):
            return found._replace(modifiers=tuple(each for each in standing if each.option != "SKILL"))
    if sectional:
        return Coverage(None, sectional.text("COMMENTS") or sectional.text("OPTION_ALIAS"), True, (sectional,))
    return None


def _coverage_in(text: str, *, bare: bool) -> Coverage | None:
    """Read text like `Locations 3-5, 9-14 and 16`. With `bare`, the word `Locations` is optional."""
    plain = re.sub(r"(?<=[0-9]) ?(?:-|to) ?(?=[0-9])", "-", numbers.plain_signs(text).lower())
    clause = _CLAUSE.search(plain)
    if clause is None and not bare:
        return None
    words = [word for word in re.split(r"[,;&/ ]+", clause[1] if clause else plain) if word not in ("", "and", "only")]
    known = [word for word in words if _is_place(word)]
    doubtful = len(known) < len(words)
    if clause is None and (doubtful or not known):
        return None
    if not known:
        return Coverage(None, text, True) if re.search(r"[0-9]", " ".join(words)) else None
    if re.search(r"\b(not|except|excluding|but)\b", plain):
        return Coverage(None, text, True)
    return Coverage(locations.read_coverage(",".join(known)), text, doubtful)


def _is_place(word: str) -> bool:
    if not (re.fullmatch(_RANGE, word) or {word, f"{word}s"} & {*locations.LOCATIONS, "foot"}):
        return False
    try:
        locations.read_coverage(word)
    except HeroError:
        return False
    return True
