"""Weapons, spells and martial arts."""

import pytest

from ledger.model.sheet import Weapon
from ledger.model.state import Rules
from ledger.rules import endurance
from ledger.rules.damage_classes import FIST, attack_dice
from ledger.rules.manoeuvres import STRIKE
from tests.cli.importers.hdc_files import (
    adder,
    fifth,
    levels_to_place,
    manoeuvre,
    modifier,
    only,
    power,
    sixth,
    skill,
    tag,
)

FREE = modifier("REDUCEDEND", optionid="ZERO")


def weapon(kind, *children, edition=fifth, **attributes):
    return only(edition(powers=power(kind, "it", *children, **attributes))).weapons[0]


@pytest.mark.parametrize(
    ("levels", "extra", "damage"),
    [
        (2, "", "2d6"),
        (1, "PLUSONEPIP", "1d6+1"),
        (0, "PLUSONEPIP", "1"),
        (1, "PLUSONEHALFDIE", "1½d6"),
        (0, "PLUSONEHALFDIE", "½d6"),
        (0, "MINUSONEPIP", "1d6-1"),
    ],
)
def test_dice(levels, extra, damage):
    assert weapon("HKA", adder(extra), levels=levels).damage == damage


@pytest.mark.parametrize(
    ("kind", "children", "expected"),
    [
        ("HKA", "", {"killing": True}),
        ("HKA", modifier("PENETRATING"), {"killing": True, "penetrating": True, "str_per_dc": "7.5"}),
        ("HKA", modifier("RANGED", basecost=0.5), {"killing": True}),
        ("HKA", adder("ADDER", alias="+1 OCV"), {"killing": True, "ocv": 1}),
        ("HKA", modifier("MODIFIER", alias="No STR Bonus"), {"killing": True, "no_str": True}),
        ("ENERGYBLAST", modifier("AVLD"), {"ranged": True, "no_defence": True}),
        ("HKA", modifier("NOSTRBONUS"), {"killing": True, "no_str": True}),
        ("HKA", modifier("INCREASEDSTUNMULTIPLIER", levels=2), {"killing": True, "stun_bonus": 2, "str_per_dc": "7.5"}),
        ("RKA", modifier("ARMORPIERCING"), {"killing": True, "ranged": True, "piercing": 1}),
        ("RKA", modifier("NORANGE"), {"killing": True, "no_str": True}),
        ("ENERGYBLAST", modifier("AOE") + modifier("STUNONLY"), {"ranged": True, "area": True, "stun_only": True}),
        ("ENERGYBLAST", modifier("AVAD", adder("NND")), {"ranged": True, "no_defence": True}),
        ("ENERGYBLAST", modifier("CHARGES", option_alias="12"), {"ranged": True, "ammo": 12, "daily": True}),
        (
            "ENERGYBLAST",
            modifier("AUTOFIRE", adder("DOUBLE", levels=1), optionid="FIVE"),
            {"ranged": True, "autofire": 10},
        ),
        ("EGOATTACK", "", {"ranged": True, "mental": True}),
        ("HANDTOHANDATTACK", modifier("HANDTOHANDATTACK"), {"hand": True}),
        ("HANDTOHANDATTACK", modifier("NND"), {"no_str": True, "no_defence": True}),
        ("HANDTOHANDATTACK", modifier("STRMINIMUM", option_alias="8"), {"str_min": 8}),
    ],
)
def test_kinds_of_attack(kind, children, expected):
    assert weapon(kind, children, FREE, levels=2) == Weapon("it", "2d6", **expected)


@pytest.mark.parametrize(
    ("children", "edition", "end"),
    [
        ("", fifth, 4),
        (modifier("FOCUS", basecost=-1), fifth, 4),
        (modifier("ARMORPIERCING", levels=1), fifth, 6),
        (modifier("ARMORPIERCING", levels=1), sixth, 5),
        (modifier("AOE", optionid="RADIUS", levels=8), sixth, 6),
        (modifier("REDUCEDEND", optionid="HALFEND", basecost=0.25), fifth, 2),
        (modifier("INCREASEDEND", optionid="3X"), fifth, 12),
        (modifier("AOE", adder("DOUBLEAREA", levels=4, lvlcost=0.25, lvlval=1), basecost=1), fifth, 12),
        (modifier("AOE", modifier("SELECTIVETARGET", basecost=0.25), basecost=1), fifth, 9),
        (adder("MORE", levels=6, lvlcost=5, lvlval=3), fifth, 5),
        (adder("ADDER", basecost=-40), fifth, 4),
        (adder("GENERIC_OBJECT", basecost=-15), sixth, 4),
        (adder("ADDER", levels=4, lvlcost=-10), fifth, 4),
        (adder("ADDER", basecost=10) + adder("ADDER", basecost=-50), fifth, 5),
        (tag("ADDER", adder("ADDER", basecost=-40), xmlid="HEADING", selected="No"), fifth, 4),
        (modifier("AOE", adder("ADDER", basecost=-1), basecost=1), fifth, 8),
        (adder("LESS", basecost=-10), fifth, 3),
        (modifier("INCREASEDEND", adder("CIRCUMSTANCE"), optionid="3X"), fifth, 4),
        (modifier("CHARGES", option_alias=4), fifth, 0),
        (modifier("CHARGES", option_alias=4) + modifier("COSTSEND"), fifth, 4),
    ],
)
def test_end_comes_from_active_points(children, edition, end):
    assert weapon("ENERGYBLAST", children, edition=edition, levels=8).end == end


