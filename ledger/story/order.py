"""The story at a head: its entries in order, where the latest form of each is, and which one a REF means."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from ledger import names
from ledger.entries import CORRECTIONS, MOVES, PLAY, Entry, Ref, number_in
from ledger.errors import Damaged, Refused
from ledger.store.journal import Journal, Outline


class Place(NamedTuple):
    number: int
    source: int  # the row that holds its latest form


class RowPassed(Struct, frozen=True):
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
    moves = {row.number: row.head for row in journal.moves()}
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


def find(journal: Journal, head: int, ref: Ref, *, retracted: bool = False) -> Entry:
    """An entry of the story in its latest form. With `retracted`, `last` is the last retracted one."""
    number = number_in(ref)
    if number is not None:
        return _by_number(journal, head, number)
    wanted, labels = names.key(str(ref)), []
    for entry in entries_backward(journal, head):
        if entry.retracted == retracted if wanted == "last" else names.key(entry.label or "") == wanted != "":
            return entry
        if entry.label:
            labels.append(entry.label)
    if wanted == "last":
        raise Refused("No entry is retracted.", "`redo` brings back what `undo` took away.")
    hint = f"{names.suggest(wanted, labels)} A REF is an entry's number, its label or `last`; `hero log` shows them."
    raise Refused(f"No entry in the story is labelled '{ref}'.", hint.strip())


def _by_number(journal: Journal, head: int, number: int) -> Entry:
    if not 1 <= number <= journal.tip:
        raise Refused(f"There is no entry {number}: the last is {journal.tip}.", "`hero log` shows the numbers.")
    row = journal.outline(number)
    if row.kind in MOVES:
        what = "an undo" if row.kind == "undo" else "a redo"
        raise Refused(f"Entry {number} is {what}, not part of the story.", "`undo` and `redo` reverse each other.")
    if row.kind not in (PLAY, "insert"):
        raise Refused(
            f"Entry {number} is a correction ({row.kind} {row.target}), not part of the story.",
            f"Name entry {row.target} itself, or `undo` the correction.",
        )
    on_chain = False
    for step in backward(journal, head):
        on_chain = on_chain or step.row == number
        if step.row < number and not on_chain:
            break
        for place in step.places:
            if place.number == number:
                return entry_at(journal, place)
    raise Refused(f"Entry {number} was undone, so it is not in the story.", "`redo` brings it back, or enter it again.")
