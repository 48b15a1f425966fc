"""What a failure of SQLite or the file system means, said so that the GM can act on it.

A failure is known by its code. It is called damage only when the file's own bytes are at fault.
"""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import Corrupt, Locked, Replaced, StorageError, Untrusted

LEAST_SQLITE = (3, 27)
_DAMAGE_HINT = (
    "If only a cache is damaged, `hero rebuild` fixes it. `hero export -o saved.jsonl` saves all that can be read."
)
_DISK_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < LEAST_SQLITE:
        found, least = (".".join(map(str, version)) for version in (sqlite3.sqlite_version_info, LEAST_SQLITE))
        raise StorageError(
            f"This Python has SQLite {found}, and heroledger needs {least} or later. No campaign has been touched.",
            "Install heroledger with a newer Python, such as the one that `uv tool install --managed-python` fetches.",
        )


def code_of(error: BaseException) -> int | None:
    """SQLite's primary result code, if the error came from SQLite itself."""
    code: int | None = getattr(error, "sqlite_errorcode", None)
    return None if code is None else code & 0xFF


def is_locked(error: BaseException) -> bool:
    codes = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)
    return isinstance(error, Locked) or code_of(error) in codes


@contextmanager
def translated(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
        raise explain(path, error) from error


@contextmanager
def checking_schema(path: Path) -> Iterator[None]:
    """For statements that run on every sound campaign. If SQLite cannot make sense of one, the schema is broken."""
    try:
        yield
    except sqlite3.Error as error:
        if code_of(error) == sqlite3.SQLITE_ERROR:
            raise corrupt(path, str(error)) from error
        raise


def explain(path: Path, error: Exception) -> StorageError:
    code, number = code_of(error), getattr(error, "errno", None)
    cause = getattr(error, "strerror", None) or str(error).rstrip(".")
    if code == sqlite3.SQLITE_CORRUPT or isinstance(error, UnicodeDecodeError):  # all our text is stored as UTF-8
        return corrupt(path, cause)
    if code == sqlite3.SQLITE_NOTADB:
        return not_ours(path)
    if is_locked(error):
        return locked(path)
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_READONLY_DBMOVED:
        return Replaced(path)
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) or number in _DISK_ERRNOS:
        hint = "Free some space, or check the drive, and give the command again."
        return StorageError(f"The disk that holds {path} is full or failing ({cause}). Nothing was written.", hint)
    if code == sqlite3.SQLITE_READONLY or number == errno.EROFS:
        return read_only(path)
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM) or isinstance(error, OSError):
        hint = "Check that its folder exists and that you may write there."
        return StorageError(f"Cannot use {path}: {cause}.", hint)
    return StorageError(
        f"SQLite {sqlite3.sqlite_version} could not do that with {path}: {cause}.",
        "Try again. `hero verify` checks the campaign, and changes nothing.",
    )


def corrupt(path: Path, cause: str) -> Corrupt:
    return Corrupt(f"{path} is damaged or cut short ({cause}).", _DAMAGE_HINT)


def locked(path: Path) -> Locked:
    return Locked(f"{path} is locked by another program.", "Close that program, or wait, and try again.")


def not_ours(path: Path) -> StorageError:
    return Untrusted(
        f"{path} is not a heroledger campaign, and has been left as it is.",
        "Name the campaign with `hero -f FILE ...`.",
    )


def read_only(path: Path) -> StorageError:
    return StorageError(
        f"{path} or its folder is read-only, so nothing was written.",
        "Make both writable, or `hero backup` it to a folder of your own and play from there.",
    )
