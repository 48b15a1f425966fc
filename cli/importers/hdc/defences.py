"""Armour and what it covers, force fields, Damage Resistance and shields."""

import re
from collections import Counter
from typing import NamedTuple

import attrs

from cli.importers.hdc import levels, scopes, sustained
from cli.importers.hdc.draft import SheetDraft
from cli.importers.hdc.items import ROLLS, Item, Node
from ledger import limits, numbers
from ledger.errors import HeroError
from ledger.model.sheet import Armour
from ledger.numbers import half_up
from ledger.rules import locations
from ledger.rules.defence import DEFENCES

_NATURAL = ("PD", "ED")
_REAL = ("REALARMOR", "MASS")
_OTHER_DEFENCES = {"MDLEVELS": "MD", "POWDLEVELS": "PowD", "FDLEVELS": "FlashD"}
_CLAUSE = re.compile(r"\b(?:locations*|locs?)\b[.:]? ?([^.()\[\]]*)")
_RANGE = r"[0-9]{1,9}(?:-[0-9]{1,9})?"


def read_shields(draft: SheetDraft) -> None:
    """DCV that comes from gear."""
    for item in draft.untaken(*levels.KINDS):
        if item.is_gear and scopes.is_defensive(item) and item.count():
            name = draft.new_name(item.label, "DCV")
            item.take(name)
            item.use("REALARMOR")
            draft.add_armour(Armour(name, 0, 0, dcv=item.count()), on=item.is_on)


def read(draft: SheetDraft) -> None:
    for item in draft.untaken("ARMOR", "FORCEFIELD", "DAMAGERESISTANCE", "NAKEDMODIFIER", *_NATURAL):
        if item.kind == "DAMAGERESISTANCE":
            _read_resistance(draft, item, {key: item.count(f"{key}LEVELS") for key in _NATURAL})
        elif item.kind == "NAKEDMODIFIER":
            _read_naked_advantage(draft, item)
        elif item.kind not in _NATURAL:
            _add_piece(draft, item, max(0, item.count("PDLEVELS")), max(0, item.count("EDLEVELS")))
        elif item.is_resistant:
            size = max(0, item.count())
            if item.flag("ADD_MODIFIERS_TO_BASE") and item.is_always_there:
                size += _make_resistant(draft, item.kind, draft.values[item.kind])
            _add_piece(draft, item, *((size, 0) if item.kind == "PD" else (0, size)))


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


