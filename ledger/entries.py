"""What the log holds, as it is read: rows, the story's entries within them, and the ways to refer to one."""

import re
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from attrs import Factory
from msgspec import Raw

from ledger import codec, names
from ledger.commands import command_class
from ledger.engine.typed_dice import SET_ASIDE, Die
from ledger.errors import Damaged, Malformed
from ledger.model.events import Event
from ledger.model.frozen import record, replace
from ledger.model.state import Id, State
from ledger.model.vocabulary import FlagKind

if TYPE_CHECKING:
    from ledger.engine.command import Command

PLAY = "entry"
CORRECTIONS = ("retract", "reinstate", "amend", "insert", "accept")
MOVES = ("undo", "redo")


class Flag(NamedTuple):
    kind: FlagKind
    text: str


@record
class SidesNamed:
    """How one field of a command was typed, if it named a side. The command itself has the members."""

    field: str
    sides: tuple[str, ...]
    others: tuple[Id, ...] = ()  # named besides
    line: tuple[Id, ...] = ()  # those who need no part in it: on the first entry of a group's line, the whole group


@record
class Entry:
    """A story entry in one of its forms: the command as declared, its dice, and what came of them."""

    number: int
    at: str
    kind: str
    args: Raw
    outcome: Raw
    dice: tuple[Die, ...] = ()
    names: dict[Id, str] = Factory(dict)  # of everyone it mentions, as they were called then
    label: str | None = None
    note: str = ""
    secret: bool = False
    force: bool = False
    flags: tuple[Flag, ...] = ()
    accepted: bool = False
    retracted: bool = False
    absent: tuple[Id, ...] = ()  # named with others, but left out since a correction took them or their item away
    sides: tuple[SidesNamed, ...] = ()

    @property
    def command(self) -> "Command":
        declared = codec.decode(self.args, command_class(self.kind))
        return (declared.without(self.absent) or declared) if self.absent else declared

    @property
    def events(self) -> list[Event]:
        """Decoded each time that they are asked for. A retracted entry still has them, but they no longer count."""
        return self._decoded(codec.decode_events)

    @property
    def changing_events(self) -> list[Event]:
        return self._decoded(codec.decode_changing)

    def _decoded(self, decode: Callable[[Raw], list[Event]]) -> list[Event]:
        try:
            return decode(self.outcome)
        except codec.UNREADABLE:
            raise Damaged(self.number, "its events cannot be read") from None

    @property
    def dice_on_line(self) -> list[Die]:
        """Without those that a correction has set aside."""
        return [die for die in self.dice if die.index != SET_ASIDE]

    @property
    def in_doubt(self) -> bool:
        return bool(self.flags) and not (self.accepted or self.retracted)


@record
class Row:
    """One numbered row of the record: a story entry, a correction, or a move of the head."""

    format: int
    number: int
    kind: str
    prev: str  # the hash of the row before
    at: str
    by: str
    hash: str = ""
    reason: str = ""
    label: str | None = None

    # An entry or a correction becomes the head.
    parent: int | None = None
    target: int | None = None  # a correction's REF
    entries: tuple[Entry, ...] = ()  # for a correction: the entry corrected or inserted, then those restated

    joined: bool = False  # it was written by the same line as its parent, and is undone with it

    # Undo and redo move it.
    moved_to: int | None = None
    stepped: tuple[int, ...] = ()  # the rows undone or redone
    redo: tuple[int, ...] = ()  # the top of the redo stack, next first
    redo_below: int | None = None  # the row that holds the rest of it

    @property
    def head(self) -> int:
        """The head of the story once this row was written."""
        return self.moved_to or self.number


@record
class StoryState:
    """The game after some of the story, and the entries in it whose flags are open."""

    state: State
    flags: tuple[int, ...] = ()


@record
class Marks:
    """What any writing command may carry besides its own options."""

    label: str | None = None
    note: str = ""
    secret: bool = False
    force: bool = False

    def on(self, entry: Entry, unset: Collection[str] = ()) -> Entry:
        """The entry with these marks added to its own, other than those named in `unset`."""
        if unset:
            entry = replace(entry, **{mark: getattr(Marks(), mark) for mark in unset})
        return replace(
            entry,
            label=entry.label if self.label is None else read_label(self.label),
            note=names.clean_text(self.note, "The note") or entry.note,
            secret=bool(self.secret) or entry.secret,
            force=bool(self.force) or entry.force,
        )


Ref = int | str


def read_label(typed: str) -> str:
    label = names.clean_name(typed, "A label")
    if number_in(label) is not None or names.key(label) == "last" or " " in label:
        raise Malformed(f"'{label}' cannot be a label.", "Give one word that is neither a number nor `last`.")
    return label


def number_in(ref: Ref) -> int | None:
    found = re.fullmatch(r"#?([0-9]{1,18})", str(ref).strip())
    return int(found[1]) if found else None
