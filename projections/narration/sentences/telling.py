"""What a function that tells one kind of event is given, and what it returns."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.state import Id


class Telling(Struct, frozen=True):
    names: Mapping[Id, str]
    events: Sequence[ev.Event]


@record
class About:
    """Said of one character. When the same is said of several in a row, it is said once."""

    name: str
    text: str


Said = str | About | None
"""A `Line` will do for the `str`, to make some words stand out. None says nothing."""
Teller = Callable[[Any, Telling], Said]
TELLERS: dict[str, Teller] = {}


def tells(*kinds: type[ev.Event]) -> Callable[[Teller], None]:
    return lambda teller: TELLERS.update({kind.kind: teller for kind in kinds})


def new_value(event: ev.Event, field: str) -> Any:
    return next((change.new for change in event.changes if change.field == field), None)
