"""One eventsourcing stream in one SQLite file: the log, with a table of snapshots beside it."""

import errno
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from eventsourcing.persistence import EventStore, Mapper, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteApplicationRecorder, SQLiteCursor, SQLiteDatastore

from ledger.errors import Conflict, Corrupt, Damaged, StorageError
from ledger.store import connection, failures, sqlite_file
from ledger.store.connection import Connection
from ledger.store.rows import Sealed

STREAM = "campaign"
LOG, SNAPSHOTS = "stored_events", "snapshots"
LAST_INDEXED = f"SELECT coalesce(max(originator_version), 0) FROM {LOG} WHERE originator_id = '{STREAM}'"
_LAST_ROW = f"SELECT coalesce(max(rowid), 0) FROM {LOG} NOT INDEXED"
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
"""The library copies what it is given, which for a long session file would be tens of megabytes."""


class StoredSnapshot(NamedTuple):
    number: int
    seal: str
    data: bytes


class _RowMapper(Mapper[str]):
    """Rows keep the very bytes that were hashed, and no stored name is ever imported."""

    def __init__(self) -> None:
        pass

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        return StoredEvent(STREAM, *domain_event)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return Sealed(stored_event.originator_version, stored_event.topic, stored_event.state)


class _Datastore(SQLiteDatastore):
    """The recorders work within our transactions. The stock pool would change the journal mode of a file that is
    only being read, and leave `synchronous` to whoever built SQLite."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql, self.originator_id_type = sql, "text"

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        with closing(self._sql.cursor()) as cursor:
            yield SQLiteCursor(cursor)

    def close(self) -> None:
        pass


class _Formatted(msgspec.Struct):
    format: int


_read_format = msgspec.json.Decoder(_Formatted).decode


class Database:
    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.connection = Connection(path, read_only=read_only)
        sql = self.connection.sql
        sql.row_factory = sqlite3.Row  # the recorders ask for columns by name
        sql.text_factory = bytes.decode  # so that damaged text raises an error of its own kind
        self._recorder = SQLiteApplicationRecorder(_Datastore(sql), LOG)
        self._log: EventStore[Any] = EventStore(_RowMapper(), self._recorder)
        self._snapshots = SQLiteAggregateRecorder(_Datastore(sql), SNAPSHOTS)
        self._snapshots.insert_events_statement = f"INSERT OR REPLACE INTO {SNAPSHOTS} VALUES (?,?,?,?)"

    @property
    def path(self) -> Path:
        return self.connection.path

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator["Database"]:
        """A new campaign file. It appears at `path` only if the block succeeds."""
        sqlite_file.require_vacant(path)
        with sqlite_file.drafted(path) as draft:
            connection.create(draft)
            with closing(cls(draft)) as database:
                database.connection.path = path  # for its errors
                with database.connection.writing():
                    database._recorder.create_table()
                database.reset_snapshots()
                yield database
            if sqlite_file.companions(draft)[0].exists():  # the last checkpoint failed, so the draft is not whole
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            sqlite_file.place(draft, path)

    def close(self) -> None:
        self.connection.close()

    def check_end(self) -> None:
        """One flipped bit can take the last rows from the table, or from its index, and leave a sound chain."""
        with self.connection.reading() as sql, failures.checking_schema(self.path):
            sql.execute(f"SELECT originator_id, topic, state FROM {LOG} LIMIT 0")
            held, indexed = sql.execute(f"SELECT ({_LAST_ROW}), ({LAST_INDEXED})").fetchone()
        if not isinstance(indexed, int) or indexed < held:
            raise self._bad_index()
        if indexed > held or not held:
            raise Damaged(held + 1, "it is missing")

    def _bad_index(self) -> Corrupt:
        return failures.corrupt(self.path, "its index does not match its log")

    def tip(self) -> int:
        with self.connection.reading():
            self.connection.require_not_replaced()
            return self._recorder.max_notification_id() or 0

    def read(self, after: int, until: int) -> list[Sealed]:
        with self.connection.reading():
            found: list[Any] = list(self._log.get(STREAM, gt=after, lte=until))
        return found

    def longest(self, after: int, until: int) -> int:
        """The bytes in the longest of these rows, found without reading them."""
        query = f"SELECT coalesce(max(length(state)), 0) FROM {LOG} WHERE rowid > ? AND rowid <= ?"
        with self.connection.reading() as sql:
            return int(sql.execute(query, (after, until)).fetchone()[0])

    def numbers_of(self, kinds: Sequence[str], until: int) -> list[int]:
        """The rows of some kinds, found without reading the rest."""
        marks = ",".join("?" * len(kinds))
        query = f"SELECT originator_version FROM {LOG} WHERE topic IN ({marks}) AND rowid <= ? ORDER BY rowid"
        with self.connection.reading() as sql:
            return [number for (number,) in sql.execute(query, (*kinds, until))]

    def append(self, sealed: Sequence[Any]) -> None:
        """All of these rows or none, safely on disk before it returns. `user_version` rises with them."""
        newest = max(_read_format(each.data).format for each in sealed)
        with self.connection.writing() as sql:
            if self.tip() >= sealed[0].number:
                raise Conflict()
            try:
                for first in range(0, len(sealed), _ROWS_AT_ONCE):
                    self._log.put(sealed[first : first + _ROWS_AT_ONCE])
            except sqlite3.IntegrityError:
                raise self._bad_index() from None
            if newest > sql.execute("PRAGMA user_version").fetchone()[0]:
                sql.execute(f"PRAGMA user_version={newest}")

    def copy_to(self, draft: Path, name: Path) -> None:
        """One view of the whole file, even while others are writing. Errors name `name`, the copy's final name."""
        with self.connection.reading() as sql:
            try:
                sql.execute("VACUUM INTO ?", (str(draft.resolve()),))
            except sqlite3.Error as error:
                at_fault = self.path if failures.code_of(error) == sqlite3.SQLITE_CORRUPT else name
                raise failures.explain(at_fault, error) from error

    def snapshot(self, at_most: int) -> StoredSnapshot | None:
        """The latest one, unchecked. A cache that cannot be read is an empty one."""
        with suppress(StorageError, LookupError), self.connection.reading():
            for found in self._snapshots.select_events(STREAM, lte=at_most, desc=True, limit=1):
                return StoredSnapshot(found.originator_version, found.topic, found.state)
        return None

    def keep_snapshots(self, snapshots: Sequence[StoredSnapshot]) -> None:
        """Do the best that can be done: a snapshot that is not kept costs only time."""
        with suppress(StorageError):
            if snapshots and self.connection.keeps_caches:
                with self.connection.writing():
                    self._snapshots.create_table()
                    self._snapshots.insert_events([StoredEvent(STREAM, *snapshot) for snapshot in snapshots])

    def reset_snapshots(self) -> None:
        """Empty the snapshot table, and put back any guard of the log that is missing."""
        with self.connection.writing() as sql:
            for statement in (f"DROP TABLE IF EXISTS {SNAPSHOTS}", *GUARDS):
                sql.execute(statement)
            self._snapshots.create_table()
