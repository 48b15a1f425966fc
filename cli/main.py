"""Where the `hero` process starts and ends."""

import atexit
import gc
import os
import sys
from importlib import import_module

OBJECTS_PER_COLLECTION = 200_000
"""A command makes many objects and almost no cycles. An ordinary one never collects."""


def main() -> None:
    statuses: list[int] = []
    atexit.register(_leave, statuses)  # the first to be registered runs last
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    from cli import terminal  # only now, or the collector would run all through these imports
    from cli.shell.hero import run

    terminal.prepare()
    if "_HERO_COMPLETE" in os.environ:
        import_module("cli.shell.completion")  # importing it registers our shells with click
    statuses.append(run())
    terminal.finish()
    sys.exit(statuses[0])


def _leave(statuses: list[int]) -> None:
    """Skip Python's teardown, as all is closed and flushed. Even after `gc.freeze()`, it adds 4% to an `attack`."""
    if statuses:
        os._exit(statuses[0])
