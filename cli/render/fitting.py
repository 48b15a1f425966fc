"""Keeping an answer within 80 columns, in a pipe as at a terminal."""

from collections.abc import Iterable, Sequence

from cli import terminal
from projections.narration import layout

_COLUMNS = 80
_SHORTEST_NAME = 9


def fitted(lines: Iterable[str]) -> list[str]:
    return [part for line in lines for part in layout.wrap(line, min(_COLUMNS, terminal.width()))]


def table(
    rows: Sequence[Sequence[object]], names: int, right: Sequence[int] = (), gaps: Sequence[int] = ()
) -> list[str]:
    """A plain table. If it is too wide, those in the column `names` lose their middles."""
    room = max(len(str(row[names])) for row in rows)
    while True:
        cut = ([_shortened(str(cell), room) if at == names else cell for at, cell in enumerate(row)] for row in rows)
        lines = layout.columns(cut, right, gaps)
        if room <= _SHORTEST_NAME or max(map(layout.cells, lines)) <= max(_COLUMNS, terminal.width()):
            return lines
        room -= 1


def _shortened(name: str, room: int) -> str:
    return name if len(name) <= room else f"{name[: room - 5]}..{name[-3:]}"
