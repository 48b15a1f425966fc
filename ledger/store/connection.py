"""Connections to a campaign's file. Each is opened by the file's name, serves one short transaction, and is closed.

The file uses SQLite's rollback journal, so between transactions it is whole by itself, and may be copied, renamed
or replaced. The price is that a writer must wait for any reader, so no read may be long.
"""

import os
import re
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.errors import HeroError, Locked, NoCampaign
from ledger.store import failures, rows, sqlite_file
from ledger.store.failures import translated

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

APPLICATION_ID = int.from_bytes(b"HERO")
LOCK_SECONDS = 10
CONVERSION_SECONDS = 3
_PAGES_AT_ONCE = (2_000, 2_000, 2_000, 4_000, 8_000, 16_000, 24_000)
_WRITING = (
    "synchronous=EXTRA",
    "fullfsync=ON",  # on a Mac, fsync alone stops at the drive's cache
    "secure_delete=OFF",  # only caches are ever deleted, and wiping them would hold the lock for longer
)
_IN_PLAY = "_in_play"
"""An empty view that marks a campaign. A backup lacks it until it is written to, so reading one adds no caches."""
MARK_IN_PLAY = f"CREATE VIEW IF NOT EXISTS {_IN_PLAY} AS SELECT 1 WHERE 0"


