"""Using and sustaining powers, Presence attacks, and END spent on anything else."""

from typing import Self

import attrs

from ledger import limits, names
from ledger.commands import matching
from ledger.commands.base import LIMIT_ROLLS, Command, not_negative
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
        return attrs.evolve(self, power=matching.match_sustained(state.characters[self.actor], self.power))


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


@record
class Use(Command):
    kind = "use"
    rolls = (Purpose.POWER, Purpose.STUN, Purpose.BODY, *LIMIT_ROLLS, Purpose.BURN)
    actor: Id
    power: str
    targets: tuple[Id, ...]
    excess_only: bool = False  # --force is for something else, and a Healing is limited as ever

    def normalise(self, state: State) -> Self:
        user = state.characters[self.actor]
        known = [weapon.name for weapon in user.weapons]
        return attrs.evolve(
            self, power=names.match(self.power, known, f"power of {user.name}'s", "`power` defines one.")
        )


@record
class Presence(Command):
    kind = "presence"
    rolls = (Purpose.PRESENCE,)
    actor: Id
    targets: tuple[Id, ...]
    dice: int = 0  # more than PRE gives, or fewer

    def normalise(self, state: State) -> Self:
        limits.within("--dice", self.dice, -limits.DICE, limits.DICE)
        return self
