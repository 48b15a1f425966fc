"""Who is up, who has won and who fell. Past fights and simulated ones are judged alike."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.sheet import PARTY
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import ASLEEP, DEAD, DYING, KO

_DOWN = frozenset((KO, ASLEEP, DEAD))
FATES = (KO, DYING, DEAD)
"""The ways to fall, from the mildest."""


def is_up(character: Character) -> bool:
    return character.fighting and _DOWN.isdisjoint(character.conditions)


def sides_up(state: State) -> set[str]:
    return {each.sheet.side for each in state.characters.values() if is_up(each)}


def sides_in(state: State) -> list[str]:
    """Those of the open fight, up or not, in the roster's order."""
    return list(dict.fromkeys(each.sheet.side for each in state.characters.values() if each.fighting))


def home_side(sides: Sequence[str]) -> str:
    """The one whose chances are spoken of: the party, if it is there."""
    return PARTY if PARTY in sides else sides[0]


def winner(state: State) -> str | None:
    """The only side with someone up, if there is just one."""
    up = sides_up(state)
    return up.pop() if len(up) == 1 else None


def victor(events: Iterable[ev.Event], before: State, after: State) -> str | None:
    """Of the fight that an entry ends: the GM's word, or its `winner` before or after the last Segment closed."""
    for event in events:
        if isinstance(event, ev.FightMarked) and event.won:
            return event.won
    fought = (
        replace(each, fighting=True)
        for who, each in after.characters.items()
        if before.characters.get(who, each).fighting
    )
    return winner(before) or winner(replace(after, characters={each.id: each for each in fought}))


class Fall(NamedTuple):
    who: Id
    name: str
    side: str
    fate: str  # one of `FATES`
    by: Id | None  # who struck the blow


def falls(events: Iterable[ev.Event], before: State, after: State) -> Iterator[Fall]:
    """Each time in an entry that someone was knocked out, began dying or died."""
    attacker = None
    for event in events:
        if isinstance(event, ev.Attacked):  # a Drain fells with no hit
            attacker = event.who
        for who, field, old, new in event.changes:
            if field != "conditions" or not (isinstance(old, tuple) and isinstance(new, tuple)):
                continue
            character = after.characters.get(who) or before.characters.get(who)
            if character and (gained := [fate for fate in FATES if fate in new and fate not in old]):
                by = event.by if isinstance(event, ev.Struck) else attacker
                yield Fall(who, character.name, character.sheet.side, gained[-1], None if by == who else by)


def worst(fallen: Iterable[Fall]) -> list[Fall]:
    """Each who fell, once, with the worst that befell them. They keep the order in which they first fell."""
    found: dict[Id, Fall] = {}
    for fall in fallen:
        found[fall.who] = max(found.get(fall.who, fall), fall, key=lambda each: FATES.index(each.fate))
    return list(found.values())
