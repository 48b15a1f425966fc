"""Powers, their limits, and traits."""

from pathlib import Path

import pytest

from ledger.model.sheet import Reserve, Weapon
from ledger.model.vocabulary import TraitKind
from projections.narration import magic
from tests.cli.importers.hdc_files import adder, character, fifth, manoeuvre, modifier, only, power, sixth, skill, tag

SLOWLY = modifier("DELAYEDRETURNRATE", option_alias="points return at the rate of 5 per 20 Minutes")
MAGIC = skill("POWERSKILL", alias="Magic", characteristic="INT", levels=3) + skill("STEALTH")


@pytest.mark.parametrize(
    ("kind", "children", "attributes", "expected"),
    [
        ("AID", "", {"input": "Strength"}, {"aid": "STR"}),
        ("AID", SLOWLY + modifier("COSTSEND"), {"input": "DEX"}, {"aid": "DEX", "fade": "20min", "end": 3}),
        (
            "DRAIN",
            modifier("RANGED", basecost=0.5),
            {"input": "Running"},
            {"drain": "running", "ranged": True, "end": 4},
        ),
        (
            "DRAIN",
            modifier("DELAYEDRETURNRATE", optionid="WEEK"),
            {"input": "CON"},
            {"drain": "CON", "fade": "7d", "end": 3},
        ),
        ("TRANSFER", "", {"input": "STUN to END"}, {"drain": "STUN", "end": 4}),
        ("HEALING", "", {"input": "BODY"}, {"heals_body": True, "end": 3}),
        ("HEALING", "", {"input": "Simplified Healing"}, {"heals": True, "end": 3}),
        (
            "FLASH",
            modifier("AOE", basecost=1),
            {"optionid": "SIGHTGROUP"},
            {"flash": True, "ranged": True, "area": True, "end": 3},
        ),
        ("ENTANGLE", modifier("NORANGE"), {"sfx": "Ice/Cold"}, {"entangle": True, "sfx": ("ice", "cold"), "end": 3}),
    ],
)
def test_kinds_of_power(kind, children, attributes, expected):
    assert only(fifth(powers=power(kind, "it", children, levels=3, **attributes))).weapons == (
        Weapon("it", "3d6", **expected),
    )


def test_in_sixth_edition_aid_costs_end_and_drain_has_range():
    powers = power("AID", "a", levels=5, input="STR") + power("DRAIN", "d", levels=1, input="STR")
    assert [(each.end, each.ranged) for each in only(sixth(powers=powers)).weapons] == [(3, False), (1, True)]


def test_a_standard_drain_is_not_rolled():
    reading = fifth(powers=power("DRAIN", "it", levels=3, input="STR", usestandardeffect="Yes"))
    assert (only(reading).weapons[0].damage, reading.left_out) == ("9", ())


@pytest.mark.parametrize(
    ("kind", "attributes"),
    [("AID", {"input": "any Fire power"}), ("HEALING", {"input": "STR"}), ("FLASH", {"optionid": "HEARINGGROUP"})],
)
def test_a_power_that_the_ledger_cannot_play_is_only_a_note(kind, attributes):
    recruit = only(fifth(powers=power(kind, "it", levels=3, **attributes)))
    assert (recruit.weapons, recruit.traits[0].text.startswith(f"Powers: it ({kind.title()} 3d6")) == ((), True)


def test_a_drain_of_several_things_is_a_power_for_each_with_one_store_of_charges():
    reading = fifth(
        powers=power("DRAIN", "Rot", modifier("CHARGES", optionid="TWO"), levels=2, input="STR, DEX & Flight")
    )
    assert only(reading).weapons == (
        Weapon("Rot STR", "2d6", drain="STR", ammo=2, daily=True),
        Weapon("Rot DEX", "2d6", drain="DEX", ammo_from="Rot STR"),
    )
    assert reading.left_out == ("Rot: what it does to flight.",)


def blast(*children, name="it", **attributes):
    return power("ENERGYBLAST", name, *children, **{"levels": 8, **attributes})


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        (modifier("ACTIVATIONROLL", optionid=14), {"activation": 14}),
        (modifier("MODIFIER", alias="Activation Roll 12-"), {"activation": 12}),
        (modifier("REQUIRESASKILLROLL", optionid=11), {"activation": 11}),
        (modifier("ACTIVATIONROLL", adder("BURNOUT"), optionid=14), {"activation": None}),
        (modifier("REQUIRESASKILLROLL", optionid="BASICRSR"), {"requires": "Magic", "requires_mod": -4}),
        (modifier("REQUIRESASKILLROLL", alias="Requires A Stealth Roll"), {"requires": "Stealth"}),
        (modifier("REQUIRESASKILLROLL", rollalias="Stealth"), {"requires": "Stealth"}),
        (modifier("REQUIRESASKILLROLL", option_alias="EGO Roll"), {"requires": "EGO"}),
        (modifier("REQUIRESASKILLROLL", adder("MINUS1PER20")), {"requires_mod": -2}),
        (modifier("REQUIRESASKILLROLL", adder("NOAPPENALTY")), {"requires": "Magic", "requires_mod": 0}),
        (modifier("REQUIRESASKILLROLL") + modifier("REDUCEDEND", basecost=0.5), {"requires_mod": -6}),
        (
            modifier("REQUIRESASKILLROLL") + modifier("CHARGES", adder("CONTINUING", basecost=1), basecost=-0.5),
            {"requires_mod": -6},
        ),
        (modifier("REQUIRESASKILLROLL", optionid="ONELUCK"), {"requires": None}),
        (modifier("CHARGES", adder("CLIPS", levels=2), option_alias=6), {"ammo": 6, "clips": 4, "daily": True}),
        (modifier("CHARGES", adder("NEVERRECOVER"), option_alias=6), {"ammo": 6, "daily": False}),
    ],
)
def test_limits(limit, expected):
    (weapon,) = only(fifth(skills=MAGIC, powers=blast(limit))).weapons
    assert {field: getattr(weapon, field) for field in expected} == expected


