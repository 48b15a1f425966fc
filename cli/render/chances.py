"""The chance of winning through a fight, drawn as a line with its margin of error."""

from collections.abc import Sequence
from itertools import groupby
from string import ascii_uppercase
from typing import Any

from cli import terminal
from cli.grammar.lines import as_declared
from cli.render.tables import prose
from projections.narration import entries
from projections.simulation import wording as words
from projections.simulation.chances import Point, Turnabout, WinningChances
from projections.simulation.tally import Chance

_LEVELS = 10
_MARGIN = " " * 6


def as_json(found: WinningChances) -> dict[str, Any]:
    def chance(each: Chance) -> dict[str, Any]:
        return {"chance": each.value, "low": each.bounds[0], "high": each.bounds[1], "trials": each.trials}

    return {
        "fight": found.fight,
        "side": found.side or None,
        "seed": found.seed,
        "stopped": found.stopped,
        "points": [{"entry": point.entry, "turn": point.turn, **chance(point.chance)} for point in found.points],
        "turning_points": [
            {"entry": each.entry.number, "turn": each.turn, "before": chance(each.before), "after": chance(each.after)}
            for each in found.turnabouts
        ],
    }


def section(found: WinningChances) -> list[str]:
    lines = [f"THE CHANCE OF WINNING FIGHT {found.fight}", *prose(words.summary(found))]
    if not found.points:
        return lines
    letters = {each.entry.number: letter for each, letter in zip(found.turnabouts, ascii_uppercase, strict=False)}
    lines += _chart(found.points, letters)
    for each in found.turnabouts:
        lines += prose(*_told(each, letters[each.entry.number]))
    return lines + prose(words.method(found))


def _chart(points: Sequence[Point], letters: dict[int, str]) -> list[str]:
    wide = max(1, min(4, (terminal.width() - len(_MARGIN)) // len(points)))
    rows = []
    for level in range(_LEVELS, -1, -1):
        scale = f"{level / _LEVELS:.0%}" if level % 5 == 0 else ""
        rows.append(f"{scale:>4} |" + "".join(_cell(point.chance, level) * wide for point in points))
    marks = "".join(letters.get(point.entry, "─").ljust(wide, "─") for point in points)
    runs = ((turn, wide * len(list(run))) for turn, run in groupby(points, lambda point: point.turn))
    turns = "".join((str(turn) if turn and len(str(turn)) < room else "").ljust(room) for turn, room in runs)
    return [line.rstrip() for line in (*rows, _MARGIN + marks, "Turn".ljust(len(_MARGIN)) + turns)]


def _cell(chance: Chance, level: int) -> str:
    low, high = (round(bound * _LEVELS) for bound in chance.bounds)
    if level == round(chance.value * _LEVELS):
        return "█"
    return "░" if low <= level <= high else " "


def _told(each: Turnabout, letter: str) -> list[str]:
    story = entries.in_brief(each.entry, as_declared)
    return entries.numbered(each.entry.number, [f"({letter}) {words.turnabout(each)}", *story])
