"""`export`: the record, or the story in another form."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

import click

from cli import output, terminal
from cli.click_ext import PATH, command, scoped
from cli.context import CommandContext
from ledger import transfer
from ledger.errors import Damaged, StorageError
from projections.narration.phrases import count

_FORMATS = click.Choice(["jsonl", "session", "markdown", "csv"], case_sensitive=False)
_EVERY_NUMBER = (
    "Warning: this format leaves out secret entries, but it shows every side's numbers, and whatever a secret "
    "entry brought about. For the group, use `--format markdown`, `replay --players` or `report --players`."
)
_NO_CHAIN = "A part of the record is no chain, so this is the story as in `log --json`, and `import` does not take it."
_NO_START = "This is a part of the story. It plays only on a campaign that stands as this one did just before it."


def _story(context: CommandContext, form: str, session: int | None, fight: int | None, players: bool) -> Iterator[str]:
    """Any form but the whole record. What it cannot be used for is said on stderr."""
    from cli.grammar import session_lines
    from cli.grammar.lines import as_declared
    from cli.render import json_forms
    from projections import exports
    from projections.audience.views import view

    stretch = context.stretch(session, fight)
    if form == "markdown" and players:
        shown = view(context.campaign, stretch, terminal.track, players=True)
        return exports.markdown((each.frame for each in shown), as_declared)
    frames = terminal.track(stretch.frames(), len(stretch.places), "Exporting")
    if players:
        terminal.say([_EVERY_NUMBER], err=True)
        frames = exports.open_entries(frames)
    is_part = (session, fight) != (None, None)
    if form == "jsonl":
        if is_part:
            terminal.say([_NO_CHAIN], err=True)
        return (terminal.to_json(json_forms.logged(frame.entry)) for frame in frames)
    if form == "session" and is_part:
        terminal.say([_NO_START], err=True)
        return chain([f"# {_NO_START}"], session_lines.session(frames))
    if form == "session":
        return session_lines.session(frames)
    return (exports.table if form == "csv" else exports.markdown)(frames, as_declared)


@command("export", "export --format markdown --players --session 3 -o story.md")
@click.option("--format", "form", type=_FORMATS, default="jsonl", help="jsonl, the default, is the whole record.")
@scoped
@click.option(
    "--players",
    is_flag=True,
    help="Leave out secret entries and corrections. Only markdown also leaves out the other sides' numbers.",
)
@click.option("-o", "--output", "path", type=PATH, metavar="FILE", help="Write to this file, not the screen.")
def export(
    context: CommandContext,
    form: str,
    session: int | None,
    fight: int | None,
    players: bool,
    path: Path | None,
    as_json: bool,
) -> None:
    """Write out the record, or the story in another form.

    `import` reads jsonl back, and `run` reads a session; neither makes a campaign of one fight or game session. From
    a damaged log, jsonl saves all before the damage.
    """
    whole_record = form == "jsonl" and not players and (session, fight) == (None, None)
    if whole_record:
        lines = terminal.track(transfer.export_record(context.path), 0, "Exporting")
    else:
        lines = map(str.encode, _story(context, form, session, fight, players))
    written, damage = 0, None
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
            if not (whole_record and written):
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
