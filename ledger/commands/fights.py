"""Fights, and the Segments and Turns within them."""

from typing import Self

import attrs

from ledger.commands.base import Command
from ledger.commands.campaign import start_or_end
from ledger.commands.people import match_side
from ledger.errors import Malformed
from ledger.model.frozen import record
from ledger.model.state import Id, State
from ledger.model.vocabulary import Purpose


@record
class Fight(Command):
    kind = "fight"
    rolls = (Purpose.DAMAGE, Purpose.MULTIPLIER)
    step: str
    title: str = ""
    actors: tuple[Id, ...] = ()
    won: str | None = None

    def normalise(self, state: State) -> Self:
        step = start_or_end(self.kind, self.step, bool(self.title or self.actors))
        if self.won and step == "start":
            raise Malformed("--won goes with `fight end`.", "Try `fight end --won party`.")
        return attrs.evolve(self, step=step, won=self.won and match_side(state, self.won))


@record
class Join(Command):
    kind = "join"
    actors: tuple[Id, ...]


@record
class Leave(Command):
    kind = "leave"
    actors: tuple[Id, ...]


@record
class Phase(Command):
    kind = "phase"
    rolls = (Purpose.PHASE, Purpose.DAMAGE, Purpose.MULTIPLIER)
