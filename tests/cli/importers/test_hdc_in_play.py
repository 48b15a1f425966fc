"""Characters are brought in from files, and what they bought is then played."""

from pathlib import Path

import pytest

from tests.cli.importers.hdc_files import adder, character, manoeuvre, modifier, power, skill, tag

TEMPLATES = {5: "builtIn.Superheroic.hdt", 6: "builtIn.Superheroic6E.hdt"}
POST = "add Post PD=0 ED=0 CON=90 STUN=100 BODY=50 --side foes"
BOW = power("RKA", "Bow", levels=1)


@pytest.fixture
def table(hero):
    """It brings in Zosia and a Post, and plays the lines. The campaign is of the file's edition unless it says."""

    def play(lines="", edition=5, campaign=None, **parts):
        Path("z.hdc").write_text(character(template=TEMPLATES[edition], **parts), encoding="utf-8")
        return hero.script(f"rules champions knockback=off edition={campaign or edition}\nadd z.hdc\n{POST}\n{lines}")

    return play


def test_an_aid_that_only_restores_stops_at_the_starting_value(table):
    tonic = power("AID", "Tonic", modifier("ONLYTOSTARTING"), levels=2, input="STUN")
    table("adjust Zosia --stun -3\nuse Zosia Tonic Zosia --roll 10\nexpect Zosia stun=20 max_stun=20", powers=tonic)


def test_a_discount_does_not_lower_the_end_cost(table):
    bolt = power("ENERGYBLAST", "Bolt", adder("ADDER", basecost=-50), levels=10)
    table("attack Zosia Post --miss\nexpect Zosia end=15", powers=bolt)


def test_an_easy_roll_does_not_raise_the_end_cost(table):
    bolt = power("ENERGYBLAST", "Bolt", modifier("REQUIRESASKILLROLL", optionid=14, basecost=0.25), levels=8)
    table("attack Zosia Post --activation-roll 10 --miss\nexpect Zosia end=16", 6, powers=bolt)


@pytest.mark.parametrize(("edition", "kind"), [(5, "ADDITIONALDEF"), (6, "ADDITIONALPD")])
def test_an_entangle_has_its_added_defence(table, edition, kind):
    lines = "set Post STR=20\nattack Zosia Post --with Tar --hit --damage 3,3\nescape Post --damage 3,3,3,3"
    table(
        f"{lines}\nexpect last verdict=failure",
        edition,
        powers=power("ENTANGLE", "Tar", adder(kind, levels=3), levels=2),
    )


def test_a_level_for_one_attack_stays_off_one_that_shares_a_word_with_it(table):
    level = tag(
        "SKILL", adder("X", alias="Dagger"), xmlid="COMBAT_LEVELS", name="Single Level", optionid="SINGLE", levels=2
    )
    table(
        'attack Zosia Post --with "Single Bolt" --roll 12\nexpect last margin=-1\n'
        "attack Zosia Post --with Dagger --roll 14\nexpect last margin=-1",
        skills=level,
        powers=power("RKA", "Single Bolt", levels=1) + power("HKA", "Dagger", levels=1),
    )


@pytest.mark.parametrize(("edition", "kind"), [(5, "AVLD"), (6, "AVAD")])
def test_an_attack_against_another_defence_meets_only_that(table, edition, kind):
    wail = power("ENERGYBLAST", "Wail", modifier(kind, input="Power Defense"), levels=4, input="ED")
    lines = "set Post ED=20 PowD=5\nattack Zosia Post --hit --damage 14\nexpect Post stun=91 body=50"
    table(lines, edition, powers=wail)


def test_a_martial_flash_pays_nothing_for_str(table):
    clap = manoeuvre("Clap", "[FLASHDC]", dc=3, addstr="No", input="Hearing")
    table("attack Zosia Post --with Clap --miss\nexpect Zosia end=19", STR=30, martialarts=clap)


def test_an_ego_attack_can_be_a_haymaker(table):
    lines = "attack Zosia Post --as haymaker --hit --damage 2,2,2,2,2\nexpect Post stun=90"
    table(lines, powers=power("EGOATTACK", "Stab", levels=3))


def test_levels_against_range_take_off_the_penalty_and_no_more(table):
    table(
        "attack Zosia Post --range 16 --roll 10\nexpect last margin=-1\n"
        "attack Zosia Post --range 2 --roll 12\nexpect last margin=-1",
        skills=skill("PENALTY_SKILL_LEVELS", optionid="ALL", input="Range Modifier", levels=2),
        powers=BOW,
    )


def test_a_ranged_manoeuvre_has_its_bonus_against_range(table):
    shot = manoeuvre("Steady", "Strike, [WEAPONDC]", category="Ranged", range=2)
    table("attack Zosia Post --with Steady --range 16 --roll 10\nexpect last margin=-1", martialarts=shot, powers=BOW)


