"""Snapshots: the state at one row, keyed by that row's number and hash, so that none ever goes stale."""

import zlib
from hashlib import sha256

from ledger.record import record
from ledger.state import State
from ledger.store import codec
from ledger.store.database import StoredSnapshot
from ledger.store.rows import Row

SCHEMA = 1
"""Raise it whenever `State` changes shape: snapshots of any other are ignored."""
EVERY = 32


@record
class Standing:
    """The game after some of the story, and the entries in it whose flags are open."""

    state: State
    flags: tuple[int, ...] = ()


def _seal(row: Row, data: bytes) -> str:
    return f"{SCHEMA}:{sha256(row.hash.encode() + data).hexdigest()}"


def freeze(standing: Standing, row: Row) -> StoredSnapshot:
    data = zlib.compress(codec.encode(standing), 1)
    return StoredSnapshot(row.number, _seal(row, data), data)


def thaw(snapshot: StoredSnapshot, row: Row) -> Standing | None:
    """None if it is damaged, of another schema, or of another log."""
    try:
        if snapshot.seal == _seal(row, snapshot.data):
            return codec.decode(zlib.decompress(snapshot.data), Standing)
    except (zlib.error, *codec.UNREADABLE):
        pass
    return None
