"""Forgiving where the meaning is plain, and clear where it is not."""

import random
from importlib.metadata import version
from pathlib import Path

import pytest

from cli import catalogue
from cli.grammar import verb_for
from ledger.commands import SUBJECT_OF

OPENING = """
add Zoë STR=15
add Goblin --count 12
add Gobbo
weapon Zoë sword 1d6 --killing --str-min 15
armour Zoë mail 2
"""


@pytest.fixture
def table(hero):
    hero.prepare_script(OPENING)
    return hero


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ATTACK ZOE g3 --WITH Sw --Roll 4", "attack Zoë Goblin3 --with sword --roll 4"),
        ("attack zoë g1 —roll 4 -ocv –2", "attack Zoë Goblin1 --roll 4 --ocv -2"),
        ("attack z goblin12 --roll '1 1 2' --called foot", "attack Zoë Goblin12 --roll 1,1,2 --called feet"),
        ("armor Goblin1-2 hide 1 --locations 'head, 9 - 11'", "armour Goblin1,Goblin2 hide 1 --locations 3-5,9-11"),
        ("weapon z axe '1 1/2d6' --no-defense", "weapon Zoë axe 1½d6 --no-defence"),
        ("set z str=+12 LOAD=7.50kg running=14m", "set Zoë STR=+12 load=7.5 running=14m"),
        ("note down to -3 BODY - ouch", 'note "down to -3 BODY - ouch"'),
        ("note -- -3 and --falling", 'note -- "-3 and --falling"'),
        ("rules Fantasy hit_locations=armor-only", "rules fantasy hit-locations=armour-only"),
        ("add 'Ann\x1b[31m\u202e Lee'", 'add "Ann [31m Lee"'),
    ],
)
def test_what_is_meant(table, typed, meant):
    table.ok(typed)
    assert table.json("log --last 1")[0]["command"] == meant


@pytest.mark.parametrize(
    ("line", "status", "cause", "remedy"),
    [
        ("attack zoe gob", 1, "'gob' could be Goblin1", "more of the name"),
        ("attack zoe Gobo", 1, "no character called 'Gobo'", "Did you mean Gobbo"),
        ("attack zoe g1 --roll 19", 1, "3d6: it cannot total 19", "from 3 to 18"),
        ("attack zoe g1 --roll 4 --damage 3,3", 1, "1d6: 3,3 is 2 faces", "total from 1 to 6"),
        ("attack zoe g1 --roll 4 --damage 3 --damage 3", 1, "more damage rolls", "--shots"),
        ("attack zoe g1 --with fist --roll 14 --damage 9", 1, "normal BODY", "for 9 that is 9/2 to 9/3."),
        ("attack zoe g1 --with fist --roll 14 --damage 19", 1, "cannot total 19", "as TOTAL/BODY"),
        ("attack zoe g1 --with fist --roll 14 --damage 18/3", 1, "18 with 3 normal BODY", "that is 18/6."),
        ("attack zoe g1 --location tail", 1, "no hit location called 'tail'", "vitals"),
        ("attack zoe g1 --roll twelve", 2, "not a roll", "4,5,6"),
        ("attack zoe", 2, "Missing argument", "hero attack Zosia Gobbo"),
        ("attack zoe g1 --rol 4", 2, "--roll", "--help"),
        ("atack zoe g1", 2, "no command called 'atack'", "Did you mean attack"),
        ("phase 3", 1, "needs a fight", "fight start"),
        ("hurt zoe 3x6", 2, "not a number of dice", "1d6+1"),
        ("hurt zoe 9999d6", 1, "number of dice cannot be 9999", "200"),
        ("add STR=12", 2, "needs a NAME", "add Zosia"),
        ("add Ann STRR=12", 1, "no 'STRR'", "STR"),
        ("add Ann Lee", 2, "'Lee' is not KEY=VALUE", "quotes"),
        ("add Ann BODY=0", 1, "BODY cannot be 0", "from 1"),
        ("add Ann --count 5000", 1, "count cannot be 5000", "200"),
        ("adjust zoe --stun 99999", 1, "stun cannot be 99999", "10,000"),
        ("rest --days 9999", 1, "Time cannot pass", "3,660 days"),
        ("rest --hours -1", 1, "cannot be -1", "from 0"),
        ("rules piercing=full", 1, "piercing cannot be 'full'", "rolled or half"),
        ("travel --km 200 --terrain road", 1, "They can get 57.6 km", "--days"),
        ("note hello --label 12", 2, "cannot be a label", "neither a number"),
        ("run missing.hero", 1, "no file missing.hero", "folder"),
        ("status --as-of nowhere", 1, "labelled 'nowhere'", "hero log"),
    ],
)
def test_a_clear_error_and_nothing_written(table, line, status, cause, remedy):
    error, hint = table.refused(line, status=status).split("\nHint: ")
    assert cause in error
    assert remedy in hint
    assert table.json("status")["campaign"]["entries"] == 6


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        (["add Ann DCV=13"], "without the +10"),
        (["add Ann luck=3"], "Only 2"),
        (["rules luck-limits=off", "add Ann luck=3", "rules luck-limits=on"], "Only 2"),
        (["set Zoë SPD=7"], "above the d6"),
        (["add Ann DEX=60"], "above the d6"),
        (["add Ann SPD=7", "copy Ann Bea"], "above the d6"),
        (["add Ann SPD=5", "rules phase-die=4"], "above the d4"),
        (["rules turn-order=chart", "add Ann SPD=7", "rules turn-order=die"], "above the d6"),
    ],
)
def test_warnings(table, lines, warning):
    said = [table.ok(line) for line in lines]
    assert warning in said[-1].split("Warning: ")[1]


