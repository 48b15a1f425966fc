"""The rows of a roster by column, whichever kind of file held them."""

import re
from decimal import Decimal
from typing import NamedTuple

from cli.importers import roster_columns
from ledger import limits, names, numbers
from ledger.errors import Malformed

LINES = 20_000
SIZE = 2**20
TITLE_LINES = 50
"""The header is looked for among this many of the first lines that are not empty."""
_EMPTY = re.compile(r"(:?-+:?|n/a)?", re.IGNORECASE)
_REMARK = re.compile(r"#(?![0-9A-Z])|```")
_SCIENTIFIC = re.compile(r"[+-]?[0-9]{1,15}([.,][0-9]{1,20})?e[+-]?0?[0-9]{1,2}", re.IGNORECASE)
_WORDS = ("name", "side", "species", "weapon")

Record = tuple[int, list[str]]
"""The number of a line, and its cells."""


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # only those that are filled in


class Table(NamedTuple):
    source: str
    unit: str  # what the file's rows are called in messages: `line` or `row`
    columns: tuple[str, ...]
    rows: list[Row]
    left_out: list[str]


def clean_cell(text: str) -> str:
    """Printable, and without the marks that keep a spreadsheet from reading text as a number."""
    cell = names.clean_text(text[: limits.TEXT // 4])
    return re.sub(r"""^="(.*)"$|^'(?=[0-9+-][^']*$)""", r"\1", cell)


def no_header(likeliest: Record, source: str, unit: str) -> Malformed:
    """The error for a file with no `name` column. If its likeliest header holds a slip, that is raised instead."""
    line, cells = likeliest
    if len(roster_columns.known(cells)) > 1:
        roster_columns.read_header(cells, f"{source}, {unit} {line}")
    return Malformed(
        f"{source} has no header with a `name` column.",
        f"Begin a roster with a {unit} like: name,count,STR,DEX,weapon,damage,killing,armour",
    )


def tabulate(records: list[Record], source: str, unit: str, if_stray: str) -> Table:
    """The first record is the header. `if_stray` is the hint for a value that is under no heading."""
    (header_line, header), *body = records
    columns, left_out = roster_columns.read_header(header, f"{source}, {unit} {header_line}")
    rows, first, headings = [], min(columns), roster_columns.known(header)
    for line, cells in body:
        if not any(cells) or _REMARK.match(cells[0]) or roster_columns.known(cells) == headings:
            continue
        # A column with no heading before the first one is a spreadsheet's row numbers, or a margin.
        strays = [cell for n, cell in enumerate(cells) if n > first and cell and not "".join(header[n : n + 1])]
        if strays:
            raise Malformed(f"{source}, {unit} {line}: '{strays[0][:40]}' is under no column.", if_stray)
        filled = {
            column: cell if column in _WORDS else _without_exponent(cell)
            for n, cell in enumerate(cells)
            if (column := columns.get(n)) and not _EMPTY.fullmatch(numbers.plain_signs(cell))
        }
        if filled:
            rows.append(Row(line, filled))
    return Table(source, unit, tuple(columns.values()), rows, left_out)


def _without_exponent(cell: str) -> str:
    """`2.5E+00` is 2.5."""
    text = numbers.plain_signs(cell)
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if _SCIENTIFIC.fullmatch(text) else cell
