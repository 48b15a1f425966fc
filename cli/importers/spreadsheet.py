"""Find a roster's header and sort its cells into columns. CSV is read here, and Excel files in `workbook`."""

import csv
import io
import re
from decimal import Decimal
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from ledger import limits, names, numbers
from ledger.errors import Malformed, Refused
from ledger.rules import characters
from ledger.rules.characters import FULL_NAMES

HEADINGS = 200
COLUMNS = (*characters.TYPED_KEYS, "count", "weapon", "damage", "killing", "str-min", "armour")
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
"""Real words that look like a misspelt roster column. They are ignored, and not reported as typos."""
_ALIKE = 0.8
LINES = 20_000
SIZE = 2**20
TITLE_LINES = 50
"""The header is looked for among this many of the first lines that are not empty."""
_EMPTY = re.compile(r"(:?-+:?|n/a)?", re.IGNORECASE)
_REMARK = re.compile(r"#(?![0-9A-Z])|```")
_SCIENTIFIC = re.compile(r"[+-]?[0-9]{1,15}([.,][0-9]{1,20})?e[+-]?0?[0-9]{1,2}", re.IGNORECASE)
TEXT_COLUMNS = ("name", "side", "species", "weapon")

RawRow = tuple[int, list[str]]
"""The number of a line, and its cells."""
_SEPARATORS = ",;\t|"
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_STRAIGHT = str.maketrans("‘’“”„", '\'\'"""', "\u200b\u200e\u200f\u2060")
_END = "\x00"
"""A marker added as the last line. If it is not read as a row of its own, a quote was left open."""


def _heading(cell: str) -> str:
    """Without case, a unit or stray punctuation: `Load (kg):` is `load`."""
    return names.key(re.sub(r"\(kg\)", "", cell, flags=re.IGNORECASE)).strip("#*:?.'\" ")


def known_columns(cells: list[str]) -> list[str]:
    """The roster columns that these cells name."""
    return [_SPELLINGS[heading] for heading in map(_heading, filter(None, cells)) if heading in _SPELLINGS]


def header_score(cells: list[str]) -> tuple[bool, int]:
    """A sort key that is highest for the row most likely to be the header."""
    columns = known_columns(cells)
    return "name" in columns, len(columns)


def _is_typo(heading: str, spelling: str) -> bool:
    """Whether it has the same letters, one wrong letter, or a letter or so too many or too few."""
    if heading in _ORDINARY or heading[-1].isdigit():
        return False
    if len(heading) == len(spelling) > 2 and sum(a != b for a, b in zip(heading, spelling, strict=True)) == 1:
        return True
    return sorted(heading) == sorted(spelling) or SequenceMatcher(None, heading, spelling).ratio() >= _ALIKE


def _read_header(header: list[str], where: str) -> tuple[dict[int, str], list[str]]:
    """Return the known columns by position, and a message about each unknown one."""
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
            meant = [spelling for spelling in _SPELLINGS if _is_typo(heading, spelling)]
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


class RosterRow(NamedTuple):
    line: int
    cells: dict[str, str]  # only those that are filled in


class RosterTable(NamedTuple):
    source: str
    unit: str  # what the file's rows are called in messages: `line` or `row`
    columns: tuple[str, ...]
    rows: list[RosterRow]
    left_out: list[str]