def test_damage_reduction_for_stun_only_leaves_body_alone(table):
    grit = power("DAMAGEREDUCTION", "", modifier("STUNONLY"), optionid="LVL50RESISTANT", input="Physical")
    table("hurt Zosia 6d6 --damage 24/8\nexpect Zosia stun=9 body=4", powers=grit)


def test_a_ranged_manoeuvre_that_does_no_damage_still_takes_a_shot(table):
    sling = power("RKA", "Sling", modifier("CHARGES", option_alias=2), modifier("COSTSEND"), levels=2)
    trip = "attack Zosia Post --with Topple --hit"
    table(
        f"{trip}\nexpect Zosia end=17\nexpect Post stun=100 conditions=prone\n"
        f"attack Zosia Post --with Sling --miss\n! {trip}",
        martialarts=manoeuvre("Topple", "Target Falls", category="Ranged"),
        powers=sling,
    )


def test_general_levels_are_on_the_sheet_ready_to_place(hero, table):
    levels = skill("COMBAT_LEVELS", optionid="ALL", option_alias="with All Combat", levels=2)
    table("levels Zosia --ocv 1 --dcv 3\nexpect Zosia dcv=6", skills=levels * 2)
    assert "4 levels to place: with All Combat" in hero.ok("sheet Zosia")


def test_mind_control_takes_hold_with_its_levels(table):
    table(
        "attack Zosia Post --with Obey --roll 15 --damage 31\nexpect last margin=0 outcome=held level=20\n"
        "expect Zosia end=16",
        6,
        OMCV=2,
        skills=skill("MENTAL_COMBAT_LEVELS", optionid="SINGLE", levels=2),
        powers=power("MINDCONTROL", "Obey", levels=8),
    )


@pytest.mark.parametrize(
    ("edition", "campaign", "expected"),
    [(5, 5, "running=7"), (5, 6, "running_m=14"), (6, 6, "running_m=13"), (6, 5, "running=7")],
)
def test_running_keeps_its_length_in_either_edition(table, edition, campaign, expected):
    table(f"expect Zosia {expected}", edition, campaign, RUNNING=1)


@pytest.mark.parametrize(("edition", "campaign", "resistance"), [(5, 5, 6), (5, 6, 12), (6, 6, 6), (6, 5, 3)])
def test_knockback_resistance_is_in_the_unit_of_the_campaign(hero, table, edition, campaign, resistance):
    table("", edition, campaign, powers=power("KBRESISTANCE", levels=6))
    assert f"Knockback Resistance {resistance}" in hero.ok("sheet Zosia")


@pytest.mark.parametrize("campaign", [5, 6])
def test_sustained_dex_moves_combat_values_once_in_either_campaign(table, campaign):
    haste = tag("DEX", modifier("COSTSEND"), name="Haste", levels=10)
    table("expect Zosia ocv=3\nsustain Zosia Haste\nexpect Zosia ocv=7 spd=3 end=17", 5, campaign, powers=haste)


@pytest.mark.parametrize(("edition", "campaign"), [(5, 6), (6, 5)])
def test_a_file_of_the_other_edition_names_the_command_and_updates_after_it(hero, table, edition, campaign):
    table("", edition, campaign, RUNNING=1, powers=power("KBRESISTANCE", levels=6))
    assert f"`hero rules edition={edition}`" in hero.ok("add z.hdc --update")
    hero.ok(f"rules edition={edition}")
    assert "edition" not in hero.ok("add z.hdc --update")
    assert "Knockback Resistance 6" in hero.ok("sheet Zosia")
    assert hero.character("Zosia")["running"] == {5: 7, 6: 6.5}[edition]


def test_an_inserted_file_is_read_for_the_edition_of_its_place_in_the_story(hero, table):
    table("rules edition=6", powers=power("KBRESISTANCE", levels=6))
    hero.ok("insert 3 add z.hdc --name Twin")
    assert "Knockback Resistance 6" in hero.ok("sheet Twin")


def test_flight_is_a_way_to_move(table):
    lines = "fight start\nphase\n! move Zosia 21 --using flight\nmove Zosia 20 --using flight"
    table(f"{lines}\nexpect Zosia conditions=flying", 6, DEX=5, powers=power("FLIGHT", levels=20))


def test_a_force_field_gives_its_mental_defence_only_while_it_is_up(table):
    field = power("FORCEFIELD", "Field", pdlevels=10, edlevels=10, mdlevels=10)
    stab, blow = "attack Post Zosia --with stab --hit --damage 11", "hurt Zosia 4d6 --damage 14/4"
    table(
        f"weapon Post stab 2d6 --mental\nsustain Zosia Field\nexpect Zosia end=17\n{stab}\n{blow}\n"
        f"expect Zosia stun=47\nrelease Zosia Field\n{stab}\nexpect Zosia stun=36\n"
        "unequip Zosia Field\n! sustain Zosia Field",
        STUN=30,
        powers=field,
    )


