"""What became of each row of the record, and the forms that an entry has had."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ledger.entries import CORRECTIONS, MOVES, Entry, Row
from ledger.store.journal import Journal
from ledger.story.order import Place

_FATES = {"undo": "Undone", "redo": "Redone", "retract": "Retracted", "reinstate": "Reinstated"}
_FATES |= {"amend": "Amended", "accept": "Accepted"}


class Fate(NamedTuple):
    what: str
    row: int
    at: str
    reason: str


def fates(journal: Journal) -> dict[int, list[Fate]]:
    """For each row that a later one struck out, changed or brought back: which, when and why."""
    found: dict[int, list[Fate]] = defaultdict(list)
    for row in map(journal.row, journal.numbers_of((*CORRECTIONS, *MOVES))):
        touched = {entry.number: "Retracted" if entry.retracted else "Restated" for entry in row.entries[1:]}
        if row.kind in _FATES:
            touched |= dict.fromkeys(row.stepped or (row.target or 0,), _FATES[row.kind])
        for number, what in touched.items():
            found[number].append(Fate(what, row.number, row.at, row.reason))
    return found


def forms(journal: Journal, head: int, number: int) -> list[tuple[Row, Entry]]:
    """Each form that an entry of the story has had, oldest first, with the row that gave it."""
    found = []
    while head >= number:
        row = journal.row(head)
        found += [(row, entry) for entry in row.entries if entry.number == number]
        head = row.parent or 0
    return found[::-1]


def rows_about(journal: Journal, places: Sequence[Place]) -> set[int]:
    """A stretch of the story, whatever else was entered meanwhile, and whatever later corrected it."""
    inside = {place.number for place in places}
    played = [number for number in inside if journal.row(number).target is None] or [places[0].number]
    meanwhile = range(min(played), (journal.tip if journal.head in inside else max(played)) + 1)
    for row in map(journal.row, journal.numbers_of((*CORRECTIONS, *MOVES))):
        if not inside.isdisjoint((*row.stepped, row.target)):
            inside.add(row.number)
    return inside.union(meanwhile)
