"""Turning points: the entries that moved the balance of a fight most.

A side's strength is the STUN that its fighters have left, as a share of their full STUN. The knocked out and the
dead have none, and an automaton has the share that it has of its BODY.
An entry's swing is how far it moved one side's strength against another's.
"""

from fractions import Fraction
from typing import NamedTuple

from ledger.entries import Entry
from ledger.model.state import Character, Id, State, changed_between
from ledger.model.vocabulary import TraitKind
from ledger.rules.current import current
from projections.scope import Frame

KEPT = 5
_MOVING = ("stun", "body", "conditions")  # of another side, players see only the last of these change


class Shift(NamedTuple):
    side: str
    before: float  # its strength, from 0 to 1
    after: float


class TurningPoint(NamedTuple):
    entry: Entry
    fight: int
    turn: int | None
    swing: float
    shifts: tuple[Shift, ...]  # every side, from the one that fared worst to the one that fared best


class _Strength(NamedTuple):
    side: str
    left: Fraction | int
    full: int

    def plus(self, left: Fraction | int, full: int) -> "_Strength":
        return _Strength(self.side, self.left + left, self.full + full)


class TurningPoints:
    def __init__(self) -> None:
        self.greatest: list[TurningPoint] = []  # the earlier first, on a tie
        self._state = State()
        self._fighters: dict[Id, _Strength] = {}  # as they are in that state
        self._sides: dict[str, _Strength] = {}  # their sums

    def see(self, frame: Frame) -> None:
        if not frame.before.fight_open or not (shifts := self._shifts(frame)):
            return
        moves = [shift.after - shift.before for shift in shifts]
        swing = round(moves[-1] - moves[0] if len(moves) > 1 else abs(moves[0]), 9)
        if swing > (self.greatest[-1].swing if len(self.greatest) == KEPT else 0):
            point = TurningPoint(frame.entry, frame.before.fights, frame.before.turn, swing, shifts)
            self.greatest = sorted([*self.greatest, point], key=lambda each: -each.swing)[:KEPT]

    def _shifts(self, frame: Frame) -> tuple[Shift, ...]:
        """Coming, going and changing a sheet move nothing: both strengths are of those who were fighting before."""
        if not any(change.field in _MOVING for event in frame.events for change in event.changes):
            return ()
        if frame.entry.kind in ("set", "enlist"):
            return ()
        self._catch_up(frame.before)
        moved = dict(self._sides)
        for who in changed_between(frame.before, frame.after):
            if (was := self._fighters.get(who)) and (now := frame.after.characters.get(who)):
                most = max(was.full, current(now).STUN)  # so that an Aid or a Drain moves it too
                moved[was.side] = moved[was.side].plus(_left(now) - was.left, most - was.full)
        shifts = (
            Shift(side, float(self._sides[side].left / full), float(left / full))
            for side, left, full in moved.values()
            if full > 0
        )
        return tuple(sorted(shifts, key=lambda shift: shift.after - shift.before))

    def _catch_up(self, state: State) -> None:
        for who in changed_between(self._state, state):
            if was := self._fighters.pop(who, None):
                self._sides[was.side] = self._sides[was.side].plus(-was.left, -was.full)
            if (each := state.characters.get(who)) and each.fighting:
                now = self._fighters[who] = _Strength(each.sheet.side, _left(each), current(each).STUN)
                self._sides[now.side] = self._sides.get(now.side, _Strength(now.side, 0, 0)).plus(now.left, now.full)
        self._state = state


def _left(character: Character) -> Fraction | int:
    if not character.alive:
        return 0
    if character.has_trait(TraitKind.NO_STUN):
        return Fraction(character.stun * character.body, current(character).BODY)
    return max(0, character.stun)
