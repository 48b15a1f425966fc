"""The geometry of the line charts: a fight's lanes, its chance of winning, and healing over days.

Each lane is 100 units each way, and is stretched to fit the page.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Character, Id, State, changed_between
from ledger.rules.current import current
from projections.audience.knowledge import band
from projections.narration import phrases
from projections.report.fight import Fighter, FightReplay
from projections.scope import Frame

if TYPE_CHECKING:
    from projections.simulation.chances import WinningChances

FULL, ZERO = 14, 76
"""The heights of a value at its maximum and at zero. Negative values show down to a quarter of the maximum."""
_DEEPEST = 92
_TICKS = 7


class Lane(NamedTuple):
    lines: dict[str, str]  # an SVG path for each measure
    area: str  # under the STUN line, or what stands for it
    out: list[tuple[float, float]]  # where each spell of being knocked out or dead starts, and its width


def height(value: float, most: int) -> float:
    return round(min(_DEEPEST, max(FULL, ZERO - (ZERO - FULL) * value / max(1, most))), 1)


def middle(place: int, length: int) -> float:
    return round(100 * (place + 0.5) / length, 3)


def polyline(points: Iterable[tuple[float, float]]) -> str:
    return "M" + "L".join(f"{x:g} {y:g}" for x, y in points)


def over_a_fight(fighter: Fighter, length: int) -> Lane:
    starts = [middle(at, length) if at else 0 for at, _ in fighter.rows]
    runs: dict[str, list[list[float]]] = {}  # level stretches: from, to and height
    out: list[tuple[float, float]] = []
    for (start, end), (_, row) in zip(pairwise([*starts, 100]), fighter.rows, strict=True):
        if row is None:
            continue
        for measure, gauge in zip(("band",) if row.band else ("stun", "end", "body"), row.gauges, strict=True):
            if gauge is None:
                continue
            levels, y = runs.setdefault(measure, []), height(*gauge)
            if levels and levels[-1][1:] == [start, y]:
                levels[-1][1] = end
            else:
                levels.append([start, end, y])
        if row.out:
            out.append((out.pop()[0] if out and out[-1][1] == start else start, end))
    lines = {
        measure: polyline(point for start, end, y in levels for point in ((start, y), (end, y)))
        for measure, levels in runs.items()
    }
    main = runs.get("stun", []) + runs.get("band", [])
    area = "".join(f"M{start:g} {y:g}H{end:g}V{ZERO}H{start:g}Z" for start, end, y in main if y < ZERO)
    return Lane(lines, area, [(start, round(end - start, 3)) for start, end in out])


class Curve(NamedTuple):
    line: str
    band: str
    places: dict[int, float]  # of each entry, along the axis


def curve(found: "WinningChances", fight: FightReplay) -> Curve:
    """Each chance holds until the next entry that mattered."""
    places = {card.number: middle(at, len(fight.cards)) for at, card in enumerate(fight.cards)}
    spans = list(pairwise([*(places[point.entry] for point in found.points), 100]))

    def steps(values: list[float]) -> list[tuple[float, float]]:
        return [(x, round(100 * (1 - value), 1)) for span, value in zip(spans, values, strict=True) for x in span]

    low, high = (steps([point.chance.bounds[side] for point in found.points]) for side in (0, 1))
    line = polyline(steps([point.chance.value for point in found.points]))
    return Curve(line, polyline([*high, *reversed(low)]) + "Z", places)


class HealthPoint(NamedTuple):
    hours: float
    body: int
    lte_lost: int


class HealingLane(NamedTuple):
    name: str
    lines: dict[str, str]
    summary: str
    scale: str  # what the top of the lane stands for


class HealingChart(NamedTuple):
    span: str
    ticks: list[tuple[float, str]]
    lanes: list[HealingLane]


class HealingHistory:
    """Collects BODY and Long Term END against the campaign's clock."""

    def __init__(self) -> None:
        self._points: dict[Id, list[HealthPoint]] = {}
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
                self._reach(who, now, HealthPoint(now, each.body, each.lte_lost))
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
                self._reach(
                    who, began, HealthPoint(now, fields.get("body", was.body), fields.get("lte_lost", was.lte_lost))
                )
        self._last = float(Fraction(frame.after.hours))

    def _reach(self, who: Id, since: float, point: HealthPoint) -> None:
        points = self._points.setdefault(who, [point])
        if points[-1][1:] != point[1:]:
            if points[-1].hours < since:
                points.append(points[-1]._replace(hours=since))
            points.append(point)

    def chart(self) -> HealingChart | None:
        """A lane for each living character who lacked BODY or Long Term END while time passed, if any did."""
        first, shown = self._first or 0, []
        for who, points in self._points.items():
            points = [*points, points[-1]._replace(hours=self._last if who in self._watched else self._until[who])]
            each = self._latest[who]
            passing = (pair for pair in pairwise(points) if pair[0].hours < pair[1].hours)
            if each.alive and any(p.body < each.sheet.BODY or p.lte_lost for pair in passing for p in pair):
                shown.append(self._lane(each, points, first))
        span = f"{phrases.clock(first).capitalize()} to {phrases.clock(self._last)}"
        return HealingChart(span, _ticks(first, self._last), shown) if shown else None

    def _lane(self, character: Character, points: list[HealthPoint], first: float) -> HealingLane:
        """A Drain shows as a loss, and an Aid that is still running raises the top of the lane."""
        own, now = character.sheet, current(character)
        sheet = replace(own, BODY=max(own.BODY, now.BODY), END=max(own.END, now.END))
        across = [round(100 * (point.hours - first) / (self._last - first), 2) for point in points]
        heights = {
            "body": [height(point.body, sheet.BODY) for point in points],
            "end": [height(sheet.END - point.lte_lost, sheet.END) for point in points],
        }
        lowest, tired = min(point.body for point in points), max(point.lte_lost for point in points)
        said = []
        if lowest < own.BODY:
            said.append(f"BODY down to {lowest}, then {points[-1].body}/{sheet.BODY}")
        if tired:
            said.append(f"up to {tired} LTE lost")
        lines = {measure: polyline(zip(across, ys, strict=True)) for measure, ys in heights.items()}
        return HealingLane(sheet.name, lines, "; ".join(said), f"{sheet.BODY} BODY, {sheet.END} END")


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
