"""The powers of superheroes, and the names that change their meaning in the 6th edition."""

import pytest

from ledger.model.sheet import Trait
from ledger.model.vocabulary import DamageType, TraitKind
from tests.cli.importers.hdc_files import adder, fifth, levels_to_place, modifier, only, power, sixth, skill, tag


def fields(reading, expected):
    (weapon,) = (each for each in only(reading).weapons if each.name == "it")
    return {field: getattr(weapon, field) for field in expected}


@pytest.mark.parametrize(
    ("edition", "modifiers", "expected"),
    [
        (fifth, modifier("EXPLOSION", optionid="NORMAL", levels=1), {"explosion": True, "falloff": "1in"}),
        (fifth, modifier("EXPLOSION", optionid="CONE"), {"falloff": "2in"}),
        (fifth, modifier("EXPLOSION", optionid="NORMAL", levels=3), {"falloff": "3in"}),
        (sixth, modifier("AOE", adder("EXPLOSION"), optionid="RADIUS", levels=8), {"falloff": "2m"}),
        (sixth, modifier("AVAD", adder("NND"), input="Power Defense"), {"no_defence": True, "vs": None}),
        (sixth, modifier("AVAD", input="Sight Flash Defense"), {"no_defence": False, "vs": "FlashD"}),
        (sixth, modifier("AVAD", input="Resistant ED") + modifier("DOESBODY"), {"vs": "resistant", "does_body": True}),
        (sixth, modifier("AVAD", input="Mental Defense"), {"vs": "MD", "mental": False}),
        (
            sixth,
            modifier("AVAD", input="Mental Defense") + modifier("ACV", optionid="NONMENTALOMCVDMCV"),
            {"vs": None, "mental": True},
        ),
        (fifth, modifier("DOUBLEKB", optionid="TWOTIMES"), {"double_knockback": True}),
        (fifth, modifier("NND") + modifier("DOESKB"), {"does_knockback": True}),
        (fifth, modifier("REDUCEDPENETRATION"), {"reduced_penetration": True}),
        (fifth, modifier("AFFECTSDESOLID", optionid="ANY"), {"affects_desolid": True}),
        (fifth, modifier("NORANGEMODIFIER"), {"range_ocv": 24}),
        (
            sixth,
            modifier("DAMAGEOVERTIME", adder("INCREMENTS", optionid=4), adder("TIMEBETWEEN", optionid="TURN")),
            {"doses": 4, "every": "1turns"},
        ),
    ],
)
def test_a_modifier_that_is_played(edition, modifiers, expected):
    reading = edition(powers=power("ENERGYBLAST", "it", modifiers, levels=6))
    assert (fields(reading, expected), reading.left_out) == (expected, ())


@pytest.mark.parametrize(
    ("modifiers", "expected"),
    [
        (modifier("DOUBLEKB", optionid="ONEANDAHALFTIMES"), {"double_knockback": False}),
        (modifier("AFFECTSDESOLID", optionid="ONE"), {"affects_desolid": False}),
        (modifier("AVAD", input="Hearing Flash Defense"), {"vs": None, "no_defence": True}),
        (
            modifier("DAMAGEOVERTIME", adder("INCREMENTS", optionid=4), adder("TIMEBETWEEN", optionid="4SEGMENTS")),
            {"doses": 0},
        ),
    ],
)
def test_a_modifier_that_would_come_out_wrong_is_left_out(modifiers, expected):
    reading = sixth(powers=power("ENERGYBLAST", "it", modifiers, levels=6))
    assert (fields(reading, expected), len(reading.left_out)) == (expected, 1)


