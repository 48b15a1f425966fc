"""Bringing the read models up to a head, rewriting only from the earliest entry that changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from ledger.entries import PLAY
from ledger.model.state import State
from ledger.progress import Track
from ledger.store.connection import transaction
from ledger.story import order
from ledger.story.order import Place
from projections.readmodels import schema
from projections.readmodels.models import Models
from projections.readmodels.rows import Batch
from projections.readmodels.schema import POSITION, TABLES

BATCH = 1_000
"""Entries per transaction, so that a long catch-up never keeps the GM waiting."""


class Bookmark(NamedTuple):
    """How far the tables have got."""

    head: int
    hash: str  # of the head
    length: int  # how many entries of its story they hold
    complete: int  # 1 if that is all of them


class Overtaken(Exception):
    """Another process moved the read models meanwhile."""


def position(models: Models) -> Bookmark | None:
    """None if the tables are missing, of another version, or of another log."""
    models.db.execute("BEGIN")
    with models.db.conn:
        if not schema.is_sound(models.db):
            return None
        mark, length = _stored_mark(models), models.length
    if not (isinstance(mark.head, int) and mark.length == length and mark.complete in (0, 1)):
        return None
    if mark.head > models.journal.tip:  # another process has written, and then moved the tables on
        models.journal.refresh()
    if mark.head and not (0 < mark.head <= models.journal.tip and models.journal.row(mark.head).hash == mark.hash):
        return None
    return mark


def _stored_mark(models: Models) -> Bookmark:
    return Bookmark(*models.db.execute(f"SELECT head, hash, length, complete FROM {POSITION}").fetchone())


@contextmanager
def writing_at(models: Models, mark: Bookmark | None, then: Bookmark | None = None) -> Iterator[None]:
    """A transaction that raises `Overtaken` unless the tables are still at `mark`. It can move them to `then`."""
    with transaction(models.db.conn):
        if _stored_mark(models) != mark:
            raise Overtaken
        if then:
            models.db.execute(f"UPDATE {POSITION} SET (head, hash, length, complete) = (?, ?, ?, ?)", then)
        yield


@contextmanager
def reading_at(models: Models, mark: Bookmark) -> Iterator[None]:
    """Several reads, each its own transaction. If the tables moved meanwhile, raise `Overtaken` whatever happened."""
    try:
        yield
    except Exception:
        models.db.conn.rollback()  # a failed query of sqlite-utils leaves its transaction open
        if position(models) == mark:
            raise
        raise Overtaken from None
    if position(models) != mark:
        raise Overtaken


def catch_up(models: Models, head: int, track: Track) -> Bookmark:
    while True:
        mark = position(models)
        if mark and mark.head == head and mark.complete:
            return mark
        if mark is None:
            schema.reset(models.db)
        else:
            try:
                _rewrite(models, mark, head, track)
            except Overtaken:
                models.journal.refresh()
                head = models.journal.head


def _rewrite(models: Models, mark: Bookmark, head: int, track: Track) -> None:
    with reading_at(models, mark):
        seq = _first_change(models, mark.head, head)
        tail, state = _story_from(models, seq, head), models.state_before(seq)
    while mark.length >= seq:
        first = max(seq, mark.length - 5 * BATCH)
        with reading_at(models, mark):
            before = state if first == seq else models.state_before(first)
        moved = mark._replace(length=first - 1, complete=0)
        with writing_at(models, mark, moved):
            _rewind(models, first, before)
        mark = moved
    digest, last = models.journal.row(head).hash, seq + len(tail) - 1
    todo = iter(track(enumerate(tail, seq), len(tail), "Indexing the log"))
    while mark.head != head or not mark.complete:
        batch, length = Batch(state), mark.length
        for length, place in islice(todo, BATCH):
            batch.add(length, place, order.entry_at(models.journal, place))
        moved = Bookmark(head, digest, length, int(length == last))
        with writing_at(models, mark, moved):
            batch.write(models.db)
        mark, state = moved, batch.state


def _first_change(models: Models, old: int, new: int) -> int:
    """The first `seq` at which the stories at two heads may differ."""
    first = models.length + 1
    while old and old != new:
        row = models.journal.row(max(old, new))
        if row.kind != PLAY or old > new:
            first = min(first, models.seq_of(row.target or row.number))
        old, new = (row.parent or 0, new) if old > new else (old, row.parent or 0)
    return first


def _story_from(models: Models, seq: int, head: int) -> list[Place]:
    if seq == 1:
        return order.places(models.journal, head)
    kept, tail = models.places(seq - 1, seq - 1)[0].number, []
    for place in (place for step in order.backward(models.journal, head) for place in step.places):
        if place.number == kept:
            break
        tail.append(place)
    return tail[::-1]


def _rewind(models: Models, seq: int, state: State) -> None:
    db = models.db
    for table in reversed(TABLES):
        db.execute(f"DELETE FROM {table} WHERE seq >= ?", (seq,))
    db.execute("UPDATE fights SET winner = NULL WHERE last_seq >= ?", (seq,))
    for table in ("sessions", "fights"):
        db.execute(f"UPDATE {table} SET last_entry = NULL, last_seq = NULL WHERE last_seq >= ?", (seq,))
    for table, held in (("characters", state.characters), ("bestiary", state.bestiary)):
        present = [(each.name, each.sheet.side, each.id) for each in held.values()]
        db.conn.executemany(f"UPDATE {table} SET name = ?, side = ?, removed_seq = NULL WHERE id = ?", present)
