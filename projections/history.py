"""Every change to one character's numbers, with its cause."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.state import Id
from ledger.model.vocabulary import Update

FIELDS = {"stun": "stun", "end": "end", "body": "body", "lte": "lte_lost"}


class NumberChange(NamedTuple):
    entry: Entry
    cause: ev.Event
    stat: str
    old: int  # 0 when they are added, so that the steps add up to the present value
    new: int


def history(entries: Iterable[Entry], who: Id, stats: Sequence[str]) -> Iterator[NumberChange]:
    wanted = {FIELDS[stat]: stat for stat in stats}
    now = dict.fromkeys(wanted, 0)
    for entry in entries:
        cause: ev.Event | None = None
        for event in entry.events if who in entry.names else ():
            # What an Aid or a Drain does to the numbers comes just after the change to the effect itself.
            if cause is None or not (isinstance(event, ev.Updated) and event.what == Update.EFFECT):
                cause = event
            changes: Sequence[Any] = event.changes
            if isinstance(event, ev.CharacterAdded | ev.Shelved) and event.character.id == who:
                changes = [(who, field, now[field], getattr(event.character, field)) for field in wanted]
            for whose, field, old, new in changes:
                if whose == who and field in wanted and old != new:
                    now[field] = new
                    yield NumberChange(entry, cause, wanted[field], old, new)
