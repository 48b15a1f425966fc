"""A party on the road: its legs, its pace, and the nights between."""

from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from ledger import limits, names, numbers
from ledger.engine import passing_time, vitals
from ledger.engine.passing_time import HOURS_IN_A_DAY, MOST_HOURS, Clock
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.state import Character, Id, State
from ledger.rules import healing, travel
from ledger.rules.current import current

TOLD_IN_FULL = 1_000
"""Travellers times days. In a longer journey, the repeats of a day that changes nobody are stored as one event."""
_LIMIT_HINT = f"A journey may take {limits.DAYS:,}, even with --force. Check the distance and --weather."


class _Dawn(NamedTuple):
    elapsed: Fraction
    everyone: dict[Id, Character]


def _km_per_mu(state: State, terrain: str, weather: Fraction) -> Fraction:
    return Fraction(travel.terrains(state)[terrain]) * weather


def _pace(party: Iterable[Character]) -> int | float:
    """The party's BOMR. With --force, anyone who cannot move goes at the others' pace."""
    return min(filter(None, (travel.bomr(current(each)) for each in party)), default=1)


def hours_on_foot(
    state: State, party: list[Character], stretches: list[tuple[str, Fraction]], weather: Fraction
) -> Fraction:
    """At the pace at which they set out."""
    return travel.hours(
        sum((km / _km_per_mu(state, terrain, weather) for terrain, km in stretches), Fraction(0)), _pace(party)
    )


