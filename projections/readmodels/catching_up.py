"""Bringing the read models up to a head, rewriting only from the earliest entry that changed."""

from itertools import islice

from ledger.entries import PLAY
from ledger.model.state import State
from ledger.progress import Track
from ledger.story import order
from ledger.story.order import Place
from projections.readmodels import schema
from projections.readmodels.models import Models
from projections.readmodels.schema import POSITION, TABLES
from projections.readmodels.tabulate import Batch

_BATCH = 2_000
"""Entries to a transaction, so that a long catch-up never keeps the table waiting."""
Mark = tuple[int, str, int, int]
"""The head that the tables follow, its hash, how many entries of its story they hold, and whether that is all."""


class _Overtaken(Exception):
    """Another process moved the read models meanwhile."""


def position(models: Models) -> Mark | None:
    """None if the tables are missing, of another version, or of another log."""
    if not schema.is_sound(models.db):
        return None
    head, digest, length, complete = models.db.execute(
        f"SELECT head, hash, length, complete FROM {POSITION}"
    ).fetchone()
    if not (isinstance(head, int) and isinstance(digest, str) and length == models.length and complete in (0, 1)):
        return None
    if head > models.journal.tip:  # another process has written, and then moved the tables on
        models.journal.refresh()
    if head and not (0 < head <= models.journal.tip and models.journal.row(head).hash == digest):
        return None
    return head, digest, length, complete


def catch_up(models: Models, head: int, track: Track) -> None:
    """It ends inside a read transaction, so that what the caller then reads is not moved by another process."""
    while True:
        models.db.execute("BEGIN")
        try:
            mark = position(models)
        except BaseException:
            models.db.conn.rollback()
            raise
        if mark and mark[0] == head and mark[3]:
            return
        models.db.conn.rollback()
        if mark is None:
            schema.reset(models.db)
        else:
            try:
                _rewrite(models, mark, head, track)
            except _Overtaken:
                models.journal.refresh()
                head = models.journal.head


def _rewrite(models: Models, mark: Mark, head: int, track: Track) -> None:
    db, journal = models.db, models.journal
    seq = _first_change(models, mark[0], head)
    tail, state = _story_from(models, seq, head), models.state_before(seq)
    digest, last = journal.row(head).hash, seq + len(tail) - 1
    todo = iter(track(enumerate(tail, seq), len(tail), "Indexing the log"))
    rewinding = True
    while rewinding or not mark[3]:
        batch, length = Batch(state), seq - 1 if rewinding else mark[2]
        for length, place in islice(todo, _BATCH):
            batch.add(length, place, order.entry_at(journal, place))
        moved = (head, digest, length, int(length == last))
        with db.atomic():
            claim = f"UPDATE {POSITION} SET (head, hash, length, complete) = (?, ?, ?, ?)"
            if not db.execute(f"{claim} WHERE (head, hash, length, complete) = (?, ?, ?, ?)", (*moved, *mark)).rowcount:
                raise _Overtaken
            if rewinding and seq <= mark[2]:
                _rewind(models, seq, state)
            batch.write(db)
        mark, state, rewinding = moved, batch.state, False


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
