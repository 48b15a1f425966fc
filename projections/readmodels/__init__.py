"""SQL tables of the story, kept in the campaign's own file. They are a cache, and catch up when queried.

A read of that file keeps every writer waiting. So each statement is a transaction of its own, and anything slow is
given a private copy.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

from sqlite_utils import Database

from ledger.audit import REBUILD_HINT
from ledger.campaign import Campaign
from ledger.errors import StorageError
from ledger.progress import Track, untracked
from ledger.store import failures
from projections.readmodels import schema
from projections.readmodels.catching_up import Bookmark, Overtaken, catch_up, position, reading_at
from projections.readmodels.models import Models

T = TypeVar("T")
_TRIES = 3


@contextmanager
def _using(sql: sqlite3.Connection, campaign: Campaign) -> Iterator[Models]:
    database = campaign.journal.database
    with closing(sql), failures.translated(database.path if database else Path()):
        yield Models(Database(sql, execute_plugins=False), campaign.journal)


@contextmanager
def _temporary(campaign: Campaign, *, copied: bool) -> Iterator[Models]:
    """In a database that SQLite deletes itself: a copy of the campaign's file, or an empty one."""
    with _using(sqlite3.connect("", isolation_level=None), campaign) as models:
        if copied and campaign.journal.database:
            campaign.journal.database.file.copy_into(models.db.conn)
        yield models


def read(campaign: Campaign, question: Callable[[Models], T], track: Track = untracked) -> T:
    """Ask the read models, up to date. If another process moves them meanwhile, the question is asked again."""
    if database := campaign.journal.database:
        with _using(database.file.connect_for_caches(), campaign) as models:
            for _ in range(_TRIES):
                if not (mark := _caught_up(models, campaign.position.head, track)):
                    break
                with suppress(Overtaken), reading_at(models, mark):
                    return question(models)
    return _read_privately(campaign, question, track)


def read_copy(campaign: Campaign, question: Callable[[Models], T], track: Track = untracked) -> T:
    """Ask a private copy of the read models, for a question that may be slow."""
    if database := campaign.journal.database:
        with _using(database.file.connect_for_caches(), campaign) as models:
            _caught_up(models, campaign.position.head, track)
    return _read_privately(campaign, question, track)


def _read_privately(campaign: Campaign, question: Callable[[Models], T], track: Track) -> T:
    with _temporary(campaign, copied=True) as models:
        if _caught_up(models, campaign.position.head, track):
            return question(models)
    with _temporary(campaign, copied=False) as models:  # the file's tables are too damaged to be dropped
        catch_up(models, campaign.position.head, track)
        return question(models)


def _caught_up(models: Models, head: int, track: Track) -> Bookmark | None:
    """None if their database is read-only, busy or damaged."""
    for reset_first in (False, True):
        try:
            if reset_first:
                schema.reset(models.db)
            return catch_up(models, head, track)
        except sqlite3.Error as error:
            if failures.is_locked(error):
                break
    return None


def rebuild(campaign: Campaign, track: Track = untracked) -> None:
    """Call this after rebuilding the snapshots. Until then, a backup file does not accept caches."""
    assert campaign.journal.database is not None
    with _using(campaign.journal.database.file.connect_for_caches(), campaign) as models:
        schema.reset(models.db)
        catch_up(models, campaign.position.head, track)


def verify(campaign: Campaign, track: Track = untracked) -> bool:
    """Compare the stored tables with fresh ones for the same head. False if there are none to compare."""
    with _temporary(campaign, copied=True) as stored, _temporary(campaign, copied=False) as fresh:
        try:
            mark = position(stored)
            if mark is None or not mark.complete:
                return False
            catch_up(fresh, mark.head, track)
            for table in (name for name in schema.TABLES if name != "_words"):  # only a search fills that
                # A checkpoint's bytes depend on the build of zlib, and each carries its own checksum.
                query = f"SELECT {'seq' if table == '_checkpoints' else '*'} FROM {table} ORDER BY seq, rowid"
                if any(a != b for a, b in zip_longest(stored.db.execute(query), fresh.db.execute(query))):
                    raise StorageError(f"The read model `{table}` does not match the log.", REBUILD_HINT)
            if any(a != b for a, b in zip_longest(_indexed_words(stored), _indexed_words(fresh))):
                raise StorageError("The index of notes does not match the log.", REBUILD_HINT)
        except sqlite3.Error as error:
            raise StorageError(f"The read models cannot be read ({error}).", REBUILD_HINT) from None
    return True


def _indexed_words(models: Models) -> sqlite3.Cursor:
    models.db.execute("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, notes_fts, instance)")
    return models.db.execute("SELECT term, seq FROM temp.words LEFT JOIN notes ON notes.rowid = doc ORDER BY 1, 2")