def test_what_is_linked_to_a_sustained_power_comes_and_goes_with_it(table):
    link = modifier("LINKED", linked_id=7)
    table(
        "expect Zosia pre=10\nhurt Zosia 2d6 --damage 7/2\nexpect Zosia stun=15\n"
        "sustain Zosia Stone\nexpect Zosia str=30 pre=15 end=18\nhurt Zosia 3d6 --damage 15/4\nexpect Zosia stun=14",
        powers=tag("PRE", link, levels=5)
        + power("ARMOR", "Crust", link, pdlevels=8)
        + power("DENSITYINCREASE", "Stone", id=7, levels=4),
    )


def test_sixth_edition_growth_goes_by_sizes(table):
    lines = "sustain Zosia Titan\nexpect Zosia str=40 dcv=1 max_stun=32 running_m=36 end=15"
    table(lines, 6, DCV=2, powers=power("GROWTH", "Titan", optionid="ENORMOUS", basecost=50))


def test_the_desolid_are_untouched(table):
    lines = "sustain Zosia Mist\nhurt Zosia 4d6 --damage 14/4\nexpect Zosia stun=20 end=16"
    table(lines, powers=power("DESOLIDIFICATION", "Mist", basecost=40))


def test_poison_follows_a_bite_that_wounds(hero, table):
    doses = modifier("DAMAGEOVERTIME", adder("INCREMENTS", optionid=3), adder("TIMEBETWEEN", optionid="MINUTE"))
    venom = power(
        "ENERGYBLAST", "Venom", modifier("NND"), doses, modifier("MODIFIER", alias="Bite Must Do BODY"), levels=1
    )
    bite = "attack Zosia Post --hit --damage 2 --multiplier 1"
    table(
        f"armour Post mail 9\n{bite}\nexpect Post effects=none\nunequip Post mail\n{bite}\nexpect Post effects=Venom",
        6,
        STR=-10,
        powers=power("COMPOUNDPOWER", "", power("HKA", "Bite", levels=1), venom),
    )
    assert "Post suffers Venom, 1d6: 4 STUN" in hero.ok("wait 1min --damage 4")
    assert "2 doses" in hero.ok("status")


def test_a_deadly_blow_adds_its_dice(table):
    lines = "attack Zosia Post --deadly --hit --damage 3 --deadly-roll 4,5 --multiplier 1\nexpect Post body=38"
    table(lines, talents=tag("TALENT", xmlid="DEADLYBLOW", levels=2), powers=BOW)


def test_an_update_takes_a_deadly_blow_that_has_changed(hero, table):
    table(talents=tag("TALENT", xmlid="DEADLYBLOW", levels=1), powers=BOW)
    Path("z.hdc").write_text(character(talents=tag("TALENT", xmlid="DEADLYBLOW", levels=2), powers=BOW))
    assert "Deadly Blow, +2d6" in hero.ok("add z.hdc --update")
    assert "no change" in hero.ok("add z.hdc --update")


def test_an_update_keeps_a_deadly_blow_that_was_typed_in(hero, table):
    table("deadly-blow Zosia skill 1d6 --end 3", powers=BOW)
    Path("z.hdc").write_text(character(talents=tag("TALENT", xmlid="DEADLYBLOW", levels=2), powers=BOW))
    hero.ok("add z.hdc --update")
    assert "+1d6 by skill, 3 END" in hero.ok("sheet Zosia")


def test_limitations_are_said_at_each_use(hero, table):
    limits = (
        modifier("EXTRATIME", alias="Extra Time", option_alias="Full Phase", comments="to chant"),
        modifier("CONCENTRATION", adder("OBLIVIOUS", alias="Unaware"), alias="Concentration", option_alias="0 DCV"),
        modifier("MODIFIER", alias="Side Effect: a nosebleed"),
    )
    table(powers=power("AID", "Might", *limits, levels=1, input="STR"))
    said = "Extra Time (Full Phase; to chant), Concentration (0 DCV; Unaware), Side Effect: a nosebleed."
    assert f"remember, Might: {said}" in hero.ok("use Zosia Might Zosia --roll 3")


@pytest.mark.parametrize(("edition", "body"), [(5, 0), (6, 5)])
def test_the_commands_for_a_wall_put_it_on_the_board(hero, table, edition, body):
    table("", edition, powers=power("FORCEWALL", "Ice Wall", pdlevels=8, edlevels=6, bodylevels=body))
    offered = [line.partition(": hero ")[2] for line in hero.ok("add z.hdc --update").splitlines()]
    hero.script("\n".join(offered))
    hero.script('hurt Post 8d6 --damage 28/8 --behind "Ice Wall"\nexpect Post stun=100')
