"""Armour and its coverage, force fields, Damage Resistance, shields and Combat Luck."""

import pytest

from ledger.model.sheet import Armour, Weapon
from ledger.rules.locations import show_coverage
from ledger.rules.switches import PRESETS
from tests.cli.importers.hdc_files import adder, character, fifth, modifier, only, power, read, sixth, tag


def mail(*children, kind="ARMOR", name="mail", **attributes):
    return power(kind, name, *children, pdlevels=6, edlevels=4, levels=10, **attributes)


@pytest.mark.parametrize(
    ("child", "covered"),
    [
        (modifier("ACTIVATIONROLL", comments="location 3 - 4,9–12, and 18"), "3-4,9-12,18"),
        (modifier("ACTIVATIONROLL", comments="9 to 13"), "9-13"),
        (modifier("REQUIRESASKILLROLL", comments="Locations 8-15"), "8-15"),
        (modifier("SECTIONAL_DEFENSES", option_alias="Cuirass (Protects Locations 9-13"), "9-13"),
        (modifier("SECTIONAL_DEFENSES", option_alias="Locations 9-13", comments="Locations 10"), "10"),
        (tag("NOTES", "Made in 1204. (Locations 17-18, 6) Weighs 9 lb"), "6,17-18"),
        (tag("NOTES", "Locations: head and chest"), "3-5,10-11"),
        (tag("NOTES", "Its location is a secret"), "all"),
    ],
)
def test_coverage_is_found_wherever_it_is_written(child, covered):
    reading = fifth(equipment=mail(child, modifier("REALARMOR")))
    assert show_coverage(only(reading).armour[0].locations) == covered
    assert (reading.notes, reading.guessed, reading.to_finish) == ((), (), ())
    assert len(reading.left_out) == ("1204" in child or "secret" in child)


def test_partly_readable_coverage_is_a_guess():
    reading = fifth(powers=mail(modifier("ACTIVATIONROLL", comments="locations 9-11, elbow, 40")))
    assert reading.guessed == ("mail: locations 9-11, from 'locations 9-11, elbow, 40'.",)


@pytest.mark.parametrize("text", ["locations 20-30", "Not locations 3-5"])
def test_armour_with_unusable_coverage_is_off(text):
    reading = fifth(powers=mail(modifier("ACTIVATIONROLL", comments=text)))
    assert only(reading).unequipped == ("mail",)
    assert text in reading.guessed[0]


@pytest.mark.parametrize(
    ("roll", "activation"),
    [
        (modifier("ACTIVATIONROLL", option_alias="11-"), 11),
        (modifier("ACTIVATIONROLL", adder("BURNOUT"), optionid=11), None),
        (modifier("REQUIRESASKILLROLL", adder("EVERYPHASE"), optionid=14), 14),
        (modifier("REQUIRESASKILLROLL", optionid=14), None),
    ],
)
def test_a_roll_without_locations_is_made_for_each_hit_or_reported(roll, activation):
    reading = fifth(powers=mail(roll))
    assert (only(reading).armour[0].activation, bool(reading.left_out)) == (activation, activation is None)


def test_real_armour_is_worn_and_a_hide_is_innate():
    powers = mail(modifier("MASS"), modifier("HARDENED", levels=2)) + mail(name="hide")
    assert only(fifth(powers=powers)).armour == (Armour("mail", 6, 4, hardened=2), Armour("hide", 6, 4, innate=True))


def test_a_fifth_edition_force_field_must_be_sustained():
    reading = fifth(powers=power("FORCEFIELD", "Ward of Ice", pdlevels=10, edlevels=10))
    assert only(reading).armour == (Armour("Ward of Ice", 10, 10, innate=True, power="Ward of Ice"),)
    assert only(reading).weapons == (Weapon("Ward of Ice", "0", sustained=True, end=2),)


def test_without_hit_locations_a_roll_stands_for_the_part_that_armour_covers():
    vest = power("ARMOR", "vest", modifier("ACTIVATIONROLL", optionid="10", comments="Locations 11-13"), pdlevels=4)
    located, rolled = (only(read(character(powers=vest), rules=PRESETS[name])) for name in ("house", "champions"))
    assert [(each.armour[0].locations, each.armour[0].activation) for each in (located, rolled)] == [
        ((11, 12, 13), None),
        ((), 10),
    ]


@pytest.mark.parametrize(
    ("edition", "children"),
    [(sixth, ""), (fifth, modifier("REDUCEDEND", optionid="ZERO")), (fifth, modifier("REALARMOR"))],
)
def test_other_force_fields_cost_no_end(edition, children):
    assert only(edition(powers=mail(children, kind="FORCEFIELD"))).armour[0].power is None


