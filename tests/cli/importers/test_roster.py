"""CSV rosters, as people save them."""

from pathlib import Path

import pytest

from cli.importers import roster, spreadsheet
from cli.importers.characters import read_characters
from cli.importers.reading import Reading
from ledger.commands.recruits import Recruit
from ledger.errors import HeroError
from ledger.model.sheet import Armour, Weapon
from tests.cli.importers.hdc_files import HOUSE, enlist, only

CLEAN = (
    "name,side,count,STR,load,weapon,damage,killing,armour\n"
    "Goblin,foes,2,-5,7.5,spear,1d6-1,yes,2\n"
    '"Grük, Chief",,1,18,,ogre\'s club,4.5d6,no,\n'
)
EXPECTED = Reading(
    (
        Recruit(
            "Goblin",
            {"side": "foes", "STR": -5, "load": "7.5"},
            2,
            (Weapon("spear", "1d6-1", killing=True),),
            (Armour("armour", 2, 2),),
        ),
        Recruit("Grük, Chief", {"STR": 18}, None, (Weapon("ogre's club", "4½d6"),)),
    )
)


def separated(mark):
    return CLEAN.replace(",", mark).replace(f"k{mark} C", "k, C")


def read(text, name=None):
    return roster.read(spreadsheet.read_csv(text, "foes.csv"), name)


