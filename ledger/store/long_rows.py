"""Small stand-ins for long rows. A deep correction restates thousands of entries, and its row runs to megabytes."""

import zlib
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import msgspec

from ledger import codec
from ledger.entries import Entry, Row

LONG = 32_000
"""A row of more bytes than this is long. The journal keeps only one long row decoded."""
_CHUNK = 32


class Outline(NamedTuple):
    """All that the order of the story depends on."""

    kind: str
    head: int
    parent: int | None
    target: int | None
    entry_numbers: Sequence[int]

    @classmethod
    def of(cls, row: Row) -> "Outline":
        return cls(row.kind, row.head, row.parent, row.target, array("q", [entry.number for entry in row.entries]))


class PackedEntries:
    """A row's entries, compressed a few at a time, so that any one is found without decoding the rest."""

    def __init__(self, row: Row) -> None:
        entries = sorted(row.entries, key=attrgetter("number"))
        chunks = [entries[at : at + _CHUNK] for at in range(0, len(entries), _CHUNK)]
        self._firsts = [chunk[0].number for chunk in chunks]
        self._chunks = [zlib.compress(msgspec.json.encode(chunk), 1) for chunk in chunks]
        self._unpacked: dict[int, Entry] = {}

    def get(self, number: int) -> Entry | None:
        if number not in self._unpacked:
            chunk = zlib.decompress(self._chunks[bisect_right(self._firsts, number) - 1])
            self._unpacked = {entry.number: entry for entry in codec.decode(chunk, list[Entry])}
        return self._unpacked.get(number)
