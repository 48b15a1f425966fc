"""Prose and tables of figures, fitted to the terminal."""

from collections.abc import Sequence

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
