"""What the GM reads, pinned whole."""

import json
import os
import shlex
import subprocess
from pathlib import Path
from textwrap import dedent

import pytest
from freezegun import freeze_time

from cli import catalogue
from cli.click_ext import SETTINGS

OPENING = """
add Zosia STR=18 DEX=15 CON=15 SPD=4
weapon Zosia sword 1d6+1 --killing --str-min 12
add Gobbo DEX=11 BODY=12 STUN=27 SPD=3 --side raiders
armour Gobbo jerkin 2 --locations 9-13
fight start Ford
phase 3
"""


@pytest.fixture
def table(hero):
    hero.prepare_script(OPENING)
    return hero


def text(block):
    return dedent(block).lstrip("\n")


def test_an_attack_a_refusal_and_the_board(table):
    assert table("attack zos gob --roll 13 --damage 5,4 --location 11") == (0, text("""
        #8  Zosia attacks Gobbo with sword: 13 + OCV 5 hits DCV 8, against 4. Hit, chest.
            1½d6 killing to the chest: 21 STUN, 7 BODY. Gobbo takes 17 STUN, 5 BODY.
            Gobbo  BODY 12 -> 7   STUN 27 -> 10   STUNNED
            Zosia  END 30 -> 26
        """), "")  # fmt: skip
    assert table("attack gob zos") == (1, "", text("""
        Error: Gobbo is stunned and cannot attack.
        Hint: `recover Gobbo` clears it with this Phase; --force overrides.
        """))  # fmt: skip
    assert table.ok("status") == text("""
        Day 1, 00:00 · Fight 1, Turn 1, die 3
        To act: Gobbo.
        PARTY    STUN          END           BODY          DCV
          Zosia  ██████ 27/27  █████░ 26/30  ██████ 10/10    5
        RAIDERS  STUN          END           BODY          DCV
        > Gobbo  ██░░░░ 10/27  ██████ 20/20  ████░░  7/12    2  STUNNED
        """)


def test_explain_walks_through_the_arithmetic(table):
    table.ok("attack zos gob --roll 3,4,6 --ocv 1 --damage 5,4 --location vitals")
    assert table.ok("explain").split("\n", 2)[2] == text("""
        .   Attack roll, 3d6: 3,4,6 = 13 (typed).
            To hit: OCV 5, GM +1 = 6.
            Against: DCV 4 = 4.
            Margin: 13 + 6 - 10 - 4 = 5: hit.
            Damage Classes: sword 4, STR +1: 1½d6 killing.
            Damage roll, 1½d6: 5,4 = 7, normal BODY 2 (typed).
            Location roll, 3d6: 13 (typed).
            Gobbo is hit, vitals (13): 7 BODY and 28 STUN (BODY x 4).
              Defence: jerkin 2 resistant, PD 2.
              BODY: 7 - 2 leaves 5, x 2 for the location = 10.
              STUN: 28 - 4 leaves 24.
              Gobbo  BODY 12 -> 2   STUN 27 -> 3   STUNNED
            Zosia pays END: 4 (STR).
              Zosia  END 30 -> 26
        """).replace(".", " ", 1)


def test_a_correction_shows_old_against_new_and_the_totals(table):
    table.script("attack zos gob --roll 8 --damage 2,1 --location 11")
    assert table.ok("insert --reason Forgot 5 levels Zosia --ocv 1") == text("""
        #9  Inserted after #5: Forgot
              now  Zosia: levels now OCV +0 -> +1, DCV +0 -> +0.
            #8 changes, VERDICT miss -> hit
              was  Zosia attacks Gobbo with sword: 8 + OCV 5 hits DCV 3, against 4. Miss.
              now  Zosia attacks Gobbo with sword: 8 + OCV 6 hits DCV 4, against 4. Hit, chest.
                   1½d6 killing to the chest: 9 STUN, 3 BODY. Gobbo takes 5 STUN, 1 BODY.
                   Gobbo  BODY 12 -> 11   STUN 27 -> 22
            As things stand:
              Gobbo  BODY 12 -> 11   STUN 27 -> 22
        """)
    assert table.ok("undo") == text("""
        #10  Undid #9.
             #9 Inserted after #5: Forgot
             As things stand:
               Gobbo  BODY 11 -> 12   STUN 22 -> 27
        """)


