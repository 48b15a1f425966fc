"""Snapshots: the state at one row, keyed by that row's number and hash, so that none ever goes stale."""

import zlib
from collections.abc import Iterator, Mapping
from functools import cached_property
from hashlib import sha256

from ledger import codec
from ledger.entries import Row, StoryState
from ledger.model.frozen import replace
from ledger.model.state import Character, Id
from ledger.store.database import StoredSnapshot

SCHEMA = 3
"""Raise it whenever `State` changes shape: snapshots of any other are ignored."""
EVERY = 32
UNREADABLE = (zlib.error, *codec.UNREADABLE)
Bestiary = Mapping[Id, Character]


class _Unopened(Bestiary):
    """A bestiary that is decoded when it is first read, since most commands have no use for it."""

    def __init__(self, data: bytes) -> None:
        self._json = zlib.decompress(data)

    @cached_property
    def _held(self) -> dict[Id, Character]:
        return codec.decode(self._json, dict[Id, Character])

    def __getitem__(self, who: Id) -> Character:
        return self._held[who]

    def __iter__(self) -> Iterator[Id]:
        return iter(self._held)

    def __len__(self) -> int:
        return len(self._held)


class _LatestBestiary:
    """The bestiary is large and seldom changes, so the last one that was packed or unpacked is remembered."""

    def __init__(self) -> None:
        self._pair: tuple[Bestiary, bytes] = {}, b""

    def packed(self, bestiary: Bestiary) -> bytes:
        known, data = self._pair
        if known is not bestiary and list(known.items()) != list(bestiary.items()):
            data = zlib.compress(codec.encode(dict(bestiary))) if bestiary else b""
            self._pair = dict(bestiary), data
        return data

    def unpacked(self, data: bytes) -> Bestiary:
        bestiary, known = self._pair
        if known != data:
            bestiary = _Unopened(data) if data else {}
            self._pair = bestiary, data
        return bestiary


_latest = _LatestBestiary()


def pack(story_state: StoryState) -> bytes:
    """Two compressed JSON objects, end to end: all but the bestiary, and then the bestiary, if there is one."""
    state = story_state.state
    rest = codec.encode(replace(story_state, state=replace(state, bestiary={})))
    return zlib.compress(rest, 1) + _latest.packed(state.bestiary)


def unpack(data: bytes) -> StoryState:
    reader = zlib.decompressobj()
    story_state = codec.decode(reader.decompress(data), StoryState)
    if not reader.eof:
        raise zlib.error("it is cut short")
    return replace(story_state, state=replace(story_state.state, bestiary=_latest.unpacked(reader.unused_data)))


def _seal(row: Row, data: bytes) -> str:
    return f"{SCHEMA}:{sha256(row.hash.encode() + data).hexdigest()}"


def freeze(story_state: StoryState, row: Row) -> StoredSnapshot:
    data = pack(story_state)
    return StoredSnapshot(row.number, _seal(row, data), data)


def thaw(snapshot: StoredSnapshot, row: Row) -> StoryState | None:
    """None if it is damaged, of another schema, or of another log."""
    try:
        if snapshot.seal == _seal(row, snapshot.data):
            return unpack(snapshot.data)
    except UNREADABLE:
        pass
    return None


def is_of_this_schema(snapshot: StoredSnapshot) -> bool:
    return str(snapshot.seal).startswith(f"{SCHEMA}:")


def holds(snapshot: StoredSnapshot, story_state: StoryState, row: Row) -> bool:
    """Whether a snapshot has this state. Bytes are compared first, but can differ between builds of zlib."""
    return snapshot == freeze(story_state, row) or thaw(snapshot, row) == story_state
