import gc
import shutil
import tracemalloc
import weakref

import pytest

from ledger import Campaign
from ledger.store import rows
from ledger.store.journal import LONG
from projections.fates import fates, forms
from tests.games import Game

LENGTH = 400


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    """Each correction restates all that follows it."""
    folder = tmp_path_factory.mktemp("corrected")
    lines = ["add Ann STUN=5000", *["adjust Ann --stun -1"] * LENGTH, "insert 200 adjust Ann --stun -7"]
    with Campaign.create(folder / "master.db") as campaign, campaign.batch():
        Game(folder, campaign, [*lines, *(f"retract {number}" for number in range(3, 13))])
    return folder / "master.db"


@pytest.fixture
def corrected(bare, master):
    shutil.copy(master, "campaign.db")
    return bare


def test_each_entry_of_a_long_row_is_found_as_it_is_stored(corrected):
    with Campaign.open("campaign.db") as campaign:
        journal = campaign.journal
        assert len(journal.database.read(journal.tip - 1, journal.tip)[0].data) > LONG
        row = journal.row(journal.tip)
        assert [journal.entry(row.number, entry.number) for entry in row.entries] == list(row.entries)
        assert journal.entry(row.number, 2) is journal.entry(row.number, 10**6) is None


def test_a_dry_run_leaves_no_long_row_behind(corrected):
    with Campaign.open("campaign.db") as campaign:
        with campaign.batch(keep=False):
            campaign.retract(20)
        campaign.retract(30)
        assert (campaign.find(20).retracted, campaign.find(30).retracted) == (False, True)
        assert campaign.character("Ann").stun == 5000 - LENGTH - 7 + 11


def test_reading_past_long_rows_keeps_few_of_their_bytes(corrected):
    with Campaign.open("campaign.db") as campaign:
        journal = campaign.journal
        one_row = max(len(row.data) for row in journal.database.read(0, journal.tip))
        tracemalloc.start()
        try:
            history = forms(journal, journal.head, campaign.find(LENGTH).number)
            journal.row(1)
            gc.collect()
            kept, _ = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        assert [fate.row for fate in fates(journal)[LENGTH]] == [row.number for row, _ in history[1:]]
    assert len(history) == 12
    assert kept < 10 * one_row  # the bytes of the eleven alone would be more, before any was decoded


def test_no_long_row_is_still_held_when_the_next_is_decoded(corrected, monkeypatch):
    decoded, held, unseal = [], [], rows.unseal

    def watched(number, data):
        row = unseal(number, data)
        if len(data) > LONG:
            held.extend(earlier for earlier in decoded if earlier() is not None)
            decoded.append(weakref.ref(row))
        return row

    monkeypatch.setattr(rows, "unseal", watched)
    for line in ("explain last", "explain 404", "log --last 20", "log --record --last 11"):
        decoded.clear()
        corrected.ok(line)
        assert len(decoded) > 10
        assert not held, line
