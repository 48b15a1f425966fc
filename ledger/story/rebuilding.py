"""Making the snapshots anew."""

from ledger import codec
from ledger.entries import PLAY
from ledger.errors import Damaged
from ledger.progress import Track, untracked
from ledger.store import snapshots
from ledger.store.journal import Journal
from ledger.story import loading, order


def rebuild_snapshots(journal: Journal, track: Track = untracked) -> int:
    """Drop every snapshot, and take them again along the story."""
    if journal.database:
        journal.database.reset_snapshots()
    story_state, unsaved, count = loading.NOTHING, 0, 0
    chain = order.chain_to(journal, journal.head)
    for number in track(chain, len(chain), "Taking snapshots"):
        row, unsaved = journal.row(number), unsaved + 1
        try:
            story_state = (
                loading.advance(story_state, row.entries)
                if row.kind == PLAY
                else loading.load(journal, number).story_state
            )
        except codec.UNREADABLE as error:
            raise Damaged(number, f"it does not fit the story before it ({error})") from None
        if row.kind != PLAY or unsaved >= snapshots.EVERY:
            journal.stage_snapshot(number, story_state)
            unsaved, count = 0, count + 1
            if count % 500 == 0:
                journal.commit()
    journal.commit()
    return count
