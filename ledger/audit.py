"""Proof: receipts, and checking the log and its snapshots."""

import re
from typing import NamedTuple

from ledger.entries import PLAY, Row, StoryState
from ledger.errors import Malformed, StorageError, Untrusted
from ledger.model.events.base import Event
from ledger.model.evolve import fold
from ledger.progress import Track, untracked
from ledger.store import rows, snapshots
from ledger.store.journal import Journal
from ledger.story import loading, order, restating

RECEIPT_DIGITS = 32
REBUILD_HINT = "The log itself is sound. `hero rebuild` rebuilds all caches."
_MOST_WAITING = 10_000
"""Events held for the next snapshot, which may never come if the cache was lost."""

_ROWS_A_READ = 256


class Findings(NamedTuple):
    entries: int
    snapshots: int
    drifted: list[int]  # the entries that today's rules would decide otherwise


def receipt(row: Row) -> str:
    return f"heroledger:{row.number}:{row.hash[:RECEIPT_DIGITS]}"


def check_receipt(journal: Journal, text: str) -> int:
    """The number of entries that a receipt vouches for."""
    found = re.search(rf"heroledger:([1-9][0-9]{{0,17}}):([0-9a-f]{{{RECEIPT_DIGITS}}})", text.lower())
    if not found:
        raise Malformed("That is not a whole receipt.", "Paste all of the line that `hero receipt` printed.")
    number = int(found[1])
    hint = "Check that the receipt is this campaign's. `hero -f BACKUP verify --receipt ...` tries a backup."
    if number > journal.tip:
        raise Untrusted(
            f"The log has been shortened: the receipt is for {number} entries, and it has {journal.tip}.", hint
        )
    if receipt(journal.row(number)) != found[0]:
        raise Untrusted(f"The log is not the one in the receipt: it differs at or before entry {number}.", hint)
    return number


def verify(journal: Journal, track: Track = untracked) -> Findings:
    """Raises `Damaged` at the first bad entry, or `StorageError` for a bad snapshot. It changes nothing."""
    return Findings(journal.tip, check_rows(journal, track), play_again(journal, track))


def play_again(journal: Journal, track: Track = untracked) -> list[int]:
    """The entries that today's rules would decide otherwise."""
    state, drifted = loading.NOTHING.state, []
    story = order.places(journal, journal.head)
    for place in track(story, len(story), "Playing it again"):
        entry = order.entry_at(journal, place)
        if not entry.retracted:
            same, state = restating.played_today(entry, state)
            if not same:
                drifted.append(entry.number)
    if loading.load(journal, journal.head).story_state.state != state:
        raise StorageError("The snapshots do not lead to the same state as the log.", REBUILD_HINT)
    return drifted


def check_rows(journal: Journal, track: Track = untracked) -> int:
    """Check the chain, and each snapshot on the way. Returns how many snapshots there are.

    Each is set against a fold from those already checked, and so from nothing.
    """
    stored, checked, mismatch, before = {}, 0, None, None
    base: StoryState | None = loading.NOTHING  # None once the head has moved, until the next snapshot
    events: list[Event] = []
    flags: list[int] = []
    for row in track(journal.rows(), journal.tip, "Checking the chain"):
        own, before = rows.check_link(row, before), row
        if row.kind != PLAY or len(events) > _MOST_WAITING:
            base, events = None, []
        elif base:
            events += own
            flags += [entry.number for entry in row.entries if entry.in_doubt]
        if row.number % _ROWS_A_READ == 1:
            stored = journal.snapshots(row.number - 1, row.number - 1 + _ROWS_A_READ)
        snapshot = stored.get(row.number)
        if snapshot and snapshots.is_of_this_schema(snapshot) and not mismatch:
            checked += 1
            if base:
                base = StoryState(fold(base.state, events), (*base.flags, *flags))
            else:
                base = loading.load(journal, row.number, afresh=True).story_state
            events, flags = [], []
            if not snapshots.holds(snapshot, base, row):
                mismatch = row.number
    if mismatch:  # told only now, since damage to the log itself matters more
        raise StorageError(f"The snapshot at entry {mismatch} does not match the log.", REBUILD_HINT)
    return checked
