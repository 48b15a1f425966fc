"""The backups that are made without being asked for, in a folder beside the campaign."""

import re
import time
from contextlib import suppress
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ledger import transfer
from ledger.campaign import Campaign
from ledger.entries import Row
from ledger.errors import HeroError
from ledger.progress import Track, untracked
from ledger.store import failures, sqlite_file

KEPT = 5
_NAME = re.compile(r"([0-9]{4,9})_[-0-9]{10}_entry-[0-9]+\.db")
"""A serial number comes first, since the clock may be wrong. Files with other names are left alone."""
_ABANDONED_SECONDS = 24 * 3600


class Backup(NamedTuple):
    path: Path
    last: Row | None  # None if the file cannot be opened

    @property
    def is_good(self) -> bool:
        """Its whole log is checked again, now."""
        return self.last is not None and _passes(self.path, sqlite_file.stamp(self.path))

    def holds(self, row: Row) -> bool:
        """Whether it has this row, and so, by the chain, all those before it."""
        with suppress(HeroError), Campaign.open(self.path, read_only=True) as copy:
            return copy.has_row(row.number, row.hash)
        return False


def folder_of(campaign: Path) -> Path:
    campaign = sqlite_file.followed(campaign)
    return campaign.parent / f"{campaign.name.removesuffix('.db')}-backups"


def listed(campaign: Path) -> list[Backup]:
    """The newest first."""
    return [Backup(path, _last_row(path)) for _, path in _numbered(folder_of(campaign))]


def newest_good(campaign: Path) -> Backup | None:
    """Not one of another campaign that once had this name, if enough can be read to tell."""
    first = _first_row(campaign)
    return next((each for each in listed(campaign) if first in (None, _first_row(each.path)) and each.is_good), None)


def _first_row(path: Path) -> bytes | None:
    with suppress(HeroError):
        return next(transfer.export_record(path))
    return None


def is_due(campaign: Campaign) -> bool:
    """Whether it has entries that no backup has. A backup that is only being looked at needs none of its own."""
    database = campaign.journal.database
    if database is None or not database.file.keeps_caches:
        return False
    campaign.journal.refresh()
    last = campaign.row(campaign.tip)
    return not any(each.holds(last) and each.is_good for each in listed(database.path))


def make(campaign: Campaign, track: Track = untracked) -> Path:
    """Add a checked copy, and remove those that are no longer needed."""
    assert campaign.journal.database is not None
    path = campaign.journal.database.path
    folder = folder_of(path)
    with failures.translated(folder):
        folder.mkdir(exist_ok=True)
    serial = max((serial for serial, _ in _numbered(folder)), default=0) + 1
    copy = folder / f"{serial:04}_{date.today()}_entry-{campaign.tip_on_disk()}.db"
    campaign.backup(copy, track)
    with suppress(OSError):  # one that will not go now goes next time
        _prune(listed(path), copy)
        for draft in folder.glob(".*.part*"):
            if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                draft.unlink()
    return copy


def _prune(backups: list[Backup], just_checked: Path) -> None:
    """Beyond the newest few, a copy goes only if a good one that stays has every entry of it."""
    readable = [(each, each.last) for each in backups if each.last]
    kept = [each for each, _ in readable[:KEPT]]
    for older, last in sorted(readable[KEPT:], key=lambda pair: -pair[1].number):
        if any(each.holds(last) and (each.path == just_checked or each.is_good) for each in kept):
            older.path.unlink()
        else:
            kept.append(older)


def _numbered(folder: Path) -> list[tuple[int, Path]]:
    with suppress(OSError):
        found = ((_NAME.fullmatch(path.name), path) for path in folder.iterdir())
        return sorted(((int(name[1]), path) for name, path in found if name), reverse=True)
    return []


def _last_row(path: Path) -> Row | None:
    with suppress(HeroError), Campaign.open(path, read_only=True) as copy:
        return copy.row(copy.tip)
    return None


@lru_cache(maxsize=2 * KEPT)
def _passes(path: Path, _stamp: object) -> bool:
    with suppress(HeroError):
        transfer.check(path)
        return True
    return False
