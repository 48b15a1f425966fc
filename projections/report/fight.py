"""A fight's replay: its entries, and each fighter's row of the board whenever that changed."""

from itertools import groupby
from typing import Any, NamedTuple

from ledger.engine.turn_order import to_act
from ledger.model import events as ev
from ledger.model.state import DERIVED, MARKABLE, Character, Id, State
from ledger.names import gathered
from projections.audience.players import BANDS, Audience, Shown
from projections.narration.line import Line
from projections.narration.remarks import dcv, remarks
from projections.report.steps import Step

CONDITIONS = frozenset(each.upper() for each in (*DERIVED, *MARKABLE))


class BoardRow(NamedTuple):
    """The page's script reads these fields by position."""

    name: str
    gauges: tuple[tuple[int, int], ...]  # STUN, END and BODY, each with its maximum; or just a place in `BANDS`
    band: str  # in words, where it stands for the numbers
    dcv: str
    remarks: list[Line]
    acting: str  # "next" for the first of those with a Phase to use, "waiting" for the rest


class Fighter(NamedTuple):
    side: str
    rows: list[tuple[int, BoardRow | None]]  # from each of these steps on; None once they are off the roster
    highlights: list[tuple[int, str]]

    @property
    def last(self) -> BoardRow:
        return next(row for _, row in reversed(self.rows) if row)


class Fight:
    def __init__(self, number: int, audience: Audience) -> None:
        self.number, self.title, self.ended = number, "", False
        self.steps: list[Step] = []
        self._audience = audience
        self._fighters: dict[Id, Fighter] = {}

    @property
    def turns(self) -> list[tuple[int | None, int, int]]:
        """Each Turn, its first step and its length. The steps outside any Turn are under None."""
        runs = (list(run) for _, run in groupby(enumerate(self.steps), lambda pair: pair[1].turn))
        return [(run[0][1].turn, run[0][0], len(run)) for run in runs]

    @property
    def sides(self) -> list[list[Fighter]]:
        return gathered(self._fighters.values(), lambda fighter: fighter.side)

    @property
    def script_data(self) -> Any:
        return [fighter.rows for side in self.sides for fighter in side]

    def add(self, shown: Shown, step: Step) -> None:
        at, state = len(self.steps), shown.frame.after
        self.steps.append(step)
        self.ended = not state.fight_open
        for event in shown.frame.events:
            if isinstance(event, ev.FightMarked) and event.begins:
                self.title = event.title
        for who, character in state.characters.items():
            if who not in self._fighters and (character.fighting or who in shown.changes):
                self._fighters[who] = Fighter(character.sheet.side, [], [])
        # The players' copy of another side has no DEX to put it in order by.
        first = None if self._audience.players else next(iter(to_act(state)), None)
        for who, fighter in self._fighters.items():
            now = state.characters.get(who)
            row = self._row(now, state, first=now is first) if now else None
            if not fighter.rows or fighter.rows[-1][1] != row:
                fighter.rows.append((at, row))
        for who, what in shown.highlights:
            if who in self._fighters:
                self._fighters[who].highlights.append((at, what))

    def _row(self, character: Character, state: State, *, first: bool) -> BoardRow:
        sheet, said = character.sheet, remarks(character, state)
        acting = "next" if first else "waiting" if character.phase else ""
        if not self._audience.exact(character):
            return BoardRow(sheet.name, ((character.stun, sheet.STUN),), BANDS[character.stun], "", said, acting)
        gauges = ((character.stun, sheet.STUN), (character.end, sheet.END), (character.body, sheet.BODY))
        return BoardRow(sheet.name, gauges, "", "" if self._audience.players else dcv(character, state), said, acting)
