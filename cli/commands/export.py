"""`export`: the record, or the story in another form."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import click

from cli import output, terminal
from cli.click_ext import PATH, command
from cli.context import CommandContext
from ledger import transfer
from ledger.errors import Damaged, StorageError
from projections.narration.phrases import count

_FORMATS = click.Choice(["jsonl", "session", "markdown", "csv"], case_sensitive=False)


def _lines(context: CommandContext, form: str, *, players: bool) -> Iterator[bytes]:
    if form == "jsonl" and not players:
        return terminal.track(transfer.export_record(context.path), 0, "Exporting")
    from cli.grammar.lines import as_declared
    from cli.grammar.session_lines import session
    from cli.render import json_forms
    from projections import exports

    stretch = context.stretch(None, None)
    frames = terminal.track(stretch.frames(), len(stretch.places), "Exporting")
    if players:
        frames = exports.for_players(frames)
    if form == "jsonl":  # with entries left out it is no chain, so `import` does not take it
        return (terminal.to_json(json_forms.logged(frame.entry)).encode() for frame in frames)
    if form == "session":
        return map(str.encode, session(frames))
    return map(str.encode, (exports.table if form == "csv" else exports.markdown)(frames, as_declared))


@command("export", "export --format markdown --players -o story.md")
@click.option("--format", "form", type=_FORMATS, default="jsonl", help="jsonl, the default, is the whole record.")
@click.option("--players", is_flag=True, help="Leave out secret entries and corrections.")
@click.option("-o", "--output", "path", type=PATH, metavar="FILE", help="Write to this file, not the screen.")
def export(context: CommandContext, form: str, players: bool, path: Path | None, as_json: bool) -> None:
    """Write out the record, or the story in another form.

    `import` reads jsonl back, and `run` reads a session. From a damaged log, jsonl saves all before the damage.
    """
    lines, written, damage = _lines(context, form, players=players), 0, None
    path = None if str(path) == "-" else path
    if path is None and as_json:
        terminal.say_json({"format": form, "text": "".join(line.decode() + "\n" for line in lines)})
        return
    with output.replacing(path, context.path) if path else nullcontext(sys.stdout.buffer) as file:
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
        context.show(as_json, lambda: {"file": str(path), "format": form, "lines": written}, lambda: [f"Wrote {path}."])
