"""Making the snapshots anew."""

from ledger import codec
from ledger.entries import PLAY, Entry
from ledger.errors import Damaged
from ledger.progress import Track, untracked
from ledger.store import snapshots
from ledger.store.journal import Journal
from ledger.story import loading, order


def rebuild_snapshots(journal: Journal, track: Track = untracked) -> int:
    """Drop every snapshot, and take them again along the story."""
    if journal.database:
        journal.database.reset_snapshots()
    story_state, count = loading.NOTHING, 0
    unsaved: list[Entry] = []
    chain = order.chain_to(journal, journal.head)
    for number in track(chain, len(chain), "Taking snapshots"):
        row = journal.row(number)
        if row.kind == PLAY:
            unsaved += row.entries
            if len(unsaved) < snapshots.EVERY:
                continue
        try:
            story_state = (
                loading.advance(story_state, unsaved) if row.kind == PLAY else loading.load(journal, number).story_state
            )
        except codec.UNREADABLE as error:
            raise Damaged(number, f"it does not fit the story before it ({error})") from None
        journal.stage_snapshot(number, story_state)
        unsaved, count = [], count + 1
        if count % 500 == 0:
            journal.commit()
    journal.commit()
    return count
