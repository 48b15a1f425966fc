"""What every event has: a permanent `kind`, and the values that it changed."""

from typing import ClassVar, NamedTuple

from attrs import field

from ledger.model.frozen import record
from ledger.model.state import Id

Value = bool | int | str | tuple[str | tuple[int | str, ...], ...] | None
CAMPAIGN = ""


class Change(NamedTuple):
    """One field of a `Character`, or of the `State` where `who` is `CAMPAIGN`."""

    who: Id
    field: str
    old: Value
    new: Value


KINDS: dict[str, type["Event"]] = {}


@record
class Event:
    kind: ClassVar[str] = ""
    derived: ClassVar[tuple[str, ...]] = ()  # properties that are public as its fields are, but are not stored
    private: ClassVar[tuple[str, ...]] = ()  # fields that are stored, and are not public
    changes: tuple[Change, ...] = field(default=(), kw_only=True)

    def __init_subclass__(cls) -> None:
        KINDS[cls.kind] = cls


@record
class Noted(Event):
    kind = "note"
    text: str


@record
class Warned(Event):
    kind = "warning"
    text: str


@record
class Forced(Event):
    """A refusal that was overridden."""

    kind = "forced"
    text: str
