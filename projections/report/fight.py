"""A fight's replay: its entries, and each fighter's row of the board whenever that changed."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, NamedTuple

from ledger.model import events as ev
from ledger.model.state import Id, State, changed_between
from ledger.names import gathered
from projections import outcomes
from projections.audience.entry_view import Shown
from projections.board_view import Board, BoardRow
from projections.report.cards import Card

NO_GAUGE = (0, -1)
"""Stands for an automaton's STUN or END on a page. The templates and the script recognise it by its maximum."""


def readings(row: BoardRow) -> list[tuple[int, int]]:
    return [gauge or NO_GAUGE for gauge in row.gauges]


def _for_the_script(row: BoardRow | None) -> tuple[object, ...] | None:
    """`drawFighter`, in `replay.js`, reads these by position."""
    if row is None:
        return None
    return (
        row.name,
        readings(row),
        row.band,
        row.dcv,
        row.conditions,
        row.other_remarks(),
        row.acting,
        row.out,
        row.side,
    )


class Fighter(NamedTuple):
    rows: list[tuple[int, BoardRow | None]]  # each change, by its place in the fight; None while they are absent
    highlights: list[tuple[int, str]]

    @property
    def last(self) -> BoardRow:
        return next(row for _, row in reversed(self.rows) if row)

    @property
    def is_there_at_the_end(self) -> bool:
        return self.rows[-1][1] is not None

    def on_each_side(self) -> list["Fighter"]:
        """A copy for each side that they were on. Each copy is absent while they were on another side."""
        sides = dict.fromkeys(row.side for _, row in self.rows if row)
        return [
            Fighter([(at, row if row and row.side == side else None) for at, row in self.rows], []) for side in sides
        ]


class FightReplay:
    def __init__(self, number: int, *, players: bool) -> None:
        self.number, self.title, self.ended = number, "", False
        self.cards: list[Card] = []
        self._players = players
        self._fighters: dict[Id, Fighter] = {}
        self._last: tuple[State, tuple[Id, ...]] = State(), ()  # the previous entry's state, and who was up

    @property
    def turns(self) -> list[tuple[int | None, int, int]]:
        """Each Turn, the place of its first entry and its length. The entries outside any Turn are under None."""
        runs = (list(run) for _, run in groupby(enumerate(self.cards), lambda pair: pair[1].turn))
        return [(run[0][1].turn, run[0][0], len(run)) for run in runs]

    @property
    def sides(self) -> list[list[Fighter]]:
        """Everyone once, under the side that they ended on."""
        return gathered(self._fighters.values(), lambda fighter: fighter.last.side)

    @property
    def board(self) -> list[list[Fighter]]:
        """Each side, with everyone who was ever on it."""
        spells = (spell for fighter in self._fighters.values() for spell in fighter.on_each_side())
        return gathered(spells, lambda spell: spell.last.side)

    @property
    def script_data(self) -> Any:
        return [[(at, _for_the_script(row)) for at, row in fighter.rows] for side in self.board for fighter in side]

    def add(self, shown: Shown, card: Card) -> None:
        at, state = len(self.cards), shown.frame.after
        self.cards.append(card)
        self.ended = not state.fight_open
        for event in shown.frame.events:
            if isinstance(event, ev.FightMarked) and event.begins:
                self.title = event.title
        board = Board(state, shown.to_act, self._players)
        changed = outcomes.net_changes(shown.frame.events)
        for who in self._to_draw_again(shown, changed):
            now = state.characters.get(who)
            if who not in self._fighters and not (now and (now.fighting or who in changed)):
                continue
            fighter = self._fighters.setdefault(who, Fighter([], []))
            row = board.row(now) if now else None
            if not fighter.rows or _for_the_script(fighter.rows[-1][1]) != _for_the_script(row):
                fighter.rows.append((at, row))
        for who, what in shown.highlights:
            if who in self._fighters:
                self._fighters[who].highlights.append((at, what))

    def _to_draw_again(self, shown: Shown, hurt: Iterable[Id]) -> Iterable[Id]:
        """Those whose row may differ from the last entry's. A row also shows who is up, and at whom they aim."""
        (was, was_up), now = self._last, shown.frame.after
        self._last = now, shown.to_act[:1]
        changed = changed_between(was, now)
        names = ([who in state.characters and state.characters[who].name for who in changed] for state in (was, now))
        if (was.fight_open, was.rules) != (now.fight_open, now.rules) or next(names) != next(names):
            return now.characters | was.characters
        return dict.fromkeys([*changed, *hurt, *was_up, *shown.to_act[:1]])
