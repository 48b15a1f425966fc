"""The design's promises, over random games."""

import json
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cli import catalogue, terminal
from cli.grammar.lines import as_declared
from cli.render import board, json_forms, sheet
from ledger import Campaign, codec
from ledger.commands import SUBJECT_OF
from ledger.model.events import KINDS
from ledger.model.evolve import evolve
from ledger.rules import endurance, ties
from ledger.rules.current import current
from ledger.story import loading
from projections import scope
from projections.narration import entries
from projections.narration.working import working
from tests.games import LINES, OPENING, Dealer, Game


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    """Each game ends with time passing, which the fights and the dying seldom allow before.

    One more is scripted, for the events that chance seldom brings.
    """
    folder, frames = tmp_path_factory.mktemp("games"), []
    for dice in map(random.Random, range(12)):
        game = Game(folder).play(dice, 250)
        game.attempt("fight end")
        for command in dice.sample(["wait", "travel", "rest"], 3):
            game.attempt(Dealer(dice, game.campaign.state).line(command) + " --force")
        frames += scope.select(game.campaign).frames()
    rare = [
        "attack Ann Orc1 --as grab --hit",
        "let-go Ann",
        "adjust Orc2 --body -15",
        "stabilise Bo Orc2 --roll 3",
        "spend Ann --end 9",
        "phase 3",
        "recover Ann",
        "spend Ann --end 1",
        "fight end",
        "effect Orc2 acid --hurts 3 --killing --doses 2",
        "wait 1h",
        "remove Orc2",
        "travel 400km road --days 400",
    ]
    return frames + list(scope.select(Game(folder, opening=[*OPENING, *rare]).campaign).frames())


def test_the_generator_plays_every_command_and_reaches_every_event(frames):
    assert set(LINES) == catalogue.WRITING - set(catalogue.TASKS["Fixing mistakes"])
    assert {frame.entry.kind for frame in frames} == set(SUBJECT_OF)
    assert {event.kind for frame in frames for event in frame.events} == set(KINDS)


def test_conditions_always_follow_from_the_numbers(frames):
    for frame in frames:
        for each in frame.after.people:
            if not each.alive:
                assert each.conditions == ("dead",)
                assert not each.effects
                continue
            assert -each.sheet.BODY < each.body <= current(each).BODY
            assert each.stun <= current(each).STUN
            assert 0 <= each.end <= endurance.ceiling(each)
            assert each.has("ko") == (each.stun <= 0)
            assert each.has("dying") + each.has("stable") == (each.body <= 0)
            assert not (each.has("ko") and each.has("stunned"))
            assert each.fighting or not (each.phase or each.lingering or each.owes_phase)


def test_a_grab_always_has_both_its_sides(frames):
    for frame in frames:
        everyone = frame.after.characters
        held = {(ties.holder(each), each.id) for each in everyone.values() if ties.holder(each)}
        assert held == {(each.id, victim) for each in everyone.values() for victim in ties.victims(each)}
        assert all(everyone[victim].has("grabbed") and not everyone[holder].has("ko") for holder, victim in held)
        assert all(
            each.fighting and ties.windup(each).other in everyone for each in everyone.values() if ties.windup(each)
        )


def test_each_change_starts_from_the_value_that_was_there(frames):
    for frame in frames:
        state = frame.before
        for event in frame.events:
            for who, field, old, _ in event.changes:
                assert getattr(state.anyone(who) if who else state, field) == old
            state = evolve(state, event)


def test_every_entry_can_be_told_explained_and_given_as_json(frames):
    for entry, events, _, after in frames:
        told = [
            *entries.told(entry, as_declared),
            *working(events, entry.names),
            *board.board(after),
            *sheet.healing(after),
        ]
        assert told[0].startswith(f"#{entry.number}  ")
        assert not any(who in line for line in told for who in entry.names)
        assert json.loads(terminal.to_json(json_forms.logged(entry)))["entry"] == entry.number


def stored_rows(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT * FROM stored_events").fetchall()


@settings(max_examples=2)
@given(seed=st.integers(0, 2**32))
def test_reloading_at_every_step_equals_the_fold_and_no_byte_changes(tmp_path_factory, seed):
    folder, dice = tmp_path_factory.mktemp("disk"), random.Random(seed)
    path, earlier = folder / "game.db", []
    with Campaign.create(path, seed=seed) as campaign:
        game = Game(folder, campaign)
        for _ in range(70):
            game.play(dice, 1, corrections=0.15)
            with Campaign.open(path) as reopened:
                assert (
                    reopened.state
                    == campaign.state
                    == loading.from_nothing(reopened.journal, reopened.journal.head).state
                )
            rows = stored_rows(path)
            assert rows[: len(earlier)] == earlier
            earlier = rows


@settings(max_examples=6)
@given(seed=st.integers(0, 2**32))
def test_undo_restores_the_state_exactly_and_redo_too(tmp_path_factory, seed):
    game, dice = Game(tmp_path_factory.mktemp("undo")), random.Random(seed)
    for _ in range(80):
        if written := game.attempt(Dealer(dice, game.campaign.state).any_line()):
            assert game.campaign.undo().after == written.before
            assert game.campaign.redo().after == written.after


FOLD_WITHOUT_RULES = """
import sys
sys.modules["ledger.rules"] = sys.modules["ledger.commands"] = None  # importing either now fails
from msgspec import Raw
from ledger.model.evolve import fold
from ledger.model.state import State
from ledger import codec
events = (event for line in sys.stdin.buffer for event in codec.decode_events(Raw(line)))
sys.stdout.buffer.write(codec.encode(fold(State(), events)))
"""


def test_the_fold_works_with_the_rules_stubbed_out(tmp_path):
    campaign = Game(tmp_path).play(random.Random(3), 300, corrections=0.1).campaign
    outcomes = b"\n".join(bytes(entry.outcome) for entry in campaign.story())
    folded = subprocess.run([sys.executable, "-c", FOLD_WITHOUT_RULES], input=outcomes, capture_output=True, check=True)
    assert folded.stdout == codec.encode(campaign.state)
