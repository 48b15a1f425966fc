"""`add --file --update` takes what has changed in the file, and keeps the rest."""

from pathlib import Path

import attrs
import pytest

from ledger import Campaign
from ledger.commands.enlist import Enlist, Former
from ledger.commands.recruits import Recruit
from ledger.commands.roster import Set
from ledger.model.sheet import Armour, Reserve, Trait, Weapon
from ledger.model.state import State
from ledger.model.vocabulary import TraitKind
from tests.cli.importers.hdc_files import character, modifier, play, power, skill, tag

POST = "add Post DCV=0 PD=0 ED=0 CON=90 BODY=200 STUN=900\n"
SHOT = "attack Zosia Post --with bow --hit --stun 3 --body 1 --location 10\n"


def bow(dice=1, name="bow", **attributes):
    return power("RKA", name, modifier("CHARGES", option_alias=4), levels=dice, **attributes)


def save(**parts):
    Path("z.hdc").write_text(character(**parts), encoding="utf-8")


def update(hero, options="", **parts):
    """The lines of the entry itself, without what the reader has to say of the file."""
    save(**parts)
    lines = hero.ok(f"add --file z.hdc --update {options}").splitlines()
    return [lines[0].split("  ", 1)[1], *(line.strip() for line in lines[1:] if line.startswith("    "))]


def held(name="Zosia", file="campaign.db"):
    with Campaign.open(file) as campaign:
        return campaign.character(name)


def survives_export(hero):
    hero.ok("export --format session -o again.hero")
    hero.ok("-f again.db init")
    hero.ok("-f again.db run again.hero")
    assert hero.json("-f again.db status")["characters"] == hero.json("status")["characters"]
    assert hero.ok("-f again.db sheet Zosia") == hero.ok("sheet Zosia")
    assert hero.json("verify")["rules_changed"] == []


def test_the_same_file_changes_nothing_and_says_so(hero):
    parts = {"equipment": bow() + power("ARMOR", "mail", pdlevels=3), "powers": power("CLINGING", levels=5)}
    save(**parts)
    hero.script(f"add z.hdc\n{POST}{SHOT}unequip Zosia mail\ndiscard Zosia note")
    before = held()
    assert update(hero, **parts) == ["Zosia: no change."]
    assert held() == before


def test_what_was_spent_and_what_was_typed_stay(hero):
    save(equipment=bow() + power("HKA", "axe", levels=1), skills=skill("CLIMBING"), powers=power("CLINGING"))
    hero.script(
        f"add z.hdc\n{POST}{SHOT}weapon Zosia stick 2d6\narmour Zosia cap 2\nskill Zosia riding 12\nset Zosia PD=7\n"
        "trait Zosia note owes money\nlevels Zosia --with bow --ocv 2\nlevels Zosia --dcv 1\nunequip Zosia bow\n"
        "effect Zosia potion STR+10 --for 1h\nadjust Zosia --body -4"
    )
    said = update(hero, BODY=2, equipment=bow(2))
    zosia = held()
    assert [(each.name, each.damage) for each in zosia.weapons] == [("bow", "2d6"), ("stick", "2d6")]
    assert (zosia.fired, zosia.unequipped, zosia.item_ocv, zosia.dcv_levels) == (
        (("bow", 1),),
        ("bow",),
        (("bow", 2),),
        1,
    )
    assert (zosia.skills, zosia.armour[0].name, zosia.effects[0].label) == ((("riding", 12),), "cap", "potion")
    assert ([each.text for each in zosia.traits], zosia.sheet.PD, zosia.body) == (["owes money"], 7, 8)
    assert said[0] == "Zosia: full BODY 10 -> 12, full STUN 20 -> 22."
    assert "Warning: Zosia keeps what was set by hand, unlike the file: PD 7 (not 2)." in said
    assert not [line for line in said if "stick" in line or "cap" in line or "owes" in line or "adjusted" in line]
    survives_export(hero)


def test_a_weapon_that_was_corrected_keeps_the_correction(hero):
    save(powers=power("HKA", "claw", levels=1))
    hero.script("add z.hdc\nweapon Zosia claw 1d6 --killing --end 1 --sfx silver")
    update(hero, powers=power("HKA", "claw", levels=2))
    assert held().weapons == (Weapon("claw", "2d6", killing=True, end=3, sfx=("silver",)),)


def test_it_follows_a_renamed_character_and_passes_over_a_retracted_import(hero):
    save(equipment=bow())
    hero.script("add z.hdc\nset Zosia name=Vex")
    update(hero, "--name Vex", equipment=bow(name="sling"))
    hero.ok("retract 4")
    update(hero, "--name Vex")
    assert held("Vex").weapons == ()


def test_an_update_put_into_the_past_builds_on_the_import_before_it(hero):
    save(equipment=bow())
    hero.script("add z.hdc\nweapon Zosia stick 2d6")
    save(equipment=bow(name="sling"))
    hero.ok("insert 3 add --file z.hdc --update")
    assert [each.name for each in held().weapons] == ["stick", "sling"]
    save(equipment=bow(name="dart"))
    hero.ok("amend 4 add --file z.hdc --update")
    assert [each.name for each in held().weapons] == ["stick", "dart"]


