from pathlib import Path

from projections.narration.layout import cells

SAMPLES = Path(__file__).parents[3] / "sample_sessions"
BLOW = "attack Ash Gob --roll 12 --damage 4,4 --location 10 --force"
TWO_FIGHTS = f"""
add Ash
add Elm
add Gob --side foes
session start
fight start Ford --who Ash,Gob
{BLOW} --label first
fight end
session end
remove Gob
add Gob --side foes
fight start
{BLOW}
{BLOW}
"""


def dealt(found):
    return [(each["name"], each["attacks"], each["stun_dealt"], each["stun_taken"]) for each in found["characters"]]


def test_it_covers_the_campaign_a_session_a_fight_or_a_character(hero):
    hero.script(TWO_FIGHTS)
    assert dealt(hero.json("stats")) == [("Ash", 3, 18, 0), ("Elm", 0, 0, 0), ("Gob", 0, 0, 6), ("Gob", 0, 0, 12)]
    assert dealt(hero.json("stats --fight 1")) == [("Ash", 1, 6, 0), ("Gob", 0, 0, 6)]
    assert dealt(hero.json("stats --session 1")) == [("Ash", 1, 6, 0), ("Gob", 0, 0, 6)]
    assert dealt(hero.json("stats --who gob --fight 2")) == [("Gob", 0, 0, 12)]
    assert "Ash -> Gob (2)     3    18     0" in hero.ok("stats --who gob --all")
    assert hero.ok("stats --fight 1 --who Elm") == "Fight 1: Ford: Elm took no part.\n"


def test_it_follows_corrections_and_writes_nothing(hero):
    hero.script(TWO_FIGHTS + "amend first --damage 6,6")
    receipt = hero.ok("receipt")
    assert dealt(hero.json("stats --fight 1"))[0] == ("Ash", 1, 10, 0)
    assert hero.ok("receipt") == receipt
    hero.ok("retract first")
    assert dealt(hero.json("stats --fight 1"))[0] == ("Ash", 0, 0, 0)


def test_an_empty_campaign_and_a_quiet_fight_get_plain_answers(hero):
    assert hero.ok("stats") == "The whole campaign (1 entry, no attacks)\nThere is nothing to count yet.\n"
    assert hero.json("stats")["characters"] == []
    hero.script("add Ash\nfight start Parley\nfight end")
    assert hero.ok("stats --fight 1") == "Fight 1: Parley (2 entries, no attacks)\nThere is nothing to count yet.\n"


def test_an_unknown_fight_session_or_name_is_refused(hero):
    hero.script(TWO_FIGHTS)
    assert hero.refused("stats --fight 3") == "Error: There is no fight 3.\nHint: `hero fights` lists 1 to 2.\n"
    assert "There is no session 0." in hero.refused("stats --session 0")
    assert "Did you mean Ash?" in hero.refused("stats --who Asg")


def test_the_page_tells_the_ambush(hero):
    hero.ok("run", SAMPLES / "ambush.hero")
    brief = hero.ok("stats --fight 1")
    assert ("DAMAGE" in brief, "THE DICE" in brief, "--all adds" in brief) == (True, False, True)
    page = hero.ok("stats --fight 1 --all")
    assert page.startswith("Fight 1: Ambush at Heron Ford (29 entries, 15 attacks)\n")
    assert "LUCK        Hits  Expected  STUN  Expected  BODY  Expected\nparty          9       9.9   139" in page
    assert "too few to tell; it takes 100" in page
    assert "Turn 1: raiders 85% -> 49%\n     Ysolde attacks Goblin2, Goblin3 and Goblin4" in page
    assert max(map(cells, page.splitlines())) <= 80


def test_a_long_bad_run_and_its_dice_are_remarked_on(hero):
    hero.script("add Ash END=200\nadd Gob\n" + "attack Ash Gob --roll 1,2,2\n" * 40)
    page = " ".join(hero.ok("stats --all").split())
    assert "Ash had an unusually bad run of rolls to hit." in page
    assert "typed faces 120 1.67 3.50 suspect (under 0.1%)" in page


def test_a_crowd_of_mooks_and_awkward_names_fit_the_page(hero):
    hero.ok("add", "[bold]Ash[/bold]")
    hero.ok("add", "山田" * 20, "--side", "a side with a remarkably long name of its own")
    wave = "add Gob --count 30 --side foes\nfight start\nphase 1\nhurt Gob7 1d6 --no-defence --damage 3 --by 山\n"
    hero.script((wave + "fight end\nremove --side foes\n") * 5)
    lines = hero.ok("stats --all").splitlines()
    assert max(map(cells, lines)) <= 80
    assert len(lines) < 80
    assert any(line.split()[:4] == ["Gob", "(150)", "0/0", "15/0"] for line in lines)
    assert any(line.startswith("  [bold]Ash[/bold] ") for line in lines)
    assert len(hero.json("stats")["characters"]) == 152
