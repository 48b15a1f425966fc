"""Which hit locations a piece of armour covers. The file has this only as free text, in several places."""

import re
from typing import NamedTuple

from cli.importers.hdc.items import Entry, Item
from ledger import numbers
from ledger.errors import HeroError
from ledger.rules import locations

_ROLLS = ("ACTIVATIONROLL", "REQUIRESASKILLROLL")
_CLAUSE = re.compile(r"\b(?:locations*|locs?)\b[.:]? ?([^.()\[\]]*)")
_RANGE = r"[0-9]{1,9}(?:-[0-9]{1,9})?"


class Coverage(NamedTuple):
    rolls: tuple[int, ...] | None  # empty for all, and None if the text is of no use
    text: str = ""
    doubtful: bool = False
    modifiers: tuple[Entry, ...] = ()  # those that stand for the coverage


def read(item: Item) -> Coverage | None:
    """None when nothing limits it to part of the body."""
    sectional = item.modifier("SECTIONAL_DEFENSES")
    standing = tuple(each for each in item.modifiers if each is sectional or each.kind in _ROLLS)
    for modifier in item.modifiers:
        for text in modifier.texts:
            bare = modifier in standing and text == modifier.text("COMMENTS")
            if found := _in_text(text, bare=bare or modifier is sectional):
                return found._replace(modifiers=(modifier,))
    wholes = [item, *(each for each in item.containers if each.kind == "COMPOUNDPOWER")]
    for text in [each.notes for each in wholes] + [item.label]:
        if found := _in_text(text, bare=False):
            return found._replace(modifiers=tuple(each for each in standing if each.option != "SKILL"))
    if sectional:
        return Coverage(None, sectional.text("COMMENTS") or sectional.text("OPTION_ALIAS"), True, (sectional,))
    return None


def _in_text(text: str, *, bare: bool) -> Coverage | None:
    """`Locations 3-5, 9-14 and 16`, or if `bare` also the list by itself."""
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