EASY_ROLL = modifier("REQUIRESASKILLROLL", optionid=14, basecost=0.25)


@pytest.mark.parametrize(
    "limit",
    [
        EASY_ROLL,
        modifier("REQUIRESASKILLROLL", adder("BURNOUT", basecost=0.25), optionid=13, basecost=0),
        modifier("ACTIVATIONROLL", adder("BURNOUT", basecost=0.5), optionid=15, basecost=-0.25),
        modifier("SIDEEFFECTS", adder("PREDEFINED", basecost=0.5), basecost=-0.25),
        modifier("UNHEARD_OF", adder("MILDER", basecost=0.5), basecost=-0.25),
        modifier("LIMITEDPOWER", basecost=0.5),
        modifier("MODIFIER", alias="Real Weapon", basecost=0.25),
    ],
)
def test_a_limitation_is_never_an_advantage(limit):
    assert weapon("ENERGYBLAST", limit, edition=sixth, levels=8).end == 4


def test_a_limitation_on_an_advantage_does_not_raise_it():
    assert weapon("ENERGYBLAST", modifier("AOE", EASY_ROLL, basecost=1), edition=sixth, levels=8).end == 8


@pytest.mark.parametrize(
    ("minimum", "least", "guessed"),
    [
        (modifier("STRMINIMUM", optionid="6-14", option_alias="11"), 11, False),
        (modifier("STRMINIMUM", optionid="6-14", option_alias="6-14"), 14, True),
        (modifier("STRMINIMUM", optionid="OVER17"), 18, True),
        (modifier("MODIFIER", alias="Str. Minimum: 9"), 9, False),
    ],
)
def test_str_minimum(minimum, least, guessed):
    reading = fifth(powers=power("HKA", "axe", minimum, FREE, levels=1))
    assert (only(reading).weapons[0].str_min, bool(reading.guessed), reading.left_out) == (least, guessed, ())


def test_a_compound_weapon_takes_its_name_modifiers_and_ocv_from_the_whole():
    parts = power("HKA", levels=1, input="ED"), skill("COMBAT_LEVELS", optionid="SINGLESINGLE", levels=1)
    reading = fifth(equipment=power("COMPOUNDPOWER", "brand", FREE, *parts))
    assert only(reading).weapons == (Weapon("brand", "1d6", killing=True, energy=True, ocv=1),)
    assert reading.notes[0].startswith("Against ED")


def test_what_cannot_be_applied_is_reported():
    reading = fifth(powers=power("HANDTOHANDATTACK", "cosh", adder("PLUSONEHALFDIE"), modifier("STICKY"), levels=2))
    assert reading.left_out == ("cosh: it is 2½d6, but only whole dice add to the fist.", "cosh: Sticky.")


def test_items_never_share_a_name():
    recruit = only(fifth(powers=power("HKA", "- Spikes", levels=1) * 2 + power("ARMOR", "spikes", pdlevels=1)))
    assert [item.name for item in recruit.weapons + recruit.armour] == ["Spikes", "Spikes 2", "spikes 3"]


def test_the_default_attack_is_the_best_carried_weapon():
    gear = (
        power("HKA", "lance", levels=3, carried="No") + power("HKA", "knife", levels=1) + power("HKA", "axe", levels=2)
    )
    recruit = only(fifth(powers=power("RKA", "bolt", levels=4), equipment=gear))
    assert [each.name for each in recruit.weapons] == ["axe", "knife", "bolt", "lance"]


