"""One eventsourcing stream in one SQLite file: the log, with a table of snapshots beside it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from eventsourcing.persistence import EventStore, IntegrityError, Mapper, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteApplicationRecorder, SQLiteDatastore

from ledger.errors import Conflict, Corrupt, Damaged, StorageError
from ledger.store import rows, sqlite_file
from ledger.store.open_files import Hold
from ledger.store.rows import Sealed
from ledger.store.sqlite_file import translated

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


class Database:
    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path
        self.writable = not read_only and sqlite_file.is_writable(path)
        self.sql = sqlite_file.connect(path, writable=self.writable)
        self._hold = Hold(path)
        self._datastore = SQLiteDatastore(
            sqlite_file.uri(path, writable=self.writable),
            lock_timeout=sqlite_file.LOCK_SECONDS,
            originator_id_type="text",
        )
        self._datastore.pool.is_journal_mode_wal = not self.writable  # or it would try to change the file
        self._recorder = SQLiteApplicationRecorder(self._datastore, LOG)
        self._log: EventStore[Any] = EventStore(_RowMapper(), self._recorder)
        self._snapshots = SQLiteAggregateRecorder(self._datastore, SNAPSHOTS)
        self._snapshots.insert_events_statement = f"INSERT OR REPLACE INTO {SNAPSHOTS} VALUES (?,?,?,?)"

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator["Database"]:
        """A new campaign file. It appears at `path` only if the block succeeds."""
        sqlite_file.require_vacant(path)
        with sqlite_file.drafted(path) as draft:
            with closing(sqlite3.connect(draft)) as connection:
                connection.execute(f"PRAGMA application_id={sqlite_file.APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version={rows.FORMAT}")
            with closing(cls(draft)) as database:
                database.path = path  # for its errors
                database._recorder.create_table()
                database.reset_snapshots()
                yield database
            sqlite_file.place(draft, path)

    def close(self) -> None:
        """The last connection to close folds the write-ahead log back into the file."""
        self._hold.release()
        self._datastore.close()
        self.sql.close()

    def require_writable(self) -> None:
        if not self.writable:
            raise sqlite_file.read_only(self.path)

    def check_end(self) -> None:
        """One flipped bit can take the last rows from the table, or from its index, and leave a sound chain."""
        with translated(self.path):
            held, indexed = self.sql.execute(f"SELECT ({_LAST_ROW}), ({LAST_INDEXED})").fetchone()
        if not isinstance(indexed, int) or indexed < held:
            raise self._corrupt()
        if indexed > held or not held:
            raise Damaged(held + 1, "it is missing")

    def _corrupt(self) -> Corrupt:
        return Corrupt(f"{self.path} is damaged: its index does not match its log.", sqlite_file.RESTORE_HINT)

    def tip(self) -> int:
        self._hold.require_open()
        with translated(self.path):
            return self._recorder.max_notification_id() or 0

    def read(self, after: int, until: int) -> list[Sealed]:
        with translated(self.path):
            found: list[Any] = list(self._log.get(STREAM, gt=after, lte=until))
        return found

    def numbers_of(self, kinds: Sequence[str], until: int) -> list[int]:
        """The rows of some kinds, found without reading the rest."""
        marks = ",".join("?" * len(kinds))
        query = f"SELECT originator_version FROM {LOG} WHERE topic IN ({marks}) AND rowid <= ? ORDER BY rowid"
        with translated(self.path):
            return [number for (number,) in self.sql.execute(query, (*kinds, until))]

    def append(self, sealed: Sequence[Any]) -> None:
        """All of these rows or none, safely on disk before it returns."""
        self.require_writable()
        self._hold.require_intact()
        with translated(self.path):
            try:
                self._log.put(sealed)
            except IntegrityError:
                raise Conflict() if self.tip() >= sealed[0].number else self._corrupt() from None

    def snapshot(self, at_most: int) -> StoredSnapshot | None:
        """The latest one, unchecked. A cache that cannot be read is an empty one."""
        with suppress(StorageError), translated(self.path):
            for found in self._snapshots.select_events(STREAM, lte=at_most, desc=True, limit=1):
                return StoredSnapshot(found.originator_version, found.topic, found.state)
        return None

    def keep_snapshots(self, snapshots: Sequence[StoredSnapshot]) -> None:
        """Do the best that can be done: a snapshot that is not kept costs only time."""
        if snapshots and self.writable:
            with suppress(StorageError), translated(self.path):
                self._snapshots.create_table()
                self._snapshots.insert_events([StoredEvent(STREAM, *snapshot) for snapshot in snapshots])

    def reset_snapshots(self) -> None:
        """Empty the snapshot table, and put back any guard of the log that is missing."""
        self.require_writable()
        with translated(self.path):
            for statement in (f"DROP TABLE IF EXISTS {SNAPSHOTS}", *GUARDS):
                self.sql.execute(statement)
            self._snapshots.create_table()
