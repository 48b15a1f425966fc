"""The GM's own SQL, which can read and do nothing else."""

import re
import sqlite3
from contextlib import suppress
from typing import Any, NamedTuple

from ledger.errors import Refused
from projections.readmodels.models import Models
from projections.readmodels.schema import TABLES

MOST_ROWS = 100_000
MOST_STEPS = 500_000_000
_STEPS_PER_CHECK = 100_000
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_VIRTUAL = ("notes_fts", "json_each(1)", "json_tree(1)", "pragma_table_info(1)")
_PUBLIC = [name for name in TABLES if not name.startswith("_")]
_READING_PRAGMAS = ("table_info", "table_list", "data_version")


class Answer(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


def _authorise(action: int, first: str | None, *_: str | None) -> int:
    allowed = action in _READING or (action == sqlite3.SQLITE_PRAGMA and first in _READING_PRAGMAS)
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def ask(models: Models, sql: str) -> Answer:
    connection = models.db.conn
    checks = iter(range(MOST_STEPS // _STEPS_PER_CHECK, 0, -1))
    connection.execute("PRAGMA query_only=ON")
    for virtual in _VIRTUAL:  # connecting to one looks like a write, so do it before writes are refused
        with suppress(sqlite3.OperationalError):  # not every build of SQLite has them all
            connection.execute(f"SELECT 1 FROM {virtual} LIMIT 0")
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2**24)
    connection.set_authorizer(_authorise)
    connection.set_progress_handler(lambda: not next(checks, 0), _STEPS_PER_CHECK)
    try:
        cursor = connection.execute(sql)
        rows = cursor.fetchmany(MOST_ROWS + 1)
    except (sqlite3.Error, ValueError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_CORRUPT:
            raise  # the file's fault, not the query's
        raise _refusal(error, sql) from None
    if cursor.description is None:
        raise Refused("There is no query there.", 'Try `hero sql "select * from fights"`.')
    if len(rows) > MOST_ROWS:
        raise Refused(f"That query gives more than {MOST_ROWS:,} rows.", "Narrow it with WHERE or LIMIT.")
    return Answer([column[0] for column in cursor.description], rows)


def _refusal(error: Exception, sql: str) -> Refused:
    said, hint = str(error).rstrip("."), f"The tables are {', '.join(_PUBLIC)}."
    if said in ("not authorized", "authorization denied") or "VACUUM" in said:
        return Refused("`sql` can only read: give it a SELECT.", hint)
    if said == "interrupted":
        return Refused("That query was stopped: it takes too long.", "Narrow it with WHERE or LIMIT.")
    if said.startswith("no such column"):
        named = [name for name in _PUBLIC if re.search(rf"\b{name}\b", sql, re.IGNORECASE)]
        hint = " ".join(f"`{name}` has {', '.join(TABLES[name])}." for name in named) or hint
    return Refused(f"That query cannot run: {said}.", hint)
