"""What the headings of a roster mean, and telling a slip of the pen from a column that is simply not ours."""

import re
from difflib import SequenceMatcher, get_close_matches

from ledger import names
from ledger.errors import Malformed, Refused
from ledger.rules import characters
from ledger.rules.characters import FULL_NAMES

HEADINGS = 200
COLUMNS = (*characters.KEYS, "count", "weapon", "damage", "killing", "str-min", "armour")
_SPELLINGS = {column.lower(): column for column in COLUMNS} | {
    "armor": "armour",
    "character": "name",
    **FULL_NAMES,
    "init": "initiative",
    "power defence": "PowD",
    "power defense": "PowD",
    "flash defence": "FlashD",
    "flash defense": "FlashD",
    "knockback resistance": "KBR",
    "quantity": "count",
    "qty": "count",
    "dmg": "damage",
    "str min": "str-min",
    "strmin": "str-min",
    "str minimum": "str-min",
}
_ORDINARY = (
    *("com", "per", "def", "rpd", "red", "cv", "dc", "mcv", "omcv", "dmcv", "ev", "enc", "mod", "cost", "stunx"),
    *("size", "sex", "mount", "unit", "hide", "site", "game", "fame", "lead", "ref", "req", "inv", "special"),
    *("skill", "skills", "kills", "cunning", "marital", "country", "county", "counter"),
    *("pow", "power", "powers", "flash", "kb", "exp", "nbr"),
)
"""Headings that are as near to one of ours as a slip would be, but are words in their own right."""
_ALIKE = 0.8


def _heading(cell: str) -> str:
    """Without case, a unit or stray punctuation: `Load (kg):` is `load`."""
    return names.key(re.sub(r"\(kg\)", "", cell, flags=re.IGNORECASE)).strip("#*:?.'\" ")


def known(cells: list[str]) -> list[str]:
    """The columns of ours that these cells name."""
    return [_SPELLINGS[heading] for heading in map(_heading, filter(None, cells)) if heading in _SPELLINGS]


def likeness(cells: list[str]) -> tuple[bool, int]:
    """Greatest for the row that is most like a header."""
    columns = known(cells)
    return "name" in columns, len(columns)


def _is_slip(heading: str, spelling: str) -> bool:
    """Whether it has the same letters, one wrong letter, or a letter or so too many or too few."""
    if heading in _ORDINARY or heading[-1].isdigit():
        return False
    if len(heading) == len(spelling) > 2 and sum(a != b for a, b in zip(heading, spelling, strict=True)) == 1:
        return True
    return sorted(heading) == sorted(spelling) or SequenceMatcher(None, heading, spelling).ratio() >= _ALIKE


def read_header(header: list[str], where: str) -> tuple[dict[int, str], list[str]]:
    """The known columns by position, and a line about each of the others."""
    if sum(map(bool, header)) > HEADINGS:
        raise Refused(f"{where}: there are more than {HEADINGS} columns.", "Delete those that a roster does not use.")
    columns: dict[int, str] = {}
    left_out = []
    for position, cell in enumerate(header):
        heading = _heading(cell)
        if column := _SPELLINGS.get(heading):
            if column in columns.values():
                raise Malformed(f"{where}: there are two {column} columns.", "Delete or rename one of them.")
            columns[position] = column
        elif heading:
            meant = [spelling for spelling in _SPELLINGS if _is_slip(heading, spelling)]
            if meant:
                nearest = _SPELLINGS[get_close_matches(heading, meant, n=1, cutoff=0)[0]]
                raise Malformed(
                    f"{where}: a roster has no column '{cell[:40]}'.",
                    f"Did you mean {nearest}? To have a column ignored, call it `notes`.",
                )
            left_out.append(f"The unknown column '{cell[:40]}'.")
    if not columns:
        raise Malformed(f"{where}: the header cannot be read.", "Check its double quotes.")
    return columns, left_out
