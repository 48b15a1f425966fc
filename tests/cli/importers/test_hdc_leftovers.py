"""Every element and modifier, at any depth, is applied or told."""

import re

import pytest

from cli.importers.hdc import leftovers
from tests.cli.importers.hdc_accounts import unaccounted
from tests.cli.importers.hdc_files import adder, character, fifth, modifier, only, power, read, skill, tag

POWERS = (
    tag("VPP", modifier("COSMIC"), modifier("PRIVATELY", private="Yes"), id=1, name="Magic", levels=40),
    power(
        "ENERGYBLAST",
        "Storm",
        modifier("AOE", modifier("SELECTIVE", adder("DEEP")), adder("MOBILE"), option_alias="Radius"),
        modifier("CHARGES", adder("BOOSTABLE"), adder("CLIPS", levels=1), option_alias=4),
        modifier("FOCUS", adder("FRAGILE")),
        modifier("EXPLOSION", option_alias="Normal (Radius)"),
        modifier("NORANGEMODIFIER"),
        tag("NOTES", "Smells of rain"),
        levels=6,
        parentid=1,
        usestandardeffect="Yes",
    ),
    tag("MULTIPOWER", modifier("ACTIVATIONROLL", optionid=14), id=2, name="Tricks", basecost=30),
    power("FLASH", "Glare", adder("HEARINGGROUP"), levels=2, optionid="SIGHTGROUP", parentid=2),
    power("DARKNESS", "Smoke", modifier("ODD", tag("NOVELTY")), levels=3, parentid=2),
    power("COMPOUNDPOWER", "Brand", power("HKA", "", modifier("LINKED"), levels=1), power("IMAGES", "Glow")),
    power("ENDURANCERESERVE", "Mana", power("ENDURANCERESERVEREC", "", modifier("RARE"), levels=2), levels=9),
    tag("STR", modifier("STRANGE"), levels=5),
)
FILE = character(
    SWIMMING=2,
    powers="".join(POWERS),
    skills=tag("SKILL", adder("ARCTIC"), xmlid="SURVIVAL") + skill("DEFENSE_MANEUVER"),
    perks=tag("PERK", xmlid="MONEY"),
    disadvantages=tag("DISAD", adder("DICE", option_alias="2d6 damage"), xmlid="SUSCEPTIBILITY", input="Holy water"),
)


def test_every_element_is_applied_or_told():
    assert unaccounted(FILE) == []


def test_the_audit_finds_what_is_kept_quiet(monkeypatch):
    monkeypatch.setattr(leftovers, "describe", lambda entry: entry.alias)
    assert unaccounted(FILE) == ["ADDER Deep of Storm", "NOVELTY Novelty of Smoke"]


@pytest.mark.parametrize("kind", sorted(set(re.findall(r'<(?:MODIFIER|ADDER) XMLID="(\w+)"', FILE))))
def test_no_modifier_or_adder_could_be_swapped_unnoticed(kind):
    assert read(FILE.replace(f'XMLID="{kind}"', 'XMLID="UNHEARD_OF"')) != read(FILE)


def test_what_is_told_reads_plainly():
    assert read(FILE).left_out[:5] == (
        "Survival: Arctic.",
        "Magic: a Variable Power Pool of 40 points, and only powers that are written in it came in, Cosmic, Privately.",
        "Storm: part of Aoe (Selective (Deep); Mobile), part of Charges (Boostable), "
        "Standard Effect (each die counts as 3), the note 'Smells of rain'.",
        "Tricks: a Multipower of 30 points, and you judge which slots can be on together.",
        "Glare: Hearinggroup.",
    )


def test_a_command_on_the_sheet_suits_any_name():
    note = only(fifth(powers=power("FORCEWALL", "Wall", modifier("ODD"), pdlevels=8, edlevels=4))).traits[1]
    assert note.text == "To put Wall on the board: `object Wall 8 0 --ed 4 --while NAME:Wall`."


def test_however_much_is_left_out_it_all_fits_on_the_sheet():
    reading = fifth(powers="".join(power("CLINGING", f"Claw {n}", modifier("ODD")) for n in range(400)))
    assert " ".join(note.text for note in only(reading).traits) == " ".join(reading.left_out)
