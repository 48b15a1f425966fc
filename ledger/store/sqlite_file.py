"""File operations on a campaign: finding SQLite's companion files, and creating or replacing it atomically."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ledger.errors import Locked, Refused
from ledger.store.failures import translated

COMPANION_SUFFIXES = ("-wal", "-shm", "-journal")
_RENAME_TRIES = 100


def companions(path: Path) -> list[Path]:
    """SQLite's files beside a database: a journal during a write, and the write-ahead log of an older release."""
    return [path.with_name(path.name + suffix) for suffix in COMPANION_SUFFIXES]


def followed(path: Path) -> Path:
    """The file itself, if this is a link to it."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def is_database(path: Path) -> bool:
    with translated(path), path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def is_marked_for_wal(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(20)[18:] == b"\2\2"


def stamp(path: Path) -> tuple[tuple[int, int, int], ...]:
    """It changes when a database is written to, replaced or removed, and is read without opening anything."""
    found = []
    for file in (path, companions(followed(path))[0]):
        with suppress(OSError):
            if (status := file.stat()).st_size:  # just reading an older campaign creates an empty write-ahead log
                found.append((status.st_ino, status.st_size, status.st_mtime_ns))
    return tuple(found)


def same_file(one: Path, other: Path) -> bool:
    """Compare inodes, or else paths. Some drives give inode 0, and FAT has none for an empty file."""
    with suppress(OSError):
        status = one.stat()
        if status.st_ino and status.st_size and os.path.samestat(status, other.stat()):
            return True
    return os.path.realpath(one) == os.path.realpath(other)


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
        set_aside(path)  # SQLite would replay a stale journal into the new file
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


def keep_private(draft: Path, like: Path) -> None:
    """Give a copy the original's permissions, and make sure that its owner can read and write it."""
    with suppress(OSError):  # some drives keep no modes
        draft.chmod(like.stat().st_mode & 0o666 | 0o600)


def spare_name(path: Path) -> Path:
    """An unused name under which to keep a database that is being replaced."""
    names = (path.with_name(f"{path.stem}.replaced-{n}{path.suffix}") for n in count(1))
    return next(name for name in names if not any(map(os.path.lexists, (name, *companions(name)))))


def set_aside(path: Path) -> Path:
    """Rename a database together with its companions, and return the new name."""
    kept = spare_name(path)
    for old, new in zip((path, *companions(path)), (kept, *companions(kept)), strict=True):
        if old.exists():
            _rename(old, new)
    return kept


def _rename(old: Path, new: Path) -> None:
    """Windows refuses while any program has the file open, as a prompt or a server has for a moment at a time."""
    for _ in range(_RENAME_TRIES):
        with suppress(PermissionError):
            old.rename(new)
            return
        time.sleep(0.02)
    raise Locked(
        f"{old} cannot be replaced: it is open in another program, or its folder is protected.",
        "Close that program, and try again.",
    )
