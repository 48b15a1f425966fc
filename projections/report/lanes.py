"""The geometry of the line charts. Each lane is 100 units each way, and is stretched to fit the page."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from projections.report.board import NO_GAUGE
from projections.report.fight import Fighter

FULL, ZERO = 14, 76
"""The heights of a value at its maximum, and at nothing. What lies below shows a value down to a quarter under."""
_DEEPEST = 92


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
            if gauge == NO_GAUGE:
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
