"""The campaign as a file: recognising it, opening it, and saying what is wrong when that fails."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from eventsourcing.persistence import PersistenceError

from ledger.errors import Corrupt, Refused, StorageError
from ledger.store import rows

APPLICATION_ID = int.from_bytes(b"HERO")
LOCK_SECONDS = 10
RESTORE_HINT = (
    "If only a cache is hit, `hero rebuild` mends it. Otherwise `hero restore BACKUP` puts a backup in its place, "
    "and `hero export -o saved.jsonl` saves all that can be read."
)


def companions(path: Path) -> list[Path]:
    """The files that SQLite keeps beside a database that is open, or was not closed."""
    return [path.with_name(path.name + suffix) for suffix in ("-wal", "-shm", "-journal")]


def is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def uri(path: Path, *, writable: bool) -> str:
    """None of these modes creates a file. `immutable` opens a read-only folder, but ignores any log there."""
    path = path.resolve()
    address = re.sub("^file://(?=[^/])", "file:////", path.as_uri())  # SQLite takes a Windows share's host only so
    if writable:
        return address + "?mode=rw"
    return address + ("?mode=ro" if companions(path)[0].exists() else "?mode=ro&immutable=1")


def connect(path: Path, *, writable: bool, salvage: bool = False) -> sqlite3.Connection:
    """Open a campaign, having made sure that it is one. With `salvage`, a file that is cut short opens too."""
    with translated(path):
        if not path.is_file():
            hint = "`hero init` starts one here; `hero -f FILE ...` or HERO_FILE names another."
            raise Refused(f"There is no campaign at {path}.", hint)
        connection = sqlite3.connect(uri(path, writable=writable), uri=True, timeout=LOCK_SECONDS, isolation_level=None)
        try:
            if salvage:
                connection.execute("PRAGMA writable_schema=ON")
            if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise _not_ours(path)
            rows.require_known(connection.execute("PRAGMA user_version").fetchone()[0])
        except BaseException:
            connection.close()
            raise
    return connection


def _not_ours(path: Path) -> StorageError:
    return StorageError(
        f"{path} is not a heroledger campaign, and has been left as it is.",
        "Name the campaign with `hero -f FILE ...`. If this was it, `hero restore BACKUP` brings it back.",
    )


@contextmanager
def translated(path: Path) -> Iterator[None]:
    """Turn the failures of SQLite and the file system into errors that the GM can act on."""
    try:
        yield
    except (sqlite3.Error, PersistenceError, OSError, UnicodeDecodeError) as error:
        raise _explain(path, error) from error


def _explain(path: Path, error: Exception) -> StorageError:
    cause = (error.strerror if isinstance(error, OSError) else None) or str(error)
    said = cause.lower()
    if "not a database" in said:
        return _not_ours(path)
    if "locked" in said or "busy" in said:
        return StorageError(f"{path} is locked by another program.", "Close that program, or wait, and try again.")
    if any(word in said for word in ("full", "no space", "i/o", "too large", "quota")):
        hint = "Free some space, or check the drive, and give the command again."
        return StorageError(f"The disk that holds {path} is full or failing ({cause}). Nothing was written.", hint)
    if "readonly" in said or "read-only" in said:
        return read_only(path)
    if isinstance(error, OSError) or "unable to open" in said:
        return StorageError(
            f"Cannot use {path}: {cause}.", "Check that its folder exists and that you may write there."
        )
    return Corrupt(f"{path} is damaged or cut short ({cause}).", RESTORE_HINT)


def read_only(path: Path) -> StorageError:
    return StorageError(
        f"{path} or its folder is read-only, so nothing was written.",
        "Make both writable, or `hero backup` it to a folder of your own and play from there.",
    )


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A scratch name beside `path`, cleared away afterwards. Build a file there, then `place` it."""
    draft = path.parent / f".{path.name}.{os.urandom(4).hex()}.part"
    try:
        with translated(path):
            yield draft
    finally:
        for file in (draft, *companions(draft)):
            if os.path.lexists(file):
                file.unlink()


def require_vacant(path: Path) -> None:
    if os.path.lexists(path):
        raise Refused(
            f"{path} already exists, and is never overwritten.", "Choose another name, or move it away first."
        )


def place(draft: Path, path: Path) -> None:
    """Give a finished database its name, all at once and never over another file."""
    require_vacant(path)
    if any(file.exists() for file in companions(path)):
        set_aside(path)  # SQLite would replay a stale log into the new file
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    try:
        os.link(draft, path)
    except OSError:  # a file system without links, or a name just taken
        require_vacant(path)
        draft.rename(path)
    with suppress(OSError):  # Windows cannot sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def set_aside(path: Path) -> Path:
    """Rename a database together with its companions, and return the new name."""
    for n in range(1, 100_000):
        kept = path.with_name(f"{path.stem}.replaced-{n}{path.suffix}")
        if not any(file.exists() for file in (kept, *companions(kept))):
            break
    for old, new in zip((path, *companions(path)), (kept, *companions(kept)), strict=True):
        if old.exists():
            old.rename(new)
    return kept
