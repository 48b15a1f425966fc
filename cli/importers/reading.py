"""What the importers share: reading a file's bytes and text, and the result of reading characters from it."""

import locale
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from ledger import limits
from ledger.commands.recruits import Recruit
from ledger.errors import Refused

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CODE_PAGES = tuple(f"cp{number}" for number in range(1250, 1259))
_COMMONEST_PAGES = ("cp1252", "cp1250", "cp1251")
_UPLOADS: ContextVar[Mapping[str, bytes] | None] = ContextVar("uploads", default=None)


class Text(NamedTuple):
    content: str
    notes: tuple[str, ...]  # for the GM, if the encoding was not Unicode


class NoFilesHere(Refused):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"A page cannot name a file on this machine, such as {path}.",
            "Drop character files on the page, and download the report from More. For the rest, use a terminal.",
        )


@contextmanager
def only_uploads(uploads: Mapping[str, bytes]) -> Iterator[None]:
    """Meanwhile, and in this thread, these are the only files that there are to read."""
    token = _UPLOADS.set(uploads)
    try:
        yield
    finally:
        _UPLOADS.reset(token)


def _start_of(path: Path) -> bytes:
    """Enough to tell if it is too large."""
    if (uploads := _UPLOADS.get()) is not None:
        if str(path) not in uploads:
            raise NoFilesHere(path)
        return uploads[str(path)]
    if str(path) == "-":
        return sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    with path.open("rb") as file:
        return file.read(limits.FILE_BYTES + 1)


def read_bytes(path: Path) -> bytes:
    """`-` is standard input."""
    try:
        data = _start_of(path)
    except FileNotFoundError:
        raise Refused(f"There is no file {path}.", "Check the name, and the folder that you are in.") from None
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.", "Name a file that you can open.") from None
    if len(data) > limits.FILE_BYTES:
        raise Refused(f"{path} is larger than {limits.FILE_BYTES // 2**20} MB.", "Split it, or check the name.")
    return data


def decode(data: bytes, name: str) -> Text:
    """The text, with plain line endings, and without byte order marks or the Ctrl-Z that ends an old file."""
    import chardet

    # Windows saves in the system's code page, so trust that over a guess from the few accents in a roster.
    pages = [locale.getencoding()] if locale.getencoding() in _CODE_PAGES else _COMMONEST_PAGES
    found = chardet.detect(data.rstrip(b"\x1a"), include_encodings=(*_UNICODE, *pages), max_bytes=limits.FILE_BYTES)
    if encoding := found["encoding"]:
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding).rstrip("\x1a")
            if "\0" not in text:  # a crash or a failed copy leaves zeros in a file
                note = f"{name} was read as {encoding}. If a letter came out wrong, `undo`, and save it as UTF-8."
                text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
                return Text(text, () if encoding.lower() in _UNICODE else (note,))
    raise Refused(f"{name} is not a text file, or it is cut off.", "Save it again as plain text, in UTF-8.")


def read_text(path: Path) -> Text:
    return decode(read_bytes(path), str(path))


class Reading(NamedTuple):
    """A file's characters, and messages for the GM. Each of `to_finish` is a reason, then a command to paste."""

    recruits: tuple[Recruit, ...]
    notes: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    to_finish: tuple[str, ...] = ()
