"""How each fight of a stretch went: who won, how long it took, who fell, and where it turned."""

from ledger.model import events as ev
from ledger.model.state import session_and_fight
from projections import fights
from projections.fights import Fall
from projections.scope import Frame
from projections.stats.turning_points import TurningPoint, TurningPoints


class FightRecord:
    def __init__(self, number: int) -> None:
        self.number, self.title, self.is_over = number, "", False
        self.turns = self.segments = 0
        self.winner: str | None = None
        self.falls: list[Fall] = []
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
            self.is_over, self.winner = True, fights.victor(events, before, after)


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
