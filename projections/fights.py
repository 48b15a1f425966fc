"""Who is still standing, who has won and who fell. Real fights and simulated ones use these same rules."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.sheet import PARTY
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import ASLEEP, DEAD, KO
from projections.outcomes import FATES

DOWN = frozenset((KO, ASLEEP, DEAD))
"""Whoever has one of these is out of the fight."""


def is_standing(character: Character) -> bool:
    return character.fighting and DOWN.isdisjoint(character.conditions)


def sides_standing(state: State) -> set[str]:
    return {each.sheet.side for each in state.characters.values() if is_standing(each)}


def sides_in(state: State) -> list[str]:
    """The sides in the open fight, standing or not, in the roster's order."""
    return list(dict.fromkeys(each.sheet.side for each in state.characters.values() if each.fighting))


def home_side(sides: Sequence[str]) -> str:
    """The side whose chances are reported: the party, or else the first."""
    return PARTY if PARTY in sides else sides[0]


def last_side_standing(state: State) -> str | None:
    """The only side with someone still standing, if there is just one."""
    up = sides_standing(state)
    return up.pop() if len(up) == 1 else None


def winner(events: Iterable[ev.Event], before: State, after: State) -> str | None:
    """Who won the fight that this entry ends.

    It is the side that the GM named, or else the last one standing, just before or after the last Segment closed.
    """
    for event in events:
        if isinstance(event, ev.FightMarked) and event.won:
            return event.won
    still_fighting = {each.id: replace(each, fighting=True) for each in fighters(before, after)}
    return last_side_standing(before) or last_side_standing(replace(after, characters=still_fighting))


def fighters(before: State, after: State) -> list[Character]:
    """Those who were in the fight that an entry ends, as they are after it."""
    return [each for who, each in after.characters.items() if before.characters.get(who, each).fighting]


class Casualty(NamedTuple):
    who: Id
    name: str
    side: str
    fate: str  # one of `FATES`
    by: Id | None  # who struck the blow


def falls(events: Iterable[ev.Event], before: State, after: State) -> Iterator[Casualty]:
    """Each time in an entry that someone was knocked out, began dying or died."""
    attacker = None
    for event in events:
        if isinstance(event, ev.Attacked):  # a Drain can knock someone out without a `Struck` event
            attacker = event.who
        for who, field, old, new in event.changes:
            if field != "conditions" or not (isinstance(old, tuple) and isinstance(new, tuple)):
                continue
            character = after.characters.get(who) or before.characters.get(who)
            if character and (gained := [fate for fate in FATES if fate in new and fate not in old]):
                by = event.by if isinstance(event, ev.Struck) else attacker
                yield Casualty(who, character.name, character.sheet.side, gained[-1], None if by == who else by)


def worst(fallen: Iterable[Casualty]) -> list[Casualty]:
    """Each character's worst fall, in the order in which they first fell."""
    found: dict[Id, Casualty] = {}
    for fall in fallen:
        found[fall.who] = max(found.get(fall.who, fall), fall, key=lambda each: FATES.index(each.fate))
    return list(found.values())
