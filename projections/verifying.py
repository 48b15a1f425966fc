"""All of `verify`: the log, its snapshots and its read models."""

from functools import partial
from pathlib import Path

from ledger import audit
from ledger.campaign import Campaign
from ledger.progress import Track
from projections import readmodels

LONG = 3_000
"""Past this many entries, another process plays the story again while this one checks the rest."""


def verify(campaign: Campaign, track: Track) -> tuple[audit.Findings, bool]:
    """What was found, and whether there were read models to check."""
    journal = campaign.journal
    if journal.database is None or journal.tip <= LONG:
        return audit.verify(journal, track), readmodels.verify(campaign, track)
    from projections.workers import elsewhere

    with elsewhere([partial(_play_again, journal.database.path)], cores=1) as (drifted,):
        entries, snapshots = journal.tip, audit.check_rows(journal, track)
        indexed = readmodels.verify(campaign, track)
        return audit.Findings(entries, snapshots, drifted.result()), indexed


def _play_again(path: Path) -> list[int]:
    with Campaign.open(path) as campaign:
        return audit.play_again(campaign.journal)
