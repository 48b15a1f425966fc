"""How each fight went: its turning points, its result, and one character's part in it."""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

import attrs

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.state import Character, Id, State, changed_between, session_and_fight
from ledger.model.vocabulary import HitStep, TraitKind
from ledger.rules.current import current
from projections import fights
from projections.fights import Casualty
from projections.scope import Frame

_MOST_TURNING_POINTS = 5
_MOVING = ("stun", "body", "conditions")  # for other sides, players see only the conditions change


class Shift(NamedTuple):
    side: str
    before: float  # its strength, from 0 to 1
    after: float


class TurningPoint(NamedTuple):
    entry: Entry
    fight: int
    turn: int | None
    swing: float
    shifts: tuple[Shift, ...]  # every side, from the greatest loss to the greatest gain


class _Strength(NamedTuple):
    side: str
    left: Fraction | int
    full: int

    def plus(self, left: Fraction | int, full: int) -> "_Strength":
        return _Strength(self.side, self.left + left, self.full + full)


class TurningPoints:
    """The entries that moved one side's strength furthest against another's. That distance is the swing.

    A side's strength is the STUN that its fighters have left, as a share of their full STUN. The knocked out and the
    dead have none. An automaton counts the share of its BODY that it has left.
    """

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
        if swing > (self.greatest[-1].swing if len(self.greatest) == _MOST_TURNING_POINTS else 0):
            point = TurningPoint(frame.entry, frame.before.fights, frame.before.turn, swing, shifts)
            self.greatest = sorted([*self.greatest, point], key=lambda each: -each.swing)[:_MOST_TURNING_POINTS]

    def _shifts(self, frame: Frame) -> tuple[Shift, ...]:
        """Only those who were already fighting count, so joining, leaving and editing a sheet cause no shift."""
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


class FightRecord:
    def __init__(self, number: int) -> None:
        self.number, self.title, self.is_over = number, "", False
        self.turns = self.segments = 0
        self.winner: str | None = None
        self.falls: list[Casualty] = []
        self._turning_points = TurningPoints()

    @property
    def turning_point(self) -> TurningPoint | None:
        """The greatest swing toward the winner, or failing that the greatest."""
        points = self._turning_points.greatest
        return next((each for each in points if each.shifts[-1].side == self.winner), points[0] if points else None)

    def see(self, frame: Frame) -> None:
        _, events, before, after = frame
        for event in events:
            if isinstance(event, ev.FightMarked) and event.begins:
                self.title = event.title
        self.segments += frame.entry.kind == "phase" and bool(events)
        self.turns = after.turn or self.turns
        self.falls += fights.falls(events, before, after)
        self._turning_points.see(frame)
        if not after.fight_open:
            self.is_over, self.winner = True, fights.winner(events, before, after)


class FightRecords:
    def __init__(self) -> None:
        self.by_number: dict[int, FightRecord] = {}

    def see(self, frame: Frame) -> FightRecord | None:
        """The record of the fight that the frame is part of, if any."""
        number = session_and_fight(frame.before, frame.after)[1]
        if number is None:
            return None
        if number not in self.by_number:
            self.by_number[number] = FightRecord(number)
        self.by_number[number].see(frame)
        return self.by_number[number]


@attrs.define
class CareerFight:
    """A character's part in one fight."""

    fight: FightRecord
    side: str
    attacks: int = 0
    hits: int = 0
    stun_dealt: int = 0
    body_dealt: int = 0
    stun_taken: int = 0
    body_taken: int = 0

    @property
    def result(self) -> str:
        if self.fight.winner:
            return "won" if self.fight.winner == self.side else "lost"
        return "undecided" if self.fight.is_over else "going on"


class Wound(NamedTuple):
    entry: int
    fight: int | None
    by: str | None
    hit: ev.Struck


class Career:
    """One character, fight by fight. `people` has the id of everyone who has had the name."""

    def __init__(self, people: Collection[Id]) -> None:
        self._people = people
        self.fights: dict[int, CareerFight] = {}
        self.worst_wound: Wound | None = None  # by BODY, and then by STUN
        self.xp = 0  # at the end
        self.awards: list[tuple[int, int]] = []  # each entry that changed it, and by how much

    def felled(self, part: CareerFight) -> list[Casualty]:
        return fights.worst(fall for fall in part.fight.falls if fall.by in self._people)

    def fate(self, part: CareerFight) -> str | None:
        """The worst that happened to them: knocked out, dying or dead."""
        return next((fall.fate for fall in fights.worst(part.fight.falls) if fall.who in self._people), None)

    def see(self, frame: Frame, fight: FightRecord | None) -> None:
        for who in self._people:
            if now := frame.after.characters.get(who):
                self.xp, was = now.sheet.xp, frame.before.characters.get(who, now)
                if now.sheet.xp != was.sheet.xp:
                    self.awards.append((frame.entry.number, now.sheet.xp - was.sheet.xp))
                if fight and now.fighting and fight.number not in self.fights:
                    self.fights[fight.number] = CareerFight(fight, now.sheet.side)
        part = self.fights.get(fight.number) if fight else None
        for event in frame.events:
            if part:
                self._count(part, event)
            if isinstance(event, ev.Struck) and event.who in self._people:
                worst = self.worst_wound
                if (event.body, event.stun) > ((worst.hit.body, worst.hit.stun) if worst else (0, 0)):
                    by = frame.entry.names.get(event.by or "")
                    self.worst_wound = Wound(frame.entry.number, fight.number if fight else None, by, event)

    def _count(self, part: CareerFight, event: ev.Event) -> None:
        if isinstance(event, ev.Attacked) and event.who in self._people:
            part.attacks += 1
            part.hits += event.hits > 0
        if isinstance(event, ev.Struck) and event.by in self._people and event.steps[-1].label != HitStep.OBJECT:
            part.stun_dealt += event.stun
            part.body_dealt += event.body
        if isinstance(event, ev.Struck) and event.who in self._people:
            part.stun_taken += event.stun
            part.body_taken += event.body