def test_damage_resistance_adds_nothing():
    recruit = only(fifth(PD=6, powers=power("DAMAGERESISTANCE", "tough", pdlevels=5, edlevels=5)))
    assert (recruit.values["PD"], recruit.values["ED"]) == (3, 0)
    assert recruit.armour == (Armour("tough", 5, 2, innate=True),)


@pytest.mark.parametrize(("to_base", "natural", "resistant"), [("No", 2, 4), ("Yes", 0, 6)])
def test_resistant_pd_is_armour(to_base, natural, resistant):
    recruit = only(sixth(powers=tag("PD", modifier("RESISTANT"), alias="PD", levels=4, add_modifiers_to_base=to_base)))
    assert (recruit.values["PD"], recruit.armour) == (natural, (Armour("Resistant PD", resistant, 0, innate=True),))


def test_a_shield_gives_dcv_and_a_bash():
    slots = tag("DCV", levels=2, parentid=7) + power("HANDTOHANDATTACK", "bash", levels=2, parentid=7)
    recruit = only(sixth(equipment=tag("MULTIPOWER", id=7, name="buckler") + slots))
    assert (recruit.values["DCV"], recruit.armour) == (3, (Armour("buckler", 0, 0, dcv=2),))
    assert ([weapon.name for weapon in recruit.weapons], recruit.unequipped) == (["bash"], ())


def test_a_compound_shield_protects_whether_or_not_it_strikes():
    parts = power("HKA", levels=1), tag("SKILL", xmlid="COMBAT_LEVELS", optionid="DCV", levels=1)
    recruit = only(fifth(equipment=power("COMPOUNDPOWER", "targe", *parts)))
    assert (recruit.weapons[0].dcv, recruit.armour) == (0, (Armour("targe DCV", 0, 0, dcv=1),))


@pytest.mark.parametrize(
    "powers",
    [
        mail(affects_total="No"),
        mail(carried="No"),
        mail(modifier("LIMITEDPOWER", option_alias="Only vs. fire")),
        mail(modifier("MODIFIER", alias="Only in moonlight")),
        mail(modifier("CHARGES", option_alias=2)),
        tag("MULTIPOWER", id=1) + mail(parentid=1),
    ],
)
def test_armour_that_does_not_always_count_is_off(powers):
    reading = fifth(powers=powers)
    assert only(reading).unequipped == ("mail",)
    assert reading.to_finish[0].endswith(": hero equip Zosia mail")


@pytest.mark.parametrize(("edition", "defence"), [(fifth, 8), (sixth, 5)])
def test_combat_luck_and_mental_defence(edition, defence):
    luck = tag("TALENT", xmlid="COMBAT_LUCK", levels=2)
    values = only(edition(EGO=5, talents=luck, powers=power("MENTALDEFENSE", levels=5))).values
    assert (values["luck"], values["MD"]) == (2, defence)


@pytest.mark.parametrize("edition", [fifth, sixth])
def test_power_defence_flash_defence_and_knockback_resistance(edition):
    powers = (
        power("POWERDEFENSE", levels=4),
        power("FORCEFIELD", "", modifier("REDUCEDEND", optionid="ZERO"), pdlevels=1, powdlevels=3),
        power("FLASHDEFENSE", levels=5, optionid="SIGHTGROUP"),
        power("FLASHDEFENSE", levels=9, optionid="HEARINGGROUP"),
        power("KBRESISTANCE", levels=6),
    )
    values = only(edition(powers="".join(powers))).values
    assert (values["PowD"], values["FlashD"], values["KBR"]) == (7, 5, 6)


@pytest.mark.parametrize(
    ("points", "named", "resistant"), [(16, "", (10, 6)), (8, "PD and ED", (4, 4)), (8, "PD", (8, 0))]
)
def test_resistant_bought_by_itself_moves_natural_defence_to_armour(points, named, resistant):
    naked = power("NAKEDMODIFIER", "Hide", modifier("RESISTANT"), levels=points, input=named)
    recruit = only(sixth(PD=8, ED=4, powers=naked))
    assert [(piece.pd, piece.ed) for piece in recruit.armour] == [resistant]
    assert (recruit.values["PD"], recruit.values["ED"]) == (10 - resistant[0], 6 - resistant[1])


def test_impenetrable_is_not_hardened():
    (piece,) = only(sixth(powers=power("FORCEFIELD", "Skin", modifier("IMPENETRABLE"), pdlevels=5))).armour
    assert (piece.impenetrable, piece.hardened) == (True, 0)
