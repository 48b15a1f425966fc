"""The commands that move the campaign's clock."""

from fractions import Fraction
from functools import partial
from typing import Self

import attrs

from ledger import limits, names, numbers
from ledger.engine import journeys, passing_time, vitals
from ledger.engine.command import OF_DOSES, Command, decides
from ledger.engine.passing_time import HOURS_IN_A_DAY, MOST_HOURS
from ledger.engine.scene import Scene
from ledger.errors import Malformed, Refused
from ledger.model.frozen import record
from ledger.model.sheet import PARTY
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import KO
from ledger.rules import travel


@record
class PassTime(Command):
    rolls = OF_DOSES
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
    rolls = OF_DOSES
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


def _length(command: PassTime) -> Fraction:
    if command.days is None and command.hours is None:
        return Fraction(HOURS_IN_A_DAY)
    hours = HOURS_IN_A_DAY * numbers.amount(command.days or 0, "--days") + numbers.hours(command.hours or 0, "--hours")
    if not 0 < hours <= MOST_HOURS:
        raise Refused(
            f"Time cannot pass by {numbers.decimal(hours)} hours.",
            f"Give more than none, and at most {limits.DAYS:,} days.",
        )
    return hours


@decides(Rest)
def _rest(scene: Scene, command: Rest) -> None:
    hours = _length(command)
    passing_time.pass_time(scene, hours, lambda _, clock: clock.rest(hours))


@decides(Wait)
def _wait(scene: Scene, command: Wait) -> None:
    hours = _length(command)
    passing_time.pass_time(scene, hours, lambda _, clock: clock.wait(hours))


@decides(Travel)
def _travel(scene: Scene, command: Travel) -> None:
    for who in command.actors:
        vitals.require_alive(scene, who)
    for terrain, _ in command.stretches():
        if terrain not in travel.terrains(scene.state):
            raise Refused(f"There is no terrain called '{terrain}'.", "`terrain` defines one.")
    weather = numbers.amount(command.weather or 1, "--weather")
    hours = journeys.hours_on_foot(scene.state, _travellers(scene, command), command.stretches(), weather)
    nights = (command.days or 1) - 1 + command.camp
    passing_time.pass_time(scene, max(hours, Fraction(HOURS_IN_A_DAY * nights)), partial(_set_out, command, weather))


def _travellers(scene: Scene, command: Travel) -> list[Character]:
    named = command.actors
    return [each for each in scene.living() if (each.id in named if named else each.sheet.side == PARTY)]


def _set_out(command: Travel, weather: Fraction, scene: Scene, clock: passing_time.Clock) -> None:
    party = _travellers(scene, command)
    if not party and clock.deadline:  # a dose has killed them on the way
        clock.wait(clock.deadline)
        return
    if not party:
        raise Refused("Nobody is travelling: no one alive is on the side 'party'.", "Name the travellers.")
    for walker in party:
        if walker.has(KO):
            scene.warn(f"{walker.name} is knocked out, and is counted as walking. Name the others to spare them.")
    stretches = command.stretches()
    by_hours = bool(command.route or command.hours_a_day)
    if (by_hours or command.days) and any(walker.march_mu != "0" for walker in party):
        scene.warn(
            "This carries on a march, with no night's rest since the last leg, which can cost Long Term END. "
            "If they slept, `undo` and `rest --hours 8` first; --camp ends a journey with its night."
        )
    journey = journeys.Journey(scene, clock, [walker.id for walker in party], weather)
    if by_hours:
        walked = journey.by_hours(stretches, numbers.amount(command.hours_a_day or travel.HOURS_A_DAY, "--hours-a-day"))
    else:
        walked = journey.by_days(*stretches[0], command.days)
    if command.camp:
        journey.camp(walked)
