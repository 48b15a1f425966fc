"""What a program may ask about files that are, or might be, campaigns, without reaching into the store."""

from ledger.store.open_files import identity, refuse_held
from ledger.store.sqlite_file import drafted, require_vacant

__all__ = ["drafted", "identity", "refuse_held", "require_vacant"]
