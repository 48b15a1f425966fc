"""The rows of the log, and the hash chain that links them."""

from hashlib import sha256
from typing import NamedTuple

import msgspec
from msgspec import Raw

from ledger import codec
from ledger.entries import CORRECTIONS, MOVES, PLAY, Row
from ledger.errors import Damaged, StorageError
from ledger.model.events.base import Event
from ledger.model.frozen import replace
from ledger.store.upcasts import upcast

FORMAT = 2


def _seal(body: bytes | memoryview) -> bytes:
    return b'{"hash":"%b",' % sha256(body).hexdigest().encode()


_BODY = len(_seal(b""))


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
    if not isinstance(data, bytes) or not data.startswith(_seal(memoryview(data)[_BODY:])):
        raise Damaged(number, "its bytes no longer match its hash")
    try:
        row = codec.decode(data, Row) if data.startswith(b'"format":%d,' % FORMAT, _BODY) else _of_another_format(data)
    except codec.UNREADABLE as error:
        raise Damaged(number, f"it cannot be read ({error})") from None
    if row.number != number:
        raise Damaged(number, f"entry {row.number} stands in its place")
    return row


def _of_another_format(data: bytes) -> Row:
    """It keeps its own `format` and `hash`, and has its entries in today's shapes."""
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
    if row.prev != (before.hash if before else ""):
        raise Damaged(row.number, "it does not follow from the entry before it")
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
