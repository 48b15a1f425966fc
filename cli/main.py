"""Where the `hero` process starts and ends."""

import atexit
import gc
import os
import sys
from importlib import import_module


def main() -> None:
    statuses: list[int] = []
    atexit.register(_leave, statuses)  # the first to be registered runs last
    gc.set_threshold(200_000)  # a command makes many objects and almost no cycles; an ordinary one never collects
    from cli import terminal  # only now, or the collector would run all through these imports
    from cli.shell.hero import run

    terminal.prepare()
    if "_HERO_COMPLETE" in os.environ:
        import_module("cli.shell.completion")  # it teaches click our names
    statuses.append(run())
    terminal.finish()
    sys.exit(statuses[0])


def _leave(statuses: list[int]) -> None:
    """All is closed and flushed by now. Python would go on to take each module apart, for nothing."""
    if statuses:
        os._exit(statuses[0])
