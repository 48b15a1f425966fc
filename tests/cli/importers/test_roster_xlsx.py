"""Rosters in Excel workbooks."""

import datetime
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from cli.importers import workbook as workbook_reader
from cli.importers.characters import read_characters
from ledger.errors import HeroError
from tests.cli.importers.hdc_files import HOUSE
from tests.cli.importers.test_roster import EXPECTED

ROWS = [
    ["name", "side", "count", "STR", "load", "weapon", "damage", "killing", "armour"],
    ["Goblin", "foes", 2, -5, 7.500000000000001, "spear", "1d6-1", True, 2.0],
    ["Grük,\nChief", None, "1", 18, None, "ogre's club", "4.5d6", False],
]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def edited(data, old, new):
    """The workbook with its XML changed, for what openpyxl does not write."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as before, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as after:
        assert any(old in before.read(part) for part in before.namelist())
        for part in before.namelist():
            after.writestr(part, before.read(part).replace(old, new))
    return file.getvalue()


def read(data, folder):
    (folder / "foes.xlsx").write_bytes(data)
    return read_characters(folder / "foes.xlsx", HOUSE)


FORMS = {
    "plain": lambda: workbook(foes=ROWS),
    "a title and a margin": lambda: workbook(foes=[["The lair"], [], *([None, *row] for row in ROWS)]),
    "after a hidden sheet": lambda: workbook(hidden=[["name"], ["Ghost"]], foes=ROWS),
    "a wrong size recorded": lambda: edited(workbook(foes=ROWS), b'ref="A1:I3"', b'ref="A1:A1"'),
    "a formula": lambda: edited(workbook(foes=ROWS), b"<v>18</v>", b"<f>9*2</f><v>18</v>"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_workbook_reads_as_the_csv_does(tmp_path, form):
    assert read(FORMS[form](), tmp_path) == EXPECTED


def test_other_sheets_are_reported(tmp_path):
    reading = read(workbook(plot=[["It was a dark night"]], foes=ROWS), tmp_path)
    assert reading == EXPECTED._replace(left_out=("The sheet 'plot': only 'foes' was read.",))


def test_add_takes_a_workbook_with_or_without_the_option(hero):
    Path("lair.xlsx").write_bytes(workbook(foes=ROWS))
    assert hero.ok("add --file lair.xlsx --dry-run").startswith(hero.ok("add lair.xlsx"))
    assert hero.json("sheet Goblin2")["load"] == 7.5


BAD = {
    "row 3: STR must be a whole number": lambda: workbook(foes=[[], ["name", "STR"], ["Orc", "#DIV/0!"]]),
    "not 'the date 2026-03-01'": lambda: workbook(foes=[["name", "armour"], ["Orc", datetime.date(2026, 3, 1)]]),
    "cell B2: its formula has no saved result": lambda: workbook(foes=[["name", "STR"], ["Orc", "=9*2"]]),
    "row 1: a roster has no column 'nmae'": lambda: workbook(foes=[["nmae", "STR", "DEX"]]),
    "no header with a `name` column": workbook,
    "not a whole .xlsx file": lambda: workbook(foes=ROWS)[:-100],
    "is a workbook or an archive": lambda: edited(workbook(foes=ROWS), b"</sheetData>", b""),
    "old .xls form": lambda: b"\xd0\xcf\x11\xe0\x00",
    "unpacks to more than 8 MB": lambda: edited(workbook(foes=ROWS), b"Goblin", b"x" * workbook_reader.UNPACKED),
    "1 MB of text": lambda: workbook(foes=[["x" * 1000] * 100] * 11),
    "more than 1,000 cells": lambda: edited(workbook(foes=ROWS), b'<row r="3"', b'<row r="999999999"'),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_workbook_is_refused_with_its_cause(tmp_path, monkeypatch, cause):
    if "cells" in cause:
        monkeypatch.setattr(workbook_reader, "CELLS", 1_000)
    with pytest.raises(HeroError, match=r"foes\.xlsx") as caught:
        read(BAD[cause](), tmp_path)
    assert cause in caught.value.message
    assert caught.value.hint


def test_a_strict_open_xml_workbook_is_named(tmp_path):
    ordinary = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    strict = edited(workbook(foes=ROWS), ordinary, b"http://purl.oclc.org/ooxml/spreadsheetml/main")
    (tmp_path / "foes.xlsx").write_bytes(strict)
    with pytest.raises(HeroError, match="Strict Open XML"):
        read_characters(tmp_path / "foes.xlsx", HOUSE)
