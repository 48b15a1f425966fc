"""One fight, played from some moment to its end."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from ledger import engine
from ledger.commands.base import Command
from ledger.commands.fights import Phase
from ledger.engine import Cup
from ledger.errors import Refused
from ledger.model.state import Id, State
from projections import fights
from projections.simulation import tactics
from projections.simulation.encounter import Encounter

MOST_TURNS = 50
"""A fight that is still going on after these is a draw."""
_NEXT_SEGMENT = Phase()


class Move(NamedTuple):
    command: Command
    cup: Cup  # with the dice that it used
    after: State


class Left(NamedTuple):
    """What someone has at the end."""

    stun: int
    body: int
    end: int
    conditions: tuple[str, ...]


class Ending(NamedTuple):
    winner: str | None
    turns: int  # the one in which it began, and the one in which it ended, both count
    left: tuple[Left, ...]  # in the roster's order


class Trials:
    """The trials of one encounter. Each has dice of its own, so it comes out the same whenever it is played."""

    def __init__(self, encounter: Encounter, seed: str) -> None:
        start = self._start = encounter.start
        self._seed = seed
        ready = {name: tactics.tactic(name, start) for name in set(encounter.tactics.values())}
        self._tactics = {side: ready[name] for side, name in encounter.tactics.items()}

    def ending(self, number: int) -> Ending:
        state = self._start
        for move in self.moves(number):
            state = move.after
        left = (Left(each.stun, each.body, each.end, each.conditions) for each in state.characters.values())
        return Ending(fights.winner(state), self._turns(state), tuple(left))

    def moves(self, number: int) -> Iterator[Move]:
        dice, state = Random(f"{self._seed}/{number}"), self._start
        going_on = len(fights.sides_up(state)) > 1
        while going_on:
            for actor in (*engine.to_act(state), *engine.holding(state)):
                for move in self._phase_of(actor.id, state, dice):
                    yield move
                    state = move.after
                    if len(fights.sides_up(state)) < 2:
                        return
            if state.turn_ends and self._turns(state) >= MOST_TURNS:
                return
            move = _played(state, _NEXT_SEGMENT, dice)
            yield move
            state = move.after
            going_on = len(fights.sides_up(state)) > 1

    def _turns(self, state: State) -> int:
        return (state.turn or 0) - (self._start.turn or 1) + 1

    def _phase_of(self, who: Id, state: State, dice: Random) -> Iterator[Move]:
        """Someone acts until their Phase is spent. What takes none of it, such as reloading, is all that they do."""
        actor = state.characters[who]
        while actor.phase and fights.is_up(actor):
            move = _first_allowed(state, self._tactics[actor.sheet.side](state, actor, dice), dice)
            if move is None:
                return
            yield move
            state, had, actor = move.after, actor.phase, move.after.characters[who]
            if actor.phase == had:
                return


def _played(state: State, command: Command, dice: Random) -> Move:
    fraction = dice.random
    cup = Cup(throw=lambda sides: int(fraction() * sides) + 1)  # several times as quick as `randint`
    return Move(command, cup, engine.decide(state, command, cup).state)


def _first_allowed(state: State, commands: Iterable[Command], dice: Random) -> Move | None:
    for command in commands:
        try:
            return _played(state, command, dice)
        except Refused:
            continue
    return None
