"""How far a slow command has got, and stopping it from the page."""

from collections.abc import Iterable, Iterator
from typing import Any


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
