"""Finding the header and the rows of a roster, however a spreadsheet or a person saved it."""

import csv
import io
import re
from difflib import get_close_matches
from typing import NamedTuple

from ledger import limits, names, numbers
from ledger.errors import Malformed, Refused
from ledger.rules import characters

LINES = 20_000
SIZE = 2**20
HEADINGS = 200
COLUMNS = (*characters.KEYS, "count", "weapon", "damage", "killing", "str-min", "armour")
_SPELLINGS = {column.lower(): column for column in COLUMNS} | {
    "armor": "armour",
    "character": "name",
    "strength": "STR",
    "dexterity": "DEX",
    "constitution": "CON",
    "intelligence": "INT",
    "presence": "PRE",
    "speed": "SPD",
    "recovery": "REC",
    "endurance": "END",
    "quantity": "count",
    "qty": "count",
    "dmg": "damage",
    "str min": "str-min",
    "strmin": "str-min",
    "str minimum": "str-min",
}
_SEPARATORS = ",;\t|"
_TITLE_LINES = 50
_LOOKS_LIKE_A_SLIP = 0.65
_EMPTY = re.compile(r"(:?-+:?|n/a)?", re.IGNORECASE)
_REMARK = re.compile(r"#(?![0-9A-Z])|```")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_STRAIGHT = str.maketrans("‘’“”„", '\'\'"""', "\u200b\u200e\u200f\u2060")
_END = "\x00"
"""Put on a line of its own after the text: if it does not come out as a row, a quote was left open."""


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # only those that are filled in


class Table(NamedTuple):
    columns: tuple[str, ...]
    rows: list[Row]
    left_out: list[str]


def read_table(text: str, source: str) -> Table:
    lines = _lines(text, source)
    start, separator = _find_header(lines, source)
    (header_line, header), *records = _records(lines, start, separator, source)
    columns, left_out = _columns(header, f"{source}, line {header_line}")
    rows, first, headings = [], min(columns), _known(header)
    for line, cells in records:
        if not any(cells) or _REMARK.match(cells[0]) or _known(cells) == headings:
            continue
        # A column with no heading before the first one is a spreadsheet's row numbers, or a margin.
        strays = [cell for n, cell in enumerate(cells) if n > first and cell and not "".join(header[n : n + 1])]
        if strays:
            raise Malformed(
                f"{source}, line {line}: '{strays[0][:40]}' is under no column.",
                f"Give its column a heading, or put double quotes round a value that has {separator!r} in it.",
            )
        filled = {
            column: cell
            for n, cell in enumerate(cells)
            if (column := columns.get(n)) and not _EMPTY.fullmatch(numbers.plain_signs(cell))
        }
        if filled:
            rows.append(Row(line, filled))
    return Table(tuple(columns.values()), rows, left_out)


def _lines(text: str, source: str) -> list[str]:
    text = text.rstrip(f"{_SEPARATORS} \n\x1a")  # a spreadsheet may save a million empty rows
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


def _heading(cell: str) -> str:
    """Without case, a unit or stray punctuation: `Load (kg):` is `load`."""
    return names.key(re.sub(r"\(kg\)", "", cell, flags=re.IGNORECASE)).strip("#*:?.'\" ")


def _known(cells: list[str]) -> list[str]:
    return [_SPELLINGS[heading] for heading in map(_heading, filter(None, cells)) if heading in _SPELLINGS]


def _find_header(lines: list[str], source: str) -> tuple[int, str]:
    """The line, and the separator, that give the most known columns."""
    filled = [n for n, line in enumerate(lines) if line.strip(f"{_SEPARATORS} ")][:_TITLE_LINES]
    tries = [(n, mark, _known(lines[n].split(mark))) for n in filled for mark in _SEPARATORS]
    start, separator, known = max(tries, key=lambda each: ("name" in each[2], len(each[2])), default=(0, ",", []))
    if "name" in known:
        return start, separator
    if len(known) > 1:
        _columns([_cell(cell) for cell in lines[start].split(separator)], f"{source}, line {start + 1}")
    raise Malformed(
        f"{source} has no header with a `name` column.",
        "Begin a roster with a line like: name,count,STR,DEX,weapon,damage,killing,armour",
    )


def _cell(text: str) -> str:
    """Printable, and without the marks that keep a spreadsheet from reading text as a number."""
    cell = names.clean_text(text[: limits.TEXT // 4])
    return re.sub(r"""^="(.*)"$|^'(?=[0-9+-][^']*$)""", r"\1", cell)


def _records(lines: list[str], start: int, separator: str, source: str) -> list[tuple[int, list[str]]]:
    """The cells of each row from the header on, with the line that it starts on."""
    reader = csv.reader(io.StringIO("\n".join([*lines[start:], _END])), delimiter=separator, skipinitialspace=True)
    records: list[tuple[int, list[str]]] = []
    line = start + 1
    try:
        for cells in reader:
            if cells == [_END]:
                return records
            if any(_END in cell for cell in cells):
                break
            records.append((line, [cell and _cell(cell) for cell in cells]))
            line = start + reader.line_num + 1
    except csv.Error:
        pass  # only an open quote makes a cell too long for the csv module
    raise Malformed(
        f"{source}, line {line}: a double quote is never closed, or the file is cut off.",
        "Close the quote, or remove it.",
    )


def _columns(header: list[str], where: str) -> tuple[dict[int, str], list[str]]:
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
            nearest = _SPELLINGS[get_close_matches(heading, _SPELLINGS, n=1, cutoff=0)[0]]
            if heading != "id" and get_close_matches(heading, _SPELLINGS, n=1, cutoff=_LOOKS_LIKE_A_SLIP):
                raise Malformed(
                    f"{where}: a roster has no column '{cell[:40]}'.",
                    f"Did you mean {nearest}? To have a column ignored, call it `notes`.",
                )
            left_out.append(f"The unknown column '{cell[:40]}'. The nearest known one is {nearest}.")
    if not columns:
        raise Malformed(f"{where}: the header cannot be read.", "Check its double quotes.")
    return columns, left_out
