"""Plain text in columns: how wide it is, and how it lines up and folds."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ledger import names
from projections.narration.line import Line, excerpt, joined, reworded

_MAYBE_WIDE = r"[^\x00-\u02ff█░─]"


def printable(text: str) -> str:
    return text if text.isprintable() else reworded(text, names.printable(text))


def cells(text: str) -> int:
    """How many columns some text takes."""
    if text.isascii() or not re.search(_MAYBE_WIDE, text):
        return len(text)
    from wcwidth import wcswidth

    return max(0, int(wcswidth(printable(text))))


def pad(text: str, columns: int) -> str:
    return text + " " * (columns - cells(text))


def trimmed(line: str) -> str:
    return reworded(line, line.rstrip())


def under(label: str, lines: Iterable[str]) -> Iterator[str]:
    """The first line after a label, and the rest beneath it."""
    for index, line in enumerate(lines):
        yield (" " * len(label) if index else label) + line


def wrap(line: str, columns: int) -> list[str]:
    """Fold a long line under its own first word, past any label."""
    if cells(line) <= columns:
        return [line]
    import textwrap

    line = Line(printable(line))
    indent = " " * min(columns // 2, len(line) - len(line[line.hang :].lstrip(" ")))
    # textwrap counts characters, so a wide one is padded.
    padded = re.sub(_MAYBE_WIDE, lambda found: found[0] + "\0" * (cells(found[0]) - 1), line)
    room = columns if padded == line else columns - 1
    parts: list[str] = []
    at = 0
    for part in textwrap.wrap(padded, room, subsequent_indent=indent, break_on_hyphens=False):
        margin = indent if parts else ""
        text = part.replace("\0", "").removeprefix(margin)
        start = line.index(text, at)
        at = start + len(text)
        parts.append(margin + excerpt(line, start, at))
    return parts


def columns(rows: Iterable[Sequence[object]], right: Iterable[int] = (), gaps: Sequence[int] = ()) -> list[str]:
    """A plain table, for the commands that must start quickly. `right` lists the columns of numbers."""
    table, flush_right = [[_text(cell) for cell in row] for row in rows], set(right)
    widths = [max(map(cells, column)) for column in zip(*table, strict=True)]

    def fitted(index: int, cell: str) -> str:
        room = " " * (widths[index] - cells(cell))
        return (room + cell if index in flush_right else cell + room) + " " * (gaps[index] if index < len(gaps) else 2)

    return [trimmed(joined("", (fitted(*pair) for pair in enumerate(row)))) for row in table]


def _text(cell: object) -> str:
    if isinstance(cell, Line):
        return cell
    return "" if cell is None else str(cell)
