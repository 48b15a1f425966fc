"""Which entries have been corrected, and why. It is for the GM only."""

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from ledger.entries import CORRECTIONS, Row

_DONE = {"amend": "Amended", "insert": "Inserted", "retract": "Retracted", "reinstate": "Reinstated"}
_DONE |= {"accept": "Accepted"}


class _Change(NamedTuple):
    row: int
    kind: str
    entry: int  # the one that it corrected or inserted
    reason: str
    restated: frozenset[int]  # the later entries that changed as a result


class CorrectionNote(NamedTuple):
    words: str
    reason: str


class Corrected(NamedTuple):
    changes: tuple[_Change, ...] = ()  # oldest first
    undone: frozenset[int] = frozenset()

    def after(self, rows: Iterable[Row]) -> "Corrected":
        """With some more rows of the record. Only corrections, undos and redos matter."""
        added, undone = [], set(self.undone)
        for row in rows:
            if row.kind in CORRECTIONS:
                own, *later = (entry.number for entry in row.entries)
                added.append(_Change(row.number, row.kind, own, row.reason, frozenset(later)))
            elif row.kind == "undo":
                undone.update(row.stepped)
            elif row.kind == "redo":
                undone.difference_update(row.stepped)
        return Corrected((*self.changes, *added), frozenset(undone))

    def notes(self, entry: int) -> list[CorrectionNote]:
        """Each correction of this entry, and the latest of another entry that changed it. Oldest first."""
        since = takewhile(lambda each: each.row >= entry, reversed(self.changes))
        standing = [each for each in since if each.row not in self.undone]
        indirect = next((each for each in standing if entry in each.restated), None)
        return [_note(each, entry) for each in reversed(standing) if each.entry == entry or each is indirect]

    def reasons(self) -> dict[int, str]:
        """All that was said of each entry when it was corrected."""
        said: dict[int, str] = {}
        for each in self.changes:
            if each.reason and each.row not in self.undone:
                said[each.entry] = f"{said.get(each.entry, '')} {each.reason}"
        return said

    def entry_of(self, row: int) -> int:
        """The entry that a correction is about. Any other row stands for itself."""
        return next((each.entry for each in self.changes if each.row == row), row)


def _note(change: _Change, entry: int) -> CorrectionNote:
    done = _DONE[change.kind]
    if change.entry != entry:
        return CorrectionNote(f"Changed when #{change.entry} was {done.lower()}", change.reason)
    return CorrectionNote(f"{done} later" if change.row == entry else f"{done} by #{change.row}", change.reason)