def _read_naked_advantage(draft: SheetDraft, item: Item) -> None:
    """Resistant, bought by itself for so many points of PD and ED, is the 6th edition's Damage Resistance."""
    if not (item.is_always_there and item.use("RESISTANT")):
        return
    said = f"{item.text('INPUT')} {item.label}".upper()
    keys = [key for key in _NATURAL if re.search(rf"\bR?{key}\b", said)] or list(_NATURAL)
    enough = item.count() >= sum(draft.values[key] for key in keys)
    if keys[1:] and not enough:
        draft.guess(f"{item.label}: its {item.count()} points are shared equally between PD and ED.")
    _read_resistance(draft, item, dict.fromkeys(keys, item.count() // (1 if enough else len(keys))))


def _read_resistance(draft: SheetDraft, item: Item, most: dict[str, int]) -> None:
    if not item.is_always_there:
        return
    pd, ed = (_make_resistant(draft, key, most.get(key, 0)) for key in _NATURAL)
    if pd or ed:
        name = draft.new_name(item.label)
        item.take(name)
        draft.add_armour(attrs.evolve(_armour(item, name, pd, ed), innate=True))


def _armour(item: Item, name: str, pd: int, ed: int) -> Armour:
    limits.within(f"The defence of {name}", max(pd, ed))
    return Armour(name, pd, ed, hardened=item.use_levels("HARDENED"), impenetrable=bool(item.use("IMPENETRABLE")))


def _add_piece(draft: SheetDraft, item: Item, pd: int, ed: int) -> None:
    others = _other_defences(item)
    if not (pd or ed or others):
        return
    name = draft.new_name(f"Resistant {item.kind}" if item.label in _NATURAL else item.label)
    item.take(name)
    item.use("RESISTANT")
    real = [each for each in item.modifiers if each.kind in _REAL]
    field = not sustained.is_free(item, draft.edition)
    size = pd + ed + others.total()
    points = size if field or item.kind in _NATURAL else half_up(3 * size, 2)
    item.use("REDUCEDEND")
    power = None
    if sustained.must_be_kept_up(draft, item) or (others and not (item.is_always_there or real)):
        power = sustained.add(draft, item, others, points, name).name
    elif item.is_always_there:
        for key, amount in others.items():
            draft.add_to(key, amount)
            draft.remind(f"{name} gives {amount} {DEFENCES[key]}, which stays in {key} even when it is unequipped.")
    elif others:
        listed = ", ".join(f"{amount} {DEFENCES[key]}" for key, amount in others.items())
        draft.leave_out(f"{name}: {listed}.")
    if pd or ed:
        _wear(draft, item, attrs.evolve(_armour(item, name, pd, ed), power=power), real, field=field)


def _other_defences(item: Item) -> Counter[str]:
    """The Mental, Power and Flash Defence that are bought as part of it."""
    found = Counter({key: max(0, item.count(attribute)) for attribute, key in _OTHER_DEFENCES.items()})
    item.apply(*_OTHER_DEFENCES)
    for adder in item.adders:
        if adder.kind == "FLASHDEFENSE" and adder.is_of_sight and adder.count() > 0:
            item.apply(adder)
            found["FlashD"] += adder.count()
    return +found


def _wear(draft: SheetDraft, item: Item, piece: Armour, real: list[Node], *, field: bool) -> None:
    name, covers, kept_up = piece.name, _coverage(item), piece.power is not None
    is_sectional = covers is not None
    if draft.rules.hit_locations == "off" and item.activation:  # the roll stands for the locations
        covers = None
    # Worn pieces do not stack with each other, and everything else does.
    worn = bool(real) or (not kept_up and item.kind not in _NATURAL and (is_sectional or (item.is_gear and not field)))
    if worn and not real and not is_sectional:
        draft.guess(f"{name} is taken to be worn, so it does not stack with other worn armour.")
    on, why_off = item.is_carried if kept_up else item.is_on, ""
    if limit := item.only_when:
        on, why_off = False, f"is off because it is limited ({limit})"
    elif on and item.is_slot and not kept_up and not real:
        on, why_off = False, "is off because it is one slot among several"
    elif on and item.must_be_invoked and not (kept_up or real or is_sectional):
        on, why_off = False, "is off because it takes a Charge or a skill roll"
    if covers and covers.rolls is None:
        on, why_off = False, "is off because its locations are unknown, and would cover everything"
        draft.guess(f"{name}: no hit locations from 3 to 18 can be read in '{covers.text[:60]}'.")
    elif covers and covers.rolls is not None:
        piece = attrs.evolve(piece, locations=covers.rolls)
        if covers.doubtful:
            draft.guess(f"{name}: locations {locations.show_coverage(covers.rolls)}, from '{covers.text[:60]}'.")
    item.apply(*real, *(covers.modifiers if covers else ()))
    if covers and covers.text == item.notes and re.fullmatch(r"\(?locations?[^.()]*\)?", item.notes.lower()):
        item.apply("NOTES")
    activation = None if covers else _activation(item, each_hit=is_sectional)
    draft.add_armour(attrs.evolve(piece, innate=not worn, activation=activation), on=on, why_off=why_off)


def _activation(item: Item, *, each_hit: bool) -> int | None:
    """The roll for each hit. In 6th edition a roll is only to turn it on, unless it is made every time."""
    if item.activation is None or item.flag("ADD_MODIFIERS_TO_BASE"):
        return None
    modifier, roll = item.activation
    if not (item.use_detail(modifier, "EVERYPHASE") or modifier.kind == "ACTIVATIONROLL" or each_hit):
        return None
    item.apply(modifier)
    return roll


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
