"""`hero play` on a real pseudo-terminal, read as the GM would see it."""

import os
import sys
import time
from pathlib import Path

import pytest

import cli

if sys.platform == "win32":
    pytest.skip("needs a pseudo-terminal", allow_module_level=True)

import pexpect
import pyte

PATIENCE = 60
CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"
TWENTY = """
add Wren DEX=18 SPD=4
weapon Wren rapier 2d6 --killing
add Brannoch STR=30 DEX=14 SPD=3
add "Old Tom" DEX=12
add 李小龍
add Goblin BODY=30 STUN=80 --side raiders --count 16
fight start
"""


class Seat:
    """The GM's place at a terminal of 80 by 24."""

    def __init__(self, command, **env):
        root = str(Path(cli.__file__).parents[1])
        env = {"TERM": "xterm", "PYTHONUTF8": "1", "PYTHONPATH": root, "HERO_HISTORY": "history", "NO_COLOR": ""} | env
        self.screen = pyte.HistoryScreen(80, 24, history=1000)
        self._stream = pyte.Stream(self.screen)
        self.child = pexpect.spawn(command[0], [*command[1:], "play"], env=os.environ | env, encoding="utf-8")
        self.child.delaybeforesend = None
        self.keystrokes = 0

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    @property
    def line(self):
        """The one that the cursor is on."""
        return self.screen.display[self.screen.cursor.y].rstrip()

    def until(self, happened):
        deadline = time.monotonic() + PATIENCE
        while not happened():
            assert time.monotonic() < deadline, self.text
            try:
                self._stream.feed(self.child.read_nonblocking(65536, 1))
            except pexpect.TIMEOUT:
                continue

    def press(self, keys, then, *showing):
        """Type, and wait until the cursor's line is `then` and the screen shows all the rest."""
        self.keystrokes += len(keys)
        self.child.send(keys)
        self.until(lambda: self.line == then and all(each in self.text for each in showing))

    def leave(self, keys):
        self.child.send(keys)
        self.child.expect(pexpect.EOF, timeout=PATIENCE)
        self.child.close()
        assert self.child.exitstatus == 0


@pytest.fixture
def sit(hero, hero_command):
    hero.prepare_script(TWENTY)
    seats = []

    def start(cue="hero>", **env):
        seats.append(Seat(hero_command, **env))
        seats[-1].press("", cue, *([] if env.get("TERM") == "dumb" else ["── "]))
        return seats[-1]

    yield start
    for seat in seats:
        seat.child.close(force=True)


def commands(hero, last):
    return [entry["command"] for entry in hero.json("log --last", last)]


def test_real_dice_take_few_keystrokes(sit, hero):
    gm = sit()
    assert all(form in gm.text for form in ("p3       phase 3", "a g1 13   attack", "u        undo"))

    gm.press("p2\r", "Wren>", "Turn 1, die 2 · Up: Wren")
    assert gm.keystrokes <= 4

    gm.keystrokes = 0
    gm.press("a g11 13\r", "Hit. Damage, 2½d6?", "= attack Wren Goblin11", "Goblin1-16")
    gm.press("10\r", "Location, 3d6?")
    gm.press("11\r", "Brannoch>", "Goblin11  BODY 30 -> 20", "Wren> a g11 13")
    assert gm.keystrokes <= 20

    gm.keystrokes = 0
    gm.press("a g12 12\r", "Hit. Damage, 6d6 (faces, or total/BODY)?")
    gm.press("22/6\r", "Location, 3d6?")
    gm.press("10\r", "Old Tom>", "Goblin12   ████░ 60/80")
    assert gm.keystrokes <= 20

    assert commands(hero, 2) == [
        "attack Wren Goblin11 --roll 13 --damage 10 --location 11",
        "attack Brannoch Goblin12 --roll 12 --damage 22/6 --location 10",
    ]
    scrolled = ["".join(row[x].data for x in range(80)) for row in gm.screen.history.top]
    assert any(line.startswith("hero> p2") for line in scrolled)
    assert not any("STUN" in line and "DCV" in line and "END" in line for line in scrolled)
    assert any(cell.fg != "default" for row in gm.screen.buffer.values() for cell in row.values())
    gm.leave("quit\r")


def test_mistakes_interruptions_and_another_terminal(sit, hero):
    hero.ok("phase 2")
    gm = sit("Wren>", NO_COLOR="1")
    gm.press("hold wren" + CTRL_C, "Wren>", "hold wren^C")
    gm.press("nonsense\r", "Wren>", "Error: There is no command")
    gm.press("a g1 13\r", "Hit. Damage, 2½d6?")
    hero.ok("mark Goblin3 asleep")
    gm.press("", "Hit. Damage, 2½d6?", "From another terminal", "ASLEEP")
    gm.press(CTRL_C, "Wren>", "Abandoned")
    assert commands(hero, 2) == ["phase 2", "mark Goblin3 asleep"]

    hero.ok("hold Wren")
    gm.press("", "Brannoch>", "Wren holds")
    gm.press("a ol\t", 'Brannoch> a "Old Tom"')
    gm.press("3\r", "Old Tom is on Brannoch's own side. Attack all the same? [y/N]")
    gm.press("y\r", "Brannoch's fumble (fist). What happens?", "Open fumbles: Brannoch")
    gm.press("slips --prone\r", "Old Tom>", "PRONE")
    gm.press("\x1b[200~h\nh nobody\nh\x1b[201~\r", "Goblin1>", "were not run: 1")
    assert commands(hero, 2) == ["fumble Brannoch slips --prone", 'hold "Old Tom"']
    assert all(cell.fg == "default" for row in gm.screen.buffer.values() for cell in row.values())
    gm.leave(CTRL_D)

    again = sit("Goblin1>")
    again.press(UP, "Goblin1> h nobody")


def test_a_dumb_terminal_still_asks(sit, hero):
    gm = sit(TERM="dumb")
    gm.press("p\r", "Phase die, 1d6?")
    gm.press("4\r", "Wren>")
    gm.leave(CTRL_D)
    assert commands(hero, 1) == ["phase 4"]
