"""The campaign files that this process has open.

On POSIX systems, closing any handle on a file drops all the process's locks on it. So merely reading an open
campaign as an ordinary file lets the next program to finish with it delete the write-ahead log under us.
"""

from pathlib import Path
from weakref import WeakSet

from ledger.errors import Refused, StorageError
from ledger.store.sqlite_file import companions

Identity = tuple[int, int]


def identity(path: Path) -> Identity | None:
    """The same for all the names of one file. None if there is no file, or its number cannot tell it from others.

    Some drives give every file the number 0. FAT numbers a file by where its data starts, so an empty one has none.
    """
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_ino and status.st_size else None


def same_file(one: Path, other: Path) -> bool:
    found = identity(one)
    return one.resolve() == other.resolve() or (found is not None and found == identity(other))


class Hold:
    """A campaign's files, as they were when it was opened."""

    def __init__(self, path: Path) -> None:
        self._name, self._file = path, path.resolve()
        self._log, self._log_index, _ = companions(self._file)
        self._held = {self._file: identity(self._file)}
        self.include_log()
        _HOLDS.add(self)

    def include_log(self) -> None:
        """A backup gets its write-ahead log at the first write. The log is often empty, so only its name is held."""
        if self._log not in self._held and self._log.exists() and self._log_index.exists():
            self._held |= {self._log: None, self._log_index: identity(self._log_index)}

    def release(self) -> None:
        _HOLDS.discard(self)

    def covers(self, path: Path) -> bool:
        found = identity(path)
        return path.resolve() in self._held or (found is not None and found in self._held.values())

    def log_size(self) -> int:
        try:
            return self._log.stat().st_size
        except OSError:
            return 0

    def is_replaced(self) -> bool:
        """Whether another file now has the campaign's name, and so shares its write-ahead log."""
        held = self._held[self._file]
        return held is not None and identity(self._file) not in (held, None)

    def require_open(self) -> None:
        if self not in _HOLDS:
            raise StorageError(f"{self._name} has been closed.", "Open it again.")

    def require_not_replaced(self) -> None:
        if self.is_replaced():
            raise self._moved()

    def require_intact(self) -> None:
        """What is written to a file that has lost its name would be acknowledged, and then lost."""
        for file, held in self._held.items():
            if not file.exists() or (held is not None and identity(file) != held):
                raise self._moved()

    def _moved(self) -> StorageError:
        return StorageError(
            f"{self._name} was moved, replaced or copied while it was open, so nothing was written.",
            "Close it and open it again. `hero backup` makes a copy safely.",
        )


_HOLDS: WeakSet[Hold] = WeakSet()


def refuse_held(path: Path, hint: str) -> None:
    """Call this before opening any file that a user has named."""
    if any(hold.covers(path) for hold in list(_HOLDS)):
        raise Refused(f"{path} is the campaign's own file.", hint)
