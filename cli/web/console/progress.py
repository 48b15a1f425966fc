"""Slow work: how far a command has got, stopping it from the page, and keeping the rest out of a tap's way."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

from cli import terminal

_SECONDS_FOR_A_TAP = 0.15


class Progress:
    def __init__(self) -> None:
        self.what, self.done, self.total = "", 0, 0
        self.stopped = False

    def track(self, items: Iterable[Any], total: int, what: str) -> Iterator[Any]:
        """A command takes the stop button as it takes Ctrl-C, so `simulate` gives its count so far."""
        self.what, self.total = what, total
        for self.done, item in enumerate(items, 1):  # the count is read from another thread
            yield item
            if self.stopped:
                raise KeyboardInterrupt

    def as_json(self) -> dict[str, object]:
        return {"what": self.what, "done": self.done, "total": self.total}


class RightOfWay:
    """Python runs one thread at a time, so a tap would be slow while another thread built a cache or a live page."""

    def __init__(self) -> None:
        self._until = 0.0

    def take(self) -> None:
        self._until = time.monotonic() + _SECONDS_FOR_A_TAP

    @property
    def left(self) -> float:
        return max(0, self._until - time.monotonic())

    def give(self) -> None:
        if left := self.left:
            time.sleep(left)

    def track(self, items: Iterable[Any], total: int, what: str) -> Iterator[Any]:
        for item in terminal.track(items, total, what):
            self.give()
            yield item
