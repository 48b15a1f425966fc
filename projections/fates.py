"""What became of each row of the record, and the forms that an entry has had."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from ledger import codec
from ledger.entries import CORRECTIONS, MOVES, Entry, Row
from ledger.store.journal import Journal
from ledger.story.order import Place

_FATES = {"undo": "Undone", "redo": "Redone", "retract": "Retracted", "reinstate": "Reinstated"}
_FATES |= {"amend": "Amended", "accept": "Accepted"}


class RowFate(NamedTuple):
    what: str
    row: int
    at: str
    reason: str


def fates(journal: Journal) -> dict[int, list[RowFate]]:
    """For each row that a later one struck out, changed or brought back: which, when and why."""
    found: dict[int, list[RowFate]] = defaultdict(list)
    for later in journal.numbers_of((*CORRECTIONS, *MOVES)):
        for number, fate in _fates_from(journal.row(later)).items():
            found[number].append(fate)
    return found


def _fates_from(row: Row) -> dict[int, RowFate]:
    touched = {entry.number: "Retracted" if entry.retracted else "Restated" for entry in row.entries[1:]}
    if row.kind in _FATES:
        touched |= dict.fromkeys(row.stepped or (row.target or 0,), _FATES[row.kind])
    shared = {what: RowFate(what, row.number, row.at, row.reason) for what in set(touched.values())}
    return {number: shared[what] for number, what in touched.items()}


def forms(journal: Journal, head: int, number: int) -> list[tuple[Row, Entry]]:
    """Each form that an entry of the story has had, oldest first, with the row that gave it.

    Of its entries, each row keeps only the first: a deep correction holds thousands.
    """
    found = []
    while head >= number:
        outline = journal.outline(head)
        if number in outline.entry_numbers:
            found.append(_form_in(journal.row(head), number))
        head = outline.parent or 0
    return found[::-1]


def _form_in(row: Row, number: int) -> tuple[Row, Entry]:
    form = next(entry for entry in row.entries if entry.number == number)
    return attrs.evolve(row, entries=(_detached(row.entries[0]),)), _detached(form)


def _detached(entry: Entry) -> Entry:
    """A decoded entry is a view of its row's bytes, and keeps them all in memory. This copy does not."""
    return codec.decode(codec.encode(entry), Entry)


def rows_about(journal: Journal, places: Sequence[Place]) -> set[int]:
    """A stretch of the story, whatever else was entered meanwhile, and whatever later corrected it."""
    inside = {place.number for place in places}
    played = [number for number in inside if journal.outline(number).target is None] or [places[0].number]
    meanwhile = range(min(played), (journal.tip if journal.head in inside else max(played)) + 1)
    for row in map(journal.row, journal.numbers_of((*CORRECTIONS, *MOVES))):
        if not inside.isdisjoint((*row.stepped, row.target)):
            inside.add(row.number)
    return inside.union(meanwhile)