def test_healing_gives_the_next_point_the_last_and_the_lte(hero):
    hero.script("add Four REC=4 BODY=12\nadjust Four --body -8\nwait --hours 21\nspend Four --lte 6")
    assert hero.ok("healing") == text("""
        It is day 1, 21:00. Natural healing is REC BODY a week.
        Four  BODY 4/12. Next point ███░░░ 50%, in 21 hours.
              Whole in 13 days 3 hours, on day 15, 00:00.
              LTE lost 6. Back after 7.5 hours of rest, on day 2, 04:30.
        """)


def test_the_record_shows_who_when_which_dice_and_what_was_struck_out(hero, monkeypatch):
    monkeypatch.setattr("projections.narration.phrases.when", lambda at: at[11:16])
    with freeze_time("2031-03-04 19:30"):
        hero.script("add Ann PD=0\nmark Ann asleep")
        hero.ok("--seed 1 attack Ann Ann --roll 4 --force")
    with freeze_time("2031-03-04 20:05"):
        hero.ok("undo --reason Silly")
    shown = hero.ok("log --record --last 2")
    assert shown.startswith("#4  19:30  gm  attack Ann Ann --roll 4\n    Forced: Ann is asleep and cannot attack.\n")
    assert shown.endswith("(Typed: attack 4.)\n    ** Undone by #5, 20:05: Silly\n#5  20:05  gm  Undid #4: Silly\n")


def test_history_accounts_for_every_point(table):
    table.script("attack zos gob --roll 13 --damage 5,4 --location 11\nphase 1\nphase 6\nremove Gobbo")
    steps = table.json("history gob stun")
    assert [(step["entry"], step["change"], step["cause"]) for step in steps] == [
        (4, 27, "added to the roster"),
        (8, -17, "attack by Zosia, 1½d6 killing, chest"),
        (10, 4, "the free Recovery"),
    ]


def test_the_log_is_filtered_by_fight_name_kind_and_count(table):
    table.script(
        "attack zos gob --roll 4\nfight end\nsession start Two\nfight start\nnote Quiet\nundo\nrecover Gobbo --force"
    )

    def numbers(options):
        return [entry["entry"] for entry in table.json(f"log {options}")]

    assert numbers("--fight 1") == [6, 7, 8, 9]
    assert numbers("--session 1") == [10, 11, 14]
    assert numbers("--session 1 --record") == [10, 11, 12, 13, 14]
    assert numbers("--who zos --kind attack") == [8]
    assert numbers("--kind recovery") == [14]
    assert numbers("--fight 1 --last 2") == [8, 9]
    assert [(each["number"], each["turns"], each["last_entry"]) for each in table.json("fights")] == [
        (1, 1, 9),
        (2, 0, None),
    ]
    assert [(each["title"], each["fights"]) for each in table.json("sessions")] == [("Two", 1)]
    assert "lists 1 to 2" in table.refused("replay --fight 3")


def test_replay_goes_turn_by_turn_and_shows_the_board_after_a_fight(bare):
    shown = bare.ok("demo")
    marks = [shown.index(mark) for mark in ("── Fight 1", "── Turn 1", "── Turn 2", "── After fight 1", "report -o")]
    assert marks == sorted(marks)
    assert not os.listdir()  # noqa: PTH208  # the plainest way to say that nothing was written


def test_a_dry_run_shows_the_entry_and_writes_nothing(table):
    line = "--seed 3 attack zos gob"
    assert table.ok(f"{line} --dry-run") == table.ok(line) + "Dry run: nothing was written.\n"
    assert table.json("retract 8 --dry-run")["entry"] == table.json("undo --dry-run")["entry"] == 9
    assert table.json("status")["campaign"]["entries"] == 8


