"""Questions at a terminal. The first two tests use a real one."""

import os
import sys
from pathlib import Path

import pytest

from cli import terminal

OPENING = """
add Ann STR=18 OCV=6 END=3
weapon Ann sword 1d6+1 --killing --str-min 12
add Bob DCV=3 PD=0 BODY=40 STUN=200 CON=90
"""


@pytest.fixture
def table(hero):
    hero.prepare_script(OPENING)
    return hero


@pytest.fixture
def spawn(hero_command):
    if sys.platform == "win32":
        pytest.skip("needs a pseudo-terminal")
    import pexpect

    def start(line, **environment):
        settings = (
            {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"} | environment
        )
        return pexpect.spawn(
            hero_command[0], hero_command[1:] + line.split(), timeout=60, encoding="utf-8", env=settings
        )

    return start


@pytest.fixture
def answered(table, monkeypatch):
    """Run a line as at a terminal, and give the questions that were put."""

    def run(line, *answers):
        asked, left = [], list(answers)
        monkeypatch.setattr(terminal, "is_interactive", lambda: True)
        monkeypatch.setattr(terminal, "read_line", lambda question: asked.append(question) or left.pop(0))
        outcome = table(line)
        assert (outcome.status, left) == (0, [])
        return asked, outcome

    return run


def test_called_damage_is_asked_for_again_when_the_deadly_blow_fails(table, answered):
    table.script("deadly-blow Ann skill 1d6 --end 1\nset Ann END=30 --refigure")
    asked, outcome = answered("attack Ann Bob --deadly --hits-dcv 4 --stun 33 --body 11 --location chest", "21s7b")
    assert asked == ["Hit. Damage, 1½d6?"]
    assert "fails, as it needs a margin of 5, so the damage must be given without its 1d6" in outcome.err
    assert (table.character("Bob")["body"], table.json("verify")["rules_changed"]) == (33, [])
    assert table.json("insert 4 set Bob STUN=300")["result"]["flagged"] == []
    table.ok("export --format session -o story.hero")
    assert table.json("replay story.hero")[-1]["result"]["targets"] == [{"name": "Bob", "stun": 21, "body": 7}]


@pytest.mark.parametrize(("answer", "side"), [("", "raiders"), ("y", "raiders"), ("p", "party"), ("Wolves", "wolves")])
def test_once_play_has_begun_someone_with_no_side_is_asked_about(table, answered, answer, side):
    Path("band.csv").write_text("name,side\nRat,\nCat,pets\n")
    for line in ("add Cy", "session start", "add Orc --side raiders", "add Imp --shelve", "add Di --auto"):
        assert answered(line)[0] == []
    assert answered("add Lich", answer)[0] == ["Which side for Lich: party, raiders or a new one? [raiders]"]
    answered("add band.csv", answer)
    assert [table.json("sheet", name)["side"] for name in ("Lich", "Rat", "Cat", "Imp")] == [side, side, "pets", "foes"]


def test_a_typed_roll_is_followed_by_questions_and_a_bad_answer_is_asked_again(table, spawn):
    screen = spawn("attack Ann Bob --roll 12")
    for question, answer in (
        ("Hit. Damage, 1½d6?", "7,1"),
        ("no die shows 7", None),
        ("Damage, 1½d6?", "5,4"),
        ("Location, 3d6?", "chest"),
        ("STUN burned, 1d6?", ""),
    ):
        screen.expect_exact(question)
        if answer is not None:
            screen.sendline(answer)
    assert "\x1b[" in screen.read()
    assert table.character("Bob")["body"] == 33
    assert [die["typed"] for die in table.json("explain")["dice"]] == [True, True, True, False]


def test_replay_steps_on_a_key_and_respects_no_color(table, spawn):
    screen = spawn("replay --step", NO_COLOR="1")
    screen.expect_exact("#1  A new campaign")
    screen.waitnoecho()
    screen.send(" ")
    screen.expect_exact("#2  Ann")
    screen.waitnoecho()
    screen.send("q")
    rest = screen.read()
    assert "#3" not in rest
    assert "\x1b[" not in rest


@pytest.fixture
def answering(monkeypatch):
    """Pretend to be a terminal, give these answers, and gather the questions."""

    def start(*answers):
        asked, left = [], list(answers)
        monkeypatch.setattr(terminal, "is_interactive", lambda: True)
        monkeypatch.setattr(terminal, "read_line", lambda question: asked.append(question) or left.pop(0))
        return asked

    return start


@pytest.mark.parametrize(
    ("options", "answers", "questions"),
    [
        ("", [], []),
        ("--roll 12 --auto", [], []),
        ("--roll 4", [], []),
        ("--ask", ["4"], ["To hit, 3d6?"]),
        ("--roll 18", ["head", "3,3"], ["Critical. Maximum damage, or a location? [max]", "Damage, 1½d6?"]),
        ("--roll 18", ["", "10"], ["Critical. Maximum damage, or a location? [max]", "Location, 3d6?"]),
        ("--roll 12 --with fist --called chest", ["14/4"], ["Hit. Damage, 3½d6 (faces, or total/BODY)?"]),
    ],
)
def test_what_is_asked(table, answering, options, answers, questions):
    table.script("set Ann END=30\nrest")
    asked = answering(*answers)
    table.ok(f"attack Ann Bob {options}")
    assert asked == questions


def test_a_critical_choice_that_was_asked_for_survives_a_correction(table, answering):
    answering("head", "3,3", "1")
    table.ok("attack Ann Bob --roll 18")
    table.ok("insert 4 armour Bob helm 2 --locations head")
    assert table.character("Bob")["body"] == 40 - 2 * (5 - 2)


@pytest.mark.parametrize(
    ("line", "weight"),
    [
        ("insert 4 levels Bob --dcv 9", "flips 1 verdict"),
        ("insert 4 adjust Bob --body -75", "kills Bob"),
        ("insert 4 mark Ann asleep", "raises 1 flag"),
    ],
)
def test_a_grave_correction_is_applied_only_on_a_yes(table, answering, line, weight):
    table.ok("attack Ann Bob --roll 12 --damage 5,4 --location 10 --burn 1")
    asked = answering("", "y")
    declined = table(line)
    assert [declined.status, table.json("status")["campaign"]["entries"]] == [1, 5]
    assert "Would insert after #4." in declined.err
    assert "Inserted" not in declined.err
    assert [table(line).status, table.json("status")["campaign"]["entries"]] == [0, 6]
    assert asked == [f"This {weight}. Apply it? [y/N]"] * 2
