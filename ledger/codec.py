"""Records to JSON and back. Only the closed tables of event and command names decide what is built."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

import attrs
import msgspec
from msgspec import Raw

from ledger.model.events import KINDS, Event
from ledger.model.evolve import RESHAPING
from ledger.model.state import Rules

T = TypeVar("T")
_PLAIN = (str, int)


@cache
def _fields(cls: type) -> tuple[tuple[str, Any], ...] | None:
    """A record's fields, each with the value at which it is left out. The rules are always spelled in full."""
    if not attrs.has(cls):
        return None
    return tuple((field.name, attrs.NOTHING if cls is Rules else field.default) for field in attrs.fields(cls))


def pack(value: Any) -> Any:
    """Records as dictionaries, without the fields that are at their defaults."""
    cls = value.__class__
    if cls is tuple:
        return [pack(item) for item in value] if value and _fields(value[0].__class__) is not None else value
    if cls is dict:
        return {key: pack(item) for key, item in value.items()}
    fields = _fields(cls)
    if fields is None:
        return value
    held, packed = value.__dict__, {}
    for name, default in fields:
        item = held[name]
        if item is not default and item != default:
            packed[name] = item if isinstance(item, _PLAIN) else pack(item)
    return packed


def encode(value: object) -> bytes:
    return msgspec.json.encode(pack(value))


_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)


def decode(data: bytes | Raw, cls: type[T]) -> T:
    decoded: T = _decoder(cls).decode(data)
    return decoded


def encode_events(events: Iterable[Event]) -> Raw:
    return Raw(msgspec.json.encode([(event.kind, pack(event)) for event in events]))


split_events = msgspec.json.Decoder(list[tuple[str, Raw]]).decode


def decode_events(data: Raw) -> list[Event]:
    # msgspec cannot decode a union of attrs classes, so each event is stored beside its kind.
    return [_decoder(KINDS[kind]).decode(fields) for kind, fields in split_events(data)]


def decode_changing(data: Raw) -> list[Event]:
    """Only what a fold needs. Most events change nothing, and of most others it needs only their `changes`."""
    return [
        _decoder(Event if kind in KINDS and kind not in RESHAPING else KINDS[kind]).decode(fields)
        for kind, fields in split_events(data)
        if kind in RESHAPING or b'"changes"' in bytes(fields)
    ]


UNREADABLE = (msgspec.MsgspecError, LookupError, TypeError, ValueError, RecursionError)
"""What decoding and folding raise when given bytes that this program did not write."""
