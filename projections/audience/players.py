"""The filter itself: the players are told the story an entry at a time."""

from collections.abc import Iterable, Iterator

import attrs
from msgspec import Raw

from ledger import codec
from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.state import State, changed_between
from projections import outcomes
from projections.audience import entry_view
from projections.audience.actions import powers_dropped
from projections.audience.context import TellingContext
from projections.audience.draft import out_of_sight
from projections.audience.entry_view import Shown
from projections.audience.knowledge import Knowledge, band
from projections.audience.learning import learn, note_in_secret
from projections.audience.retelling import retold
from projections.narration import entries, sentences
from projections.scope import Frame

_TOLD_AS = {"spawn": "add", "shelve": "remove"}
"""Nothing that the players get mentions the bestiary."""
_SILENCE = ev.Noted("")
"""It carries the changes of an event that is not told."""


class Players:
    """Follows the story from any point. `knowledge` can be kept, and a new `Players` resumes from it."""

    def __init__(self, knowledge: Knowledge | None = None) -> None:
        self.knowledge = knowledge or Knowledge()

    def follow(self, entries: Iterable[Entry]) -> Iterator[Shown]:
        for entry in entries:
            self.knowledge, heard = tell(self.knowledge, entry)
            if heard:
                yield heard


def knowing(known: Knowledge, entry: Entry) -> Knowledge:
    """What the players know after an entry, without the cost of describing it."""
    events = _open_events(entry)
    known = _before_hearing(known, entry, events)
    for event in events:
        known = learn(known, event, entry)
    return known


def tell(known: Knowledge, entry: Entry) -> tuple[Knowledge, Shown | None]:
    """What the players know after an entry, and what they are shown of it, if anything."""
    start, events, told = known.table, _open_events(entry), list[ev.Event]()
    known = _before_hearing(known, entry, events)
    if changes := _visible_changes(start, known.table):  # someone who was out of sight has come along
        told.append(attrs.evolve(_SILENCE, changes=changes))
    true_main, main_event = entries.main_event(events), 0
    for index, event in enumerate(events):
        if index == true_main:
            main_event = len(told)
        before, known = known, learn(known, event, entry)
        context = TellingContext(entry, events, before, known)
        words = retold(event, context)
        changes = _visible_changes(before.table, known.table)
        if words or changes:
            told.append(attrs.evolve(ev.Noted(words) if isinstance(words, str) else words or _SILENCE, changes=changes))
        told += map(ev.Noted, powers_dropped(event, context))
    cast = known.table.characters | start.characters
    names, net = {who: cast[who].name for who in entry.names if who in cast}, outcomes.net_changes(told)
    kind = _TOLD_AS.get(entry.kind, entry.kind)
    if not sentences.of(told, names):
        if not net:
            return known, None
        told.append(ev.Noted("The GM makes a change."))
        kind = "adjust"
    struck = (each for each in events if isinstance(each, ev.Struck) and (known.owns(each.who) or not each.effect))
    hits = [hit if known.owns(hit.to) else hit._replace(harm=None) for hit in entry_view.hits(struck)]
    frame = Frame(_as_told(entry, kind, told, names), told, start, known.table)
    return known, Shown(
        frame, known.to_act, entry_view.highlights(events, net), entry_view.attacks(events), hits, main_event
    )


def _before_hearing(known: Knowledge, entry: Entry, events: list[ev.Event]) -> Knowledge:
    if entry.secret and not entry.retracted:
        return note_in_secret(known, entry)
    return out_of_sight(known, events)


def _open_events(entry: Entry) -> list[ev.Event]:
    return [] if entry.secret or entry.retracted else entry.events


def _visible_changes(before: State, after: State) -> tuple[ev.Change, ...]:
    """Read off the players' own board, so that an old value is one that they had."""
    if before is after:
        return ()
    pairs = ((field, getattr(before, field), getattr(after, field)) for field in ("title", "hours"))
    changes = [ev.Change(ev.CAMPAIGN, *pair) for pair in pairs]
    for who in changed_between(before, after):
        if now := after.characters.get(who):
            was = before.characters.get(who) or attrs.evolve(now, conditions=())  # they have just come into sight
            fields = ("conditions",) if band(was) or band(now) else outcomes.VITALS
            changes += [ev.Change(who, field, getattr(was, field), getattr(now, field)) for field in fields]
    return tuple(change for change in changes if change.old != change.new)


def _as_told(entry: Entry, kind: str, told: list[ev.Event], names: dict[str, str]) -> Entry:
    """With no command, label or flags, and only the dice of the rolls that are told."""
    rolled = {(event.purpose, event.index) for event in told if isinstance(event, ev.Rolled)}
    dice = tuple(die for die in entry.dice if (die.purpose, die.index) in rolled)
    return Entry(entry.number, entry.at, kind, Raw(b"{}"), codec.encode_events(told), dice, names, note=entry.note)
