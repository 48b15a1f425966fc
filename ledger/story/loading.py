"""The state at any point of the story, from the nearest snapshot that still holds; and rebuilding the snapshots."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger import codec
from ledger.entries import PLAY, Entry, StoryState
from ledger.errors import Damaged
from ledger.model.events import Event
from ledger.model.evolve import fold
from ledger.model.state import State
from ledger.progress import Track, untracked
from ledger.store import snapshots
from ledger.store.journal import Journal
from ledger.story import order
from ledger.story.order import Place

NOTHING = StoryState(State())


class Position(NamedTuple):
    head: int
    story_state: StoryState
    unsaved: int  # entries folded since the snapshot


def advance(story_state: StoryState, entries: Iterable[Entry]) -> StoryState:
    flags = list(story_state.flags)

    def events() -> Iterator[Event]:
        for entry in entries:
            if not entry.retracted:
                if entry.flags and entry.in_doubt:
                    flags.append(entry.number)
                yield from entry.changing_events

    state = fold(story_state.state, events())
    return StoryState(state, tuple(flags))


def _reach(journal: Journal, head: int, past: int | None, below: int) -> tuple[StoryState, list[Place]]:
    """A snapshot of a row below `below` and from before the entry `past`, and the story from there on."""
    tail: list[Place] = []
    nearest, looked = None, False
    for step in order.backward(journal, head):
        if past is None and step.untouched and step.row < below:
            if not looked or (nearest and nearest.number > step.row):
                nearest, looked = journal.snapshot(step.row), True
            if nearest and nearest.number == step.row and (found := snapshots.thaw(nearest, journal.row(step.row))):
                return found, tail[::-1]
        tail += step.places
        if past is not None and any(place.number == past for place in step.places):
            past = None
    return NOTHING, tail[::-1]


def load(journal: Journal, head: int, *, afresh: bool = False) -> Position:
    """The story at a head. `afresh` passes over that head's own snapshot."""
    base, tail = _reach(journal, head, None, below=head if afresh else head + 1)
    return Position(head, advance(base, (order.entry_at(journal, place) for place in tail)), len(tail))


def split(journal: Journal, head: int, number: int) -> tuple[StoryState, list[Place]]:
    """The game just before an entry of the story, and the story from that entry on."""
    base, tail = _reach(journal, head, number, below=head + 1)
    at = next(index for index, place in enumerate(tail) if place.number == number)
    return advance(base, (order.entry_at(journal, place) for place in tail[:at])), tail[at:]


def from_nothing(journal: Journal, head: int) -> StoryState:
    """The same as `load`, with no snapshot."""
    return advance(NOTHING, order.entries(journal, head))


def rebuild_snapshots(journal: Journal, track: Track = untracked) -> int:
    """Drop every snapshot, and take them again along the story."""
    if journal.database:
        journal.database.reset_snapshots()
    story_state, count = NOTHING, 0
    unsaved: list[Entry] = []
    chain = order.chain_to(journal, journal.head)
    for number in track(chain, len(chain), "Taking snapshots"):
        row = journal.row(number)
        if row.kind == PLAY:
            unsaved += row.entries
            if len(unsaved) < snapshots.EVERY:
                continue
        try:
            story_state = advance(story_state, unsaved) if row.kind == PLAY else load(journal, number).story_state
        except codec.UNREADABLE as error:
            raise Damaged(number, f"it does not fit the story before it ({error})") from None
        journal.stage_snapshot(number, story_state)
        unsaved, count = [], count + 1
        if count % 500 == 0:
            journal.commit()
    journal.commit()
    return count