def test_mooks_act_in_the_order_of_their_numbers(table):
    assert "Gobbo, Goblin1-12, Zoë (DEX 10)" in table.script("fight start") + table.ok("phase 1")


def test_the_campaign_is_named_by_the_option_then_the_environment(hero, monkeypatch):
    monkeypatch.setenv("HERO_FILE", "other.db")
    hero.ok("init --title Other")
    assert hero.json("status")["campaign"]["title"] == "Other"
    assert hero.json("-f campaign.db status")["campaign"]["title"] == ""


def test_generated_dice_are_repeatable_and_marked(hero):
    first, again, other = (hero.json(f"--seed {seed} roll 20d6")["events"][0] for seed in (7, 7, 8))
    assert first == again != other
    assert set(first["faces"]) <= set(range(1, 7))
    assert not first["typed"]


ODD = [
    "",
    " ",
    "0",
    "-1",
    "1",
    "3",
    "18",
    "10001",
    "9" * 30,
    "1.5",
    "1e9",
    "nan",
    "½",
    "٣",
    "²",
    ",",
    "?",
    "a=b",
    "=",
    "#2.0",
]
ODD += [
    "zoe",
    "g1",
    "Goblin1-3",
    "sword",
    "mail",
    "2d6",
    "0d6",
    "1d6-9",
    "start",
    "head",
    "road",
    "magic",
    "last",
    "2",
    "\udcff",
]


@pytest.mark.parametrize("seed", range(4))
def test_odd_words_anywhere_give_a_result_or_a_clear_error(table, seed):
    dice = random.Random(seed)
    table.script("fight start\nphase 1" if seed % 2 else "")
    statuses = set()
    for _ in range(300):
        name = dice.choice(sorted(SUBJECT_OF.keys() & catalogue.WRITING))
        words = []
        for param in verb_for(name).params:
            if param.required or dice.random() < (0.15 if param.flag else 0.7):
                fitting = {"NAME": "zoe", "TARGET": "g1", "DICE": "2d6", "N": "2"}.get(param.metavar)
                value = fitting if fitting and dice.random() < 0.75 else dice.choice(ODD)
                words += [param.flag] * bool(param.flag) + [value] * (param.shape not in ("flag", "verdict"))
        before = dice.choice(["", "", "", "", "amend last", "insert 4"])
        statuses.add(table(f"{before} {name}", *words, "--force").status)
    assert statuses == {0, 1, 2}
    assert table.json("verify")["rules_changed"] == []


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["add 'Orc Chief'", "check chief per --roll 9"], "Orc Chief checks INT: 9, needing 11"),
        (["skill z paramedics 11-"], "paramedics 11-."),
        (["set Goblin1-3 --side foes"], "Goblin1-3: side party -> foes."),
        (["set z DEX=17 OCV=6"], "so DCV did not change"),
        (["weapon z maul 4d6"], "At their STR it rolls 7d6."),
        (["adjust z --stun 5"], "no change"),
        (["adjust z --stun -30", "hurt z 1d6 --general --damage 4"], "4 STUN doubled to 8"),
        (["adjust z --stun -30", "travel z --km 1 --terrain road"], "Warning: Zoë is knocked out"),
        (["adjust z --body -10", "stabilise g1 z --roll 3", "heal z 1d6 --roll 6"], "no longer in danger"),
        (["adjust g1 --stun -60", "fight start --who z,g1", "phase 2"], "In order: Zoë (DEX 10). Out: Goblin1."),
        (["adjust g1 --stun -60", "fight start --who z,g1", "phase 2", "phase 6"], "Did not use their Phase: Zoë.\n"),
    ],
)
def test_what_a_gm_would_otherwise_stop_and_wonder_about(table, lines, said):
    assert said in [table.ok(line) for line in lines][-1]


def test_a_roster_named_without_its_option_and_given_the_wrong_side(hero):
    Path("mooks.csv").write_text("name,STR,STUN,weapon,damage,STR min\nOgre,20,4321,maul,6d6,15\n")
    assert "At their STR it rolls 7d6." in hero.ok("add mooks.csv")
    hero.ok("set Ogre side=foes")
    hero.ok("report --players -o players.html")
    page = Path("players.html").read_text(encoding="utf-8")
    assert not any(secret in page for secret in ("4321", "maul"))
    hero.script("undo\namend 2 --side giants")
    assert hero.character("Ogre")["side"] == "giants"


@pytest.mark.parametrize(
    ("line", "status", "hint"),
    [
        ("attack z g1 13", 1, "`--roll 13`"),
        ("weapon z axe 2d6K", 2, "add --killing"),
        ("start", 2, "`fight start`"),
        ("add Ann COM=12", 1, "leave it out"),
    ],
)
def test_a_natural_guess_is_shown_the_way(table, line, status, hint):
    assert hint in table.refused(line, status=status)


def test_the_version_is_that_of_the_package(hero):
    assert hero.ok("--version").strip() == f"heroledger {version('heroledger')}"