def test_a_roster_is_enlisted():
    names = [character.name for character in enlist(read(CLEAN)).characters.values()]
    assert names == ["Goblin1", "Goblin2", "Grük, Chief"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(tmp_path, encoding, ending):
    (tmp_path / "foes.txt").write_bytes(CLEAN.replace("\n", ending).encode(encoding))
    reading = read_characters(tmp_path / "foes.txt", HOUSE)
    assert reading._replace(notes=()) == EXPECTED
    assert ["read as Windows-1252" in note for note in reading.notes] == [True] * (encoding == "cp1252")


@pytest.mark.parametrize(
    ("saved", "name"),
    [
        (b"name,STR\r\nAnn,12\r\n\x1a", "Ann"),
        ("name\r\nZoë\r\n\x1a".encode("utf-16"), "Zoë"),
        (b"BMX gang\nname,STR\nAnn,12\n", "Ann"),
        (b"MZ's foes\nname,STR\nAnn,12\n", "Ann"),
        ("name,STR\r\nŁucja,12\r\n".encode("cp1250"), "Łucja"),
        ("name,STR\r\nИван,12\r\n".encode("cp1251"), "Иван"),
    ],
)
def test_text_is_known_for_what_it_is(tmp_path, monkeypatch, saved, name):
    monkeypatch.setattr("locale.getencoding", lambda: "UTF-8")
    (tmp_path / "foes.csv").write_bytes(saved)
    assert [each.name for each in read_characters(tmp_path / "foes.csv", HOUSE).recruits] == [name]


@pytest.mark.parametrize(("page", "name"), [(1252, "Irène"), (1250, "Győző"), (1254, "Ayşe")])
def test_on_windows_the_computers_own_code_page_is_taken_and_named(hero, monkeypatch, page, name):
    monkeypatch.setattr("locale.getencoding", lambda: f"cp{page}")
    Path("foes.csv").write_bytes(f"name\n{name}\n".encode(f"cp{page}"))
    assert f"foes.csv was read as Windows-{page}" in hero.ok("add foes.csv")
    assert hero.character(name)["name"] == name
    Path("foes.hero").write_bytes(f"note {name}\n".encode(f"cp{page}"))
    assert f"foes.hero was read as Windows-{page}" in hero("run foes.hero").err


FORMS = {
    "semicolons and decimal commas": separated(";").replace(".", ","),
    "tabs": separated("\t"),
    "a separator line": "sep=;\n" + separated(";"),
    "quoted decimal commas": CLEAN.replace("7.5", '"7,5"'),
    "letter case": CLEAN.replace("name,side,count,STR", "NAME,Side,Count,str").replace("yes", "TRUE"),
    "other headings": CLEAN.replace("armour", "Armor").replace("load", "Load (kg)").replace("STR", "Strength"),
    "stray spaces": separated(" ,\xa0").replace('"Grük', ' "Grük'),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n") + ",,,\n" * 100_000,
    "a title": 'Name of the "lair, part 2\n\n' + CLEAN,
    "a margin": "," + CLEAN.replace("\n", "\n,"),
    "curly quotes": CLEAN.replace('"G', "“G").replace('f"', "f”").replace("'", "’"),
    "dashes": CLEAN.replace("-", "–").replace(",,1", ",—,1"),
    "spreadsheet numbers": CLEAN.replace(",18", ",18.0").replace("-5", "'-5"),
    "exponents": CLEAN.replace(",18", ",1.80E+01").replace("7.5", "7.500E+00").replace(",2", ",2e0"),
    "remarks and a second header": CLEAN.replace("\n", "\n# remark\n") + CLEAN.splitlines()[0],
    "pasted from a chat": "```\n" + CLEAN.replace("Goblin", "\x1b[32mGoblin\x1b[0m") + "```\n",
    "K for killing": CLEAN.replace("1d6-1,yes", "1d6-1K,"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(form):
    assert read(FORMS[form]) == EXPECTED


@pytest.mark.parametrize(
    ("cell", "armour"),
    [("3/2", (Armour("armour", 3, 2),)), ("boiled leather (3)", (Armour("boiled leather", 3, 3),)), ("0", ())],
)
def test_armour(cell, armour):
    assert only(read(f"name,armour\nOrc,{cell}")).armour == armour


def test_what_is_passed_over_or_assumed_is_reported():
    reading = read("name,count,damage,notes\nOrc,2,3d6,angry\nImp,0\nBystander\nTotal,2")
    assert [recruit.name for recruit in reading.recruits] == ["Orc", "Bystander"]
    assert reading.left_out[0] == "The unknown column 'notes'."
    assert reading.left_out[1:] == ("Line 3, Imp, whose count is 0.", "Line 5, a row of totals.")
    assert reading.guessed == (
        "There is no `killing` column, so damage with no K after it is normal.",
        "Line 4 has only a name: Bystander is an ordinary person.",
    )


@pytest.mark.parametrize(
    "heading",
    [
        "COM",
        "Age",
        "Gender",
        "Points",
        "Size",
        "PER",
        "Sex",
        "ID",
        "Exp",
        "Power",
        "Race",
        "Player",
        "Height",
        "Weight",
        "Notes",
        "Skills",
        "rPD",
        "Weapon 2",
        "Climbing",
    ],
)
def test_an_ordinary_extra_column_is_reported_and_passed_over(heading):
    reading = read(f"name,{heading},STR\nOrc,8,15")
    assert reading.recruits == (Recruit("Orc", {"STR": 15}),)
    assert reading.left_out == (f"The unknown column '{heading}'.",)


@pytest.mark.parametrize(
    ("slip", "meant"),
    {"armuor": "armour", "wepon": "weapon", "DEZ": "DEX", "DP": "PD", "STNU": "STUN", "Strenght": "STR"}.items(),
)
def test_a_slip_in_a_heading_is_refused(slip, meant):
    with pytest.raises(HeroError, match=f"no column '{slip}'") as caught:
        read(f"name,{slip}\nOrc,3")
    assert f"Did you mean {meant}?" in caught.value.hint


def test_init_is_initiative_and_a_name_is_never_a_number():
    assert read("name,Init,load\n1E2,2,2.5E+00").recruits == (Recruit("1E2", {"initiative": 2, "load": "2.5"}),)


def test_only_a_single_row_can_be_renamed():
    assert only(read("name,STR\nOrc,15", "Brute")).name == "Brute"
    with pytest.raises(HeroError, match="several characters"):
        read(CLEAN, "Brute")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name,DXE\nOrc,1", "line 1: a roster has no column 'DXE'. Did you mean DEX?"),
        ("nmae,STR,DEX\nOrc,1,1", "Did you mean name?"),
        ("Orc,15", "no header with a `name` column"),
        ("name,STR", "a header and no characters"),
        ("name,STR,str\nOrc,1,2", "two STR columns"),
        ("Lair\n\nname,STR\nOrc,strong", "line 4: STR must be a whole number, not 'strong'"),
        ("name,STR\n,12", "line 2: the row has no name"),
        ("name,load\nOrc,7,5", "line 2: '5' is under no column"),
        ("name;load\nOrc;1,250", "'1,250' could have thousands or decimals"),
        ("name;END\nOrc;1.000", "'1.000' could have thousands or decimals"),
        ('name,STR\n"Orc,12\nImp,3', "line 2: a double quote is never closed"),
        ("name,count\nOrc,2\norc2,", "line 3: orc2 is also on line 2"),
        ("name,count\nOrc,201", "count cannot be 201"),
        ("name,count\n" + "".join(f"{name},200\n" for name in "abcdef"), "line 7: The number of characters"),
        ("name,weapon\nOrc,axe", "the weapon 'axe' has no damage"),
        ("name,damage\nOrc,2d8", "six-sided"),
        ("name,damage,killing\nOrc,2d6,maybe", "killing must be yes or no, not 'maybe'"),
        ("name,damage,killing\nOrc,2d6K,no", "disagree"),
        ("name,armour\nOrc,plate", "armour must be a whole number, not 'plate'"),
        ("name\n" + "x" * 10_001, "line 2: it is longer than 10,000"),
        ("name\n" + "x\n" * 20_001, "more than 20,000 lines"),
        ("name\n" + ("x" + "," * 9_000 + "\n") * 200, "1 MB of text"),
        ("name" + ",note" * 200, "more than 200 columns"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_roster_is_refused_with_its_place_and_cause(text, said):
    with pytest.raises(HeroError, match=r"^foes\.csv") as caught:
        read(text)
    assert said in f"{caught.value.message} {caught.value.hint}"
