"""Counting Phases, and how the phase die fell."""

from collections import Counter
from typing import NamedTuple

from ledger.model import events as ev
from ledger.model.state import Id
from ledger.model.vocabulary import (
    KO,
    STUNNED,
)
from ledger.rules.current import current
from projections.fights import DOWN
from projections.scope import Frame
from projections.stats.figures import Cast, character


class PhaseDie(NamedTuple):
    """Segments on the SPD chart are not counted here."""

    segments: int
    turns: int  # the 1s rolled
    open_segments: int  # a face that nobody's SPD reached
    expected_open: float
    longest_turn: int  # in Segments, finished or not: the longest wait for the free Recovery
    faces: dict[int, int]


class Pacing:
    """Segments, Turns, and how each Phase was used or lost."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._in_hand: set[Id] = set()  # those who have a Phase and have not used it yet
        self._waits: dict[Id, int] = {}
        self._faces = Counter[int]()
        self._open = self._this_turn = self._longest_turn = 0
        self._expected_open = 0.0

    def phase_die(self) -> PhaseDie:
        faces = dict(sorted(self._faces.items()))
        return PhaseDie(self._faces.total(), self._faces[1], self._open, self._expected_open, self._longest_turn, faces)

    def see(self, frame: Frame, event: ev.Event) -> None:
        match event:
            case ev.SegmentOpened():
                self._deal(frame, event)
            case ev.Acted() if event.who in self._in_hand and event.action != "hold":
                if event.action == "recover" and frame.before.characters[event.who].has(STUNNED, KO):
                    self._lose(frame, event.who)
                else:
                    self._in_hand.remove(event.who)
                    self._cast.of(frame, event.who).phases_used += 1
            case ev.Recovered():
                self._waits.pop(event.who, None)
            case ev.CharacterRemoved():
                self._lose(frame, event.who)
                self._waits.pop(event.who, None)
            case ev.TurnEnded() | ev.FightMarked():
                self._this_turn = 0
        for who, field, _, new in event.changes:
            if field == "phase" and new is None and not _acts(frame, who):
                self._lose(frame, who)
            elif field == "fighting":
                self._waits.pop(who, None)

    def _lose(self, frame: Frame, who: Id) -> None:
        if who not in self._in_hand:
            return
        self._in_hand.remove(who)
        figures, now = self._cast.of(frame, who), character(frame, who)
        was = frame.before.characters.get(who, now)
        if was.has(*DOWN) or now.has(*DOWN):
            figures.phases_out += 1
        elif was.has(STUNNED) or now.has(STUNNED):
            figures.phases_stunned += 1
        else:
            figures.phases_idle += 1

    def _deal(self, frame: Frame, opened: ev.SegmentOpened) -> None:
        dealt, die, fastest = dict(opened.order), opened.die, 0
        for who, fighter in frame.after.characters.items():
            if not (fighter.fighting and (fighter.alive or who in dealt)):
                continue
            figures = self._cast.of(frame, who)
            wait = self._waits[who] = self._waits.get(who, 0) + 1
            figures.longest_wait = max(figures.longest_wait, wait)
            figures.phases_aborted += who in opened.aborted
            if who in dealt:
                self._lose(frame, who)
                self._in_hand.add(who)
                figures.phases_dealt += 1
            if die:
                speed = min(current(fighter).SPD, die)
                fastest = max(fastest, speed)
                figures.die_segments += 1
                figures.die_turns += opened.last
                figures.die_phases += who in dealt or who in opened.aborted
                figures.expected_phases += speed / die
                figures.speed_sum += speed
        if die:
            self._faces[opened.segment] += 1
            self._open += not (dealt or opened.aborted)
            self._expected_open += 1 - fastest / die
            self._this_turn += 1
            self._longest_turn = max(self._longest_turn, self._this_turn)


def _acts(frame: Frame, who: Id) -> bool:
    """Whether they act in this entry. An earlier event, such as a draw on a reserve, may be what uses the Phase."""
    return any(isinstance(event, ev.Acted) and event.who == who and event.action != "hold" for event in frame.events)