@pytest.mark.parametrize(
    ("effect", "classes", "expected"),
    [
        ("[NORMALDC] Strike", 2, {"damage": "4d6", "hand": True}),
        ("[NORMALDC] Strike, Target Falls", 0, {"damage": "2d6", "hand": True, "inflicts": "prone"}),
        ("[NORMALDC] Strike, Must Follow Block", 2, {"damage": "4d6", "hand": True}),
        ("[NORMALDC] Crush, Must Follow Grab", 2, {"damage": "4d6", "hand": True}),
        ("[KILLINGDC]", 4, {"damage": "1d6", "killing": True}),
        ("[NNDDC]", 3, {"damage": "2½d6", "no_str": True, "no_defence": True, "end": 1}),
        ("Grab Two Limbs, [STRDC] for holding on", 2, {"damage": "0", "inflicts": "grabbed", "grab_str": 20}),
        ("[STRDC] vs. Grabs", 3, {"damage": "0", "escape_str": 25}),
        ("[FLASHDC]", 4, {"damage": "6d6", "flash": True, "end": 1}),
        ("Disarm; [STRDC] to Disarm", 2, {"damage": "0", "manoeuvre": "disarm", "exert_str": 20}),
        ("[STRDC] to Shove", 1, {"damage": "0", "manoeuvre": "shove", "exert_str": 15}),
        ("Block, Abort", 0, {"damage": "0"}),
    ],
)
def test_manoeuvres(effect, classes, expected):
    arts = tag("EXTRADC", levels=2) + manoeuvre("it", effect, dc=classes, ocv="-1", dcv="+2", activecost=15)
    recruit = only(fifth(martialarts=arts))
    assert recruit.weapons[-1] == Weapon("it", ocv=-1, dcv=2, martial=15, **expected)
    assert recruit.values["martial"] == 15


@pytest.mark.parametrize(
    ("effect", "attributes", "dice"),
    [
        ("[FLASHDC]", {"input": "Hearing", "addstr": "No"}, "0"),
        ("[FLASHDC]", {"input": "Hearing"}, "0"),
        ("[FLASHDC]", {"input": "Hearing", "useweapon": "Yes"}, "0"),
        ("[FLASHDC]", {"input": "Sight", "addstr": "No"}, "2d6"),
        ("[NNDDC]", {"addstr": "No"}, "1d6"),
        ("Target Falls", {"addstr": "No"}, "0"),
        ("Strike", {"addstr": "No"}, "2d6"),
        ("Strike", {"addstr": "No", "useweapon": "Yes"}, "5d6"),
    ],
)
def test_a_manoeuvre_that_uses_no_str_neither_adds_it_nor_pays_for_it(effect, attributes, dice):
    club = power("HANDTOHANDATTACK", "club", FREE, levels=3)
    recruit = only(fifth(STR=30, equipment=club, martialarts=manoeuvre("it", effect, dc=2, **attributes)))
    (art,) = (each for each in recruit.weapons if each.name == "it")
    paid = sum(amount for _, amount in endurance.for_attack(art, 40, 1, Rules()))
    assert (str(attack_dice(art, 40, Rules())[0]), paid) == (dice, 1)


def test_a_block_that_uses_no_str_costs_no_more_than_any_block():
    recruit = only(fifth(martialarts=manoeuvre("Parry", "Block, Abort", addstr="No")))
    assert recruit.weapons[-1] == Weapon("Parry", "0", martial=1)


def test_a_dodge_keeps_its_total_and_is_never_the_default():
    recruit = only(fifth(martialarts=manoeuvre("Sway", "Dodge, Abort", ocv="--", dcv="+5", activecost=-5)))
    assert recruit.weapons == (FIST, Weapon("Sway", "0", dcv=2, martial=1))


@pytest.mark.parametrize(("edition", "strength", "dice"), [(fifth, 0, "1d6+1"), (sixth, 0, "1½d6"), (sixth, 10, "2d6")])
def test_a_weapon_manoeuvre_adds_to_the_weapon_up_to_double(edition, strength, dice):
    sword = power("HKA", "sword", modifier("STRMINIMUM", option_alias=10), levels=1)
    reading = edition(STR=strength, equipment=sword, martialarts=manoeuvre("Cut", "Strike", dc=2, useweapon="Yes"))
    assert str(attack_dice(only(reading).weapons[1], 10 + strength, Rules(), STRIKE, 0)[0]) == dice
    assert "Taken to be made with the sword: Cut." in reading.guessed


def test_effects_that_the_gm_must_play_are_reported():
    arts = manoeuvre("Rush", "[NORMALDC] +v/5") + manoeuvre("Snap Shot", "Strike", category="Ranged")
    assert fifth(martialarts=arts).left_out == (
        "Damage for velocity: Rush.",
        "Ranged manoeuvres, as there is no ranged attack for them: Snap Shot.",
    )


