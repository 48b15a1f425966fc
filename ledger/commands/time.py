"""The commands that move the campaign's clock."""

from fractions import Fraction
from typing import Self

import attrs

from ledger import limits, names, numbers
from ledger.commands.base import Command
from ledger.errors import Malformed, Refused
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
    """Either `km` of one `terrain`, or a `route`."""

    kind = "travel"
    km: str | None = None
    terrain: str | None = None
    actors: tuple[Id, ...] = ()
    weather: str | None = None
    days: int | None = None
    route: str | None = None
    hours_a_day: str | None = None
    camp: bool = False

    def normalise(self, state: State) -> Self:
        self._require_one_form()
        if not 0 < numbers.amount(self.weather or 1, "--weather") <= 1:
            raise Refused(f"--weather cannot be {self.weather}.", "It is above 0 and at most 1: 0.5 halves the pace.")
        if not 0 < numbers.amount(self.hours_a_day or 1, "--hours-a-day") <= travel.LONGEST_LEG:
            raise Refused(f"--hours-a-day cannot be {self.hours_a_day}.", "It is above 0 and at most 24.")
        limits.within("--days", 1 if self.days is None else self.days, 1, limits.DAYS)
        known, hint = travel.terrains(state), "`terrain NAME KM-PER-MU` defines another."
        stretches = [(names.match(terrain, known, "terrain", hint), km) for terrain, km in self.stretches()]
        if self.route is None:
            return attrs.evolve(self, terrain=stretches[0][0])
        return attrs.evolve(self, route=",".join(f"{terrain}:{numbers.decimal(km)}" for terrain, km in stretches))

    def _require_one_form(self) -> None:
        if self.route is not None and (self.km or self.terrain or self.days):
            raise Refused(
                "A --route gives its own distances, terrains and days.", "Leave out --km, --terrain and --days."
            )
        if self.route is None and (self.km is None or self.terrain is None):
            hint = "Try `travel --km 40 --terrain road`, or `travel --route road:40,forest:12`."
            raise Malformed("`travel` needs --km and --terrain, or --route.", hint)
        if self.days and self.hours_a_day:
            raise Refused("--days and --hours-a-day each settle the other.", "Give one of them.")

    def stretches(self) -> list[tuple[str, Fraction]]:
        """Each one's terrain and km."""
        if self.route is not None:
            return travel.read_route(self.route)
        km = numbers.amount(self.km or 0, "--km")
        if not km:
            raise Refused("A journey of 0 km goes nowhere.", "`wait` passes time on the spot.")
        return [(self.terrain or "", km)]
