"""Finding the header and the cells of a CSV roster, however a spreadsheet or a person saved it."""

import csv
import io
import re

from cli.importers import roster_columns
from cli.importers.roster_table import LINES, SIZE, TITLE_LINES, Record, Table, clean_cell, no_header, tabulate
from ledger import limits
from ledger.errors import Malformed, Refused

_SEPARATORS = ",;\t|"
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_STRAIGHT = str.maketrans("‘’“”„", '\'\'"""', "\u200b\u200e\u200f\u2060")
_END = "\x00"
"""Put on a line of its own after the text: if it does not come out as a row, a quote was left open."""


def read_table(text: str, source: str) -> Table:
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
    start, separator, cells = max(tries, key=lambda each: roster_columns.likeness(each[2]), default=(0, ",", []))
    if "name" not in roster_columns.known(cells):
        raise no_header((start + 1, [clean_cell(cell) for cell in cells]), source, "line")
    return start, separator


def _records(lines: list[str], start: int, separator: str, source: str) -> list[Record]:
    """The cells of each row from the header on, with the line that it starts on."""
    reader = csv.reader(io.StringIO("\n".join([*lines[start:], _END])), delimiter=separator, skipinitialspace=True)
    records: list[Record] = []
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
