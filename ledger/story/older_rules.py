"""A correction that comes before an entry which today's rules would decide otherwise.

The old rule is no longer there to be played. So what it decided stands, unless the correction reaches that very part.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

import attrs

from ledger import codec
from ledger.entries import Entry
from ledger.model.events import CAMPAIGN, Change, Event
from ledger.model.evolve import fold
from ledger.model.frozen import replace
from ledger.model.state import Character, State
from ledger.story.resolving import doubts_and_verdicts


class Drift:
    """`today` is the entry decided anew from the `old` state before it, and `fresh` from the `new`."""

    def __init__(self, stored: Entry, today: Entry, fresh: Entry, old: State, new: State) -> None:
        self._stored, self._today, self._fresh, self._new = stored, today, fresh, new
        as_stored, as_today = fold(old, stored.events), fold(old, today.events)
        self._as_fresh = fold(new, fresh.events)
        reached = _differing(old, new) | _differing(as_today, self._as_fresh)
        self._drifted = _differing(as_stored, as_today) & _differing(as_stored, self._as_fresh)
        self._is_reached = not reached.isdisjoint(self._drifted)

    def is_gone(self) -> bool:
        """Whether, after the correction, today's rules come to what was stored wherever they did not before."""
        return not self._drifted and doubts_and_verdicts(self._fresh) == doubts_and_verdicts(self._stored)

    def as_it_was_played(self) -> Entry | None:
        """The stored entry, with the values that no changed rule decides brought up to date, if it can stand."""
        if self._is_reached or _told(self._today) != _told(self._fresh):
            return None
        events = self._with_fresh_changes()
        if not _differing(fold(self._new, events), self._as_fresh) <= self._drifted:
            return None
        return replace(self._stored, outcome=codec.encode_events(events), names=self._stored.names | self._fresh.names)

    def _with_fresh_changes(self) -> list[Event]:
        """Each goes on the stored event of the same kind and place, or failing that on the last."""
        stored = _by_kind(self._stored.events)
        changes: dict[tuple[str, int], list[Change]] = defaultdict(list)
        for slot, event in stored.items():
            changes[slot] = [each for each in event.changes if each[:2] in self._drifted]
        for slot, event in _by_kind(self._fresh.events).items():
            home = slot if slot in stored else next(reversed(stored), slot)
            changes[home] += [each for each in event.changes if each[:2] not in self._drifted]
        return [
            event if Counter(event.changes) == Counter(changes[slot]) else replace(event, changes=tuple(changes[slot]))
            for slot, event in stored.items()
        ]


def _by_kind(events: Iterable[Event]) -> dict[tuple[str, int], Event]:
    seen, found = Counter[str](), {}
    for event in events:
        found[event.kind, seen[event.kind]] = event
        seen[event.kind] += 1
    return found


def _told(entry: Entry) -> tuple[object, ...]:
    """All but the values that it changes."""
    return entry.flags, entry.absent, [replace(event, changes=()) for event in entry.events]


def _differing(a: State, b: State) -> set[tuple[str, str]]:
    """Whose values, and which."""
    ours, theirs = a.everyone, b.everyone
    campaign = attrs.fields_dict(State).keys() - {"characters", "bestiary"}
    return {(CAMPAIGN, field) for field in campaign if getattr(a, field) != getattr(b, field)} | {
        (who, field)
        for who in ours.keys() | theirs.keys()
        if ours.get(who) != theirs.get(who)
        for field in attrs.fields_dict(Character)
        if getattr(ours.get(who), field, ...) != getattr(theirs.get(who), field, ...)
    }
