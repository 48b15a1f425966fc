"""`import`, `backup` and `restore`."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO

import click

from cli import terminal
from cli.click_ext import PATH, command
from cli.context import CommandContext
from ledger import audit, transfer
from ledger.entries import Row
from ledger.errors import Damaged, Refused
from projections.narration.phrases import count

_LONGEST_ROW = 2**28


def _exported_rows(file: IO[bytes]) -> Iterator[bytes]:
    """The rows of an export, even one whose line endings or encoding a shell or an editor has changed."""
    head = file.peek(2)[:2]  # type: ignore[attr-defined]  # files and stdin are both buffered
    if head in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        import io

        text = io.TextIOWrapper(file, "utf-16", "replace")
        lines: Iterator[bytes] = map(str.encode, iter(lambda: text.readline(_LONGEST_ROW), ""))
    else:
        lines = iter(lambda: file.readline(_LONGEST_ROW), b"")
    return filter(None, (line.removeprefix(codecs.BOM_UTF8).strip() for line in lines))


def _report(context: CommandContext, as_json: bool, last: Row, path: Path, *lines: str, **more: str | None) -> None:
    receipt = audit.receipt(last)
    summary = f"{path} has {count(last.number, 'entry', 'entries')}. Its receipt: {receipt}"
    context.show(
        as_json,
        lambda: {"file": str(path), "entries": last.number, "receipt": receipt, **more},
        lambda: [summary, *lines],
    )


@command("import", "-f new.db import saved.jsonl")
@click.argument("file", type=PATH)
def import_(context: CommandContext, file: Path, as_json: bool) -> None:
    """Make a new campaign from a jsonl export."""
    if str(file) != "-" and not file.is_file():
        raise Refused(f"There is no file {file}.", "Name one that `hero export -o FILE` wrote.")
    with nullcontext(sys.stdin.buffer) if str(file) == "-" else file.open("rb") as source:
        try:
            last = transfer.import_record(
                terminal.track(_exported_rows(source), 0, "Importing"), context.path, terminal.track
            )
        except Damaged as damage:
            raise Refused(
                f"{file} is not an export as it was written. At entry {damage.number}, {damage.problem}.",
                "`import` takes an unedited `export --format jsonl` made without --players. A session file goes to "
                "`run`, and characters to `add --file`.",
            ) from None
    _report(context, as_json, last, context.path)


@command("backup", "backup before-the-finale.db")
@click.argument("file", type=PATH)
def backup(context: CommandContext, file: Path, as_json: bool) -> None:
    """Copy the campaign safely, even while it is in use."""
    database = context.campaign.journal.database
    assert database is not None
    _report(context, as_json, transfer.backup(database, file, terminal.track), file)


@command("restore", "restore before-the-finale.db")
@click.argument("file", type=PATH)
def restore(context: CommandContext, file: Path, as_json: bool) -> None:
    """Check a backup, and put it in the campaign's place.

    The file that it replaces is kept, under another name.
    """
    context.close()
    last, kept = transfer.restore(file, context.path, terminal.track)
    _report(
        context,
        as_json,
        last,
        context.path,
        *[f"The file that it replaced is kept as {kept}."] * bool(kept),
        kept=str(kept) if kept else None,
    )
