"""Which entries make the story at a head, in what order, and where the latest form of each is stored."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger.entries import CORRECTIONS, MOVES, PLAY, Entry
from ledger.errors import Damaged
from ledger.store.journal import Journal
from ledger.store.long_rows import Outline


class Place(NamedTuple):
    number: int
    source: int  # the row that holds its latest form


class RowPassed(NamedTuple):
    """One row on the way back from the head."""

    row: int
    untouched: bool  # no later correction reaches this far, so the story at this row is still how it begins
    places: list[Place]  # the entries that belong here, latest first: those inserted after it, then itself


def entry_at(journal: Journal, place: Place) -> Entry:
    entry = journal.entry(place.source, place.number)
    if entry is None:
        raise Damaged(place.source, f"it does not hold entry {place.number}")
    return entry


def backward(journal: Journal, head: int) -> Iterator[RowPassed]:
    """Walk from the head to the first entry, reading only as far as the caller goes."""

    def chain() -> Iterator[tuple[int, Outline | None]]:
        number: int | None = head
        while number:
            row = journal.outline(number)
            yield number, None if row.kind == PLAY else row
            number = row.parent

    return _steps(chain())


def entries_backward(journal: Journal, head: int) -> Iterator[Entry]:
    return (entry_at(journal, place) for step in backward(journal, head) for place in step.places)


def chain_to(journal: Journal, head: int) -> list[int]:
    """The rows from the first to the head. A row's parent is the head before it, so only moves need be read."""
    moves = {number: journal.row(number).head for number in journal.numbers_of(MOVES)}
    chain = []
    while head:
        chain.append(head)
        head = moves.get(head - 1, head - 1)
    return chain[::-1]


def places(journal: Journal, head: int) -> list[Place]:
    """The whole story in order, retracted entries included."""
    corrections = set(journal.numbers_of(CORRECTIONS))
    chain = ((n, journal.outline(n) if n in corrections else None) for n in reversed(chain_to(journal, head)))
    return [place for step in _steps(chain) for place in step.places][::-1]


def entries(journal: Journal, head: int) -> Iterator[Entry]:
    return (entry_at(journal, place) for place in places(journal, head))


def _steps(chain: Iterable[tuple[int, Outline | None]]) -> Iterator[RowPassed]:
    """`chain` runs from the head back, and gives an outline only for a correction."""
    sources: dict[int, int] = {}
    inserted: dict[int, list[int]] = {}  # after each entry, latest first, which is also story order
    reached = float("inf")
    for number, correction in chain:
        untouched = number < reached
        here = []
        if correction is None:
            waiting = [number]
            while waiting:
                each = waiting.pop()
                here.append(Place(each, sources.pop(each, each)))
                waiting += reversed(inserted.pop(each, ()))
        else:
            target = correction.target or 0
            reached = min(reached, target)
            for restated in correction.entry_numbers:
                sources.setdefault(restated, number)
            if correction.kind == "insert":
                inserted.setdefault(target, []).append(number)
        yield RowPassed(number, untouched, here[::-1])
