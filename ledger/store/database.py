"""One eventsourcing stream in one SQLite file: the log, with a table of snapshots beside it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from eventsourcing.persistence import AggregateRecorder, EventStore, JSONTranscoder, Mapper, StoredEvent

from ledger.errors import Conflict, Corrupt, Damaged, NoCampaign, Replaced, StorageError
from ledger.store import connection, failures, rows, sqlite_file
from ledger.store.connection import CampaignFile
from ledger.store.rows import Sealed

STREAM = "campaign"
LOG, SNAPSHOTS = "stored_events", "snapshots"
LAST_INDEXED = f"SELECT coalesce(max(originator_version), 0) FROM {LOG} WHERE originator_id = '{STREAM}'"
_LAST_ROW = f"SELECT coalesce(max(rowid), 0) FROM {LOG} NOT INDEXED"
_COLUMNS = (
    "originator_id TEXT, originator_version INTEGER, topic TEXT, state BLOB, "
    "PRIMARY KEY (originator_id, originator_version)"
)
_SNAPSHOTS_TABLE = f"CREATE TABLE IF NOT EXISTS {SNAPSHOTS} ({_COLUMNS}) WITHOUT ROWID"
_REFUSE = "BEGIN SELECT RAISE(ABORT, 'the log only grows, one entry at a time'); END"
GUARDS = (
    f"CREATE TRIGGER IF NOT EXISTS log_refuses_update BEFORE UPDATE ON {LOG} {_REFUSE}",
    f"CREATE TRIGGER IF NOT EXISTS log_refuses_delete BEFORE DELETE ON {LOG} {_REFUSE}",
    # Without this one, INSERT OR REPLACE could rewrite a row, and a plain INSERT could leave a gap.
    f"""CREATE TRIGGER IF NOT EXISTS log_takes_only_the_next BEFORE INSERT ON {LOG}
        WHEN NEW.originator_id IS NOT '{STREAM}' OR EXISTS (SELECT 1 FROM {LOG} WHERE rowid = NEW.rowid)
          OR NEW.originator_version IS NOT ({LAST_INDEXED}) + 1
        {_REFUSE}""",
    f"""CREATE VIEW IF NOT EXISTS record AS
        SELECT originator_version AS entry, topic AS kind, CAST(state AS TEXT) AS json FROM {LOG}""",
)
_ROWS_AT_ONCE = 1_000
"""Cache rows per transaction, and log rows per call to the library, which copies what it is given."""
_ROWS_SCANNED = 5_000
"""Rows scanned per transaction."""


class StoredSnapshot(NamedTuple):
    number: int
    seal: str
    data: bytes


class _RowMapper(Mapper[str]):
    """Rows keep the very bytes that were hashed, and no stored name is ever imported."""

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        return StoredEvent(STREAM, *domain_event)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return Sealed(stored_event.originator_version, stored_event.topic, stored_event.state)


class _Recorder(AggregateRecorder):
    """It works within the caller's transaction. The library's own keeps a pool of connections open, in WAL mode."""

    def __init__(self, sql: sqlite3.Connection, table: str) -> None:
        self._sql, self._table = sql, table

    def insert_events(self, stored_events: Sequence[StoredEvent], **_: Any) -> None:
        values = ((each.originator_id, each.originator_version, each.topic, each.state) for each in stored_events)
        self._sql.executemany(f"INSERT INTO {self._table} VALUES (?, ?, ?, ?)", values)

    def select_events(
        self,
        originator_id: Any,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> list[StoredEvent]:
        query = (
            f"SELECT originator_version, topic, state FROM {self._table} "
            "WHERE originator_id = ? AND originator_version > ? AND originator_version <= ? "
            f"ORDER BY originator_version {'DESC' if desc else 'ASC'} LIMIT ?"
        )
        bounds = (gt or 0, 1 << 62 if lte is None else lte, -1 if limit is None else limit)
        return [StoredEvent(originator_id, *row) for row in self._sql.execute(query, (originator_id, *bounds))]


def _log(sql: sqlite3.Connection) -> EventStore[Any]:
    return EventStore(_MAPPER, _Recorder(sql, LOG))


class _Formatted(msgspec.Struct):
    format: int


_MAPPER = _RowMapper(JSONTranscoder())
_read_format = msgspec.json.Decoder(_Formatted).decode


class Database:
    """Every transaction first checks, by its hash, that the file still has the last row that was seen here."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.file = CampaignFile(path, read_only=read_only)
        self._last_seen = (0, b"")
        self._closed = False

    @property
    def path(self) -> Path:
        return self.file.path

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator["Database"]:
        """A new campaign file. It appears at `path` only if the block succeeds."""
        sqlite_file.require_vacant(path)
        with sqlite_file.drafted(path) as draft:
            connection.create(draft)
            database = cls(draft)
            database.file.path = path  # for its errors
            with database.file.writing() as sql:
                sql.execute(f"CREATE TABLE {LOG} ({_COLUMNS})")
            database.reset_snapshots()
            yield database
            sqlite_file.place(draft, path)

    def close(self) -> None:
        self._closed = True

    @contextmanager
    def _transaction(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        if self._closed:
            raise StorageError(f"{self.path} has been closed.", "Open it again.")
        number, seal = self._last_seen
        try:
            with self.file.writing() if writing else self.file.reading() as sql:
                if number and _seal_of(sql, number) != seal:
                    raise Replaced(self.path)
                yield sql
        except NoCampaign:
            if number:
                raise Replaced(self.path) from None
            raise

    def check_end(self) -> None:
        """Check that the table and its index end together. Damage can drop the last rows but leave a valid chain."""
        with self._transaction() as sql, failures.checking_schema(self.path):
            sql.execute(f"SELECT originator_id, topic, state FROM {LOG} LIMIT 0")
            held, indexed = sql.execute(f"SELECT ({_LAST_ROW}), ({LAST_INDEXED})").fetchone()
        if not isinstance(indexed, int) or indexed < held:
            raise self._bad_index()
        if indexed > held or not held:
            raise Damaged(held + 1, "it is missing")

    def _bad_index(self) -> Corrupt:
        return failures.corrupt(self.path, "its index does not match its log")

    def tip(self) -> int:
        with self._transaction() as sql:
            (number,) = sql.execute(_LAST_ROW).fetchone()
            self._last_seen = (number, _seal_of(sql, number))
        return int(number)

    def read(self, after: int, until: int, longest: int | None = None) -> list[Sealed]:
        """Read a range of rows. Any row of more bytes than `longest` is skipped without being loaded."""
        query = f"SELECT rowid FROM {LOG} WHERE rowid > ? AND rowid <= ? AND length(state) > ?"
        found: list[Any] = []
        with self._transaction() as sql:
            too_long = [] if longest is None else [number for (number,) in sql.execute(query, (after, until, longest))]
            for before, past in pairwise([after, *too_long, until + 1]):
                found += _log(sql).get(STREAM, gt=before, lte=past - 1)
        return found

    def numbers_of(self, kinds: Sequence[str], until: int) -> list[int]:
        """The rows of some kinds, found without reading the rest."""
        return [number for (number,) in self._scan("originator_version", kinds, until)]

    def rows_of(self, kinds: Sequence[str], until: int) -> list[Sealed]:
        """The same with their bytes, for kinds that are always short."""
        return [Sealed(*row) for row in self._scan("originator_version, topic, state", kinds, until)]

    def _scan(self, columns: str, kinds: Sequence[str], until: int) -> list[Any]:
        marks, found = ",".join("?" * len(kinds)), list[Any]()
        query = f"SELECT {columns} FROM {LOG} WHERE topic IN ({marks}) AND rowid > ? AND rowid <= ? ORDER BY rowid"
        for after in range(0, until, _ROWS_SCANNED):
            with self._transaction() as sql:
                found += sql.execute(query, (*kinds, after, min(until, after + _ROWS_SCANNED)))
        return found

    def append(self, sealed: Sequence[Any]) -> None:
        """All of these rows or none, safely on disk before it returns. `user_version` rises with them."""
        newest = max(_read_format(each.data).format for each in sealed)
        with self._transaction(writing=True) as sql:
            if sql.execute(_LAST_ROW).fetchone()[0] != sealed[0].number - 1:
                raise Conflict()
            try:
                for first in range(0, len(sealed), _ROWS_AT_ONCE):
                    _log(sql).put(sealed[first : first + _ROWS_AT_ONCE])
            except sqlite3.IntegrityError:
                raise self._bad_index() from None
            sql.execute(connection.MARK_IN_PLAY)
            if newest > sql.execute("PRAGMA user_version").fetchone()[0]:
                sql.execute(f"PRAGMA user_version={newest}")
        self._last_seen = (sealed[-1].number, sealed[-1].data[: rows.SEAL_BYTES])

    def snapshot(self, at_most: int) -> StoredSnapshot | None:
        """The latest one, unchecked. A cache that cannot be read is treated as empty."""
        with suppress(StorageError), self._transaction() as sql:
            for found in _Recorder(sql, SNAPSHOTS).select_events(STREAM, lte=at_most, desc=True, limit=1):
                return StoredSnapshot(found.originator_version, found.topic, found.state)
        return None

    def snapshots(self, after: int, until: int) -> list[StoredSnapshot]:
        """The same for all those of some rows."""
        with suppress(StorageError), self._transaction() as sql:
            found = _Recorder(sql, SNAPSHOTS).select_events(STREAM, gt=after, lte=until)
            return [StoredSnapshot(each.originator_version, each.topic, each.state) for each in found]
        return []

    def keep_snapshots(self, snapshots: Sequence[StoredSnapshot]) -> None:
        self.keep(SNAPSHOTS, _SNAPSHOTS_TABLE, [(STREAM, *snapshot) for snapshot in snapshots])

    def keep(self, table: str, creation: str, values: Sequence[tuple[Any, ...]]) -> None:
        """Add to a cache, if the file will take it. A failure is ignored, since caches only save time."""
        with suppress(StorageError):
            for first in range(0, len(values) if values and self.file.keeps_caches else 0, _ROWS_AT_ONCE):
                with self._transaction(writing=True) as sql:
                    sql.execute(creation)
                    insert = f"INSERT OR REPLACE INTO {table} VALUES ({','.join('?' * len(values[0]))})"
                    sql.executemany(insert, values[first : first + _ROWS_AT_ONCE])

    def reset_snapshots(self) -> None:
        """Empty the snapshot table, and put back any guard of the log that is missing."""
        with self._transaction(writing=True) as sql:
            for statement in (f"DROP TABLE IF EXISTS {SNAPSHOTS}", _SNAPSHOTS_TABLE, *GUARDS, connection.MARK_IN_PLAY):
                sql.execute(statement)


def _seal_of(sql: sqlite3.Connection, number: int) -> bytes:
    """The start of a row, which holds its hash, or nothing if there is no such row. The rest may be megabytes."""
    try:
        with sql.blobopen(LOG, "state", number, readonly=True) as state:
            return state.read(rows.SEAL_BYTES)
    except sqlite3.Error as error:
        if failures.code_of(error) != sqlite3.SQLITE_ERROR:
            raise
        return b""
