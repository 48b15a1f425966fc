"""Undo and redo: moving the head along the parent chain, as in git."""

from typing import NamedTuple

from ledger import limits
from ledger.errors import Refused
from ledger.store.journal import Journal


class HeadMove(NamedTuple):
    """The fields of an undo's or a redo's row."""

    moved_to: int
    stepped: tuple[int, ...]
    redo: tuple[int, ...]
    redo_below: int | None


def undo(journal: Journal, steps: int) -> HeadMove:
    """A step is one line, which for a group is several rows."""
    head, stepped = journal.head, list[int]()
    for taken in range(limits.within("--steps", steps, 1)):
        joined = True
        while joined:
            row = journal.row(head)
            if row.parent is None:
                raise _too_far("undo", taken, "Entry 1 starts the campaign, and stays.")
            stepped.append(head)
            head, joined = row.parent, row.joined
    last = journal.row(journal.tip)
    return HeadMove(head, tuple(stepped), tuple(reversed(stepped)), last.number if last.redo else None)


def redo(journal: Journal, steps: int) -> HeadMove:
    last = journal.row(journal.tip)
    stack, below, stepped = last.redo, last.redo_below, list[int]()
    for taken in range(limits.within("--steps", steps, 1)):
        if not stack:
            raise _too_far("redo", taken, "`redo` follows `undo`, and any new entry ends the chance.")
        rows = next((n for n in range(1, len(stack)) if not journal.row(stack[n]).joined), len(stack))
        stepped += stack[:rows]
        stack = stack[rows:]
        if not stack and below:
            stack, below = journal.row(below).redo, journal.row(below).redo_below
    return HeadMove(stepped[-1], tuple(stepped), stack, below)


def _too_far(verb: str, possible: int, hint: str) -> Refused:
    if possible:
        return Refused(
            f"There {'is' if possible == 1 else 'are'} only {possible} to {verb}.", f"Give --steps {possible}."
        )
    return Refused(f"There is nothing to {verb}.", hint)
