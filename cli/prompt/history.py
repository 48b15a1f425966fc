"""The lines of earlier evenings, one to a line of a file. A file that cannot be read or written costs only that."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click
from prompt_toolkit.history import History

from projections.narration import layout

KEPT = 500


class Lines(History):
    def __init__(self) -> None:
        super().__init__()
        self.path = Path(os.environ.get("HERO_HISTORY") or Path(click.get_app_dir("heroledger"), "history"))

    def load_history_strings(self) -> Iterable[str]:
        lines: list[str] = []
        with suppress(OSError):
            if self.path.is_file():
                lines = list(filter(None, self.path.read_text("utf-8", "replace").split("\n")))
            if len(lines) > 2 * KEPT:
                self.path.write_text("".join(f"{line}\n" for line in lines[-KEPT:]), "utf-8")
        return map(layout.printable, reversed(lines[-KEPT:]))

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(0o600)  # secret notes pass through it
            with self.path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(string + "\n")
