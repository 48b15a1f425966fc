"""The console in real Chromium: an evening by taps alone, and how many each job takes."""

from pathlib import Path

from playwright.sync_api import expect

from tests.cli.importers.hdc_files import character
from tests.serving import hero_open
from tests.tapping import Tapper

ROSTER = "name,DEX,SPD,STUN,BODY,CON,weapon,damage\nGoblin,8,2,60,30,40,spear,1d6\n"
TYPED = """
init --title "The Salt Road" --rules house
add --file ann.hdc --side party
add --file goblins.csv --shelve
session start
spawn Goblin:2
fight start
phase 2
attack Ann Goblin1 --roll 3
fumble Ann --roll 5
attack Goblin1 Ann --roll 14 --damage 4,2 --location chest
recover Goblin2
undo
hold Goblin2
phase 1
amend 10 --roll 4
fight end
session end
"""


def story(hero, file):
    return [{name: value for name, value in each.items() if name != "at"} for each in hero.json(f"-f {file} log")]


def test_an_evening_from_an_empty_folder_gives_the_log_of_the_same_lines_typed(bare, opened, tmp_path_factory):
    files = tmp_path_factory.mktemp("files")
    (files / "ann.hdc").write_text(character("Ann", DEX=8, SPD=1), encoding="utf-8")
    (files / "goblins.csv").write_text(ROSTER)
    with hero_open() as (_, links):
        gm = Tapper(opened(links["gm"], viewport={"width": 1280, "height": 720}))
        gm.page.get_by_label("What is it called?").fill("The Salt Road")
        gm.tap("Start the campaign")
        gm.drop(files / "ann.hdc")
        gm.tap("The party")
        expect(gm.pane).to_contain_text("Ann: added to party")
        gm.drop(files / "goblins.csv")
        gm.tap("The bestiary", "Done", "Start a session", "Bring on monsters")
        gm.monsters("Goblin", 2)
        gm.tap("Bring them on", "Start a fight")
        gm.die(2)
        gm.choose("Goblin1")
        gm.answer("3")
        gm.tap("Roll on the fumble table")
        gm.answer("5")
        gm.choose("Ann")
        gm.answer("14", "4,2")
        gm.tap("chest", "Recover", "Undo", "Hold")
        gm.die(1)
        gm.press(gm.page.locator("#entry-10"))
        expect(gm.pane).to_contain_text("Margin:")
        gm.press(gm.pane.locator('[name="--roll"]'))
        gm.keys("4")
        gm.tap("Preview the change")
        expect(gm.pane).to_contain_text("This flips 1 verdict. Apply it?")
        assert len(bare.json("log --record")) == 14
        gm.tap("Yes")
        expect(gm.page.locator("#entry-10")).to_contain_text("Amended by #15")
        gm.saved("amend 10 --roll 4")
        gm.tap("More", "End the fight", "End the session")
        expect(gm.said).to_contain_text("Backed up to")
    for line in TYPED.strip().splitlines():
        bare.ok("-f typed.db " + line.replace("--file ", f"--file {files.as_posix()}/"))
    assert story(bare, "campaign.db") == story(bare, "typed.db")
    assert [row["kind"] for row in bare.json("log --record")] == [
        row["kind"] for row in bare.json("-f typed.db log --record")
    ]


def test_the_taps_of_each_job(hero, table, sit_down):
    gm = sit_down()
    gm.tap("Bring on monsters")
    gm.monsters("Goblin", 6)
    gm.monsters("Ogre", 1)
    gm.tap("Bring them on", "Start a fight")
    assert gm.saved("fight start") == 10
    assert [each["name"] for each in hero.json("status")["characters"]][-2:] == ["Goblin6", "Ogre1"]
    gm.die(3)
    assert gm.saved("phase 3") == 1

    expect(gm.tile("Goblin2")).to_contain_text(f"{hero.json('odds Ann Goblin2')['hit']:.0%}")
    gm.choose("Goblin2")
    gm.tap("Roll it all for me")
    assert gm.saved("attack Ann Goblin2") == 2
    gm.tap("Undo")
    assert gm.saved("undo") == 1
    expect(gm.said).to_contain_text("Undid #12. #12 Ann attacks Goblin2")
    expect(gm.page.locator("#latest .number")).to_have_text([f"#{number}" for number in range(11, 0, -1)])

    gm.choose("Goblin1")
    gm.keys("7")
    gm.tap("is the")
    gm.keys("15s5b")
    gm.tap("chest")
    assert gm.saved("attack Ann Goblin1 --hits-dcv 7 --stun 15 --body 5 --location chest") == 9
    gm.choose("Ogre1")
    gm.answer("13", "7")
    gm.tap("legs")
    assert gm.saved("attack Bo Ogre1 --roll 13 --damage 7 --location legs") == 1 + 3 + 3

    gm.tap("All 6 together", "Target the party", "Roll it all for me")
    assert gm.saved("attack Goblin1-6 party") == 3

    hero.script("mark Ann prone\nphase 2")
    expect(gm.button("Stand")).to_be_visible()
    for label, line in (("Stand", "stand Ann"), ("Hold", "hold Ann"), ("Dodge", "dodge Bo")):
        gm.tap(label)
        assert gm.saved(line) == 1
    gm.tap("Recover")
    assert gm.saved("recover Goblin1") == 1
    entries = len(hero.json("log --record"))
    gm.tap("Pass")
    expect(gm.page.locator("#head .up")).to_have_text("Goblin3 is up")
    assert len(hero.json("log --record")) == entries
    gm.choose("Bo")
    gm.answer("4")
    assert gm.saved("attack Goblin3 Bo --roll 4") == 1 + 3


