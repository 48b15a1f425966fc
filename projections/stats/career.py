"""One character, fight by fight: whom they felled, their worst wound, and their experience."""

from collections.abc import Collection
from typing import NamedTuple

import attrs

from ledger.model import events as ev
from ledger.model.state import Id
from projections import fights
from projections.fights import Fall
from projections.scope import Frame
from projections.stats.fight_records import FightRecord


@attrs.define
class Bout:
    """Their part in one fight."""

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
    """`people` are all who have gone by the name."""

    def __init__(self, people: Collection[Id]) -> None:
        self._people = people
        self.bouts: dict[int, Bout] = {}
        self.worst_wound: Wound | None = None  # by BODY, and then by STUN
        self.xp = 0  # at the end
        self.awards: list[tuple[int, int]] = []  # each entry that changed it, and by how much

    def felled(self, bout: Bout) -> list[Fall]:
        return fights.worst(fall for fall in bout.fight.falls if fall.by in self._people)

    def fate(self, bout: Bout) -> str | None:
        """The worst that befell them."""
        return next((fall.fate for fall in fights.worst(bout.fight.falls) if fall.who in self._people), None)

    def see(self, frame: Frame, fight: FightRecord | None) -> None:
        for who in self._people:
            if now := frame.after.characters.get(who):
                self.xp, was = now.sheet.xp, frame.before.characters.get(who, now)
                if now.sheet.xp != was.sheet.xp:
                    self.awards.append((frame.entry.number, now.sheet.xp - was.sheet.xp))
                if fight and now.fighting and fight.number not in self.bouts:
                    self.bouts[fight.number] = Bout(fight, now.sheet.side)
        bout = self.bouts.get(fight.number) if fight else None
        for event in frame.events:
            if bout:
                self._count(bout, event)
            if isinstance(event, ev.Struck) and event.who in self._people:
                worst = self.worst_wound
                if (event.body, event.stun) > ((worst.hit.body, worst.hit.stun) if worst else (0, 0)):
                    by = frame.entry.names.get(event.by or "")
                    self.worst_wound = Wound(frame.entry.number, fight.number if fight else None, by, event)

    def _count(self, bout: Bout, event: ev.Event) -> None:
        if isinstance(event, ev.Attacked) and event.who in self._people:
            bout.attacks += 1
            bout.hits += event.hits > 0
        if isinstance(event, ev.Struck) and event.by in self._people:
            bout.stun_dealt += event.stun
            bout.body_dealt += event.body
        if isinstance(event, ev.Struck) and event.who in self._people:
            bout.stun_taken += event.stun
            bout.body_taken += event.body
