"""Turning points: the entries that moved the balance of a fight most.

A side's strength is the STUN that its fighters have left, as a share of their full STUN. The knocked out and the
dead have none, and an automaton has the share that it has of its BODY.
An entry's swing is how far it moved one side's strength against another's.
"""

from typing import NamedTuple

from ledger import names
from ledger.entries import Entry
from ledger.model.state import Character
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


class TurningPoints:
    def __init__(self) -> None:
        self.greatest: list[TurningPoint] = []  # the earlier first, on a tie

    def see(self, frame: Frame) -> None:
        if not frame.before.fight_open or not (shifts := _shifts(frame)):
            return
        moves = [shift.after - shift.before for shift in shifts]
        swing = round(moves[-1] - moves[0] if len(moves) > 1 else abs(moves[0]), 9)
        if swing > (self.greatest[-1].swing if len(self.greatest) == KEPT else 0):
            point = TurningPoint(frame.entry, frame.before.fights, frame.before.turn, swing, shifts)
            self.greatest = sorted([*self.greatest, point], key=lambda each: -each.swing)[:KEPT]


def _shifts(frame: Frame) -> tuple[Shift, ...]:
    """Coming, going and changing a sheet move nothing: both strengths are of those who were fighting before."""
    if not any(change.field in _MOVING for event in frame.events for change in event.changes):
        return ()
    if frame.entry.kind in ("set", "enlist"):
        return ()
    sides: dict[str, tuple[str, float, float, int]] = {}
    for who, was in frame.before.characters.items():
        if was.fighting:
            key, now = names.key(was.sheet.side), frame.after.characters.get(who, was)
            side, before, after, full = sides.get(key, (was.sheet.side, 0, 0, 0))
            most = max(current(was).STUN, current(now).STUN)  # so that an Aid or a Drain moves it too
            sides[key] = (side, before + _left(was), after + _left(now), full + most)
    shifts = (Shift(side, before / full, after / full) for side, before, after, full in sides.values() if full > 0)
    return tuple(sorted(shifts, key=lambda shift: shift.after - shift.before))


def _left(character: Character) -> float:
    if not character.alive:
        return 0
    if character.has_trait(TraitKind.NO_STUN):
        return character.stun * character.body / current(character).BODY
    return max(0, character.stun)
