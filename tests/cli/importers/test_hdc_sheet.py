"""Characteristics, load, skills and talents."""

import shlex

import pytest

from ledger.commands.enlist import Enlist
from ledger.commands.injuries import Adjust
from tests.cli.importers.hdc_files import character, enlist, fifth, modifier, only, play, power, read, sixth, skill, tag


def values(reading, keys):
    return [only(reading).values.get(key) for key in keys.split()]


def test_fifth_edition_figures_each_term_rounded_half_up():
    reading = fifth(STR=3, DEX=9, CON=5, BODY=2, EGO=4, PD=1, SPD=1, END=3, RUNNING=2)
    assert values(reading, "PD ED SPD REC END STUN OCV DCV OMCV running") == [4, 3, 3, 6, 33, 27, 6, 6, 5, "8in"]
    assert values(reading, "side species load") == [None, None, None]


def test_sixth_edition_figures_nothing_and_runs_in_metres():
    reading = sixth(STR=10, DEX=10, OCV=2, DMCV=2, STUN=5, RUNNING=3)
    assert values(reading, "PD SPD REC END STUN OCV DCV OMCV DMCV running") == [2, 2, 4, 20, 25, 5, 3, 3, 5, "15m"]
    assert reading.guessed == ()


def test_a_value_below_its_least_is_raised():
    reading = fifth(STR=-20, PD=-1, BODY=-10)
    assert values(reading, "STR PD BODY") == [-10, 0, 1]
    assert reading.guessed == ("BODY comes to 0: raised to 1.", "PD comes to -1: raised to 0.")


def test_an_automaton_has_no_ego():
    assert values(read(character(template="builtIn.Automaton.hdt")), "EGO DMCV") == [0, 0]


def test_characteristics_bought_as_powers_feed_the_figured_ones():
    powers = tag("STR", levels=13) + tag("DEX", levels=5) + tag("CON", modifier("NOFIGURED"), levels=10)
    assert values(fifth(DEX=5, powers=powers), "STR PD SPD OCV CON END STUN") == [23, 5, 3, 7, 20, 20, 27]


def test_a_power_in_the_second_number_is_counted_and_said_to_be():
    reading = sixth(powers=tag("RUNNING", name="Boots", levels=8, affects_primary="No", affects_total="Yes"))
    assert values(reading, "running") == ["20m"]
    assert reading.guessed == ("Boots (Running +8) is counted as switched on.",)


@pytest.mark.parametrize(
    "powers",
    [
        tag("DEX", name="Haste", levels=10, affects_total="No"),
        tag("MULTIPOWER", id=1) + tag("DEX", name="Haste", levels=10, parentid=1),
        tag("LIST", id=1) + tag("VPP", id=1) + tag("DEX", name="Haste", levels=10, parentid=1),
    ],
)
def test_a_power_that_is_off_can_be_sustained(powers):
    reading = fifth(powers=powers)
    assert values(reading, "DEX") == [10]
    assert [(each.name, each.gives, each.end) for each in only(reading).weapons] == [("Haste", ("DEX+10", "SPD+1"), 0)]


def test_growth_and_density_count_only_when_always_on():
    reading = fifth(
        powers=power("GROWTH", "", modifier("ALWAYSON"), levels=3) + power("DENSITYINCREASE", "Stone", levels=1)
    )
    assert values(reading, "STR BODY STUN DCV PD") == [25, 13, 23, 1, 2]
    assert [(each.name, each.gives) for each in only(reading).weapons] == [
        ("Stone", ("STR+5", "PD+1", "ED+1", "KBR+1"))
    ]


@pytest.mark.parametrize(
    ("limitations", "expected"),
    [
        ("", [25, 5, 5, 3]),
        (modifier("NOSTRINCREASE"), [10, 5, 5, 3]),
        (modifier("NODEFINCREASE", optionid="PDED"), [25, 2, 2, 3]),
        (modifier("NODEFINCREASE", optionid="ED", option_alias="does not provide ED"), [25, 5, 2, 3]),
    ],
)
def test_density_increase_heeds_its_own_limitations(limitations, expected):
    reading = fifth(powers=power("DENSITYINCREASE", "", modifier("ALWAYSON"), limitations, levels=3))
    assert (values(reading, "STR PD ED KBR"), reading.left_out) == (expected, ())


