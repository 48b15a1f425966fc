"""Dealing a long board into columns, since nobody can scroll a television."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from projections.board_view import BoardRow

_ROWS_A_COLUMN = 11
_MOST_COLUMNS = 3


class SidePart(NamedTuple):
    rows: list[BoardRow]
    continues: bool  # the side began in an earlier column


def columns(sides: Sequence[Sequence[BoardRow]]) -> list[list[SidePart]]:
    """As few as will do, and of even length. A side that does not fit carries on in the next."""
    rows = [(nth, row) for nth, side in enumerate(sides) for row in side]
    if not rows:
        return []
    length = ceil(len(rows) / min(_MOST_COLUMNS, ceil((len(rows) + len(sides) - 1) / _ROWS_A_COLUMN)))
    dealt = []
    for start in range(0, len(rows), length):
        runs = groupby(rows[start : start + length], lambda pair: pair[0])
        parts = ((sides[nth], [row for _, row in run]) for nth, run in runs)
        dealt.append([SidePart(part, part[0] is not side[0]) for side, part in parts])
    return dealt
