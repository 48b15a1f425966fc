"""The players' knowledge while one event is changing it: whom they meet, by what name, and whom they lose sight of."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase
from typing import Any

import attrs

from ledger.model import events as ev
from ledger.model.state import Character, Id
from ledger.model.vocabulary import TieKind
from ledger.names import key
from ledger.rules.phases import is_waiting
from projections.audience.knowledge import Knowledge, Person, on_the_board, stranger


class Draft:
    def __init__(self, known: Knowledge) -> None:
        self.known, self.order, self.done_in_secret = known, known.order, known.done_in_secret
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

    def everyone(self) -> Iterator[Person]:
        return filter(None, (self.known.people | self.changed).values())

    def meet(self, who: Id, name: str) -> None:
        if not self.character(who).name:
            name = _name_for_stranger(who, name, self.known.unmet_copies.get(who, ""), self.everyone())
            self.set(who, sheet=attrs.evolve(self.character(who).sheet, name=name))
        if not self.person(who).met or self.person(who).last_seen:
            self.describe(who, met=True, last_seen=None)

    def bring_into_the_fight(self, who: Id) -> None:
        if not (self.character(who).fighting or self.character(who).is_object):
            self.set(who, fighting=True)
            self.describe(who, met=True, last_seen=None)

    def forget_windups(self, but: Collection[Id] = ()) -> None:
        """They may have ended in secret."""
        for who, person in self.known.people.items():
            if person.character.ties and who not in but:
                self.set(who, ties=tuple(tie for tie in self.character(who).ties if tie.kind != TieKind.WINDUP))

    def end_the_fight(self) -> None:
        self.campaign |= {"fight_open": False, "turn": None, "segment": None}
        self.order = self.done_in_secret = ()
        self.forget_windups()
        for who, person in self.known.people.items():
            if person.character.fighting:
                lasting = (each for each in person.character.effects if not each.is_for_a_fight)
                self.set(who, fighting=False, phase=None, effects=tuple(lasting))

    def frozen(self) -> Knowledge:
        if not (self.changed or self.campaign) and self.order is self.known.order:
            return attrs.evolve(self.known, done_in_secret=self.done_in_secret)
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
        table = attrs.evolve(self.known.table, characters=board, **self.campaign)
        waiting = self.known.waiting
        if flipped := {who for who in self.changed if (who in waiting) != (who in board and _waits(people[who]))}:
            waiting ^= flipped
        order, done = self._in_order(people), self.done_in_secret
        return Knowledge(table, people, order, waiting, done, self.known.leavers, self.known.unmet_copies)

    def _in_order(self, people: dict[Id, Person]) -> tuple[Id, ...]:
        """The order that was announced holds until an open entry changes someone's DEX, SPD or name."""
        if self.order is not self.known.order:
            return self.order
        was = self.known.people
        changed = (who for who, now in self.changed.items() if now and who in was and _may_move(was[who], now))
        if not any(who in self.order and was[who].rank != people[who].rank for who in changed):
            return self.order
        return tuple(sorted(self.order, key=lambda who: (people.get(who) or stranger(who)).rank))


def _waits(person: Person) -> bool:
    return person.character.fighting and is_waiting(person.character)


def _may_move(was: Person, now: Person) -> bool:
    return was.character.sheet is not now.character.sheet or was.character.effects is not now.character.effects


_NUMBERED = re.compile(r"(.*\D)([0-9]{1,9})")


def name_for_copy(model: str, number: int, people: Iterable[Person]) -> str:
    """The name Gob6 gives away five more. Until the players have seen Gob5, they get a letter instead: Gob A."""
    known = {key(person.character.name) for person in people}
    numbered = re.compile(f"{re.escape(key(model))}([0-9]{{1,9}})")
    numbers = (int(found[1]) for found in map(numbered.fullmatch, known) if found)
    if number <= 1 + max(numbers, default=0) and key(f"{model}{number}") not in known:
        return f"{model}{number}"
    return next(name for letters in _letters() if key(name := f"{model} {letters}") not in known)


def _name_for_stranger(who: Id, name: str, model: str, people: Iterable[Person]) -> str:
    """For someone added in secret. A number in their name is hidden if they came in a batch, or from a `model`."""
    found = _NUMBERED.fullmatch(name)
    if found and (model or not who.endswith(".0")):
        return name_for_copy(model or found[1], int(found[2]), people)
    return name


def _letters() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))


def out_of_sight(known: Knowledge, events: Sequence[ev.Event]) -> Knowledge:
    """When hours pass, the players lose sight of everyone on another side who is not travelling with them.

    Call it before any of an entry's events, since effects run out ahead of the one that says that time has passed.
    """
    passing = next((each for each in events if isinstance(each, ev.Rested | ev.Waited | ev.Travelled)), None)
    if passing is None:
        return known
    marchers = {who for who, *_ in passing.marchers} if isinstance(passing, ev.Travelled) else set()
    party_travels = any(map(known.owns, marchers))
    draft = Draft(known)
    for who, person in known.people.items():
        if person.is_own:
            continue
        in_company = who in marchers if party_travels else person.in_company and who not in marchers
        last_seen = None if in_company else known.table.characters.get(who)
        if (in_company, last_seen) != (person.in_company, person.last_seen):
            draft.describe(who, in_company=in_company, last_seen=last_seen)
    return draft.frozen()
