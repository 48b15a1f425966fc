"""The rows of the log, and the hash chain that links them."""

from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Raw

from ledger import codec
from ledger.entries import CORRECTIONS, MOVES, PLAY, Row
from ledger.errors import Damaged, StorageError
from ledger.model.events.base import Event
from ledger.model.frozen import replace

FORMAT = 3
_Numbered = TypeVar("_Numbered", Row, "_Link")


def _seal(body: bytes | memoryview) -> bytes:
    return b'{"hash":"%b",' % sha256(body).hexdigest().encode()


SEAL_BYTES = len(_seal(b""))


class Sealed(NamedTuple):
    """A row's stored bytes: a JSON object whose first member is the SHA-256 of all the bytes after that member."""

    number: int
    kind: str
    data: bytes

    @classmethod
    def of(cls, row: Row) -> "Sealed":
        body = codec.encode(row)[1:]
        return cls(row.number, row.kind, _seal(body) + body)

    def open(self) -> Row:
        row = unseal(self.number, self.data)
        if row.kind != self.kind:
            raise Damaged(self.number, "it is filed under the wrong kind")
        return row


def unseal(number: int, data: bytes) -> Row:
    return _decoded(number, data, _of_any_format)


class _Link(msgspec.Struct):
    number: int
    prev: str
    hash: str


def check_hashes(chain: Iterable[bytes]) -> None:
    """Check that rows are as they were written, and follow one another. It is quick, since no entry is decoded."""
    before = ""
    for number, data in enumerate(chain, 1):
        link = _decoded(number, data, lambda sealed: codec.decode(sealed, _Link))
        _require_after(link, before)
        before = link.hash


def _require_after(row: Row | _Link, before: str) -> None:
    if row.prev != before:
        raise Damaged(row.number, "it does not follow from the entry before it")


def _decoded(number: int, data: bytes, decode: Callable[[bytes], _Numbered]) -> _Numbered:
    if not isinstance(data, bytes) or not data.startswith(_seal(memoryview(data)[SEAL_BYTES:])):
        raise Damaged(number, "its bytes no longer match its hash")
    try:
        row = decode(data)
    except codec.UNREADABLE as error:
        raise Damaged(number, f"it cannot be read ({error})") from None
    if row.number != number:
        raise Damaged(number, f"entry {row.number} stands in its place")
    return row


def _of_any_format(data: bytes) -> Row:
    """An older row keeps its own `format` and `hash`, and has its entries in today's shapes."""
    if data.startswith(b'"format":%d,' % FORMAT, SEAL_BYTES):
        return codec.decode(data, Row)
    from ledger.store.upcasts import upcast

    require_known(msgspec.json.decode(codec.decode(data, dict[str, Raw])["format"]))
    row = codec.decode(data, Row)
    return replace(row, entries=tuple(upcast(entry, row.format) for entry in row.entries))


def require_known(version: int) -> None:
    if version > FORMAT:
        raise StorageError(
            f"This campaign is in format {version}, and this heroledger reads only up to format {FORMAT}.",
            "Upgrade heroledger. The campaign has not been touched.",
        )


def check_link(row: Row, before: Row | None) -> list[Event]:
    """Check that a row follows from the one before it, and that all of it decodes. Returns its last entry's events."""
    _require_after(row, before.hash if before else "")
    if row.kind in MOVES:
        sound = before is not None and all(0 < n < row.number for n in (row.moved_to or 0, *row.redo, *row.stepped))
    else:
        aimed = row.kind == PLAY or (row.kind in CORRECTIONS and 1 < (row.target or 0) < row.number)
        sound = aimed and bool(row.entries) and row.parent == (before.head if before else None)
    if not sound:
        raise Damaged(row.number, "it points at the wrong entries")
    events: list[Event] = []
    try:
        for entry in row.entries:
            _, events = entry.command, entry.events
    except codec.UNREADABLE as error:
        raise Damaged(row.number, f"it cannot be read ({error})") from None
    return events
