"""What a program may ask about files that are, or might be, campaigns, without reaching into the store."""

from contextlib import suppress
from pathlib import Path

from ledger.errors import Refused
from ledger.store.open_files import identity, refuse_held, same_file
from ledger.store.sqlite_file import COMPANION_SUFFIXES, companions, drafted, require_vacant

__all__ = ["drafted", "identity", "refuse_database", "refuse_held", "require_vacant", "stamp"]


def refuse_database(path: Path, campaign: Path) -> None:
    """Call this before overwriting a file."""
    hint = "Choose another name for the output."
    beside = path.name.endswith(COMPANION_SUFFIXES) and path.with_name(path.name.rsplit("-", 1)[0]).exists()
    if beside or same_file(path, campaign):
        raise Refused(f"{path} is a campaign's own file, and is never overwritten.", hint)
    refuse_held(path, hint)
    if path.is_file():
        with path.open("rb") as file:
            if file.read(16) == b"SQLite format 3\0":
                raise Refused(f"{path} is a campaign or another database, and is never overwritten.", hint)


def stamp(campaign: Path) -> tuple[tuple[int, int, int], ...]:
    """It changes when a campaign is written to, replaced or removed, and is read without opening anything."""
    found = []
    for file in (campaign, companions(campaign.resolve())[0]):
        with suppress(OSError):
            if (status := file.stat()).st_size:  # a mere reader makes an empty write-ahead log
                found.append((status.st_ino, status.st_size, status.st_mtime_ns))
    return tuple(found)
