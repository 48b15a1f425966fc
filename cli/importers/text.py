"""A file's bytes and its text, however it was saved."""

import codecs
import sys
from pathlib import Path

from ledger import limits
from ledger.errors import Refused
from ledger.store import open_files

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_bytes(path: Path) -> bytes:
    """`-` is standard input."""
    open_files.refuse_held(path, "Name a session file, or a file of characters.")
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
    """Go by a byte order mark, then by where the zero bytes are, then try UTF-8, then Windows-1252."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    head = data[:2000]
    if encoding is None and head.count(0) > len(head) // 8:
        encoding = "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
    for attempt in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            text = data.decode(attempt)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    raise Refused(f"{name} is not a text file, or it is cut off.", "Save it again as plain text, in UTF-8.")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))
