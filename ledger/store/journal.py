"""The record as the rest of the ledger sees it: the rows on disk, then those staged in memory.

Every write is staged and then committed, so one command, a whole session file and a dry run share a path.
"""

from bisect import bisect_right, insort
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from ledger import clock
from ledger.entries import Row, StoryState
from ledger.errors import Damaged, StorageError
from ledger.store import rows, snapshots
from ledger.store.database import Database, StoredSnapshot
from ledger.store.rows import Sealed

PAGE = 32
_CACHED_PAGES, _CACHED_ROWS = 16, 256
_number = attrgetter("number")


class Journal:
    """Without a database, rows stay staged for good: that is a campaign in memory."""

    def __init__(self, database: Database | None = None) -> None:
        self.database = database
        self.written = 0  # the last row that this journal itself committed
        self._stored = 0
        self._staged: list[Sealed] = []
        self._snapshots: list[StoredSnapshot] = []
        self._pages: dict[int, dict[int, Sealed]] = {}
        self._rows: dict[int, Row] = {}
        self.refresh()

    @property
    def tip(self) -> int:
        """The number of the last row."""
        return self._stored + len(self._staged)

    @property
    def head(self) -> int:
        """The last row of the story."""
        return self.row(self.tip).head if self.tip else 0

    def refresh(self) -> None:
        """Notice what other writers have appended."""
        if self.database and not self._staged:
            self._stored = self.database.tip()

    def row(self, number: int) -> Row:
        """A row, checked against its own hash."""
        row = self._rows.get(number)
        if row is None:
            if len(self._rows) >= _CACHED_ROWS:
                self._rows.clear()
            row = self._rows[number] = self._sealed(number).open()
        return row

    def rows(self, after: int = 0) -> Iterator[Row]:
        return map(self.row, range(after + 1, self.tip + 1))

    def numbers_of(self, kinds: Sequence[str]) -> list[int]:
        stored = self.database.numbers_of(kinds, self._stored) if self.database else []
        return stored + [sealed.number for sealed in self._staged if sealed.kind in kinds]

    def _sealed(self, number: int) -> Sealed:
        if self._stored < number <= self.tip:
            return self._staged[number - self._stored - 1]
        page = (number - 1) // PAGE
        if number not in self._pages.get(page, ()) and self.database:
            if len(self._pages) >= _CACHED_PAGES:
                self._pages.clear()
            try:
                found = self.database.read(page * PAGE, (page + 1) * PAGE)
            except StorageError:  # the fault may be in a neighbour
                found = self.database.read(number - 1, number)
            self._pages[page] = {sealed.number: sealed for sealed in found}
        if number not in self._pages.get(page, ()):
            raise Damaged(number, "it is missing")
        return self._pages[page][number]

    def stage(self, kind: str, **fields: Any) -> Row:
        """Add a row after the last, and return it as it will be read back."""
        before = self.row(self.tip) if self.tip else None
        prev = before.hash if before else ""
        sealed = Sealed.of(Row(rows.FORMAT, self.tip + 1, kind, prev, clock.now(), clock.user(), **fields))
        rows.check_link(sealed.open(), before)  # msgspec checks types only when decoding
        self._staged.append(sealed)
        return self.row(self.tip)

    def commit(self) -> None:
        if self.database:
            if self._staged:
                self.database.append(self._staged)
                self.written = self.tip
            self.database.keep_snapshots(self._snapshots)
            self._stored, self._staged, self._snapshots = self.tip, [], []

    def discard(self, back_to: int) -> None:
        """Forget the rows staged after this one."""
        del self._staged[max(0, back_to - self._stored) :]
        del self._snapshots[bisect_right(self._snapshots, back_to, key=_number) :]
        self._rows.clear()

    def stage_snapshot(self, number: int, story_state: StoryState) -> None:
        insort(self._snapshots, snapshots.freeze(story_state, self.row(number)), key=_number)

    def snapshot(self, at_most: int) -> StoredSnapshot | None:
        """The latest one, unchecked."""
        at = bisect_right(self._snapshots, at_most, key=_number)
        staged = self._snapshots[at - 1] if at else None
        if self.database is None or (staged and staged.number >= self._stored):
            return staged
        stored = self.database.snapshot(min(at_most, self._stored))
        return max(filter(None, (staged, stored)), key=_number, default=None)
