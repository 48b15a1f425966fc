import pytest

MOB = "add Ann\nadd Gob --count 3 --side foes\nweapon Ann bomb 2d6 --area --ranged --no-str\nfight start\nphase 2\n"


def flat(text):
    return " ".join(text.split())


def test_like_mooks_share_one_line_of_a_presence_attack(hero):
    hero.script(MOB)
    said = flat(hero.ok("presence Ann Gob1,Gob2,Gob3 --dice 2 --roll 6,6,6,3"))
    assert said.endswith("Gob1-3: hesitant (only half a Phase; 1 Phase) after Ann's Presence attack of 21, against 10.")
    assert "Gob1-3: hesitant (1 Phase) after Ann's Presence attack." in flat(hero.ok("replay --players"))
    assert said.count("hesitant") == 1


@pytest.mark.parametrize(
    ("dice", "said", "lines"),
    [
        ("--hit --stun 8 --body 2", "Gob1-3 each take 6 STUN, 0 BODY.", 1),
        ("--roll 12 --damage 4,4", "Gob1-3 each take 6 STUN, 0 BODY.", 1),
    ],
)
def test_like_targets_share_a_line(hero, dice, said, lines):
    hero.script(MOB)
    told = flat(hero.ok(f"attack Ann Gob1,Gob2,Gob3 {dice}"))
    assert (said in told, told.count("8 STUN, 2 BODY")) == (True, lines)


def test_a_power_has_uses_and_the_sheet_marks_the_default_weapon(hero):
    hero.script(
        "add Odo\npower Odo cure 3d6 --heals --ammo 3\nweapon Odo bow 1d6 --ranged --ammo 5\nweapon Odo mace 3d6"
    )
    sheet = flat(hero.ok("sheet Odo"))
    assert all(words in sheet for words in ("Healing, 3 uses", "cure 3 uses", "bow 5 shots", "bow (default):", "mace:"))
    hero.ok("unequip Odo bow")
    assert "mace (default):" in hero.ok("sheet Odo")