class Journey:
    """Each way of making it returns the hours walked on its last day."""

    def __init__(self, scene: Scene, clock: Clock, party: list[Id], weather: Fraction) -> None:
        self._scene, self._clock, self._party, self._weather = scene, clock, party, weather

    def by_days(self, terrain: str, km: Fraction, days: int | None) -> Fraction:
        """In equal legs, one a day."""
        legs, day = days or 1, 1
        advice = f"--route {terrain}:{numbers.decimal(km)} works out the days and rests, or --days N gives them"
        while True:
            dawn = self._dawn()
            hours = self._leg(terrain, km / legs, f"On day {day}, this" if days else "This", advice)
            if day == legs:
                return hours
            self.camp(hours)
            day += 1 + self._repeat(dawn, km / legs, legs - day - 1, legs)

    def by_hours(self, stretches: list[tuple[str, Fraction]], hours_a_day: Fraction) -> Fraction:
        """So many hours a day, over as many stretches as that reaches."""
        advice = "Give fewer --hours-a-day, or rest on the way"
        days = self._require_an_end(stretches, hours_a_day)
        day, walked = 1, Fraction(0)
        for terrain, km in stretches:
            dawn, part = None, km  # of a day that is spent wholly on this stretch
            while km:
                if walked == hours_a_day:
                    self.camp(walked)
                    alike = self._repeat(dawn, part, ceil(km / part) - 1, days) if dawn else 0
                    day, walked, km = day + 1 + alike, Fraction(0), km - alike * part
                dawn = None if walked else self._dawn()
                part = min(km, (hours_a_day - walked) * self._km_an_hour(terrain))
                walked += self._leg(terrain, part, f"On day {day}, this", advice)
                km -= part
        return walked

    def camp(self, walked: Fraction) -> None:
        """Everyone rests for what is left of the day."""
        if walked < HOURS_IN_A_DAY:
            self._clock.rest(HOURS_IN_A_DAY - walked)

    def _dawn(self) -> _Dawn:
        return _Dawn(self._clock.elapsed, dict(self._scene.state.characters))

    def _repeat(self, dawn: _Dawn, km: Fraction, most: int, days_in_all: int) -> int:
        """If the day changed nobody, skip as many identical days as possible, and return how many."""
        if days_in_all * len(dawn.everyone) <= TOLD_IN_FULL or self._scene.state.characters != dawn.everyone:
            return 0
        length = self._clock.elapsed - dawn.elapsed
        if alike := self._clock.quiet_days(most, length):
            self._require_time_for(alike * length)
            self._clock.advance(alike * length)
            self._scene.emit(ev.DaysRepeated(alike, str(alike * km)))
        return alike

    def _require_time_for(self, hours: Fraction) -> None:
        if self._clock.elapsed + hours > MOST_HOURS:
            days = ceil((self._clock.elapsed + hours) / HOURS_IN_A_DAY)
            raise Refused(f"This journey would take at least {days:,} days.", _LIMIT_HINT)

    def _require_an_end(self, stretches: list[tuple[str, Fraction]], hours_a_day: Fraction) -> int:
        days = sum(km / self._km_an_hour(terrain) for terrain, km in stretches) / hours_a_day
        if days > limits.DAYS:
            raise Refused(f"This route would take {int(days):,} days.", _LIMIT_HINT)
        return ceil(days)

    def _km_per_mu(self, terrain: str) -> Fraction:
        return _km_per_mu(self._scene.state, terrain, self._weather)

    def _km_an_hour(self, terrain: str) -> Fraction:
        return self._km_per_mu(terrain) / travel.hours(Fraction(1), self._pace())

    def _pace(self) -> int | float:
        return _pace(self._scene[who] for who in self._party)

    def _leg(self, terrain: str, km: Fraction, opening: str, advice: str) -> Fraction:
        scene = self._scene
        mu, pace = km / self._km_per_mu(terrain), self._pace()
        share = self._clock.allowed(whole := travel.hours(mu, pace)) / whole
        km, mu = km * share, mu * share
        self._require_time_for(travel.hours(mu, pace))
        self._require_walkable(mu, pace, self._km_per_mu(terrain), opening, advice)
        hours, marchers = travel.hours(mu, pace), []
        marches = {who: (travel.March.of(scene[who]), travel.bomr(current(scene[who]))) for who in self._party}
        ends = {who: start.extended(scene[who], mu) for who, (start, _) in marches.items()}
        self._clock.advance(hours)
        for who, (start, bomr) in marches.items():
            end = ends[who]
            scene.set(who, march_mu=str(end.mu), march_load=str(end.load), march_far=str(end.far))
            vitals.change_lte(scene, who, sum(end.cost_since(start)))
            marchers.append((who, bomr, *end.cost_since(start)))
        at_home = scene.state.characters.keys() - set(self._party)
        passing_time.restore(scene, hours, scene.state.characters, at_home, night=hours >= healing.NIGHT)
        ground, every = travel.terrains(scene.state)[terrain], healing.period(scene.rules)
        scene.emit(
            ev.Travelled(
                str(km), terrain, ground, str(self._weather), str(mu), pace, str(hours), every, tuple(marchers)
            )
        )
        return hours

    def _require_walkable(
        self, mu: Fraction, pace: int | float, km_per_mu: Fraction, opening: str, advice: str
    ) -> None:
        party = [self._scene[who] for who in self._party]
        for walker in party:
            sheet = current(walker)
            if not travel.bomr(sheet):
                self._scene.waivable(
                    f"{walker.name} has no move left, carrying {sheet.load} kg at STR {sheet.STR}.",
                    f"`set {walker.name} load=KG` lightens it",
                )

        def problem(length: Fraction) -> str:
            hours = travel.hours(length, pace)
            if hours > travel.LONGEST_LEG:
                return f"take {numbers.decimal(hours, 1)} hours, and a leg may take {travel.LONGEST_LEG}"
            spent = [walker.name for walker in party if travel.exhausts(walker, length)]
            return f"cost {names.listing(spent)} all their END" if spent else ""

        if reason := problem(mu):
            tenths = range(1, int(mu * km_per_mu * 10) + 1)
            reach = Fraction(bisect_left(tenths, True, key=lambda n: bool(problem(Fraction(n, 10) / km_per_mu))), 10)
            self._scene.waivable(f"{opening} leg would {reason}. They can get {numbers.decimal(reach)} km.", advice)
