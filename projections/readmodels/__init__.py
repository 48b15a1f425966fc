"""SQL tables of the story, kept in the campaign's own file. They are a cache, and catch up when queried."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import zip_longest

from sqlite_utils import Database

from ledger.audit import REBUILD_HINT
from ledger.campaign import Campaign
from ledger.errors import StorageError
from ledger.progress import Track, untracked
from ledger.store import failures
from ledger.store.connection import Connection
from projections.readmodels import schema
from projections.readmodels.catching_up import catch_up, position
from projections.readmodels.models import Models


@contextmanager
def _opened(campaign: Campaign, *, in_file: bool) -> Iterator[Models]:
    """Outside the file, the tables live in a temporary database that SQLite deletes itself."""
    database = campaign.journal.database
    with ExitStack() as stack:
        if database and in_file:
            read_only = not database.connection.keeps_caches
            file = stack.enter_context(closing(Connection(database.path, read_only=read_only)))
            sql = file.sql
            stack.callback(sql.set_progress_handler, None, 0)  # the limits of a GM's query would stop the checkpoint
            stack.callback(sql.set_authorizer, None)
        else:
            sql = stack.enter_context(closing(sqlite3.connect("", isolation_level=None)))
        yield Models(Database(sql, execute_plugins=False), campaign.journal)


@contextmanager
def current(campaign: Campaign, track: Track = untracked) -> Iterator[Models]:
    """The read models, up to date. Where the file cannot take them, they are built for the occasion."""
    head, database = campaign.position.head, campaign.journal.database
    if database:
        with _opened(campaign, in_file=True) as models, failures.translated(database.path):
            if _catch_up_in_file(models, head, track):
                yield models
                return
    with _opened(campaign, in_file=False) as models:
        catch_up(models, head, track)
        yield models


def _catch_up_in_file(models: Models, head: int, track: Track) -> bool:
    for afresh in (False, True):
        try:
            if afresh:
                schema.reset(models.db)
            catch_up(models, head, track)
        except sqlite3.Error as error:
            if failures.is_locked(error):
                return False
        else:
            return True
    return False


def rebuild(campaign: Campaign, track: Track = untracked) -> None:
    """Call it after the snapshots have been rebuilt, which makes a backup a file that keeps caches."""
    database = campaign.journal.database
    assert database is not None
    with _opened(campaign, in_file=True) as models, failures.translated(database.path):
        schema.reset(models.db)
        catch_up(models, campaign.position.head, track)


def verify(campaign: Campaign, track: Track = untracked) -> bool:
    """Compare the stored tables with fresh ones for the same head. False if there are none to compare."""
    with _opened(campaign, in_file=True) as stored, _opened(campaign, in_file=False) as fresh:
        try:
            stored.db.execute("BEGIN")  # one view of them, whoever else is catching up
            mark = position(stored)
            if mark is None or not mark[3]:
                return False
            catch_up(fresh, mark[0], track)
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
    models.db.execute("PRAGMA query_only=OFF")  # it forbids even a temporary table
    models.db.execute("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, notes_fts, instance)")
    return models.db.execute("SELECT term, seq FROM temp.words LEFT JOIN notes ON notes.rowid = doc ORDER BY 1, 2")