def test_a_martial_arts_multipower_gives_slots():
    kick = power("COMPOUNDPOWER", "kick", power("HANDTOHANDATTACK", levels=4), tag("DCV", levels=1), parentid=1)
    slots = kick + skill("COMBAT_LEVELS", name="weave", optionid="DCV", levels=2, parentid=1)
    recruit = only(fifth(powers=tag("MULTIPOWER", id=1, name="Martial Arts", basecost=30) + slots))
    assert (recruit.values["martial"], recruit.values["DCV"]) == (30, 3)
    assert recruit.weapons == (
        Weapon("kick", "4d6", hand=True, dcv=1, end=2, martial=20),
        Weapon("weave", "0", dcv=2, martial=10),
    )


@pytest.mark.parametrize(("edition", "per_dc"), [(fifth, "7.5"), (sixth, "6.25")])
def test_str_is_prorated_on_a_killing_attack_with_advantages(edition, per_dc):
    spike = weapon("HKA", modifier("ARMORPIERCING", levels=1), edition=edition, levels=2)
    assert (spike.str_per_dc, str(attack_dice(spike, 30, Rules())[0])) == (per_dc, "3d6+1")


def test_a_blade_that_can_be_thrown_says_so_on_the_sheet():
    knife = power("HKA", "knife", modifier("RANGED", option_alias="Range Based On STR"), levels=1)
    (note,) = only(fifth(equipment=knife)).traits
    assert note.text == "knife can be thrown (Range Based On STR), with `attack --thrown`."


def test_str_in_a_martial_arts_multipower_is_a_grab_or_an_escape():
    slots = tag("STR", name="Bear Grab", levels=10, parentid=1) + tag("STR", name="Escape", levels=15, parentid=1)
    recruit = only(fifth(powers=tag("MULTIPOWER", id=1, name="Martial Arts", basecost=30) + slots))
    assert recruit.weapons[1:] == (
        Weapon("Bear Grab", "0", inflicts="grabbed", martial=10, grab_str=10),
        Weapon("Escape", "0", martial=15, escape_str=15),
    )


ARMOURY = "".join(power("HKA", name, levels=1) for name in ("Long Sword", "Broadsword", "Knife")) + "".join(
    power("RKA", name, levels=1) for name in ("Longbow", "Crossbow")
)


@pytest.mark.parametrize(
    ("option", "scope", "served"),
    [
        ("SINGLE", "with Longsword", ["Long Sword"]),
        ("TIGHT", "with swords and knives", ["Long Sword", "Broadsword", "Knife"]),
        ("TIGHT", "Bows", ["Longbow"]),
        ("TIGHT", "with Mind Magic", ["Stab"]),
        ("TIGHT", "with Mind Magic Multipower", ["Stab"]),
        ("TIGHT", "with Multipower", ["Stab"]),
        ("MARTIAL", "with Karate", ["Kick"]),
        ("MENTAL", "with Mental Combat", ["Stab"]),
        ("TIGHT", "with all Mental Powers", ["Stab"]),
        ("SINGLE", "with any single attack", []),
        ("HTH", "with HTH Combat", []),
    ],
)
def test_levels_that_are_tied_to_weapons_go_on_them(option, scope, served):
    reading = fifth(
        skills=skill("COMBAT_LEVELS", optionid=option, option_alias=scope, levels=2),
        equipment=ARMOURY,
        powers=tag("MULTIPOWER", id=1, name="Mind Magic") + power("EGOATTACK", "Stab", levels=2, parentid=1),
        martialarts=manoeuvre("Kick", "[NORMALDC] Strike", dc=2) + manoeuvre("Parry", "Block, Abort"),
    )
    assert dict(only(reading).item_ocv) == dict.fromkeys(served, 2)
    assert bool(levels_to_place(reading)) == (not served)


@pytest.mark.parametrize(("option", "scope"), [("MENTAL", ""), ("SINGLE", "with Mind Control")])
def test_mental_levels_are_never_offered_as_physical_ones(option, scope):
    reading = fifth(skills=skill("COMBAT_LEVELS", optionid=option, option_alias=scope, levels=2), equipment=ARMOURY)
    assert only(reading).item_ocv == ()
    assert reading.notes[-1].endswith("`levels NAME --with POWER --ocv 2`.")


LOOKALIKES = (
    *("Single Bolt", "Single Dart", "Small Axe", "Dagger", "Silver Dagger", "Fire Bolt", "Fire Wall"),
    *("Mind Attack", "Mind Blade", "Salt and Ash", "Ash Cloud", "Ray 1", "Ray 2", "Parry Knife"),
)


