"""The log of a HERO System campaign. The names in `__all__` are its public face: see `docs/python.md`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ledger.errors import Conflict, HeroError, Malformed, Refused, StorageError

if TYPE_CHECKING:
    from ledger.campaign import Campaign
    from ledger.entries import Marks

__all__ = ["Campaign", "Conflict", "HeroError", "Malformed", "Marks", "Refused", "StorageError"]


def __getattr__(name: str) -> Any:
    """The store is loaded on first use, so that `--help` and the rules do without it."""
    if name in __all__:
        return getattr(import_module("ledger.campaign"), name)
    raise AttributeError(f"module 'ledger' has no attribute '{name}'")
