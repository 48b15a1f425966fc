"""Encodings, editions, names, and the files that are refused."""

import codecs

import pytest

from cli.importers.characters import read_characters
from cli.importers.hdc import document, items
from ledger import limits
from ledger.errors import HeroError, Refused
from tests.cli.importers.hdc_files import HOUSE, character, fifth, modifier, only, power, read, tag


@pytest.mark.parametrize(
    ("declared", "mark", "encoding"),
    [
        ("UTF-16", codecs.BOM_UTF16_BE, "utf-16-be"),
        ("UTF-16", codecs.BOM_UTF16_LE, "utf-16-le"),
        ("UTF-16", b"", "utf-16-be"),
        ("UTF-16", b"", "utf-16-le"),
        ("UTF-16", b"", "utf-8"),
        ("UTF-8", codecs.BOM_UTF8, "utf-8"),
        ("ISO-8859-1", b"", "latin-1"),
    ],
)
def test_every_encoding_gives_the_same_character(tmp_path, declared, mark, encoding):
    text = character("Zoë", STR=5)
    path = tmp_path / "no-suffix"
    path.write_bytes(mark + f'<?xml version="1.0" encoding="{declared}"?>\r\n{text}'.encode(encoding))
    reading = read_characters(path, HOUSE)
    assert reading._replace(notes=reading.notes[encoding == "latin-1" :]) == read(text)  # that one is named


def test_an_old_file_names_its_template_in_the_configuration():
    text = character(template="").replace(
        "<CHARACTER_INFO", '<BASIC_CONFIGURATION TEMPLATE="builtIn.Normal6E.hdt"/><CHARACTER_INFO'
    )
    assert read(text).notes[0].startswith("Zosia is 6th edition")


def test_the_characteristics_outrank_a_custom_templates_name():
    reading = read(character(template="OurGame6E.hdt", COM=0, DEX=8))
    assert only(reading).values["OCV"] == 6
    assert "custom template" in reading.guessed[0]


def test_an_embedded_template_gives_the_edition_and_nothing_else():
    inner = character("Decoy", STR=50, powers=power("HKA", "decoy", levels=3))
    template = tag("TEMPLATE", tag("CHARACTERISTICS", tag("STR", base=5)), inner).replace(
        "<TEMPLATE", '<TEMPLATE extends="builtIn.Heroic6E.hdt"', 1
    )
    reading = read(character(template="", DEX=8).removesuffix("</CHARACTER>") + template + "</CHARACTER>")
    recruit = only(reading)
    assert (recruit.name, recruit.values["STR"], recruit.values["OCV"], recruit.weapons) == ("Zosia", 10, 3, ())
    assert "custom template" in reading.guessed[0]


def test_an_unknown_edition_is_a_guess():
    assert read(character(template="")).guessed == ("The file does not say its edition: read as 5th.",)


def test_a_portrait_is_skipped():
    assert fifth(image=f"<![CDATA[{'QUJD' * 500_000}]]>") == fifth()


@pytest.mark.parametrize(
    ("written", "name"),
    [("", "zosia"), ("#1 Fan", "1 Fan"), ("Unit 7-9", "Unit 7/9"), ("x" * 500, "x" * 112), ("A\x9b\u202eB", "A B")],
)
def test_a_name_is_made_usable(written, name):
    assert only(read(character(written))).name == name


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (character("Wagon", "builtIn.Vehicle6E.hdt"), "Wagon is a vehicle"),
        (character("Keep", "builtIn.Base.hdt"), "Keep is a base"),
        (character("Barge", "Ours.hdt", SIZE=3), "Barge is a vehicle"),
        (character("Oracle", "builtIn.AI.hdt"), "Oracle is an AI"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + character(), "XML entities"),
        (character()[:-20], "cut off at line 1"),
        ("<CHARACTER>\n<A></B>", "broken at line 2: mismatched tag"),
        ("<PREFAB/>", "not a HERO Designer character"),
        ("name,STR", "it is not XML"),
        ("<A>" * (limits.XML_DEPTH + 1), "nested more than 60 deep"),
        ("<A>" + "<B/>" * document.ELEMENTS, "more than 100,000 XML elements"),
        (character(powers="<POWER/>" * (items.ITEMS + 1)), "more than 2,000 skills"),
        (character(powers=power("HKA", "axe", modifier("X") * 101)), "axe has more than 100 modifiers"),
        (character(powers="".join(tag("LIST", id=n + 1, parentid=n) for n in range(70))), "lists are nested"),
        (character(powers=power("HKA", "axe", levels="two")), "LEVELS of axe must be a number, not 'two'"),
        (character(powers=power("HKA", "axe", levels=201)), "dice of axe cannot be 201"),
        (character(STR=10**9), "cannot be 1000000000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(text, cause):
    with pytest.raises(HeroError, match=f"^zosia.hdc: .*{cause}") as caught:
        read(text)
    assert caught.value.hint


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "is empty"), (b"PK\x03\x04\x00", "is a workbook"), (b"name\n" * 100 + b"\0", "is not a text file")],
)
def test_a_file_of_neither_kind_is_refused(tmp_path, data, cause):
    (tmp_path / "foes.csv").write_bytes(data)
    with pytest.raises(Refused, match=f"foes.csv {cause}"):
        read_characters(tmp_path / "foes.csv", HOUSE)
