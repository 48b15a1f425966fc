"""The engine alone plays a fight, with no campaign around it."""

import random
import subprocess
import sys
from functools import partial

import pytest

from ledger import engine
from ledger.commands.actions import Hold, Stand
from ledger.commands.attack.options import Attack
from ledger.commands.choices import plain_actions
from ledger.commands.fights import Fight, Phase
from ledger.commands.from_python import build
from ledger.errors import Refused
from ledger.model.evolve import fold
from ledger.model.state import State

ANN, ORC = "#1.0", "#2.0"


def play(state, command, throw=None, number=0):
    return engine.decide(state, command, engine.Cup(throw=throw), number)


def legal_actions(state, who):
    return [command for command in plain_actions(state, who) if engine.is_legal(state, command)]


@pytest.fixture
def dealt():
    """Both have a Phase, and Ann's comes first."""
    state = State()
    for number, (name, values) in enumerate((("Ann", {"DEX": 15}), ("Orc", {"side": "foes"})), 1):
        state = play(state, build("add", {"name": name, "values": values}).bind(state), number=number).state
    return play(play(state, Fight("start")).state, Phase(), lambda sides: 2).state


def test_legal_actions_play_a_fight_to_its_end_and_the_events_fold_to_the_same_state(dealt):
    dice, state, events = random.Random(1), dealt, []
    while not any(each.has("ko") for each in state.characters.values()):
        assert len(events) < 20_000
        actors = engine.to_act(state)
        command = dice.choice(legal_actions(state, actors[0].id)) if actors else Phase()
        state, more, *_ = play(state, command, partial(dice.randint, 1))
        events += more
    assert fold(dealt, events) == state
    assert [each.stun for each in dealt.characters.values()] == [20, 20]


def test_who_is_to_act_and_what_they_may_do(dealt):
    assert [each.id for each in engine.to_act(dealt)] == [ANN, ORC]
    assert Attack(ANN, (ORC,), "fist") in legal_actions(dealt, ANN)
    assert Stand((ANN,)) not in legal_actions(dealt, ANN)
    held = play(dealt, Hold((ANN,))).state
    assert ([each.id for each in engine.to_act(held)], [each.id for each in engine.holding(held)]) == ([ORC], [ANN])
    spent = play(held, Attack(ANN, (ORC,)), lambda sides: 2).state
    assert legal_actions(spent, ANN) == []
    with pytest.raises(Refused, match="no Phase"):
        play(spent, Attack(ANN, (ORC,)))


def test_it_opens_no_store_and_needs_no_terminal():
    script = "import sys, ledger.commands.choices; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"ledger.engine"} == {"ledger.engine", "ledger.store", "sqlite3", "eventsourcing", "click"} & set(loaded)


def test_at_equal_dex_the_higher_spd_acts_first_and_then_names_decide(hero):
    hero.script("add Ann DEX=12 SPD=2\nadd Bob DEX=12 SPD=3\nadd Abe DEX=12 SPD=2\nadd Zed DEX=13 SPD=2\nfight start")
    assert hero.json("phase 2")["result"]["order"] == ["Zed", "Bob", "Abe", "Ann"]