def test_five_heroes_and_thirty_mooks_fit_the_screen_and_the_keyboard_plays_alone(hero, table, sit_down):
    hero.script("add Hero DEX=15 SPD=6 --count 3\nspawn Goblin:30\nfight start\nphase 2\nmark Goblin1-30 prone")
    gm = sit_down()
    scrolling = "() => ['html', '#board', '#pane'].filter(each => (e => e.scrollHeight > e.clientHeight"
    scrolling += " || e.scrollWidth > e.clientWidth)(document.querySelector(each)))"
    assert (gm.page.locator(".tile").count(), gm.page.evaluate(scrolling)) == (35, [])
    gm.tile("Ann").focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        gm.page.keyboard.press(key)
    expect(gm.pane).to_contain_text("Ann → Goblin2")
    assert gm.page.evaluate(scrolling) == []
    for text in ("13", "7", "head"):
        gm.page.keyboard.type(text + "\n")
        gm.settle()
    gm.saved("attack Ann Goblin2 --roll 13 --damage 7 --location head")
    gm.page.keyboard.type("a goblin30 +sw")
    expect(gm.page.locator("#completions")).to_have_text("+sword")
    gm.page.keyboard.press("Tab")
    gm.page.keyboard.type("4\n")
    gm.saved("attack Bo Goblin30 --roll 4 --with sword")


def test_options_aborts_and_a_refusal_that_can_be_forced_by_touch(hero, fight, sit_down):
    gm = sit_down(viewport={"width": 820, "height": 1180}, has_touch=True)
    gm.tile("Ogre1").tap()
    gm.settle()
    gm.tap("bow", "Options")
    gm.chip("chest")
    gm.press(gm.pane.get_by_label("Range, inches"))
    gm.keys("9")
    chance = hero.json("odds Ann Ogre1 --with bow --called chest --range 9")["hit"]
    expect(gm.tile("Ogre1")).to_contain_text(f"{chance:.0%}")
    gm.tap("Done", "Miss")
    gm.saved("attack Ann Ogre1 --with bow --hits-dcv miss --called chest --range 9")
    gm.tap("Move")
    gm.answer("50")
    expect(gm.said).to_contain_text('Bo can move 6" in a Phase')
    expect(gm.pane.get_by_role("textbox")).to_have_value("50")
    gm.tap("Allow it anyway")
    gm.saved("move Bo 50 --force")
    hero.script("set Bo SPD=2\nphase 6")
    expect(gm.page.locator("#head .up")).to_have_text("Ann is up")
    gm.choose("Bo")
    gm.tap("Abort to dodge")
    gm.saved("dodge Bo --abort")
    gm.choose("Bo")
    gm.tap("Hurt")
    gm.keys("9")
    gm.chip("no defence")
    gm.tap("Hurt")
    gm.saved("hurt Bo --stun 9 --no-defence")


def test_superheroes_have_their_buttons(bare, sit_down):
    gm = sit_down()
    gm.press(gm.pane.get_by_text("champions6"))
    gm.tap("Start the campaign")
    bare.script("""
        add Siren DEX=20 SPD=4 OMCV=9 END=80 flight=30
        power Siren song 10d6 --mind control
        power Siren growth --gives STR+15 --end 1
        add Thug SPD=4 --side foes
        fight start
        phase
    """)
    gm.tap("Sustain growth")
    gm.saved("sustain Siren growth")
    gm.tap("Move")
    expect(gm.pane).to_contain_text("How far, in metres?")
    gm.chip("flight 30 m")
    gm.answer("5")
    gm.saved("move Siren 5 --using flight")
    gm.tap("song")
    gm.choose("Thug")
    expect(gm.page.locator("#aimed .chance")).to_have_text(">99%: 17 or less")
    gm.tap("+20")
    gm.answer("9", "40")
    gm.saved("attack Siren Thug --with song --roll 9 --damage 40 --level 20")
    gm.tap("Thug’s breakout roll")
    gm.answer("15")
    assert gm.saved("breakout Thug --roll 15") == 4
    gm.tap("Next Segment", within="#head")
    assert gm.saved("phase") == 1


def test_between_fights(hero, table, sit_down):
    gm = sit_down()
    gm.tap("Travel")
    gm.keys("10")
    gm.chip("forest")
    gm.tap("Travel")
    expect(gm.said).to_contain_text("--km 10 --terrain forest")
    gm.tap("Rest", "A night")
    gm.saved("rest --hours 8")
    gm.tap("Experience")
    gm.keys("3")
    gm.tap("Award")
    gm.saved("set party xp+=3")
    gm.tap("Write a note")
    gm.page.keyboard.type("--force <img src=x> & co\n")
    expect(gm.page.locator("#latest li").first).to_contain_text("--force <img src=x> & co")
    gm.tap("The report")
    with gm.page.expect_download() as download:
        gm.pane.get_by_text("For the players").click()
    assert "&lt;img src=x&gt;" in Path(download.value.path()).read_text(encoding="utf-8")
    gm.page.locator("#typed").fill("simulate Goblin:2 --trials 100000")
    gm.page.keyboard.press("Enter")
    gm.button("Stop").click()
    expect(gm.pane).to_contain_text("the party won")
    expect(gm.pane).not_to_contain_text("100,000 trials")


def test_the_sample_can_be_played_and_leaves_nothing(bare, sit_down):
    gm = sit_down()
    gm.tap("Look round a sample fight first", "Hold")
    gm.saved("hold Wren")
    gm.tap("Leave the sample")
    expect(gm.button("Start the campaign")).to_be_visible()
    assert list(Path().iterdir()) == []
