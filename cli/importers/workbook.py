"""A roster in an Excel workbook: the first visible sheet that has a header with a `name` column."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl

from cli.importers import spreadsheet
from cli.importers.spreadsheet import LINES, SIZE, TITLE_LINES, RawRow, RosterTable
from ledger import names
from ledger.errors import HeroError, Malformed, Refused

UNPACKED = 8 * 2**20
CELLS = 2_000_000
"""Empty cells count too, as far as the last one in each row that a spreadsheet saved."""
_STRICT = b"http://purl.oclc.org/ooxml/"
_SMALLER = "Copy the roster into a workbook of its own, or save it as CSV."


def read_xlsx(data: bytes, source: str) -> RosterTable:
    sheets = _sheets(data, source)
    likeliest: RawRow = (1, [])
    for title, records in sheets.items():
        header = max(records[:TITLE_LINES], key=_header_score)
        if "name" in spreadsheet.known_columns(header[1]):
            table = spreadsheet.tabulate(records[records.index(header) :], source, "row", "Give its column a heading.")
            others = [f"The sheet '{other}': only '{title}' was read." for other in sheets if other != title]
            return table._replace(left_out=table.left_out + others)
        likeliest = max(likeliest, header, key=_header_score)
    raise spreadsheet.no_header(likeliest, source, "row")


def _header_score(record: RawRow) -> tuple[bool, int]:
    return spreadsheet.header_score(record[1])


def _sheets(data: bytes, source: str) -> dict[str, list[RawRow]]:
    """The rows that have something in them, by the title of their sheet."""
    sheets: dict[str, list[RawRow]] = {}
    rows = size = 0
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of features that it would drop in saving
            for title, record in _filled_rows(data, source):
                sheets.setdefault(title, []).append(record)
                rows, size = rows + 1, size + len(record[1]) + sum(map(len, record[1]))
                if rows > LINES or size > SIZE:
                    raise Refused(f"{source} has more than {LINES:,} rows or {SIZE // 2**20} MB of text.", _SMALLER)
    except HeroError:
        raise
    except Exception:  # openpyxl has no error of its own for a bad file, and lets those of its parsers through
        raise Malformed(
            f"{source} is a workbook or an archive, but not a whole .xlsx file.",
            "Save the sheet as .xlsx or CSV, or unpack the archive, and name that file.",
        ) from None
    return sheets


def _filled_rows(data: bytes, source: str) -> Iterator[tuple[str, RawRow]]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = archive.infolist()
    if sum(part.file_size for part in parts if not part.filename.startswith("xl/media/")) > UNPACKED:
        raise Refused(f"{source} unpacks to more than {UNPACKED // 2**20} MB, without its pictures.", _SMALLER)
    if any(_STRICT in archive.read(part) for part in parts if part.filename == "xl/workbook.xml"):
        raise Refused(
            f"{source} was saved as a Strict Open XML Spreadsheet, which cannot be read.",
            "Save it again as an ordinary Excel Workbook (.xlsx), or as CSV.",
        )
    # One reading gives the results of formulas, and the other shows a formula whose result was never saved.
    results, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only, keep_links=False)
        for data_only in (True, False)
    )
    seen = 0
    for sheet in (each for each in results.worksheets if each.sheet_state == "visible"):
        title = names.clean_text(sheet.title[:40])
        for number, (cells, written) in enumerate(zip(_rows(sheet), _rows(formulas[sheet.title]), strict=True), 1):
            seen += len(cells) or 1
            if seen > CELLS:
                raise Refused(f"{source} has more than {CELLS:,} cells.", _SMALLER)
            texts = [_text(*pair, source) for pair in zip(cells, written, strict=True)]
            while texts and not texts[-1]:
                texts.pop()
            if texts:
                yield title, (number, texts)


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs record too small a size, which would hide rows
    return sheet.iter_rows()


def _text(cell: Any, written: Any, source: str) -> str:
    value = cell.value
    if value is None:
        if written.data_type == "f" and cell.data_type == "n":
            raise Malformed(
                f"{source}, cell {cell.coordinate}: its formula has no saved result.",
                "Open the workbook in a spreadsheet, and save it again.",
            )
        return ""
    if isinstance(value, datetime.date):  # what a spreadsheet makes of armour typed as 3/1
        return f"the date {value:%Y-%m-%d}"
    return spreadsheet.clean_cell(f"{value:.15g}" if isinstance(value, float) else str(value))
