"""The geometry of a fight's chance of winning, on the same axis as its lanes."""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from projections.report.fight import FightReplay
from projections.report.lanes import middle, polyline

if TYPE_CHECKING:
    from projections.simulation.chances import WinningChances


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
