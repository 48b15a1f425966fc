"""Finding the entry that a REF means: a number, a label or `last`."""

from ledger import names
from ledger.entries import MOVES, PLAY, Entry, Ref, number_in
from ledger.errors import Refused
from ledger.store.journal import Journal
from ledger.story import order


def find(journal: Journal, head: int, ref: Ref, *, retracted: bool = False) -> Entry:
    """An entry of the story in its latest form. With `retracted`, `last` is the last retracted one."""
    number = number_in(ref)
    if number is not None:
        return _by_number(journal, head, number)
    wanted, labels = names.key(str(ref)), []
    for entry in order.entries_backward(journal, head):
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
    for step in order.backward(journal, head):
        on_chain = on_chain or step.row == number
        if step.row < number and not on_chain:
            break
        for place in step.places:
            if place.number == number:
                return order.entry_at(journal, place)
    raise Refused(f"Entry {number} was undone, so it is not in the story.", "`redo` brings it back, or enter it again.")
