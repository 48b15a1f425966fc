"""Where the `hero` process starts and ends."""

import gc
import os
import sys
from importlib import import_module


def main() -> None:
    gc.set_threshold(200_000)  # a command makes many objects and almost no cycles; an ordinary one never collects
    from cli import terminal  # only now, or the collector would run all through these imports
    from cli.shell.hero import run

    terminal.prepare()
    if "_HERO_COMPLETE" in os.environ:
        import_module("cli.shell.completion")  # it teaches click our names
    status = run()
    terminal.finish()
    gc.freeze()  # spare the collector its last pass
    sys.exit(status)