def with_levels(option, scope, name="", *adders):
    named = (adder("GENERIC_OBJECT", alias=each) for each in adders)
    return fifth(
        skills=tag("SKILL", *named, xmlid="COMBAT_LEVELS", optionid=option, option_alias=scope, name=name, levels=2),
        powers="".join(power("RKA", each, levels=1) for each in LOOKALIKES),
        martialarts=manoeuvre("Kick", "Strike") + manoeuvre("Parry", "Block") + manoeuvre("Martial Dodge", "Dodge"),
    )


@pytest.mark.parametrize(
    ("level", "served"),
    [
        (("SINGLE", "with any single attack", "Single Attack Level", "Dagger"), ["Dagger"]),
        (("SINGLE", "with any single attack"), []),
        (("SINGLE", "with any single attack", "Dagger"), ["Dagger"]),
        (("SINGLE", "with Fire Bolt", "", "Dagger"), ["Dagger"]),
        (("SINGLE", "", "", "Dagger", "Fire Bolt"), ["Dagger", "Fire Bolt"]),
        (("SINGLE", "with Single Bolt"), ["Single Bolt"]),
        (("SINGLE", "with Fire", "Fire Wall"), ["Fire Wall"]),
        (("SINGLE", "with Axes"), ["Small Axe"]),
        (("SINGLE", "with Dagger (silver)"), ["Dagger"]),
        (("SINGLE", "with Mind Attack"), ["Mind Attack"]),
        (("SINGLE", "+2 OCV with Ray 2"), ["Ray 2"]),
        (("SINGLE", "with Parry"), []),
        (("SINGLE", "with Martial Strike"), []),
        (("SINGLESINGLE", "with Fire"), ["Fire Bolt"]),
        (("TIGHT", "with Fire"), ["Fire Bolt", "Fire Wall"]),
        (("TIGHT", "", "Fire"), ["Fire Bolt", "Fire Wall"]),
        (("TIGHT", "", "Fire", "Fire Bolt", "Dagger"), ["Dagger", "Fire Bolt"]),
        (("TIGHT", "with Axes", "", "Dagger"), ["Small Axe", "Dagger"]),
        (("TIGHT", "with Salt and Ash, and the Dagger"), ["Dagger", "Salt and Ash"]),
        (("TIGHT", "with a small group of attacks", "Small Group"), []),
        (("TIGHT", "with Martial Dodge and Martial Block"), []),
        (("TIGHT", "with Martial Maneuvers"), ["Kick"]),
    ],
)
def test_levels_stay_off_attacks_that_only_share_a_word(level, served):
    reading = with_levels(*level)
    assert dict(only(reading).item_ocv) == dict.fromkeys(served, 2)
    assert bool(levels_to_place(reading)) == (not served)


def test_a_level_for_one_attack_that_fits_several_says_so():
    assert with_levels("SINGLE", "with Fire").guessed[-1] == (
        "Levels for one attack are on Fire Bolt, but also fit Fire Wall."
    )


def test_a_level_with_a_weapon_serves_the_manoeuvres_made_with_it():
    reading = fifth(
        skills=skill("COMBAT_LEVELS", optionid="SINGLE", option_alias="with Sword", levels=1),
        equipment=power("HKA", "Long Sword", levels=1),
        martialarts=manoeuvre("Sword Cut", "Strike", useweapon="Yes") + manoeuvre("Kick", "Strike"),
    )
    assert only(reading).item_ocv == (("Long Sword", 1), ("Sword Cut", 1))


def test_a_manoeuvre_keeps_its_activation_roll():
    choke = manoeuvre("it", "[NNDDC]", dc=4).replace("></", f">{modifier('ACTIVATIONROLL', optionid='8')}</")
    assert only(fifth(martialarts=choke)).weapons[-1].activation == 8


def test_an_nnd_is_stopped_by_the_life_support_that_it_names():
    defence = modifier("AVAD", adder("NND"), input="Life Support [Self-Contained Breathing]")
    assert weapon("ENERGYBLAST", defence, edition=sixth, levels=4, sfx="Chemical").sfx == ("gas", "chemical")


def test_a_drain_that_is_aimed_by_the_mind_is_mental():
    aimed = modifier("ACV", optionid="NONMENTALOMCVDMCV")
    assert weapon("DRAIN", aimed, edition=sixth, levels=2, input="STR").mental


def test_succor_is_an_aid():
    assert weapon("SUCCOR", levels=4, input="STR") == Weapon("it", "4d6", aid="STR", end=2)
