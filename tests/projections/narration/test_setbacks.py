import pytest

WARDED = "add Ann\nadd Orc --side foes\nfight start\nphase 2\nsustain Ann ward --end 1\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("attack Orc Ann --hit --stun 15 --body 0 --location 10", "stunned"),
        ("hurt Ann 6d6 --damage 5,5,5,5,5,5 --location 10", "knocked out"),
        ("adjust Ann --stun -30", "knocked out"),
        ("mark Ann asleep", "asleep"),
    ],
)
def test_a_power_that_drops_with_its_owner_is_told(hero, line, cause):
    hero.script(WARDED + "sustain Ann hex --end 1 --secret")
    said = f"Ann: ward and hex drop, as they are {cause}."
    assert said in hero.ok(line)
    assert said in hero.ok("explain last")
    assert f"Ann: ward drops, as they are {cause}." in hero.ok("replay --players")


def test_the_players_are_not_told_of_a_foes_power(hero):
    hero.script(WARDED + "sustain Orc hex --end 1\nmark Orc asleep")
    assert "hex" not in hero.ok("replay --players")


@pytest.mark.parametrize("who", ["Ann", "Orc"])
def test_someone_who_shakes_off_being_stunned_and_is_stunned_anew_is_told_so(hero, who):
    hero.script(
        f"add Ann STUN=60\nadd Orc STUN=60 --side foes\nfight start\neffect {who} venom --hurts 3d6 --no-defence\n"
        f"phase 1\nhurt {who} 4d6 --damage 4,4,4,4 --location 10"
    )
    assert f"{who}: STUNNED again." in hero.ok("phase 2 --damage 6,6,6")
    assert f"{who}: STUNNED again." in hero.ok("replay --players")
