"""`export`, `import`, `backup` and `restore`."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO

import click

from cli import output, terminal
from cli.clicking import PATH, command
from cli.desk import Desk
from cli.render.phrases import count
from ledger import audit, transfer
from ledger.errors import Damaged, Refused, StorageError
from ledger.store.rows import Row

_FORMATS = click.Choice(["jsonl", "session", "markdown", "csv"], case_sensitive=False)
_LONGEST_ROW = 2**28


def _lines(desk: Desk, form: str, *, players: bool) -> Iterator[bytes]:
    if form == "jsonl" and not players:
        return terminal.track(transfer.export_record(desk.path), 0, "Exporting")
    from cli.exports import FORMATS, for_players

    stretch = desk.stretch(None, None)
    frames = terminal.track(stretch.frames(), len(stretch.places), "Exporting")
    return map(str.encode, FORMATS[form](for_players(frames) if players else frames))


@command("export", "export --format markdown --players -o story.md")
@click.option("--format", "form", type=_FORMATS, default="jsonl", help="jsonl, the default, is the whole record.")
@click.option("--players", is_flag=True, help="Leave out secret entries and corrections.")
@click.option("-o", "--output", "path", type=PATH, metavar="FILE", help="Write to this file, not the screen.")
def export(desk: Desk, form: str, players: bool, path: Path | None, as_json: bool) -> None:
    """Write out the record, or the story in another form.

    `import` reads jsonl back, and `run` reads a session. From a damaged log, jsonl saves all before the damage.
    """
    lines, written, damage = _lines(desk, form, players=players), 0, None
    path = None if str(path) == "-" else path
    if path is None and as_json:
        terminal.say_json({"format": form, "text": "".join(line.decode() + "\n" for line in lines)})
        return
    with output.replacing(path, desk.path) if path else nullcontext(sys.stdout.buffer) as file:
        if path and form == "csv":
            file.write(codecs.BOM_UTF8)  # or Excel takes it for Windows-1252
        try:
            for written, line in enumerate(lines, 1):  # noqa: B007  # the count is used below
                file.write(line + b"\n")
        except Damaged as error:
            if form != "jsonl" or players or not written:
                raise
            if path and path.is_file():
                hint = "It may hold more than can be saved now. Give -o a new name, to save all before the damage."
                raise StorageError(f"{error.message} {path} exists, and was left as it is.", hint) from None
            damage = error
        file.flush()
    if damage:
        raise StorageError(
            f"{damage.message} All before it was exported: {count(written, 'entry', 'entries')}.",
            f"`hero -f new.db import {path or 'FILE'}` makes a sound campaign of them.",
        )
    if path:
        desk.show(as_json, lambda: {"file": str(path), "format": form, "lines": written}, lambda: [f"Wrote {path}."])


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


def _report(desk: Desk, as_json: bool, last: Row, path: Path, *lines: str, **more: str | None) -> None:
    receipt = audit.receipt(last)
    summary = f"{path} has {count(last.number, 'entry', 'entries')}. Its receipt: {receipt}"
    desk.show(
        as_json,
        lambda: {"file": str(path), "entries": last.number, "receipt": receipt, **more},
        lambda: [summary, *lines],
    )


@command("import", "-f new.db import saved.jsonl")
@click.argument("file", type=PATH)
def import_(desk: Desk, file: Path, as_json: bool) -> None:
    """Make a new campaign from a jsonl export."""
    if str(file) != "-" and not file.is_file():
        raise Refused(f"There is no file {file}.", "Name one that `hero export -o FILE` wrote.")
    with nullcontext(sys.stdin.buffer) if str(file) == "-" else file.open("rb") as source:
        try:
            last = transfer.import_record(
                terminal.track(_exported_rows(source), 0, "Importing"), desk.path, terminal.track
            )
        except Damaged as damage:
            raise Refused(
                f"{file} is not an export as it was written. At entry {damage.number}, {damage.problem}.",
                "`import` takes an unedited `export --format jsonl` made without --players. A session file goes to "
                "`run`, and characters to `add --file`.",
            ) from None
    _report(desk, as_json, last, desk.path)


@command("backup", "backup before-the-finale.db")
@click.argument("file", type=PATH)
def backup(desk: Desk, file: Path, as_json: bool) -> None:
    """Copy the campaign safely, even while it is in use."""
    database = desk.campaign.journal.database
    assert database is not None
    _report(desk, as_json, transfer.backup(database, file, terminal.track), file)


@command("restore", "restore before-the-finale.db")
@click.argument("file", type=PATH)
def restore(desk: Desk, file: Path, as_json: bool) -> None:
    """Check a backup, and put it in the campaign's place.

    The file that it replaces is kept, under another name.
    """
    desk.close()
    last, kept = transfer.restore(file, desk.path, terminal.track)
    _report(
        desk,
        as_json,
        last,
        desk.path,
        *[f"The file that it replaced is kept as {kept}."] * bool(kept),
        kept=str(kept) if kept else None,
    )