@pytest.mark.parametrize(
    ("increments", "interval", "once", "points"),
    [(0.5, 0.5, False, 120), (0.5, 0.5, True, 140), (1, 0.25, True, 170), (1, -2, True, 80), (0.25, -2, True, 40)],
)
def test_defences_that_apply_once_double_only_the_increments_of_damage_over_time(increments, interval, once, points):
    parts = adder("INCREMENTS", basecost=increments) + adder("TIMEBETWEEN", basecost=interval)
    over_time = modifier("DAMAGEOVERTIME", parts, modifier("ONEDEFENSE", basecost=1) * once, basecost=1)
    (weapon,) = only(sixth(skills=MAGIC, powers=blast(over_time, modifier("REQUIRESASKILLROLL")))).weapons
    assert (weapon.end, weapon.requires_mod) == (points // 10, -points // 10)


def test_a_roll_of_a_skill_that_is_not_there_is_told():
    reading = fifth(powers=blast(modifier("REQUIRESASKILLROLL", alias="Requires A Faith Roll")))
    assert (only(reading).weapons[0].requires, reading.left_out) == (None, ("it: Requires A Faith Roll.",))


@pytest.mark.parametrize(("container", "second"), [("MULTIPOWER", (None, "big")), ("LIST", (2, None))])
def test_only_a_multipowers_charges_are_shared(container, second):
    slots = blast(name="small", levels=3, parentid=1) + blast(name="big", parentid=1)
    weapons = only(fifth(powers=tag(container, modifier("CHARGES", option_alias=2), id=1) + slots)).weapons
    assert [(each.ammo, each.ammo_from) for each in weapons] == [(2, None), second]


def test_a_manoeuvre_fires_its_weapons_ammunition():
    bow = power("RKA", "bow", modifier("CHARGES", option_alias=12), levels=1)
    recruit = only(fifth(equipment=bow, martialarts=manoeuvre("Snap Shot", "Strike", category="Ranged", dc=2)))
    assert [(each.ammo, each.ammo_from) for each in recruit.weapons] == [(12, None), (None, "bow")]


def reserve(*limits):
    return power("ENDURANCERESERVE", "mana", power("ENDURANCERESERVEREC", "", *limits, levels=5), levels=40)


def test_a_reserve_serves_what_is_marked_to_use_it():
    recruit = only(fifth(powers=blast(use_end_reserve="Yes") + blast(name="own") + reserve()))
    assert (recruit.reserves, [each.reserve for each in recruit.weapons]) == ((Reserve("mana", 40, 5),), ["mana", None])


@pytest.mark.parametrize(
    "limit", [modifier("SLOWRECOVERY", basecost=-1), modifier("REQUIRESASKILLROLL", optionid=14, basecost=0.25)]
)
def test_a_reserve_whose_recovery_is_limited_regains_nothing_in_a_fight(limit):
    assert only(fifth(powers=reserve(limit))).reserves == (Reserve("mana", 40, 0),)


DISCOUNT = adder("ADDER", alias="Custom Adder", basecost=-40)


def test_a_discount_leaves_the_end_the_skill_penalty_and_the_martial_slot_alone():
    arts = tag("MULTIPOWER", id=1, name="Martial Arts", basecost=40)
    reading = fifth(skills=MAGIC, powers=arts + blast(DISCOUNT, modifier("REQUIRESASKILLROLL"), parentid=1))
    (weapon,) = only(reading).weapons
    assert (weapon.end, weapon.requires_mod, weapon.martial, reading.left_out) == (4, -4, 40, ("it: Custom Adder.",))


def test_a_discount_does_not_limit_a_reserves_recovery():
    assert only(fifth(powers=reserve(DISCOUNT))).reserves == (Reserve("mana", 40, 5),)


@pytest.mark.parametrize(("extra", "dice"), [(DISCOUNT, []), (adder("PLUSONEHALFDIE"), ["½d6"])])
def test_only_part_of_a_die_makes_a_power_of_no_whole_dice(extra, dice):
    assert [each.damage for each in only(fifth(powers=power("DRAIN", "it", extra, input="STR"))).weapons] == dice


def vulnerability(to, option, words):
    return tag("DISAD", modifier("MULTIPLIER", optionid=option, option_alias=words), xmlid="VULNERABILITY", input=to)


def healing(*children, **attributes):
    return power("HEALING", "", *children, levels=2, input="BODY", **attributes)


@pytest.mark.parametrize(
    ("item", "traits"),
    [
        (
            vulnerability("Fire/Heat attacks", "TWICEBODY", "2 x BODY"),
            ["vulnerable to fire, x 2 BODY", "vulnerable to heat, x 2 BODY"],
        ),
        (vulnerability("Silver Weapons", "HALFSTUN", "1 1/2 x STUN"), ["vulnerable to silver, x 1.5 STUN"]),
        (vulnerability("Mind Control", "TWICEEFFECT", "2 x Effect"), []),
        (
            power("DAMAGEREDUCTION", optionid="LVL50RESISTANT", input="Physical"),
            ["50% resistant Damage Reduction, physical"],
        ),
        (power("DAMAGEREDUCTION", "Elemental Energy", optionid="LVL25NORMAL"), ["25% Damage Reduction, energy"]),
        (healing(modifier("REGENEXTRATIME", optionid="TURN")), ["regenerates 2 BODY a Turn"]),
        (healing(modifier("REGENEXTRATIME", option_alias="20 Minutes")), ["regenerates 6 BODY an hour"]),
        (
            healing(modifier("EXTRATIME", optionid="TURN"), modifier("SELFONLY"), modifier("PERSISTENT")),
            ["regenerates 2 BODY a Turn"],
        ),
        (healing(modifier("REGENEXTRATIME", optionid="WEEK")), ["regenerates 2 BODY a week"]),
        (
            healing(modifier("EXTRATIME", optionid="WEEK"), modifier("SELFONLY"), modifier("PERSISTENT")),
            ["regenerates 2 BODY a week"],
        ),
        (
            power("REGENERATION", "", modifier("REGENEXTRATIME", optionid="HOUR"), levels=1),
            ["regenerates 1 BODY an hour"],
        ),
        (power("REGENERATION", levels=1, option_alias="1 BODY per 6 Hours"), ["regenerates 4 BODY a day"]),
        (power("AUTOMATON", optionid="NOSTUN2"), ["takes no STUN and pays no END"]),
        (power("AUTOMATON", optionid="CANNOTBESTUNNED"), ["cannot be stunned"]),
        (power("DOESNOTBLEED"), ["does not bleed"]),
    ],
)
def test_traits(item, traits):
    recruit = only(fifth(**{"disadvantages" if "DISAD" in item else "powers": item}))
    assert [magic.trait(each) for each in recruit.traits if each.kind != TraitKind.NOTE] == traits
    assert recruit.weapons == ()


def test_a_trait_that_does_not_always_apply_comes_with_its_command():
    limit = modifier("LIMITEDPOWER", comments="Only vs. fire")
    reading = fifth(powers=power("DAMAGEREDUCTION", "Salve", limit, optionid="LVL75RESISTANT", input="Energy"))
    assert {each.kind for each in only(reading).traits} == {TraitKind.NOTE}
    assert reading.to_finish[0].endswith(": hero trait Zosia reduction 75 --energy --resistant")


def test_a_wizard_is_played_straight_from_the_file_and_survives_export(hero):
    spells = tag(
        "MULTIPOWER", modifier("REQUIRESASKILLROLL"), modifier("CHARGES", option_alias=2), modifier("COSTSEND"), id=1
    )
    spells += power("AID", "might", levels=2, input="STR", parentid=1, use_end_reserve="Yes")
    spells += blast(name="bolt", levels=4, sfx="Fire", parentid=1, use_end_reserve="Yes")
    Path("z.hdc").write_text(character(skills=MAGIC, powers=spells + reserve()), encoding="utf-8")
    Path("b.hdc").write_text(
        character(
            "Bones", powers=power("AUTOMATON", optionid="NOSTUN2"), disadvantages=vulnerability("Fire", "TWICEBODY", "")
        ),
        encoding="utf-8",
    )
    assert "Warning" not in hero.ok("add --file z.hdc --file b.hdc")
    hero.script(
        "use Zosia might Zosia --skill-roll 10 --roll 7\n"
        "attack Zosia Bones --skill-roll 10 --roll 12 --damage 14/4 --location 10\n"
        "! attack Zosia Bones --skill-roll 10 --roll 12 --damage 14/4 --location 10\n"
        "expect Bones body=4 conditions=none"
    )
    assert (hero.character("Zosia")["str"], hero.character("Zosia")["reserves"]) == (17, {"mana": 36})
    hero.script("add --file z.hdc --update")
    hero.ok("export --format session -o again.hero")
    hero.ok("-f again.db init")
    hero.ok("-f again.db run again.hero")
    assert hero.ok("-f again.db sheet Zosia") == hero.ok("sheet Zosia")
