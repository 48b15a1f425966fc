"""Plain text in columns: how wide it is, and how it lines up and folds."""

import re
from collections.abc import Iterable, Sequence

from ledger.names import UNPRINTABLE

_MAYBE_WIDE = re.compile(r"[^\x00-\u02ff█░─]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub(" ", text)


def cells(text: str) -> int:
    """How many columns some text takes."""
    if not _MAYBE_WIDE.search(text):
        return len(text)
    from wcwidth import wcswidth

    return max(0, int(wcswidth(printable(text))))


def pad(text: str, columns: int) -> str:
    return text + " " * (columns - cells(text))


def wrap(line: str, columns: int) -> list[str]:
    """Fold a long line under its own first word, past any entry number."""
    if cells(line) <= columns:
        return [line]
    import textwrap

    lead = re.match(r"(#[0-9]+|Error:|Hint:| +was | +now )? *", line)
    indent = " " * min(columns // 2, len(lead[0]) if lead else 0)
    padded = _MAYBE_WIDE.sub(lambda found: found[0] + "\0" * (cells(found[0]) - 1), line)  # textwrap counts characters
    parts = textwrap.wrap(padded, columns - (padded != line), subsequent_indent=indent, break_on_hyphens=False)
    return [part.replace("\0", "") for part in parts]


def columns(rows: Iterable[Sequence[object]], right: Iterable[int] = (), gaps: Sequence[int] = ()) -> list[str]:
    """A plain table, for the commands that must start quickly. `right` lists the columns of numbers."""
    table, flush_right = [["" if cell is None else str(cell) for cell in row] for row in rows], set(right)
    widths = [max(map(cells, column)) for column in zip(*table, strict=True)]

    def fitted(index: int, cell: str) -> str:
        room = " " * (widths[index] - cells(cell))
        return (room + cell if index in flush_right else cell + room) + " " * (gaps[index] if index < len(gaps) else 2)

    return ["".join(fitted(*pair) for pair in enumerate(row)).rstrip() for row in table]