class CampaignFile:
    """It keeps no connection open. With `salvage`, a file that is cut short can be read too."""

    def __init__(self, path: Path, *, read_only: bool = False, salvage: bool = False) -> None:
        failures.require_recent_sqlite()
        self.path = path  # as the GM named it, for messages
        self.place = path.absolute()
        self._read_only, self._salvage = read_only, salvage

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with translated(self.path), closing(self._connect()) as sql:
            sql.execute("BEGIN")
            yield sql

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, safely on disk when the block ends."""
        with translated(self.path), closing(self._connect_to_write()) as sql, transaction(sql):
            yield sql

    @property
    def keeps_caches(self) -> bool:
        """False for a backup, and for a file that is read-only."""
        with self.reading() as sql:
            marked = sql.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (_IN_PLAY,)).fetchone()
            return not self._read_only and os.access(self.place, os.W_OK) and bool(marked or _uses_wal(sql))

    def connect_for_caches(self) -> sqlite3.Connection:
        """A connection that lasts for one command. The caller keeps each transaction short, and closes it."""
        with translated(self.path):
            with suppress(Locked):
                if self.keeps_caches:
                    return self._connect_to_write()
            sql = self._connect()
            sql.execute("PRAGMA query_only=ON")
            return sql

    def copy_into(self, copy: sqlite3.Connection) -> None:
        """The whole file as it stands at one moment. It goes a few pages at a time, so that writers get in between.

        Each write restarts it, with longer steps. Rather than hold up a busy writer, it at last takes only the log.
        """
        with closing(self._connect()) as sql:
            if not any(_copied(sql, copy, pages, self.path) for pages in _PAGES_AT_ONCE):
                _copy_log(sql, copy)

    def copy_as_backup(self, path: Path) -> None:
        with closing(sqlite3.connect(path, isolation_level=None)) as copy:
            copy.execute("PRAGMA synchronous=OFF")  # it is synced once, when it gets its name
            self.copy_into(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
            copy.execute(f"DROP VIEW IF EXISTS {_IN_PLAY}")

    @contextmanager
    def replacing(self) -> Iterator[Callable[[Path], Path]]:
        """Lock out all writers. Yield a function that puts another database here, and returns the old one's new path.

        The pages are replaced, and not the file: a connection left with a renamed file would take the new one's
        journal for its own. Only a file that nobody can write to is renamed.
        """
        with ExitStack() as lock:
            held = None
            try:
                lock.enter_context(closing(sql := self._connect_to_write()))
                sql.executescript("BEGIN IMMEDIATE; PRAGMA locking_mode=EXCLUSIVE; ROLLBACK")  # the lock is kept
                held = sql
            except (HeroError, sqlite3.Error, OSError, UnicodeDecodeError) as error:
                if failures.is_locked(error):  # any other fault is a reason to replace it
                    raise (error if isinstance(error, Locked) else failures.locked(self.path)) from None

            def put(draft: Path) -> Path:
                if held:
                    return self._overwrite(held, draft)
                lock.close()
                sqlite_file.keep_private(draft, like=self.path)
                kept = sqlite_file.set_aside(self.path)
                sqlite_file.place(draft, self.path)
                return kept

            yield put

    def _overwrite(self, sql: sqlite3.Connection, draft: Path) -> Path:
        kept = sqlite_file.spare_name(self.path)
        with sqlite_file.drafted(kept) as old:
            old.touch()
            sqlite_file.keep_private(old, like=self.path)
            with closing(sqlite3.connect(old)) as copy:
                _copied(sql, copy, -1, self.path)
            sqlite_file.place(old, kept)
        with closing(sqlite3.connect(draft)) as new:
            _copied(new, sql, -1, self.path)
        return kept

    def _connect(self) -> sqlite3.Connection:
        if not self.place.is_file():
            raise NoCampaign(self.path)
        if os.access(self.place, os.W_OK) or not sqlite_file.is_marked_for_wal(self.place):
            try:
                return self._open(self.place, "rw")
            except sqlite3.Error as error:
                if failures.code_of(error) not in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
                    raise
        return self._open(Path(_readable_copy(self.place, sqlite_file.stamp(self.place)).name, self.place.name), "ro")

    def _open(self, place: Path, mode: str) -> sqlite3.Connection:
        """Open a campaign, having made sure that it is one. Neither mode creates a file."""
        address = re.sub("^file://(?=[^/])", "file:////", place.as_uri())  # the form SQLite needs for a network share
        sql = sqlite3.connect(f"{address}?mode={mode}", uri=True, timeout=LOCK_SECONDS, isolation_level=None)
        try:
            sql.text_factory = bytes.decode  # so that damaged text raises an error of its own kind
            if self._salvage:
                sql.execute("PRAGMA writable_schema=ON")
            if sql.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise failures.not_ours(self.path)
            rows.require_known(sql.execute("PRAGMA user_version").fetchone()[0])
        except BaseException:
            sql.close()
            raise
        return sql

    def _connect_to_write(self) -> sqlite3.Connection:
        """Connect for writing. A campaign from an older release is first converted from WAL mode."""
        if self._read_only:
            raise failures.read_only(self.path)
        deadline = time.monotonic() + CONVERSION_SECONDS
        while True:
            with ExitStack() as unless_returned:
                sql = unless_returned.enter_context(closing(self._connect()))
                with failures.checking_schema(self.path):
                    _prepare_to_write(sql)
                if not _uses_wal(sql) or _converted(sql):
                    unless_returned.pop_all()
                    return sql
            if time.monotonic() > deadline:
                raise Locked(
                    f"{self.path} is open in another program, so nothing was written. It comes from an older "
                    "release, and must be converted once, while nothing else is using it.",
                    "Close that program, which may be an older `hero play`, and give the command again.",
                )
            time.sleep(os.urandom(1)[0] / 5_000)  # a random wait, so that two processes do not keep colliding


@contextmanager
def transaction(sql: sqlite3.Connection) -> Iterator[None]:
    """Take the write lock before reading. If it is taken later, SQLite fails at once when another process holds it."""
    sql.execute("BEGIN IMMEDIATE")
    with sql:
        yield


def create(path: Path) -> None:
    """A file that is marked as a campaign, and holds nothing yet."""
    failures.require_recent_sqlite()
    with closing(sqlite3.connect(path, isolation_level=None)) as sql:
        _prepare_to_write(sql)
        sql.execute(f"PRAGMA application_id={APPLICATION_ID}")


def _prepare_to_write(sql: sqlite3.Connection) -> None:
    for pragma in _WRITING:
        sql.execute(f"PRAGMA {pragma}")


def _uses_wal(sql: sqlite3.Connection) -> bool:
    return bool(sql.execute("PRAGMA journal_mode").fetchone()[0] == "wal")


def _converted(sql: sqlite3.Connection) -> bool:
    """False if another program has the file open."""
    try:
        sql.execute("PRAGMA journal_mode=DELETE").fetchall()
    except sqlite3.Error as error:
        if not failures.is_locked(error):
            raise
    if _uses_wal(sql):
        return False
    sql.execute(MARK_IN_PLAY)
    return True


class _Restarted(Exception):
    pass


def _copied(sql: sqlite3.Connection, copy: sqlite3.Connection, pages: int, path: Path) -> bool:
    """False if a write made SQLite start the copy again."""
    left = sys.maxsize

    def after_step(status: int, remaining: int, _: int) -> None:
        nonlocal left
        if status == sqlite3.SQLITE_BUSY:
            raise failures.locked(path)
        if remaining >= left:
            raise _Restarted
        left = remaining

    with suppress(_Restarted):
        sql.backup(copy, pages=pages, progress=after_step)
        return True
    return False


def _copy_log(sql: sqlite3.Connection, copy: sqlite3.Connection) -> None:
    """The log only grows, so its rows can be taken in short transactions."""
    schema = (
        "SELECT sql FROM sqlite_master WHERE tbl_name IN ('stored_events', 'record') AND sql NOT NULL ORDER BY rowid"
    )
    with transaction(copy):
        for (statement,) in sql.execute(schema).fetchall():
            copy.execute(statement)
        query, taken = "SELECT * FROM stored_events WHERE rowid > ? ORDER BY rowid LIMIT 1000", 0
        while found := sql.execute(query, (taken,)).fetchall():
            taken += copy.executemany("INSERT INTO stored_events VALUES (?, ?, ?, ?)", found).rowcount
        for pragma in ("application_id", "user_version"):
            copy.execute(f"PRAGMA {pragma}={sql.execute(f'PRAGMA {pragma}').fetchone()[0]}")


@lru_cache(maxsize=2)
def _readable_copy(place: Path, _stamp: object) -> "TemporaryDirectory[str]":
    """To read a write-ahead log, or undo a write that was cut off, SQLite must write. It can do that to a copy."""
    import shutil
    from tempfile import TemporaryDirectory

    folder = TemporaryDirectory(ignore_cleanup_errors=True)
    real = sqlite_file.followed(place)
    for file in (real, *sqlite_file.companions(real)):
        if file.exists():
            shutil.copyfile(file, Path(folder.name, place.name + file.name.removeprefix(real.name)))
    with closing(sqlite3.connect(Path(folder.name, place.name))) as sql:
        sql.execute("PRAGMA journal_mode=DELETE").fetchall()
    return folder
