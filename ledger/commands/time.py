"""The commands that move the campaign's clock."""

from typing import Self

import attrs

from ledger import limits, names, numbers
from ledger.commands.base import Command
from ledger.errors import Refused
from ledger.model.frozen import record
from ledger.model.state import Id, State
from ledger.rules import travel


@record
class PassTime(Command):
    days: str | None = None
    hours: str | None = None


@record
class Rest(PassTime):
    kind = "rest"


@record
class Wait(PassTime):
    kind = "wait"


@record
class Travel(Command):
    kind = "travel"
    km: str
    terrain: str
    actors: tuple[Id, ...] = ()
    weather: str | None = None
    days: int | None = None

    def normalise(self, state: State) -> Self:
        if not numbers.amount(self.km, "--km"):
            raise Refused("A journey of 0 km goes nowhere.", "`wait` passes time on the spot.")
        if not 0 < numbers.amount(self.weather or 1, "--weather") <= 1:
            raise Refused(f"--weather cannot be {self.weather}.", "It is above 0 and at most 1: 0.5 halves the pace.")
        limits.within("--days", 1 if self.days is None else self.days, 1, limits.DAYS)
        hint = "`terrain NAME KM-PER-MU` defines another."
        return attrs.evolve(self, terrain=names.match(self.terrain, travel.terrains(state), "terrain", hint))
