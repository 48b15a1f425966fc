"""The options that every writing command takes, defined once."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from cli.click_ext import Function, Shared, given_twice
from ledger.errors import Malformed

if TYPE_CHECKING:
    from ledger.entries import Marks

HELP = [
    ("--json", "Print one JSON value, as any command can."),
    ("--dry-run", "Show what would happen, and write nothing."),
    ("--force", "Override a refusal that is the GM's to waive."),
    ("--note TEXT", "Keep a remark with the entry."),
    ("--secret", "Leave the entry out of what players get."),
    ("--label WORD", "Name the entry, to refer to it later."),
    ("--ask", "Ask for every roll that was not typed."),
    ("--auto", "Ask nothing: the program rolls what was not typed."),
    ("--leave-unrolled", "Roll nothing: skip and flag what lacks dice."),
]
_CORRECTING = [
    ("--reason TEXT", "Why, for the record."),
    ("--cascade", "Also retract later entries that would name nothing."),
    ("--full", "Show every entry that changes, however many."),
]


class Common(NamedTuple):
    as_json: bool = False
    dry_run: bool = False
    force: bool = False
    note: str | None = None
    secret: bool = False
    label: str | None = None
    ask: bool = False
    auto: bool = False
    leave_unrolled: bool = False
    reason: str | None = None
    cascade: bool = False
    full: bool = False

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Common":
        common = cls(**{name: values[name] for name in cls._fields if name in values})
        if common.ask and common.auto:
            raise Malformed("--ask and --auto contradict each other.", "Give one of them.")
        return common

    def merged(self, other: "Common") -> "Common":
        """The options given before a correction's REF, with those given after it."""
        values = {}
        for name, mine, theirs in zip(self._fields, self, other, strict=True):
            if isinstance(mine, str) and isinstance(theirs, str) and mine != theirs:
                raise given_twice(f"--{name}", mine, theirs)
            values[name] = mine if isinstance(mine, str) else mine or theirs
        return Common.of(values)

    @property
    def changes_marks(self) -> bool:
        return self.label is not None or self.note is not None or self.secret

    @property
    def marks(self) -> "Marks":
        from ledger.entries import Marks

        return Marks(self.label, self.note or "", self.secret, self.force)

    @property
    def why(self) -> str:
        """For a row that is not a story entry, a note is a reason."""
        return self.reason or self.note or ""


def options(*, correcting: bool = False) -> list[click.Parameter]:
    return [_option(click.Option, *row) for row in _CORRECTING if correcting] + [_option(Shared, *row) for row in HELP]


def _option(cls: type[click.Option], usage: str, help: str) -> click.Parameter:
    flag, _, metavar = usage.partition(" ")
    return cls(
        [flag, "as_json"] if flag == "--json" else [flag], is_flag=not metavar, metavar=metavar or None, help=help
    )


def correcting(function: Function) -> Function:
    """Give a decorated command the shared options. Put it last, next to the function."""
    function.__click_params__ = options(correcting=True)[::-1]  # type: ignore[attr-defined]  # as click's own do
    return function
