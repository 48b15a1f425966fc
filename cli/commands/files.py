"""`import`, `backup` and `restore`."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from cli import terminal
from cli.backing_up import restoring
from cli.click_ext import command, file_name
from cli.context import CommandContext
from cli.results import Result
from ledger import audit, backups, transfer
from ledger.entries import Row
from ledger.errors import Damaged, Refused
from projections.narration import layout
from projections.narration.phrases import count, when

_LONGEST_ROW = 2**28


class _Export:
    """The rows of an export, even one whose line endings or encoding a shell or an editor has changed."""

    def __init__(self, file: Any) -> None:
        buffered = io.BufferedReader(file)
        self.encoding = json.detect_encoding(buffered.peek())  # exact from four bytes, where a sample could mislead
        self._text = io.TextIOWrapper(buffered, self.encoding, "replace")
        self.last_line = ""

    def __iter__(self) -> Iterator[bytes]:
        while line := self._text.readline(_LONGEST_ROW):
            self.last_line = line.strip()
            if self.last_line:
                yield self.last_line.encode()

    def refusal(self, file: Path, damage: Damaged) -> Refused:
        # PowerShell 5.1 reads a program's output in the console's code page, and saves it with a byte order mark.
        marked = self.encoding in ("utf-16", "utf-8-sig")
        if marked and self.last_line.startswith('{"hash":') and not self.last_line.isascii():
            return Refused(
                f"{file} is not an export as it was written. Entry {damage.number} has changed, most likely because "
                "`>` in Windows PowerShell 5.1 garbles characters such as ½.",
                "Export it again with `hero export -o FILE`, which writes the file itself.",
            )
        return Refused(
            f"{file} is not an export as it was written. At entry {damage.number}, {damage.problem}.",
            "`import` takes an unedited `export --format jsonl -o FILE` made without --players. A session file goes "
            "to `run`, and characters to `add --file`.",
        )


def _report(as_json: bool, last: Row, path: Path, *lines: str, **more: str | None) -> Result:
    receipt = audit.receipt(last)
    summary = f"{path} has {count(last.number, 'entry', 'entries')}. Its receipt: {receipt}"
    return Result(
        as_json,
        lambda: {"file": str(path), "entries": last.number, "receipt": receipt, **more},
        lambda: [summary, *lines],
    )


@command("import", "-f new.db import saved.jsonl")
@click.argument("file", type=file_name())
def import_(context: CommandContext, file: Path, as_json: bool) -> Result:
    """Make a new campaign from a jsonl export."""
    if str(file) != "-" and not file.is_file():
        raise Refused(f"There is no file {file}.", "Name one that `hero export -o FILE` wrote.")
    with nullcontext(sys.stdin.buffer) if str(file) == "-" else file.open("rb") as source:
        export = _Export(source)
        try:
            last = transfer.import_record(terminal.track(export, 0, "Importing"), context.path, terminal.track)
        except Damaged as damage:
            raise export.refusal(file, damage) from None
    return _report(as_json, last, context.path)


@command("backup", "backup before-the-finale.db")
@click.argument("file", type=file_name())
def backup(context: CommandContext, file: Path, as_json: bool) -> Result:
    """Copy the campaign safely, even while it is in use."""
    return _report(as_json, context.campaign.backup(file, terminal.track), file)


@command("restore", "restore before-the-finale.db")
@click.argument("file", type=file_name(), required=False)
def restore(context: CommandContext, file: Path | None, as_json: bool) -> Result:
    """Check a backup, and put it in the campaign's place.

    The file that it replaces is kept, under another name. With no FILE, it lists the automatic backups.
    """
    if file is None:
        return _listing(context.path, as_json)
    context.close()
    last, kept = transfer.restore(file, context.path, terminal.track)
    lines = [f"The file that it replaced is kept as {kept}."] if kept else []
    return _report(as_json, last, context.path, *lines, kept=str(kept) if kept else None)


def _trouble(file: str) -> str:
    return "DAMAGED" if os.access(file, os.R_OK) else "NO ACCESS"


def _listing(campaign: Path, as_json: bool) -> Result:
    found = [
        {
            "file": str(each.path),
            "entries": each.last and each.last.number,
            "last_at": each.last and each.last.at,
            "receipt": each.last and audit.receipt(each.last),
            "good": each.is_good,
        }
        for each in backups.listed(campaign)
    ]

    def lines() -> list[str]:
        if (folder := backups.folder_of(campaign)).exists() and not os.access(folder, os.R_OK):
            return [f"You may not read the folder {folder}, which has the automatic backups."]
        if not found:
            return [
                f"There are no automatic backups in {backups.folder_of(campaign)} yet. "
                "`session end` makes one, and so does `hero play`.",
                "`hero restore FILE` takes one of your own.",
            ]
        rows = [
            (
                each["file"],
                each["entries"],
                when(str(each["last_at"]))[:16] if each["good"] else _trouble(str(each["file"])),
            )
            for each in found
        ]
        good = [Path(str(each["file"])) for each in found if each["good"]]
        how = [f"To restore the newest good one: {restoring(good[0], campaign)}"] if good else []
        return [*layout.columns([("Backup", "Entries", "Last entry"), *rows], right=(1,)), *how]

    return Result(as_json, lambda: {"backups": found}, lines)
