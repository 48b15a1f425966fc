"""The half of a campaign that only looks: its state, its story, and the checks on it."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ledger.engine.finding import one_character
from ledger.entries import Entry, Ref, Row, StoryState
from ledger.errors import Refused
from ledger.model.frozen import replace
from ledger.model.state import Character, State
from ledger.progress import Track, untracked
from ledger.store import snapshots
from ledger.store.journal import Journal
from ledger.story import loading, order
from ledger.story.loading import Position

if TYPE_CHECKING:
    from ledger.audit import Findings


class CampaignReader:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._position: Position | None = None
        self._batches = 0  # those that are open

    def close(self) -> None:
        if self.journal.database:
            self.journal.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Reading

    @property
    def position(self) -> Position:
        """The story's head and its state, with whatever other writers have added."""
        if not self._batches:
            self.journal.refresh()
        head = self.journal.head
        if self._position is None or self._position.head != head:
            self._position = loading.load(self.journal, head)
            if self._position.unsaved > 2 * snapshots.EVERY:  # the cache was lost
                self._save(self._position.story_state)
                if not self._batches:
                    self.journal.commit()
        return self._position

    @property
    def state(self) -> State:
        return own_copy(self._own_state)

    @property
    def _own_state(self) -> State:
        """No copy, so it must not be handed to a caller."""
        return self.position.story_state.state

    @property
    def tip(self) -> int:
        """The number of the last row, as of the last look at `position`. Rows of an open batch count."""
        return self.journal.tip

    @property
    def last_committed(self) -> int:
        """The last row that this object itself put in the file, or 0."""
        return self.journal.written

    def tip_on_disk(self) -> int:
        """The number of the file's last row at this moment, even during a batch. It is 0 with no file."""
        return self.journal.database.tip() if self.journal.database else 0

    def row(self, number: int) -> Row:
        """One row of the record, from 1 to `tip`."""
        return self.journal.row(number)

    def has_row(self, number: int, digest: str) -> bool:
        """Whether this is the log that had a row with this hash, or one that has grown from it."""
        return number <= self.tip and self.row(number).hash == digest

    def character(self, name: str) -> Character:
        """Someone on the board, or in the bestiary by their full name."""
        return one_character(self.state, name)

    def story(self) -> Iterator[Entry]:
        """The standing entries in order, each in its latest form."""
        return (entry for entry in order.entries(self.journal, self.position.head) if not entry.retracted)

    def newest_first(self) -> Iterator[Entry]:
        """The story from its end, retracted entries included. It reads only as far as the caller goes."""
        return order.entries_backward(self.journal, self.position.head)

    def flagged(self) -> Iterator[Entry]:
        """The entries whose flags are open, in the story's order. One walk back finds them all."""
        head, story_state, _ = self.position
        wanted = set(story_state.flags)
        places = (place for step in order.backward(self.journal, head) for place in step.places)
        found = list(islice((place for place in places if place.number in wanted), len(wanted)))
        return (order.entry_at(self.journal, place) for place in reversed(found))

    def find(self, ref: Ref) -> Entry:
        return order.find(self.journal, self.position.head, ref)

    def as_of(self, ref: Ref) -> StoryState:
        """The game just after an entry."""
        entry = self.find(ref)
        return loading.advance(loading.split(self.journal, self.journal.head, entry.number)[0], [entry])

    # Keeping it safe

    def verify(self, track: Track = untracked) -> "Findings":
        from ledger import audit

        return audit.verify(self.journal, track)

    def check_receipt(self, receipt: str) -> int:
        """The last entry that a receipt vouches for."""
        from ledger import audit

        return audit.check_receipt(self.journal, receipt)

    def rebuild_snapshots(self, track: Track = untracked) -> int:
        from ledger.story.loading import rebuild_snapshots

        return rebuild_snapshots(self.journal, track)

    def backup(self, path: Path, track: Track = untracked) -> Row:
        """Copy the file, and return the copy's last row."""
        from ledger import transfer

        if self.journal.database is None:
            raise Refused("A campaign in memory has no file to back up.", "`Campaign.create` makes one in a file.")
        return transfer.backup(self.journal.database, path, track)

    def _save(self, story_state: StoryState) -> None:
        self.journal.stage_snapshot(self.journal.head, story_state)
        self._position = Position(self.journal.head, story_state, 0)


def own_copy(state: State) -> State:
    """The roster and the bestiary are the parts of a state that a caller could change, and so spoil the next entry."""
    return replace(state, characters=dict(state.characters), bestiary=dict(state.bestiary))
