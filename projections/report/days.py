"""BODY and Long Term END against the campaign's clock."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Character, Id, State, changed_between
from ledger.rules.current import current
from projections.audience.knowledge import band
from projections.narration import phrases
from projections.report import lanes
from projections.scope import Frame

_TICKS = 7


class Point(NamedTuple):
    hours: float
    body: int
    lte_lost: int


class Mending(NamedTuple):
    name: str
    lines: dict[str, str]
    summary: str
    scale: str  # what the top of the lane stands for


class Chart(NamedTuple):
    span: str
    ticks: list[tuple[float, str]]
    lanes: list[Mending]


class Days:
    def __init__(self) -> None:
        self._points: dict[Id, list[Point]] = {}
        self._latest: dict[Id, Character] = {}
        self._state, self._watched = State(), set[Id]()
        self._until: dict[Id, float] = {}  # for those who are no longer watched
        self._first: float | None = None
        self._last = 0.0

    def see(self, frame: Frame) -> None:
        """A day of rest is an event of its own, so a long rest is drawn a day at a time."""
        now = float(Fraction(frame.before.hours))
        self._first = now if self._first is None else self._first
        watched = self._watched
        for who in changed_between(self._state, frame.before):
            if (each := frame.before.characters.get(who)) and not band(each):
                watched.add(who)
                self._latest[who] = each
                self._reach(who, now, Point(now, each.body, each.lte_lost))
            elif who in watched:
                watched.remove(who)
                self._until[who] = self._last
        self._state = frame.before
        for event in frame.events:
            began, changed = now, dict[Id, dict[str, int]]()
            for who, field, _, new in event.changes:
                if (who, field) == (ev.CAMPAIGN, "hours"):
                    now = float(Fraction(str(new)))
                elif who in watched and field in ("body", "lte_lost") and isinstance(new, int):
                    changed.setdefault(who, {})[field] = new
            for who, fields in changed.items():
                was = self._points[who][-1]
                self._reach(who, began, Point(now, fields.get("body", was.body), fields.get("lte_lost", was.lte_lost)))
        self._last = float(Fraction(frame.after.hours))

    def _reach(self, who: Id, since: float, point: Point) -> None:
        points = self._points.setdefault(who, [point])
        if points[-1][1:] != point[1:]:
            if points[-1].hours < since:
                points.append(points[-1]._replace(hours=since))
            points.append(point)

    def chart(self) -> Chart | None:
        """Of the living who lacked BODY or Long Term END while time passed. None if there are none."""
        first, shown = self._first or 0, []
        for who, points in self._points.items():
            points = [*points, points[-1]._replace(hours=self._last if who in self._watched else self._until[who])]
            each = self._latest[who]
            passing = (pair for pair in pairwise(points) if pair[0].hours < pair[1].hours)
            if each.alive and any(p.body < each.sheet.BODY or p.lte_lost for pair in passing for p in pair):
                shown.append(self._lane(each, points, first))
        span = f"{phrases.clock(first).capitalize()} to {phrases.clock(self._last)}"
        return Chart(span, _ticks(first, self._last), shown) if shown else None

    def _lane(self, character: Character, points: list[Point], first: float) -> Mending:
        """A Drain shows as a lack, and an Aid that is still running raises the top of the lane."""
        own, now = character.sheet, current(character)
        sheet = replace(own, BODY=max(own.BODY, now.BODY), END=max(own.END, now.END))
        across = [round(100 * (point.hours - first) / (self._last - first), 2) for point in points]
        heights = {
            "body": [lanes.height(point.body, sheet.BODY) for point in points],
            "end": [lanes.height(sheet.END - point.lte_lost, sheet.END) for point in points],
        }
        lowest, tired = min(point.body for point in points), max(point.lte_lost for point in points)
        said = []
        if lowest < own.BODY:
            said.append(f"BODY down to {lowest}, then {points[-1].body}/{sheet.BODY}")
        if tired:
            said.append(f"up to {tired} LTE lost")
        lines = {measure: lanes.polyline(zip(across, ys, strict=True)) for measure, ys in heights.items()}
        return Mending(sheet.name, lines, "; ".join(said), f"{sheet.BODY} BODY, {sheet.END} END")


def _ticks(first: float, last: float) -> list[tuple[float, str]]:
    length = last - first
    every = next(
        (hours for hours in (1, 2, 3, 6, 12) if length / hours <= _TICKS), 24 * math.ceil(length / 24 / _TICKS)
    )
    marks = range(math.ceil(first / every) * every, math.ceil(last), every)
    return [
        (round(100 * (hour - first) / length, 2), f"{hour % 24:02}:00" if hour % 24 else f"Day {hour // 24 + 1}")
        for hour in marks
    ]