def test_experience_comes_in():
    text = character().replace("<CHARACTER_INFO", '<BASIC_CONFIGURATION EXPERIENCE="12"/><CHARACTER_INFO')
    assert values(read(text), "xp") == [12]


def test_the_load_is_what_is_carried_in_kg():
    gear = power("X", "anvil", weight=220.462, carried="No") + power("X", "torch", weight=2.20462, quantity=3)
    reading = fifth(equipment=gear + power("X", "pack", weight=11.0231))
    assert values(reading, "load") == ["8"]
    assert "torch x3" in reading.guessed[0]


def test_skills_have_their_rolls():
    skills = (
        skill("ACTING", alias="Playacting", characteristic="PRE", levels=1),
        skill("CLIMBING", alias="Climbing", characteristic="DEX", familiarity="Yes"),
        skill("RIDING", alias="Riding", characteristic="DEX", proficiency="Yes"),
        skill("PROFESSIONAL_SKILL", alias="PS", name="Cook", familiarity="Yes", everyman="Yes"),
        skill("KNOWLEDGE_SKILL", alias="KS", input="Orc Anatomy", characteristic="GENERAL", levels=2),
        skill("CUSTOMSKILL", name="Juggling", roll=14),
        skill("CLIMBING", alias="climbing", characteristic="DEX"),
    )
    assert dict(only(fifth(PRE=8, skills="".join(skills))).skills) == {
        "Acting": 14,
        "Climbing": 11,
        "Riding": 10,
        "PS:Cook": 11,
        "KS:Orc Anatomy": 13,
        "anatomy:orc": 13,
        "Juggling": 14,
    }


def test_only_lightning_reflexes_for_all_actions_count():
    talents = tag("TALENT", xmlid="LIGHTNING_REFLEXES_ALL", levels=2, optionid="ALL")
    talents += tag("TALENT", xmlid="LIGHTNING_REFLEXES_ALL", name="Quick bow", levels=5, optionid="SINGLE")
    reading = sixth(talents=talents)
    assert values(reading, "initiative") == [2]
    assert reading.left_out == ("Talents: Quick bow (Lightning Reflexes All 5).",)


@pytest.mark.parametrize("name", ["Vex", "Vex d'Or", 'Vex "$5" the Cheap!'])
def test_a_shell_reads_the_commands_right(name):
    reading = read(character(powers=power("FORCEWALL", "Ice Wall", pdlevels=8, edlevels=8)), name)
    assert [shlex.split(line.partition(": hero ")[2]) for line in reading.to_finish] == [
        ["sustain", name, "Ice Wall", "--end", "4"],
        ["object", "Ice Wall", "8", "0", "--ed", "8", "--while", f"{name}:Ice Wall"],
    ]


def test_whatever_is_not_understood_is_named():
    reading = fifth(
        MANA=5,
        powers=power("MINDSCAN", "Seek", alias="Mind Scan", levels=6) + power("NEWFANGLED"),
        skills=skill("LANGUAGES", alias="Language") + skill("DEFENSE_MANEUVER"),
        disadvantages=tag("DISAD", xmlid="SUSCEPTIBILITY", input="Fire") + tag("DISAD", xmlid="HUNTED"),
    )
    assert reading.left_out == (
        "Powers: Seek (Mind Scan 6d6), Newfangled.",
        "Skills: Defense Maneuver.",
        "Disadvantages: Susceptibility (Fire).",
        "Characteristics: Mana 5.",
        "Of no use in combat: Language, Hunted.",
    )
    assert tuple(note.text for note in only(reading).traits) == reading.left_out


def test_an_update_changes_the_sheet_and_keeps_the_wounds():
    hurt = play(enlist(fifth(powers=power("HKA", "axe", levels=1))), Adjust("Zosia", stun=-6, body=-2), 3).state
    newer = fifth(BODY=4, powers=power("HKA", "sword", levels=2))
    (zosia,) = play(hurt, Enlist(newer.recruits, update=True), 4).state.characters.values()
    assert (zosia.stun, zosia.body, [weapon.name for weapon in zosia.weapons]) == (18, 12, ["sword"])
