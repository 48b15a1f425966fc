"""The chance of winning through a fight, in the words that the terminal and the report share."""

from typing import TYPE_CHECKING

from projections.narration import consequences
from projections.narration.phrases import count, percent, side_name

if TYPE_CHECKING:
    from projections.simulation.chances import Turnabout, WinningChances


def summary(found: "WinningChances") -> str:
    if not found.points:
        return "There were never two sides in this fight, so it has no chance of winning."
    first, lowest = found.points[0], min(found.points, key=lambda point: point.chance.value)
    said = f"The chance of {side_name(found.side)} winning began at {percent(first.chance.value)}"
    if lowest.chance.differs_from(first.chance, errors=3):  # the lowest of many is partly luck
        said += f", was down to {percent(lowest.chance.value)} after #{lowest.entry}"
    return f"{said}, and ended at {percent(found.points[-1].chance.value)}."


def turnabout(each: "Turnabout") -> str:
    moved = f"{percent(each.before.value)} -> {percent(each.after.value)}"
    return f"Turn {each.turn}: {moved}" if each.turn else moved


def deed(each: "Turnabout") -> str:
    return consequences.gist(each.entry, lambda entry: entry.kind)


def method(found: "WinningChances") -> str:
    trials = count(min(point.chance.trials for point in found.points), "trial")
    if found.stopped:
        verdict = "It was stopped early, so turning points may be missing."
    elif found.turnabouts:
        verdict = "An entry is named only if fresh trials showed its effect to be beyond luck."
    else:
        verdict = "No one entry moved it by more than luck would."
    return (
        f"Each point is at least {trials} onward from an entry, with sensible tactics, no map and --seed {found.seed}. "
        f"The shading holds the true chance 19 times in 20. {verdict}"
    )
