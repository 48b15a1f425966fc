"""Prose and tables of figures, fitted to the terminal."""

from collections.abc import Iterable, Sequence

from cli import terminal
from projections.narration import layout


def prose(*lines: str) -> list[str]:
    return [part for line in lines if line for part in layout.wrap(line, terminal.width())]


def figure_table(headings: Sequence[str], body: Sequence[Sequence[object]]) -> list[str]:
    """Long names in the first column are cut to leave room for the figures."""
    if not body:
        return []
    table = [list(map(str, row)) for row in (headings, *body)]
    figures = sum(max(map(len, column)) + 2 for column in list(zip(*table, strict=True))[1:])
    room = max(12, terminal.width() - figures)
    return layout.columns(([cut(row[0], room), *row[1:]] for row in table), range(1, len(headings)))


def cut(text: str, room: int) -> str:
    """From the middle, since mooks differ at the end."""
    if layout.cells(text) <= room:
        return text
    head, tail = text[:-4], text[-4:]
    while head and layout.cells(f"{head}..{tail}") > room:
        head = head[:-1]
    return f"{head}..{tail}"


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
