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
    """The same for all the names of one file. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


class Hold:
    """A campaign's files, as they were when it was opened."""

    def __init__(self, path: Path) -> None:
        self._path = path
        found = ((file, identity(file)) for file in (path.resolve(), *companions(path.resolve())[:2]))
        self.files = {file: held for file, held in found if held}
        _HOLDS.add(self)

    def release(self) -> None:
        _HOLDS.discard(self)

    def require_open(self) -> None:
        if self not in _HOLDS:
            raise StorageError(f"{self._path} has been closed.", "Open it again.")

    def require_intact(self) -> None:
        """What is written to a file that has lost its name would be acknowledged, and then lost."""
        if any(identity(file) != held for file, held in self.files.items()):
            raise StorageError(
                f"{self._path} was moved, replaced or copied while it was open, so nothing was written.",
                "Close it and open it again. `hero backup` makes a copy safely.",
            )


_HOLDS: WeakSet[Hold] = WeakSet()


def refuse_held(path: Path, hint: str) -> None:
    """Call this before opening any file that a user has named."""
    wanted = identity(path)
    if any(wanted in hold.files.values() for hold in _HOLDS):
        raise Refused(f"{path} is the campaign's own file.", hint)