def clean_cell(text: str) -> str:
    """Printable, and without the marks that keep a spreadsheet from reading text as a number."""
    cell = names.clean_text(text[: limits.TEXT // 4])
    return re.sub(r"""^="(.*)"$|^'(?=[0-9+-][^']*$)""", r"\1", cell)


def no_header(likeliest: RawRow, source: str, unit: str) -> Malformed:
    """The error for a file with no `name` column. If its likeliest header has a typo, that is reported instead."""
    line, cells = likeliest
    if len(known_columns(cells)) > 1:
        _read_header(cells, f"{source}, {unit} {line}")
    return Malformed(
        f"{source} has no header with a `name` column.",
        f"Begin a roster with a {unit} like: name,count,STR,DEX,weapon,damage,killing,armour",
    )


def tabulate(records: list[RawRow], source: str, unit: str, if_stray: str) -> RosterTable:
    """The first record is the header. `if_stray` is the hint for a value that is under no heading."""
    (header_line, header), *body = records
    columns, left_out = _read_header(header, f"{source}, {unit} {header_line}")
    rows, first, headings = [], min(columns), known_columns(header)
    for line, cells in body:
        if not any(cells) or _REMARK.match(cells[0]) or known_columns(cells) == headings:
            continue
        # A column with no heading before the first one is a spreadsheet's row numbers, or a margin.
        strays = [cell for n, cell in enumerate(cells) if n > first and cell and not "".join(header[n : n + 1])]
        if strays:
            raise Malformed(f"{source}, {unit} {line}: '{strays[0][:40]}' is under no column.", if_stray)
        filled = {
            column: cell if column in TEXT_COLUMNS else _without_exponent(cell)
            for n, cell in enumerate(cells)
            if (column := columns.get(n)) and not _EMPTY.fullmatch(numbers.plain_signs(cell))
        }
        if filled:
            rows.append(RosterRow(line, filled))
    return RosterTable(source, unit, tuple(columns.values()), rows, left_out)


def _without_exponent(cell: str) -> str:
    """`2.5E+00` is 2.5."""
    text = numbers.plain_signs(cell)
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if _SCIENTIFIC.fullmatch(text) else cell


def read_csv(text: str, source: str) -> RosterTable:
    lines = _lines(text, source)
    start, separator = _find_header(lines, source)
    if_stray = f"Give its column a heading, or put double quotes round a value that has {separator!r} in it."
    return tabulate(_records(lines, start, separator, source), source, "line", if_stray)


def _lines(text: str, source: str) -> list[str]:
    text = text.rstrip(f"{_SEPARATORS} \n")  # a spreadsheet may save a million empty rows
    if text.count("\n") >= LINES or len(text) > SIZE:
        raise Refused(
            f"{source} has more than {LINES:,} lines or {SIZE // 2**20} MB of text.", "Split it, or check the name."
        )
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > limits.LINE:
            raise Refused(
                f"{source}, line {number}: it is longer than {limits.LINE:,} characters.",
                "Put each character on a line of their own.",
            )
    return [_COLOUR.sub("", line).translate(_STRAIGHT) for line in lines]


def _find_header(lines: list[str], source: str) -> tuple[int, str]:
    """The line, and the separator, that give the most known columns."""
    filled = [n for n, line in enumerate(lines) if line.strip(f"{_SEPARATORS} ")][:TITLE_LINES]
    tries = [(n, mark, lines[n].split(mark)) for n in filled for mark in _SEPARATORS]
    start, separator, cells = max(tries, key=lambda each: header_score(each[2]), default=(0, ",", []))
    if "name" not in known_columns(cells):
        raise no_header((start + 1, [clean_cell(cell) for cell in cells]), source, "line")
    return start, separator


def _records(lines: list[str], start: int, separator: str, source: str) -> list[RawRow]:
    """The cells of each row from the header on, with the line that it starts on."""
    reader = csv.reader(io.StringIO("\n".join([*lines[start:], _END])), delimiter=separator, skipinitialspace=True)
    records: list[RawRow] = []
    line = start + 1
    try:
        for cells in reader:
            if cells == [_END]:
                return records
            if any(_END in cell for cell in cells):
                break
            records.append((line, [cell and clean_cell(cell) for cell in cells]))
            line = start + reader.line_num + 1
    except csv.Error:
        pass  # only an open quote makes a cell too long for the csv module
    raise Malformed(
        f"{source}, line {line}: a double quote is never closed, or the file is cut off.",
        "Close the quote, or remove it.",
    )
