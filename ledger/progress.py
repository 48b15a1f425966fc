"""How long work tells a caller where it has got to."""

from collections.abc import Callable, Iterable
from typing import Any

Track = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Wraps long work for a progress bar: the items, how many there are (0 if unknown), and what is being done."""


def untracked(items: Iterable[Any], total: int, what: str) -> Iterable[Any]:
    return items
