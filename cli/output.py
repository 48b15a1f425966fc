"""Writing a file that the GM asked for, whole or not at all, and never over a campaign."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ledger.errors import Refused
from ledger.store import open_files, sqlite_file


def _require_safe(path: Path, campaign: Path) -> None:
    hint = "Choose another name for the output."
    if path.is_dir():
        raise Refused(f"{path} is a folder.", "Give the name of a file.")
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}.", "Make it first, or choose another place.")
    beside = path.name.endswith(("-wal", "-shm", "-journal")) and path.with_name(path.name.rsplit("-", 1)[0]).exists()
    if beside or path == campaign.resolve() or (path.exists() and campaign.exists() and path.samefile(campaign)):
        raise Refused(f"{path} is a campaign's own file, and is never overwritten.", hint)
    open_files.refuse_held(path, hint)
    if path.is_file():
        with path.open("rb") as file:
            if file.read(16) == b"SQLite format 3\0":
                raise Refused(f"{path} is a campaign or another database, and is never overwritten.", hint)


@contextmanager
def replacing(path: Path, campaign: Path) -> Iterator[BinaryIO]:
    if path.exists() and not (path.is_file() or path.is_dir()):  # a pipe or a device
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    _require_safe(path, campaign)
    with sqlite_file.drafted(path) as draft:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