@pytest.mark.parametrize(
    ("edition", "bought", "expected"),
    [
        (fifth, power("TELEPATHY", "it", levels=10), {"mind": "telepathy", "end": 5}),
        (sixth, power("MENTALILLUSIONS", "it", levels=8), {"mind": "illusion", "damage": "8d6"}),
        (fifth, power("TRANSFORM", "it", levels=4, optionid="MAJOR"), {"effect_only": True, "end": 6}),
        (sixth, power("TRANSFORM", "it", levels=4, optionid="MAJOR"), {"effect_only": True, "end": 4}),
        (fifth, power("DISPEL", "it", levels=10, input="Magic"), {"end": 3, "reminder": "Dispel (Magic)"}),
        (fifth, power("DRAIN", "it", levels=2, input="Flight"), {"effect_only": True, "ranged": False}),
        (sixth, power("DRAIN", "it", modifier("COSTSENDTOMAINTAIN"), levels=2, input="STR"), {"effect_only": True}),
        (sixth, power("DRAIN", "it", levels=2, input="DCV"), {"drain": "DCV"}),
        (fifth, power("DRAIN", "it", levels=2, input="DCV"), {"drain": None, "effect_only": True}),
        (fifth, power("HEALING", "it", levels=2, input="STUN"), {"aid": "STUN", "restores": True}),
        (fifth, power("AID", "it", modifier("ONLYTOSTARTING"), levels=2, input="STR"), {"restores": False}),
        (fifth, power("TELEKINESIS", "it", levels=20), {"telekinesis": 20, "damage": "0", "end": 3}),
        (
            fifth,
            power("ENTANGLE", "it", adder("ADDITIONALBODY", levels=2), modifier("TAKESNODAMAGE"), levels=3),
            {"extra_body": 2, "transparent": True},
        ),
        (fifth, power("INVISIBILITY", "it", basecost=20, optionid="SIGHTGROUP"), {"invisible": True, "end": 2}),
        (fifth, power("SHRINKING", "it", levels=2), {"gives": ("DCV+4", "KBR-6"), "end": 2}),
        (sixth, power("SHRINKING", "it", levels=2), {"gives": ("DCV+4", "KBR-12"), "end": 1}),
        (fifth, power("MENTALDEFENSE", "it", modifier("COSTSEND"), levels=10), {"gives": ("MD+12",), "end": 1}),
        (
            sixth,
            power("FLIGHT", "it", modifier("CHARGES", option_alias=4), levels=15),
            {"gives": ("flight+15m",), "ammo": 4},
        ),
    ],
)
def test_a_power_that_is_played(edition, bought, expected):
    assert fields(edition(powers=bought), expected) == expected


@pytest.mark.parametrize(
    ("edition", "bought", "traits"),
    [
        (
            sixth,
            power("DAMAGENEGATION", "", adder("PHYSICAL", levels=3), adder("ENERGY", levels=0)) * 2,
            [Trait(TraitKind.NEGATION, "6", against=(DamageType.PHYSICAL,))],
        ),
        *(
            (
                edition,
                power("ABSORPTION", levels=4, optionid="ENERGY", input="STR"),
                [Trait(TraitKind.ABSORBS, most, "STR", against=(DamageType.ENERGY,))],
            )
            for edition, most in ((fifth, "12"), (sixth, "4"))
        ),
        (fifth, tag("MULTIPOWER", id=1) + power("MISSILEDEFLECTION", parentid=1), [Trait(TraitKind.DEFLECTION)]),
        (sixth, power("REGENERATION", levels=2, optionid="WEEK"), [Trait(TraitKind.REGENERATION, "2", per_hours=168)]),
        (
            sixth,
            power("LIFESUPPORT", "", adder("IMMUNITY", optionid="ALLPOISON")),
            [Trait(TraitKind.IMMUNE, text="poison")],
        ),
        (sixth, power("DAMAGEREDUCTION", "", modifier("BODYONLY"), optionid="LVL50NORMAL", input="Energy"), []),
    ],
)
def test_a_power_that_is_a_trait(edition, bought, traits):
    assert [each for each in only(edition(powers=bought)).traits if each.kind != TraitKind.NOTE] == traits


SLOTS = tag("MULTIPOWER", id=1) + power("FLIGHT", levels=10, parentid=1) + power("FLIGHT", levels=15, parentid=1)


