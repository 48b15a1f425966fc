"""The campaign as a file among others: its companions, and giving it a name all at once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ledger.errors import Refused
from ledger.store.failures import translated

COMPANION_SUFFIXES = ("-wal", "-shm", "-journal")


def companions(path: Path) -> list[Path]:
    """The files that SQLite keeps beside a database that is open, or was not closed."""
    return [path.with_name(path.name + suffix) for suffix in COMPANION_SUFFIXES]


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
