"""What a program may ask about files that are, or might be, campaigns, without reaching into the store."""

from pathlib import Path

from ledger.errors import Refused
from ledger.store.sqlite_file import COMPANION_SUFFIXES, drafted, is_database, require_vacant, same_file, stamp

__all__ = ["drafted", "refuse_database", "require_vacant", "stamp"]


def refuse_database(path: Path, campaign: Path) -> None:
    """Call this before overwriting a file."""
    hint = "Choose another name for the output."
    beside = path.name.endswith(COMPANION_SUFFIXES) and path.with_name(path.name.rsplit("-", 1)[0]).exists()
    if beside or same_file(path, campaign):
        raise Refused(f"{path} is a campaign's own file, and is never overwritten.", hint)
    if path.is_file() and is_database(path):
        raise Refused(f"{path} is a campaign or another database, and is never overwritten.", hint)
