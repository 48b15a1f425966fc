"""A file's bytes and its text, however it was saved."""

import sys
from contextlib import suppress
from pathlib import Path

from ledger import limits
from ledger.errors import Refused
from ledger.files import refuse_held

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)


def read_bytes(path: Path) -> bytes:
    """`-` is standard input."""
    refuse_held(path, "Name a session file, or a file of characters.")
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        else:
            with path.open("rb") as file:
                data = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise Refused(f"There is no file {path}.", "Check the name, and the folder that you are in.") from None
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.", "Name a file that you can open.") from None
    if len(data) > limits.FILE_BYTES:
        raise Refused(f"{path} is larger than {limits.FILE_BYTES // 2**20} MB.", "Split it, or check the name.")
    return data


def decode(data: bytes, name: str) -> str:
    """The text, with plain line endings, and without the byte order marks of files that were joined."""
    import chardet

    if encoding := chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=limits.FILE_BYTES)["encoding"]:
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if "\0" not in text:  # a crash or a failed copy leaves zeros in a file
                return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    raise Refused(f"{name} is not a text file, or it is cut off.", "Save it again as plain text, in UTF-8.")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))
