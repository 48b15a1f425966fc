"""Queries of the read models: the program's own, and those that the GM gives to `hero sql`."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sqlite_utils import Database

from ledger import names
from ledger.audit import REBUILD_HINT
from ledger.entries import StoryState
from ledger.errors import Refused, StorageError
from ledger.model.state import Id, State
from ledger.store import snapshots
from ledger.store.journal import Journal
from ledger.story import loading, order
from ledger.story.order import Place
from projections.fights import Casualty, worst
from projections.readmodels.schema import TABLES

MOST_ROWS = 100_000
MOST_STEPS = 500_000_000
_STEPS_PER_CHECK = 100_000
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_VIRTUAL = ("notes_fts", "json_each(1)", "json_tree(1)", "pragma_table_info(1)")
_PUBLIC = [name for name in TABLES if not name.startswith("_")]
_READING_PRAGMAS = ("table_info", "table_list", "data_version")


class SeqRange(NamedTuple):
    title: str
    first: int
    last: int


class Models:
    """`seq` is an entry's position in the story, from 1. Retracted entries keep theirs."""

    def __init__(self, db: Database, journal: Journal) -> None:
        self.db, self.journal = db, journal

    @property
    def length(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(seq), 0) FROM _story").fetchone()[0])

    def seq_of(self, entry: int) -> int:
        """An entry's position in the story, or one past the end if it is not there."""
        found = self.db.execute("SELECT seq FROM _story WHERE entry = ?", (entry,)).fetchone()
        return int(found[0]) if found else self.length + 1

    def places(self, first: int, last: int) -> list[Place]:
        query = "SELECT entry, source FROM _story WHERE seq BETWEEN ? AND ? ORDER BY seq"
        found = [Place(*row) for row in self.db.execute(query, (first, last))]
        sound = (
            type(number) is type(source) is int and 0 < number <= source <= self.journal.tip for number, source in found
        )
        if len(found) != max(0, last - first + 1) or not all(sound):
            raise StorageError("The read models do not match the log.", REBUILD_HINT)
        return found

    def state_before(self, seq: int) -> State:
        query = "SELECT seq, state FROM _checkpoints WHERE seq <= ? ORDER BY seq DESC LIMIT 1"
        try:
            start, packed = self.db.execute(query, (seq,)).fetchone()
            state = snapshots.unpack(packed).state
        except snapshots.UNREADABLE:  # none yet, or a damaged one
            start, state = 1, State()
        entries = (order.entry_at(self.journal, place) for place in self.places(start, seq - 1))
        return loading.advance(StoryState(state), entries).state

    def span(self, what: str, number: int) -> SeqRange:
        """A `session` or a `fight`."""
        count = self.db.execute(f"SELECT coalesce(max(number), 0) FROM {what}s").fetchone()[0]
        if not 1 <= number <= count:
            hint = f"`hero {what}s` lists 1 to {count}." if count else f"`hero {what} start` begins the first."
            raise Refused(f"There is no {what} {number}.", hint)
        title, first, last = self.db.execute(
            f"SELECT title, seq, last_seq FROM {what}s WHERE number = ?", (number,)
        ).fetchone()
        name = f"{what.title()} {number}"
        return SeqRange(f"{name}: {title}" if title else name, first, last or self.length)

    def spans(self, what: str) -> list[dict[str, Any]]:
        """Every `session` or `fight`, with how much happened in it."""
        within = "e.seq BETWEEN s.seq AND coalesce(s.last_seq, 1 << 62)"
        size = (
            "coalesce(max(e.turn), 0) AS turns, s.session" if what == "fight" else "count(DISTINCT e.fight) AS fights"
        )
        date = "(SELECT date FROM sessions WHERE number = s.session)" if what == "fight" else "s.date"
        return list(
            self.db.query(
                f"SELECT s.number, s.title, s.at, s.first_entry, s.last_entry, count(*) AS entries, {size}, "
                f"{date} AS date "
                f"FROM {what}s s JOIN entries e ON {within} GROUP BY s.number ORDER BY s.number"
            )
        )

    def fights(self) -> list[dict[str, Any]]:
        """Their `spans`, each with who won it and who fell."""
        fell: dict[int, list[Casualty]] = defaultdict(list)
        query = "SELECT fight, who_id, who, side, fate, dealer_id FROM falls ORDER BY seq, rowid"
        for fight, *fall in self.db.execute(query):
            fell[fight].append(Casualty(*fall))
        winners = dict(self.db.execute("SELECT number, winner FROM fights").fetchall())
        spans = self.spans("fight")
        for span in spans:
            span["winner"] = winners[span["number"]]
            span["fell"] = [{"name": f.name, "side": f.side, "fate": f.fate} for f in worst(fell[span["number"]])]
        return spans

    def last_session_with(self, commands: Sequence[str], *, secret_too: bool) -> int | None:
        wanted = f"session AND secret <= ? AND command IN ({','.join('?' * len(commands))})"
        query = f"SELECT session FROM entries WHERE {wanted} ORDER BY seq DESC LIMIT 1"
        return next((int(found) for (found,) in self.db.execute(query, (secret_too, *commands)).fetchall()), None)

    def early_leavers(self) -> dict[Id, int]:
        """Those who were moved out of the party before they had ever acted, each with the last entry that did so."""
        acted = "SELECT 1 FROM _party_acts a WHERE a.id = l.id AND a.seq < l.seq"
        return dict(self.db.execute(f"SELECT id, entry FROM _party_leavers l WHERE NOT EXISTS ({acted}) ORDER BY seq"))

    def people(self, typed: str) -> list[Id]:
        """The ids of everyone who has had a name, oldest first.

        An old name counts only if nobody has it now. An abbreviation is tried against the current roster first.
        """
        everyone = self.db.execute("SELECT id, name, removed_seq FROM characters ORDER BY seq").fetchall()
        everyone += self.db.execute("SELECT id, name, seq FROM bestiary ORDER BY seq")  # off the roster since `seq`
        latest = [(who, name) for who, name, _ in everyone]
        taken = {names.key(name) for _, name in latest}
        ever = self.db.execute("SELECT id, name FROM _names ORDER BY seq, rowid")
        holders = latest + [(who, name) for who, name in ever if names.key(name) not in taken]
        known = dict.fromkeys(name for _, name in holders)
        present = [name for _, name, removed in everyone if removed is None]
        short = names.key(typed) not in map(names.key, known) and names.candidates(typed, present)
        wanted = names.key(names.match(typed, present if short else known, "character"))
        return list(dict.fromkeys(who for who, name in holders if names.key(name) == wanted))


class Answer(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


def _authorise(action: int, first: str | None, *_: str | None) -> int:
    allowed = action in _READING or (action == sqlite3.SQLITE_PRAGMA and first in _READING_PRAGMAS)
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def ask(models: Models, sql: str) -> Answer:
    """Run the GM's own SQL, which may only read."""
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
