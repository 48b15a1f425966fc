"""The whole record in and out: export, import, backup and restore."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ledger.entries import Row
from ledger.errors import Corrupt, Damaged, Refused, Untrusted
from ledger.progress import Track, untracked
from ledger.store import failures, rows, sqlite_file
from ledger.store.connection import CampaignFile
from ledger.store.database import LAST_INDEXED, LOG, Database
from ledger.store.journal import Journal
from ledger.store.rows import Sealed
from ledger.story.loading import rebuild_snapshots

_BATCH = 2_000
_BYTES_AT_ONCE = 2**20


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
    """Past the recorder and the index, since a fault must cost only the rows that come after it."""
    file, number = CampaignFile(path, read_only=True, salvage=True), 1
    while True:
        try:
            try:
                found = _rows_from(file, number, _BATCH)
            except Corrupt:  # somewhere among them, so each is now read by itself
                found = _rows_from(file, number, 1)
        except Corrupt as error:
            raise Damaged(number, str(error.__cause__)) from None
        if not found and number == 1:
            raise Damaged(1, "it is missing")
        if not found:
            return
        yield from found
        number += len(found)


def _rows_from(file: CampaignFile, number: int, most: int) -> list[bytes]:
    found, size = [], 0
    with file.reading() as sql, failures.checking_schema(file.path):
        sql.text_factory = bytes
        for (data,) in sql.execute(f"SELECT state FROM {LOG} WHERE rowid >= ? LIMIT ?", (number, most)):
            found.append(data)
            size += len(data) if isinstance(data, bytes) else 0
            if size > _BYTES_AT_ONCE:
                break
        with suppress(Corrupt), failures.translated(file.path):
            if not found and sql.execute(f"SELECT ({LAST_INDEXED}) BETWEEN ? AND 1e15", (number,)).fetchone()[0]:
                raise Damaged(number, "it is missing")
    return found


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


def check(path: Path, track: Track = untracked) -> None:
    """Raises a `StorageError` unless the file's whole log is as it was written."""
    rows.check_hashes(track(_salvage(path), 0, "Checking the copy"))


def backup(database: Database, path: Path, track: Track = untracked) -> Row:
    """A whole and checked copy, even while others are writing. Returns its last row."""
    sqlite_file.require_vacant(path)
    with sqlite_file.drafted(path) as draft:
        draft.touch()
        sqlite_file.keep_private(draft, like=database.file.place)
        database.file.copy_as_backup(draft)
        check(draft, track)
        copy = Database(draft, read_only=True)
        copy.file.path = database.path  # any damage in it is the campaign's own
        copy.check_end()
        journal = Journal(copy)
        last = journal.row(journal.tip)
        sqlite_file.place(draft, path)
    return last


def restore(source: Path, path: Path, track: Track = untracked) -> tuple[Row, Path | None]:
    """Put a checked backup in a campaign's place. Returns its last row, and where the old file is kept."""
    if not source.is_file():
        raise Refused(f"There is no backup at {source}.", "`hero restore` by itself lists the automatic ones.")
    if path.exists() and (not path.is_file() or sqlite_file.same_file(source, path)):
        raise Refused(f"{path} cannot be restored from {source}.", "Name the backup; -f names the campaign to replace.")
    if not sqlite_file.is_database(source):
        hint = "`hero restore` by itself lists the backups. An export goes to `hero -f new.db import FILE`."
        raise Refused(f"{source} is not a backup of a campaign. Nothing was changed.", hint)
    try:
        return _replace(source, path, track)
    except Damaged as damage:
        raise Untrusted(
            f"The backup {source} is itself damaged, at entry {damage.number}. Nothing was changed."
        ) from None


def remake(path: Path, track: Track = untracked) -> Path | None:
    """Move a whole log out of a file that is broken elsewhere. Returns where the old file is kept."""
    return _replace(path, path, track)[1]


def _replace(source: Path, path: Path, track: Track) -> tuple[Row, Path | None]:
    """No entry is taken meanwhile, since it would be set aside with the old file."""
    path = sqlite_file.followed(path)
    with sqlite_file.drafted(path) as draft, CampaignFile(path).replacing() as put:
        last = import_record(track(_salvage(source), 0, "Checking the log"), draft, track)
        if path.exists():
            return last, put(draft)
        sqlite_file.place(draft, path)
        return last, None
