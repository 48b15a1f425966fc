"""Ongoing powers, and END spent on anything else."""

from typing import Self

import attrs

from ledger import names
from ledger.commands.base import Command, not_negative
from ledger.errors import Malformed
from ledger.model.frozen import record
from ledger.model.state import Id, State
from ledger.model.vocabulary import Purpose


@record
class Sustain(Command):
    kind = "sustain"
    rolls = (Purpose.BURN,)
    actor: Id
    power: str
    end: int

    def normalise(self, state: State) -> Self:
        not_negative(end=self.end)
        return attrs.evolve(self, power=names.clean_name(self.power, "A power"))


@record
class Release(Command):
    kind = "release"
    actor: Id
    power: str

    def normalise(self, state: State) -> Self:
        found = names.candidates(self.power, dict(state.characters[self.actor].sustained))
        return attrs.evolve(self, power=found[0] if len(found) == 1 else names.clean_name(self.power, "A power"))


@record
class Spend(Command):
    kind = "spend"
    rolls = (Purpose.BURN,)
    actor: Id
    end: int = 0
    lte: int = 0

    def normalise(self, state: State) -> Self:
        not_negative(end=self.end, lte=self.lte)
        if not (self.end or self.lte):
            raise Malformed("`spend` needs --end N or --lte N.", "Try `spend Zosia --end 4`.")
        return self
