"""Every change to one character's numbers, with its cause."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.state import Id

FIELDS = {"stun": "stun", "end": "end", "body": "body", "lte": "lte_lost"}


class NumberChange(NamedTuple):
    entry: Entry
    cause: ev.Event
    stat: str
    old: int  # 0 when they are added, so that the steps add up to the present value
    new: int


def history(entries: Iterable[Entry], who: Id, stats: Sequence[str]) -> Iterator[NumberChange]:
    wanted = {FIELDS[stat]: stat for stat in stats}
    for entry in entries:
        for event in entry.events if who in entry.names else ():
            if isinstance(event, ev.CharacterAdded) and event.character.id == who:
                values = ((stat, getattr(event.character, field)) for field, stat in wanted.items())
                yield from (NumberChange(entry, event, stat, 0, value) for stat, value in values if value)
            changes: Sequence[Any] = event.changes
            for whose, field, old, new in changes:
                if whose == who and field in wanted:
                    yield NumberChange(entry, event, wanted[field], old, new)
