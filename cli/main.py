"""Where the `hero` process starts and ends."""

import gc
import os
import sys
from importlib import import_module

from cli import terminal
from cli.shell.hero import run


def main() -> None:
    gc.set_threshold(50_000)  # a command makes many objects and almost no cycles
    terminal.prepare()
    if "_HERO_COMPLETE" in os.environ:
        import_module("cli.shell.completion")  # it teaches click our names
    status = run()
    terminal.finish()
    gc.freeze()  # spare the collector its last pass
    sys.exit(status)