@pytest.mark.parametrize(
    ("parts", "moves"),
    [
        ({}, {}),
        ({"STR": 40}, {"leaping": "10in"}),
        ({"STR": 5, "LEAPING": 1, "SWIMMING": 2}, {"leaping": "4in", "swimming": "4in"}),
        ({"powers": power("FLIGHT", levels=5) * 2 + power("GLIDING", levels=30)}, {"flight": "10in"}),
        ({"powers": SLOTS}, {"flight": "15in"}),
        ({"powers": power("TELEPORTATION", levels=8)}, {"teleport": "8in"}),
        ({"powers": power("TELEPORTATION", "", modifier("MEGASCALE"), levels=8)}, {}),
        ({"powers": power("FLIGHT", "", modifier("UOO", optionid="UAA"), levels=8)}, {}),
    ],
)
def test_ways_to_move(parts, moves):
    recruit = only(fifth(**parts))
    assert {
        key: recruit.values[key] for key in recruit.values.keys() & {"flight", "leaping", "swimming", "teleport"}
    } == moves
    assert recruit.weapons == ()


def test_resistant_protection_has_its_other_defences():
    flash = adder("FLASHDEFENSE", optionid="SIGHTGROUP", levels=3)
    reading = sixth(powers=power("FORCEFIELD", "Ward", flash, mdlevels=5, powdlevels=4))
    assert ([only(reading).values[key] for key in ("MD", "PowD", "FlashD")], reading.left_out) == ([5, 4, 3], ())


ARMS = power("RKA", "Long Bow", levels=1) + power("RKA", "Sling", levels=1) + power("HKA", "Axe", levels=1)


@pytest.mark.parametrize(
    ("option", "scope", "penalty", "served"),
    [
        ("ALL", "all attacks", "Range Modifier", ["Long Bow", "Sling"]),
        ("TIGHT", "+2 vs. Range Modifier with Bows", "", ["Long Bow"]),
        ("SINGLE", "Sling", "Range Modifier", ["Sling"]),
        ("SINGLE", "a single attack", "Range Modifier", []),
        ("ALL", "all ranged attacks", "Hit Location modifiers", []),
    ],
)
def test_penalty_levels_count_only_against_range(option, scope, penalty, served):
    levels = skill("PENALTY_SKILL_LEVELS", optionid=option, option_alias=scope, input=penalty, levels=2)
    reading = fifth(skills=levels, equipment=ARMS)
    assert {each.name: each.range_ocv for each in only(reading).weapons if each.range_ocv} == dict.fromkeys(served, 2)
    assert bool(reading.left_out) == (not served)


def test_levels_with_decv_are_on_the_sheet_and_overall_levels_are_to_place():
    overall = skill("SKILL_LEVELS", optionid="OVERALL", option_alias="Overall", levels=1)
    reading = fifth(skills=skill("COMBAT_LEVELS", optionid="DECV", levels=2) + overall)
    assert [only(reading).values[key] for key in ("OMCV", "DMCV")] == [3, 5]
    assert levels_to_place(reading) == {"Overall": 1}


def test_each_deadly_blow_goes_on_the_weapons_that_it_is_for():
    scopes = ("any HTH weapon", "with Bows", "against dragons", "against giants")
    talents = "".join(
        tag("TALENT", xmlid="DEADLYBLOW", levels=n, option_alias=each) for n, each in enumerate(scopes, 1)
    )
    reading = fifth(talents=talents, equipment=ARMS)
    assert [(each.weapon, each.damage) for each in only(reading).blows] == [
        ("Axe", "1d6"),
        ("Long Bow", "2d6"),
        (None, "3d6"),
    ]
    assert reading.to_finish[0].endswith("hero deadly-blow Zosia magic 4d6 --end 1")


def test_a_weapon_master_of_all_melee_weapons():
    reading = sixth(talents=tag("TALENT", xmlid="WEAPON_MASTER", optionid="ANYHTH", levels=1), equipment=ARMS)
    assert only(reading).item_dc == (("Axe", 3),)


def test_find_weakness_is_a_skill():
    assert only(fifth(powers=power("FINDWEAKNESS", levels=2))).skills == (("Find Weakness", 13),)


@pytest.mark.parametrize(("link", "follower"), [(modifier("LINKED", linked_id=1), "Flame"), ("", None)])
def test_a_second_blow_follows_the_first_only_if_it_is_linked(link, follower):
    parts = power("HKA", "it", id=1, levels=1), power("RKA", "Flame", link, levels=2)
    assert fields(fifth(powers=power("COMPOUNDPOWER", "", *parts)), ["then"]) == {"then": follower}
