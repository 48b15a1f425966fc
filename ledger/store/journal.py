"""The record as the rest of the ledger sees it: the rows on disk, then those staged in memory.

Every write is staged and then committed, so one command, a whole session file and a dry run share a path.
"""

import zlib
from array import array
from bisect import bisect_right, insort
from collections.abc import Iterator, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct

from ledger import clock, codec
from ledger.entries import MOVES, PLAY, Entry, Row, StoryState
from ledger.errors import Damaged, StorageError
from ledger.store import rows, snapshots
from ledger.store.database import Database, StoredSnapshot
from ledger.store.rows import Sealed

LONG = 32_000
"""A row of more bytes than this is long. The journal keeps only one long row decoded."""
_CHUNK = 32


class Outline(Struct, frozen=True):
    """All that the order of the story depends on."""

    kind: str
    head: int
    parent: int | None
    target: int | None
    entry_numbers: Sequence[int]

    @classmethod
    def of(cls, row: Row) -> "Outline":
        return cls(row.kind, row.head, row.parent, row.target, array("q", [entry.number for entry in row.entries]))


class PackedEntries:
    """A row's entries, compressed a few at a time, so that any one is found without decoding the rest."""

    def __init__(self, row: Row) -> None:
        entries = sorted(row.entries, key=attrgetter("number"))
        chunks = [entries[at : at + _CHUNK] for at in range(0, len(entries), _CHUNK)]
        self._firsts = [chunk[0].number for chunk in chunks]
        self._chunks = [zlib.compress(msgspec.json.encode(chunk), 1) for chunk in chunks]
        self._unpacked: dict[int, Entry] = {}

    def get(self, number: int) -> Entry | None:
        if number not in self._unpacked:
            chunk = zlib.decompress(self._chunks[bisect_right(self._firsts, number) - 1])
            self._unpacked = {entry.number: entry for entry in codec.decode(chunk, list[Entry])}
        return self._unpacked.get(number)


PAGE = 32
_CACHED_PAGES, _CACHED_ROWS = 32, 1_024  # enough for a large fight, which a page reads more than once
_PAGES_AHEAD = 8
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
        self._rows: dict[int, Row] = {}  # short ones
        self._long_row: Row | None = None  # the last one read
        self._outlines: dict[int, Outline] = {}  # of every long row that has been read
        self._packed: dict[int, PackedEntries] = {}
        self.refresh()

    @property
    def tip(self) -> int:
        """The number of the last row."""
        return self._stored + len(self._staged)

    @property
    def head(self) -> int:
        """The last row of the story."""
        return self.outline(self.tip).head if self.tip else 0

    def refresh(self) -> None:
        """Notice what other writers have appended."""
        if self.database and not self._staged:
            self._stored = self.database.tip()

    def row(self, number: int) -> Row:
        """A row, checked against its own hash."""
        if row := self._rows.get(number):
            return row
        if self._long_row and self._long_row.number == number:
            return self._long_row
        sealed = self._sealed(number)
        if isinstance(sealed.data, bytes) and len(sealed.data) > LONG:
            row = self._long_row = sealed.open()
            self._outlines[number] = Outline.of(row)
        else:
            if len(self._rows) >= _CACHED_ROWS:
                self._rows.clear()
            row = self._rows[number] = sealed.open()
        return row

    def outline(self, number: int) -> Outline:
        return self._outlines.get(number) or Outline.of(self.row(number))

    def entry(self, source: int, number: int) -> Entry | None:
        """Entry `number` as it is stored in row `source`. Long rows are packed, to save memory and keep this fast."""
        if source not in self._packed:
            row = self.row(source)
            if row.kind == PLAY or source not in self._outlines:
                for entry in row.entries:
                    if entry.number == number:
                        return entry
                return None
            self._packed[source] = PackedEntries(row)
        return self._packed[source].get(number)

    def rows(self, after: int = 0) -> Iterator[Row]:
        return map(self.row, range(after + 1, self.tip + 1))

    def numbers_of(self, kinds: Sequence[str]) -> list[int]:
        stored = self.database.numbers_of(kinds, self._stored) if self.database else []
        return stored + [sealed.number for sealed in self._staged if sealed.kind in kinds]

    def moves(self) -> list[Row]:
        """Every undo and redo."""
        stored = self.database.rows_of(MOVES, self._stored) if self.database else []
        return [sealed.open() for sealed in (*stored, *self._staged) if sealed.kind in MOVES]

    def _sealed(self, number: int) -> Sealed:
        if self._stored < number <= self.tip:
            return self._staged[number - self._stored - 1]
        page = (number - 1) // PAGE
        if number not in self._pages.get(page, ()) and self.database:
            is_reading_on = all(page - back in self._pages for back in range(1, 5))
            if len(self._pages) >= _CACHED_PAGES:
                self._pages.clear()
            if number > max(self._pages.get(page, ()), default=0):  # the page is unread, or has grown
                self._pages |= _read_pages(self.database, page, _PAGES_AHEAD if is_reading_on else 1)
            if number not in self._pages[page]:
                self._long_row = None  # free it before reading the next
                if alone := self.database.read(number - 1, number):
                    return alone[0]
        if number not in self._pages.get(page, ()):
            raise Damaged(number, "it is missing")
        return self._pages[page][number]

    def stage(self, kind: str, **fields: Any) -> Row:
        """Add a row after the last, and return it as it will be read back."""
        before = self.row(self.tip) if self.tip else None
        prev = before.hash if before else ""
        sealed = Sealed.of(Row(rows.FORMAT, self.tip + 1, kind, prev, clock.now(), clock.user(), **fields))
        self._staged.append(sealed)
        try:
            row = self.row(self.tip)
            rows.check_link(row, before)  # msgspec checks types only when decoding
        except BaseException:
            self.discard(sealed.number - 1)
            raise
        return row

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
        self._long_row = None
        for number in [number for number in self._outlines if number > back_to]:
            del self._outlines[number]
            self._packed.pop(number, None)

    def stage_snapshot(self, number: int, story_state: StoryState) -> None:
        insort(self._snapshots, snapshots.freeze(story_state, self.row(number)), key=_number)

    def snapshots(self, after: int, until: int) -> dict[int, StoredSnapshot]:
        """Those of some rows, by number and unchecked."""
        stored = self.database.snapshots(after, min(until, self._stored)) if self.database else []
        return {each.number: each for each in (*stored, *self._snapshots) if after < each.number <= until}

    def snapshot(self, at_most: int) -> StoredSnapshot | None:
        """The latest one, unchecked."""
        at = bisect_right(self._snapshots, at_most, key=_number)
        staged = self._snapshots[at - 1] if at else None
        if self.database is None or (staged and staged.number >= self._stored):
            return staged
        stored = self.database.snapshot(min(at_most, self._stored))
        return max(filter(None, (staged, stored)), key=_number, default=None)


def _read_pages(database: Database, first: int, count: int) -> dict[int, dict[int, Sealed]]:
    """Their short rows, or nothing if one cannot be read. Rows that are missing here are read one at a time."""
    pages: dict[int, dict[int, Sealed]] = {first: {}}
    with suppress(StorageError):
        for sealed in database.read(first * PAGE, (first + count) * PAGE, LONG):
            pages.setdefault((sealed.number - 1) // PAGE, {})[sealed.number] = sealed
    return pages