def test_a_roster_leaves_someone_typed_in_as_they_were_but_for_its_columns(hero):
    Path("band.csv").write_text("name,side,CON,PowD,Flash Defence,KBR,xp\nZosia,traitors,15,5,4,3,2\n")
    hero.script("add Zosia STR=18 END=44\nweapon Zosia stick 2d6\nadd --file band.csv --update")
    sheet = held().sheet
    assert (sheet.side, sheet.STR, sheet.END, sheet.ED, held().weapons[0].name) == ("traitors", 18, 44, 3, "stick")
    assert (sheet.PowD, sheet.FlashD, sheet.KBR, sheet.xp) == (5, 4, 3, 2)


@pytest.mark.parametrize(("options", "side"), [("", "party"), ("--side foes", "foes")])
def test_a_side_that_is_typed_with_the_update_always_counts(hero, options, side):
    save()
    hero.script("add z.hdc --side foes\nset Zosia side=party")
    update(hero, options)
    assert held().sheet.side == side


def test_a_monster_comes_into_the_bestiary_and_is_updated_there(hero):
    save(equipment=bow(), powers=tag("STR", levels=5) + power("CLINGING"))
    hero.ok("add --file z.hdc --shelve")
    update(hero, BODY=5, equipment=bow(2))
    assert hero.json("status")["characters"] == []
    hero.ok("spawn Zosia")
    assert (held("Zosia1").body, held("Zosia1").weapons[0].damage, held("Zosia1").traits) == (15, "2d6", ())
    survives_export(hero)


def test_numbered_copies_each_keep_their_own(hero):
    save(equipment=bow())
    hero.script("add z.hdc --count 2\nadjust Zosia1 --lte-lost 3\nadjust Zosia1 --end -6\ndiscard Zosia2 bow")
    update(hero, "--count 3", BODY=1, equipment=bow())
    copies = [held(f"Zosia{n}") for n in (1, 2, 3)]
    assert [(each.body, each.end, len(each.weapons)) for each in copies] == [(11, 11, 1), (11, 20, 0), (11, 20, 1)]


def updated(state, former, new):
    command = Enlist((new,), update=True, former=(Former(("Zosia",), former),))
    (zosia,) = play(state, command, 9).state.characters.values()
    return zosia


def in_play(recruit, **spent):
    state = play(State(), Enlist((recruit,))).state
    return attrs.evolve(state, characters={who: attrs.evolve(each, **spent) for who, each in state.characters.items()})


def test_a_larger_reserve_is_still_drawn():
    old, new = (Recruit("Zosia", reserves=(Reserve("mana", end, 5),)) for end in (20, 30))
    zosia = updated(in_play(old, drawn=(("mana", 12),)), old, new)
    assert (zosia.reserves, zosia.drawn) == (new.reserves, (("mana", 12),))


def test_shared_shots_stay_fired_when_a_new_slot_comes_first():
    old = Recruit("Zosia", weapons=(Weapon("slug", "1d6", ammo=4),))
    new = Recruit("Zosia", weapons=(Weapon("shell", "3d6", ammo=6), Weapon("slug", "1d6", ammo_from="shell")))
    zosia = updated(in_play(old, fired=(("slug", 3),)), old, new)
    assert zosia.weapons == (Weapon("slug", "1d6", ammo=6), Weapon("shell", "3d6", ammo_from="slug"))
    assert zosia.fired == (("slug", 3),)


def test_a_skill_outlives_a_weapon_of_the_same_name():
    old = Recruit("Zosia", weapons=(Weapon("Trip", "1d6"),), skills=(("Trip", 12),))
    assert updated(in_play(old), old, Recruit("Zosia", skills=old.skills)).skills == old.skills


def test_traits_and_levels_follow_the_file():
    def recruit(body, levels):
        traits = (Trait(TraitKind.REGENERATION, str(body)), Trait(TraitKind.NOTE, text=f"note {body}"))
        return Recruit("Zosia", weapons=(Weapon("axe", "2d6"),), traits=traits, item_ocv=levels)

    old, new = recruit(1, (("axe", 2),)), recruit(2, ())
    zosia = updated(in_play(old), old, new)
    assert (zosia.traits, zosia.item_ocv) == (new.traits, ())


def test_an_update_stored_without_its_former_import_replaces_the_whole_sheet():
    state = play(in_play(Recruit("Zosia", armour=(Armour("cap", 1, 1),))), Set(("Zosia",), {"STR": 20}), 3).state
    (zosia,) = play(state, Enlist((Recruit("Zosia"),), update=True), 4).state.characters.values()
    assert (zosia.sheet.STR, zosia.armour) == (10, ())


def test_only_a_trait_that_is_there_can_be_picked_to_discard(hero):
    hero.script("add Zosia\nweapon Zosia axe 2d6\ntrait Zosia note one\ntrait Zosia note two")
    assert "from 1 to 2" in hero.refused("discard Zosia note --nth 3")
    assert "is not a trait" in hero.refused("discard Zosia axe --nth 1")
    hero.ok("discard Zosia note --nth 1")
    assert [each.text for each in held().traits] == ["two"]
