"""The players' knowledge while one event is changing it."""

from typing import Any

import attrs

from ledger.model.state import Character, Id
from ledger.model.vocabulary import SpanUnit
from projections.audience.knowledge import Knowledge, Person, on_the_board, stranger


class Draft:
    def __init__(self, known: Knowledge) -> None:
        self.known, self.order = known, known.order
        self.campaign: dict[str, Any] = {}
        self.changed: dict[Id, Person | None] = {}  # None for someone removed

    def person(self, who: Id) -> Person:
        return self.changed.get(who) or self.known.people.get(who) or stranger(who)

    def character(self, who: Id) -> Character:
        return self.person(who).character

    def own(self, who: Id) -> Character | None:
        return self.character(who) if self.person(who).is_own else None

    def describe(self, who: Id, **fields: Any) -> None:
        self.changed[who] = attrs.evolve(self.person(who), **fields)

    def set(self, who: Id, **fields: Any) -> None:
        self.describe(who, character=attrs.evolve(self.character(who), **fields))

    def meet(self, who: Id, name: str) -> None:
        if not self.character(who).name:
            self.set(who, sheet=attrs.evolve(self.character(who).sheet, name=name))
        if not self.person(who).met or self.person(who).last_seen:
            self.describe(who, met=True, last_seen=None)

    def bring_into_the_fight(self, who: Id) -> None:
        if not self.character(who).fighting:
            self.set(who, fighting=True)
            self.describe(who, met=True, last_seen=None)

    def end_the_fight(self) -> None:
        self.campaign |= {"fight_open": False, "turn": None, "segment": None}
        self.order = ()
        for who, person in self.known.people.items():
            if person.character.fighting:
                lasting = (each for each in person.character.effects if each.unit in (None, SpanUnit.SECONDS))
                self.set(who, fighting=False, phase=None, effects=tuple(lasting))

    def frozen(self) -> Knowledge:
        people, board = dict(self.known.people), dict(self.known.table.characters)
        for who, person in self.changed.items():
            if person:
                people[who] = person
            else:
                people.pop(who, None)
            if shown := person and on_the_board(person):
                board[who] = shown
            else:
                board.pop(who, None)
        return Knowledge(attrs.evolve(self.known.table, characters=board, **self.campaign), people, self.order)
