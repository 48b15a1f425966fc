"""Writing a file that the GM asked for, whole or not at all, and never over a campaign."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ledger import files
from ledger.errors import Refused


@contextmanager
def _refusing_if_in_use(path: Path) -> Iterator[None]:
    """Windows denies access to a file that another program has open, just as to one that is protected."""
    try:
        yield
    except PermissionError:
        raise Refused(
            f"{path} cannot be replaced: it is open in another program, such as a spreadsheet, or it is protected.",
            "Close it there and try again, or choose another name for the output.",
        ) from None


@contextmanager
def replacing(path: Path, campaign: Path) -> Iterator[BinaryIO]:
    if path.exists() and not (path.is_file() or path.is_dir()):  # a pipe or a device
        with path.open("wb") as stream:
            yield stream
        return
    path = Path(os.path.realpath(path))
    if path.is_dir():
        raise Refused(f"{path} is a folder.", "Give the name of a file.")
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}.", "Make it first, or choose another place.")
    with _refusing_if_in_use(path):
        files.refuse_database(path, campaign)
    with files.drafted(path) as draft:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with _refusing_if_in_use(path):
            draft.replace(path)
