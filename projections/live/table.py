"""The table at this moment, as one audience may see it."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from ledger.model.state import Character, Id, State
from ledger.names import gathered
from ledger.rules import phases
from projections import board
from projections.audience.shown import Shown
from projections.narration import phrases
from projections.narration.healing import prognosis
from projections.report.board import BoardRow, board_row

_FEWEST_FOLDED = 3


class Seat(NamedTuple):
    row: BoardRow
    who: Id | None  # whose sheet it leads to, if the audience may see one


class Table(NamedTuple):
    """The players' holds nothing that has not come through their filter."""

    players: bool
    state: State
    to_act: tuple[Id, ...]
    latest: tuple[Shown, ...]  # oldest first
    sheets: Mapping[Id, Character]
    flags: tuple[int, ...] = ()

    @property
    def order(self) -> list[str]:
        return [self.state.characters[who].name for who in self.to_act]

    @property
    def holding(self) -> list[str]:
        return [each.name for each in self.state.characters.values() if each.phase in phases.HELD]

    @property
    def fumbles(self) -> list[tuple[str, str]]:
        """The open ones: whose, and with what."""
        return [(each.name, what) for each in self.state.characters.values() for _, what in each.fumbles]

    @property
    def sides(self) -> list[list[Seat]]:
        """The board. The players are not shown the enemies of fights long past."""
        lately = {who for shown in self.latest for who in shown.frame.entry.names}
        everyone = self.state.characters.values()
        present = (each for each in everyone if each.id in self.sheets or each.fighting or each.id in lately)
        return [list(self._seats(side)) for side in gathered(present, lambda each: each.sheet.side)]

    def row(self, character: Character, *without: str) -> BoardRow:
        return board_row(character, self.state, self.to_act, players=self.players, without=without)

    def healing(self, character: Character) -> list[str]:
        return prognosis(character, self.state) if board.is_mending(character) else []

    def _seats(self, side: list[Character]) -> Iterator[Seat]:
        """A run of mooks who stand alike shares one."""
        seats = (Seat(self.row(each), each.id if each.id in self.sheets else None) for each in side)
        for _, alike in groupby(seats, lambda seat: seat.row._replace(name=seat.row.name.rstrip("0123456789"))):
            run = list(alike)
            if len(run) < _FEWEST_FOLDED:
                yield from run
            else:
                yield Seat(run[0].row._replace(name=phrases.group([seat.row.name for seat in run])), None)
