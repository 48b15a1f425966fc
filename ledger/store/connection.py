"""A connection to a campaign's file, which keeps that file whole by itself.

SQLite commits to a write-ahead log beside the file. Whatever is left there is missing from a copy of the file, is
stranded by a rename, and would be replayed into another file moved into its place. So each write ends with a
checkpoint, which moves it all into the file and empties the log. A read that is under way can prevent that, and
no writer waits for a reader, so each read ends with a checkpoint too, if anything is left.
"""

import os
import re
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ledger.errors import Refused, StorageError
from ledger.store import failures, rows
from ledger.store.failures import translated
from ledger.store.open_files import Hold
from ledger.store.sqlite_file import companions

APPLICATION_ID = int.from_bytes(b"HERO")
LOCK_SECONDS = 10
_DURABLE = ("synchronous=FULL", "fullfsync=ON", "checkpoint_fullfsync=ON")  # on a Mac, fsync alone stops at the drive


class Connection:
    """Any thread may use it. With `salvage`, a file that is cut short opens too."""

    def __init__(self, path: Path, *, read_only: bool = False, salvage: bool = False) -> None:
        self.path = path
        with translated(path):
            if not path.is_file():
                hint = "`hero init` starts one here; `hero -f FILE ...` or HERO_FILE names another."
                raise Refused(f"There is no campaign at {path}.", hint)
            self.sql, self._can_checkpoint = _open(path, salvage=salvage)
        self.writable = self._can_checkpoint and not read_only
        if read_only:
            self.refuse_writes()
        self._hold = Hold(path)
        self._lock = threading.RLock()

    def refuse_writes(self) -> None:
        """It can still checkpoint, as a file opened with `mode=ro` cannot."""
        self.sql.execute("PRAGMA query_only=ON")

    def close(self) -> None:
        with self._lock:
            with suppress(sqlite3.Error):  # it may be closed already
                self.sql.rollback()
                self._finish_checkpoint()
            self._hold.release()
            self.sql.close()

    @property
    def keeps_caches(self) -> bool:
        """A backup has no write-ahead log until it is played on. Till then, reading it must not change a byte."""
        with self.reading() as sql:
            return self.writable and sql.execute("PRAGMA journal_mode").fetchone()[0] == "wal"

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Fetch every row within the block: an unfinished statement is a read that is still under way."""
        with self._lock, translated(self.path):
            self._hold.require_open()
            try:
                yield self.sql
            finally:
                self._finish_checkpoint()

    def require_not_replaced(self) -> None:
        self._hold.require_not_replaced()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, safely on disk when the block ends."""
        if not self.writable:
            raise failures.read_only(self.path)
        with self._lock, translated(self.path):
            self._hold.require_open()
            self._hold.require_intact()
            self.sql.execute("PRAGMA journal_mode=WAL").fetchall()
            self.sql.execute("BEGIN IMMEDIATE")
            try:
                with self.sql:
                    self._hold.include_log()
                    yield self.sql
            finally:
                self._checkpoint()

    def _finish_checkpoint(self) -> None:
        # The log of a file that has taken this one's name must never be moved into this one.
        if self._can_checkpoint and self._hold.log_size() and not self._hold.is_replaced():
            self._checkpoint()

    def _checkpoint(self) -> None:
        """It waits only for another checkpoint, which may have begun too early. A reader or writer in the way is
        left to finish the job. A failure, such as a full disk, loses nothing: the log keeps it for the next try."""
        deadline = time.monotonic() + LOCK_SECONDS
        with suppress(sqlite3.Error, UnicodeDecodeError):
            self.sql.execute("PRAGMA busy_timeout=0")
            try:
                while time.monotonic() < deadline:
                    busy, pages, _ = self.sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                    if not busy or pages >= 0:  # -1 means that it could not start
                        break
                    time.sleep(0.001)
            finally:
                self.sql.execute(f"PRAGMA busy_timeout={int(LOCK_SECONDS * 1000)}")


def create(path: Path) -> None:
    """A file that is marked as a campaign, and holds nothing yet."""
    failures.require_recent_sqlite()
    with closing(sqlite3.connect(path, isolation_level=None)) as sql:
        for pragma in (*_DURABLE, f"application_id={APPLICATION_ID}"):
            sql.execute(f"PRAGMA {pragma}")


def require_closed(path: Path) -> None:
    try:
        with closing(sqlite3.connect(_uri(path, "mode=rw"), uri=True, timeout=1)) as sql:
            for pragma in ("locking_mode=EXCLUSIVE", *_DURABLE):
                sql.execute(f"PRAGMA {pragma}")
            sql.execute("BEGIN EXCLUSIVE")
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if failures.is_locked(error):  # any other fault is a reason to restore
            raise StorageError(f"{path} is open in another program.", "Leave `hero play`, and try again.") from None


def _open(path: Path, *, salvage: bool) -> tuple[sqlite3.Connection, bool]:
    """Also says whether it can write. Only trying tells that of a folder: to `os.access`, all on Windows can."""
    failures.require_recent_sqlite()
    if os.access(path, os.W_OK):
        try:
            return _connect(path, "mode=rw", salvage=salvage), True
        except sqlite3.Error as error:
            if failures.code_of(error) == sqlite3.SQLITE_CORRUPT:
                # If this file was moved over an open one, SQLite took its size from the other's `-shm` file.
                # Closing has cleared that away, so only a second failure means damage.
                return _connect(path, "mode=rw", salvage=salvage), True
            if failures.code_of(error) not in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
                raise
    # `immutable` is the only way into a read-only folder, but it ignores any write-ahead log there.
    mode = "mode=ro" if companions(path.resolve())[0].exists() else "mode=ro&immutable=1"
    return _connect(path, mode, salvage=salvage), False


def _uri(path: Path, mode: str) -> str:
    address = re.sub("^file://(?=[^/])", "file:////", path.resolve().as_uri())  # SQLite takes a share's host only so
    return f"{address}?{mode}"


def _connect(path: Path, mode: str, *, salvage: bool) -> sqlite3.Connection:
    """Open a campaign, having made sure that it is one. No mode given here creates a file."""
    sql = sqlite3.connect(
        _uri(path, mode), uri=True, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        if salvage:
            sql.execute("PRAGMA writable_schema=ON")
        if sql.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise failures.not_ours(path)
        rows.require_known(sql.execute("PRAGMA user_version").fetchone()[0])
        with failures.checking_schema(path):
            for pragma in _DURABLE:
                sql.execute(f"PRAGMA {pragma}")
    except BaseException:
        sql.close()
        raise
    return sql
