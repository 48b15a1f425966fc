"""The whole record in and out: export, import, backup and restore."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import count, islice
from pathlib import Path
from typing import Any

from ledger import audit
from ledger.entries import Row
from ledger.errors import Corrupt, Damaged, Refused, StorageError
from ledger.progress import Track, untracked
from ledger.store import connection, failures, open_files, rows, sqlite_file
from ledger.store.connection import Connection
from ledger.store.database import LAST_INDEXED, LOG, Database
from ledger.store.journal import Journal
from ledger.store.rows import Sealed
from ledger.story.rebuilding import rebuild_snapshots

_BATCH = 2_000


def _linked(lines: Iterable[bytes]) -> Iterator[Sealed]:
    before = None
    for number, data in enumerate(lines, 1):
        row = rows.unseal(number, data)
        rows.check_link(row, before)
        yield Sealed(number, row.kind, data)
        before = row


def export_record(path: Path) -> Iterator[bytes]:
    """Each row's stored bytes. From a damaged file it gives all that precede the damage, then raises `Damaged`."""
    return (sealed.data for sealed in _linked(_salvage(path)))


def _salvage(path: Path) -> Iterator[bytes]:
    # Row by row, past the recorder and the index: a fault must cost only the rows that come after it.
    with closing(Connection(path, read_only=True, salvage=True)) as file:
        file.sql.text_factory = bytes

        def first(query: str, number: int) -> Any:
            with file.reading() as sql, failures.checking_schema(path):
                return sql.execute(query, (number,)).fetchone()

        for number in count(1):
            try:
                found = first(f"SELECT state FROM {LOG} WHERE rowid >= ? LIMIT 1", number)
            except Corrupt as error:
                raise Damaged(number, str(error.__cause__)) from None
            if found is None:
                break
            yield found[0]
        with suppress(Corrupt):
            if first(f"SELECT ({LAST_INDEXED}) BETWEEN ? AND 1e15", number)[0]:
                raise Damaged(number, "it is missing")


def import_record(lines: Iterable[bytes], path: Path, track: Track = untracked) -> Row:
    """Make a new campaign of exported rows, and return its last."""
    sealed = _linked(lines)
    with Database.creating(path) as database:
        while batch := list(islice(sealed, _BATCH)):
            database.append(batch)
        journal = Journal(database)
        if not journal.tip:
            raise Refused("There are no entries to import.", "`hero export -o FILE` makes a file that `import` reads.")
        rebuild_snapshots(journal, track)
        return journal.row(journal.tip)


def backup(database: Database, path: Path, track: Track = untracked) -> Row:
    """A whole and checked copy, even while others are writing. Returns its last row."""
    sqlite_file.require_vacant(path)
    with sqlite_file.drafted(path) as draft:
        database.copy_to(draft, path)
        with closing(Database(draft, read_only=True)) as copy:
            journal = Journal(copy)
            audit.check_chain(journal, track)
            last = journal.row(journal.tip)
        _keep_private(draft, like=database.path)
        sqlite_file.place(draft, path)
    return last


def restore(source: Path, path: Path, track: Track = untracked) -> tuple[Row, Path | None]:
    """Put a checked backup in a campaign's place. Returns its last row, and where the old file is kept."""
    if not source.is_file():
        raise Refused(f"There is no backup at {source}.", "Name a file that `hero backup` made.")
    if path.exists() and (not path.is_file() or open_files.same_file(source, path)):
        raise Refused(f"{path} cannot be restored from {source}.", "Name the backup; -f names the campaign to replace.")
    try:
        return _replace(source, path, track)
    except Damaged as damage:
        message = f"The backup {source} is itself damaged, at entry {damage.number}. Nothing was changed."
        raise StorageError(message, "Try another backup.") from None


def remake(path: Path, track: Track = untracked) -> Path | None:
    """Move a whole log out of a file that is broken elsewhere. Returns where the old file is kept."""
    return _replace(path, path, track)[1]


def _replace(source: Path, path: Path, track: Track) -> tuple[Row, Path | None]:
    path, kept = path.resolve() if path.is_symlink() else path, None
    with sqlite_file.drafted(path) as draft:
        last = import_record(track(_salvage(source), 0, "Checking the log"), draft, track)
        if path.exists():
            connection.require_closed(path)
            _keep_private(draft, like=path)
            kept = sqlite_file.set_aside(path)
        sqlite_file.place(draft, path)
    return last, kept


def _keep_private(draft: Path, like: Path) -> None:
    """A copy is open to no more people than the original, and always to its owner."""
    with suppress(OSError):  # some drives keep no modes
        draft.chmod(like.stat().st_mode & 0o666 | 0o600)
