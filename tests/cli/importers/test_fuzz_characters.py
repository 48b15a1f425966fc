"""Whatever is in a character file, it gives characters that the ledger accepts, or an error with a remedy."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cli.importers import hdc
from cli.importers.characters import read_characters
from cli.importers.spreadsheet import COLUMNS
from ledger import names
from ledger.commands.enlist import Enlist, Former
from ledger.errors import HeroError
from ledger.rules import gear
from tests.cli.importers.hdc_files import HOUSE, character, enlist, manoeuvre, modifier, only, play, power, tag

QUICK = settings(
    max_examples=100, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

ITEM_KINDS = """HKA RKA ENERGYBLAST HANDTOHANDATTACK EGOATTACK ARMOR FORCEFIELD DAMAGERESISTANCE COMBAT_LUCK
    MENTALDEFENSE COMPOUNDPOWER MULTIPOWER LIST STR DEX BODY PD ED DCV OCV RUNNING GROWTH DENSITYINCREASE MANEUVER
    EXTRADC COMBAT_LEVELS ACTING KNOWLEDGE_SKILL CUSTOMSKILL DEADLYBLOW LIGHTNING_REFLEXES_ALL AID DRAIN TRANSFER
    HEALING FLASH ENTANGLE TELEKINESIS ENDURANCERESERVE VULNERABILITY DAMAGEREDUCTION REGENERATION AUTOMATON SHRINKING
    POWERDEFENSE KBRESISTANCE POWERSKILL WEAPON_MASTER VPP MINDCONTROL TRANSFORM DISPEL DESOLIDIFICATION INVISIBILITY
    FORCEWALL DAMAGENEGATION ABSORPTION MISSILEDEFLECTION LIFESUPPORT FLIGHT GLIDING LEAPING PENALTY_SKILL_LEVELS
    MENTAL_COMBAT_LEVELS FINDWEAKNESS NAKEDMODIFIER"""
DETAIL_KINDS = """PLUSONEPIP PLUSONEHALFDIE MINUSONEPIP DOUBLE ARMORPIERCING AUTOFIRE CHARGES REDUCEDEND INCREASEDEND
    COSTSEND STRMINIMUM NOSTRBONUS NORANGE NND BOECV AOE RESISTANT HARDENED REALARMOR FOCUS ACTIVATIONROLL
    SECTIONAL_DEFENSES NOFIGURED ALWAYSON PENETRATING RANGED REQUIRESASKILLROLL CLIPS DELAYEDRETURNRATE REGENEXTRATIME
    MULTIPLIER NODEFINCREASE ENDURANCERESERVEREC MODIFIER LINKED AVAD DOESBODY STUNONLY EXPLOSION EXTRATIME PHYSICAL
    DAMAGEOVERTIME ONLYTOSTARTING ADDITIONALDEF ADDITIONALBODY REDUCEDPENETRATION DOUBLEKB NORANGEMODIFIER"""
NUMBERS = st.sampled_from(["0", "1", "1", "2", "2", "3.0", "7", "30", "199", "-1", "9999", ""])
WORDS = st.sampled_from(
    [
        *("", "fist", "Fist 2", "#", "-x", "Martial Arts", "a:b", "x" * 200, "\x9b\u202e", "Orc1-3", "6-14", "ED"),
        *("Locations 3-5, 99", "locations 18-3", "Only vs fire", "STR Min 12", "Ranged", "anatomy", "99999999999999"),
        *("[KILLINGDC]", "[NNDDC], Grab", "Dodge", "Strike, Target Falls", "DCV", "HALFEND", "FIVE", "+2", "--"),
        *("STR, BODY", "Sight", "5 Minutes", "2 x STUN", "Physical 50", "NOSTUN2", "EGO Roll", "11", "Grab", "+1 OCV"),
        *("Range Modifier", "Mental Defense", "Resistant", "HUGE", "STUN", "Energy", "ALL", "must do BODY", "OCV"),
    ]
)
ATTRIBUTES = st.fixed_dictionaries(
    {"levels": NUMBERS},
    optional=dict.fromkeys(
        ("pdlevels", "edlevels", "dc", "basecost", "weight", "quantity", "mdlevels", "range"), NUMBERS
    )
    | dict.fromkeys(
        ("name", "alias", "optionid", "option_alias", "comments", "input", "effect", "category", "dcv", "sfx"), WORDS
    )
    | dict.fromkeys(
        ("affects_total", "useweapon", "addstr", "add_modifiers_to_base", "use_end_reserve", "usestandardeffect"),
        st.sampled_from(["Yes", "No"]),
    )
    | dict.fromkeys(("id", "parentid"), st.sampled_from("12")),
)


def elements(tags, kinds, children):
    return st.builds(
        lambda element, kind, inside, attributes: tag(element, *inside, xmlid=kind, **attributes),
        st.sampled_from(tags),
        st.sampled_from(kinds.split()),
        st.lists(children, max_size=3),
        ATTRIBUTES,
    )


DETAILS = elements(["MODIFIER", "MODIFIER", "ADDER"], DETAIL_KINDS, st.just(tag("ADDER", xmlid="DOUBLE", levels=2)))
PARTS = elements(["POWER", "SKILL"], ITEM_KINDS, DETAILS)
SECTION = st.lists(elements(["POWER", "SKILL"], ITEM_KINDS, DETAILS | PARTS), max_size=4).map("".join)
CHARACTERS = st.builds(
    character,
    WORDS,
    st.sampled_from(["builtIn.Heroic.hdt", "builtIn.Heroic6E.hdt", ""]),
    STR=st.integers(-30, 90),
    powers=SECTION,
    equipment=SECTION,
)
CELLS = st.sampled_from(["", "", "Orc", "3", "3", "12", "0", "-1", "7,5", "2d6", "yes", '"', "9999", "a1-3"]) | st.text(
    max_size=4
)
ROSTERS = st.builds(
    lambda mark, header, rows: "\n".join(mark.join(row[: len(header) + 1]) for row in [["name", *header], *rows]),
    st.sampled_from(",;\t"),
    st.lists(st.sampled_from(COLUMNS[1:]), max_size=4, unique=True),
    st.lists(st.lists(CELLS, min_size=1, max_size=5), min_size=1, max_size=3),
)
SOUND_FILES = (
    character(
        STR=5,
        powers=power("HKA", "axe", modifier("STRMINIMUM", option_alias=9), levels=1),
        martialarts=manoeuvre("Cut", "Strike", dc=2, useweapon="Yes"),
    ),
    'name,count,load,weapon,damage,killing,armour\n"Orc, big",2,7.5,axe,1d6+1,yes,3/2\n',
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "file"


def outcome(path, data):
    """All that the GM would be shown. A file that is read is also enlisted, where nothing may go wrong."""
    path.write_bytes(data)
    try:
        reading = read_characters(path, HOUSE)
    except HeroError as error:
        return [error.message, error.hint]
    return [each.name for each in enlist(reading).characters.values()] + [line for kind in reading[1:] for line in kind]


def is_fit_to_show(lines):
    return all(re.search(r"\S", line) and names.printable(line) == line for line in lines)


@QUICK
@given(text=CHARACTERS)
def test_any_purchases(path, text):
    assert is_fit_to_show(outcome(path, text.encode()))


@settings(QUICK, max_examples=15)
@given(texts=st.lists(CHARACTERS, min_size=2, max_size=2))
def test_an_update_to_any_other_file_comes_to_what_that_file_gives(texts):
    try:
        old, new = (hdc.read(text, "zosia.hdc", "Zosia", HOUSE) for text in texts)
    except HeroError:
        return
    update = Enlist(new.recruits, update=True, former=(Former(("Zosia",), only(old)),))
    (updated,), (fresh,) = (state.characters.values() for state in (play(enlist(old), update).state, enlist(new)))
    assert (updated.sheet, set(updated.traits)) == (fresh.sheet, set(fresh.traits))
    assert sorted(map(names.key, gear.belongings(updated))) == sorted(map(names.key, gear.belongings(fresh)))


@QUICK
@given(text=ROSTERS)
def test_any_cells(path, text):
    assert is_fit_to_show(outcome(path, text.encode()))


@QUICK
@given(
    text=st.sampled_from(SOUND_FILES),
    encoding=st.sampled_from(["utf-8", "utf-16"]),
    at=st.integers(0, 600),
    lost=st.sampled_from([0, 1, 2, 10, 10_000]),
    noise=st.binary(max_size=4),
)
def test_any_damage_to_a_sound_file(path, text, encoding, at, lost, noise):
    data = text.encode(encoding)
    at %= len(data)
    assert is_fit_to_show(outcome(path, data[:at] + noise + data[at + lost :]))