def test_the_json_of_a_writing_command(table):
    done = table.json("attack zos gob --roll 13 --damage 5,4 --location 11")
    assert done["entry"] == 8
    assert done["result"] == {
        "verdict": "hit", "margin": 4, "dcv_hit": 8, "hits": 1, "targets": [{"name": "Gobbo", "stun": 17, "body": 5}],
    }  # fmt: skip
    assert [event["kind"] for event in done["events"]] == ["action", "roll", "attack", "roll", "roll", "damage", "end"]
    assert done["events"][-1]["changes"][0] == {"who": "Zosia", "field": "end", "old": 30, "new": 26}
    sheet = table.json("sheet gob")
    assert (sheet["dex"], sheet["body"], sheet["armour"][0]["name"], sheet["armour"][0]["ed"]) == (11, 12, "jerkin", 2)
    assert table.json("sheet zos")["weapons"][0]["damage"] == "1d6+1"


@pytest.mark.parametrize("name", [name for names in catalogue.TASKS.values() for name in names])
def test_every_command_has_json_and_an_example_that_parses(name):
    command = catalogue.find(name)
    words = shlex.split(command.example)
    command.make_context(name, [*words[words.index(name) + 1 :]], **SETTINGS)
    assert any("--json" in param.opts for param in command.params)


@pytest.mark.parametrize(
    "name", ["status", "healing", "sessions", "fights", "log", "replay", "flags", "explain", "rules"]
)
def test_an_empty_campaign_gets_a_plain_answer(hero, name):
    assert hero.ok(name).strip()
    hero.json(name)


def test_a_console_that_knows_only_ascii_still_gets_its_answer(table, hero_command):
    table.ok("add Zoë")
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    board = subprocess.run([*hero_command, "status"], env=environment, capture_output=True, check=True).stdout
    assert b"Zo?    ###### 20/20" in board
    shown = subprocess.run([*hero_command, "status", "--json"], env=environment, capture_output=True, check=True).stdout
    assert json.loads(shown)["characters"][2]["name"] == "Zoë"


def test_a_sheet_as_it_was(hero):
    hero.script("add Ann STR=12\nweapon Ann axe 1d6\nset Ann STR=18 name=Bea\ndiscard Bea axe")
    then = hero.ok("sheet Ann --as-of 3")
    assert then.startswith("Just after 3:\nAnn (party")
    assert "STR 12" in then
    assert "axe" in then
    assert hero.json("sheet Bea --as-of 4")["str"] == 18
    assert "no character called" in hero.refused("sheet Bea --as-of 3")


def test_an_evening_typed_up_later_keeps_its_date(hero):
    assert "Session 1 begins (played 2019-03-04): The ford" in hero.ok("session start The ford --date 2019/3/4")
    hero.script("add Ann\nfight start\nfight end\nsession end\nsession start")
    assert [each["date"] for each in hero.json("sessions")] == ["2019-03-04", None]
    assert "2019-03-04" in hero.ok("fights")
    hero.ok("amend 2 --date 2019-03-05")
    hero.ok("report --session 1 --players -o ford.html")
    page = Path("ford.html").read_text(encoding="utf-8")
    assert "2019-03-05 to" not in page
    assert page.count("2019-03-05") >= 2
    hero.ok("export --format session -o again.hero")
    hero.ok("-f again.db init")
    hero.ok("-f again.db run again.hero")
    assert hero.json("-f again.db sessions")[0]["date"] == "2019-03-05"


@pytest.mark.parametrize(
    "words", ["start --date 3/4/2019", "start --date 2019-02-30", "start --date ''", "end --date 2019-03-04"]
)
def test_a_date_that_is_not_clear_is_refused(hero, words):
    assert "date" in hero.refused(f"session {words}", status=2)
