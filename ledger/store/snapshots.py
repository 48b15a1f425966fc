"""Snapshots: the state at one row, keyed by that row's number and hash, so that none ever goes stale."""

import zlib
from hashlib import sha256

from ledger import codec
from ledger.entries import Row, StoryState
from ledger.store.database import StoredSnapshot

SCHEMA = 2
"""Raise it whenever `State` changes shape: snapshots of any other are ignored."""
EVERY = 32


def _seal(row: Row, data: bytes) -> str:
    return f"{SCHEMA}:{sha256(row.hash.encode() + data).hexdigest()}"


def freeze(story_state: StoryState, row: Row) -> StoredSnapshot:
    data = zlib.compress(codec.encode(story_state), 1)
    return StoredSnapshot(row.number, _seal(row, data), data)


def thaw(snapshot: StoredSnapshot, row: Row) -> StoryState | None:
    """None if it is damaged, of another schema, or of another log."""
    try:
        if snapshot.seal == _seal(row, snapshot.data):
            return codec.decode(zlib.decompress(snapshot.data), StoryState)
    except (zlib.error, *codec.UNREADABLE):
        pass
    return None
