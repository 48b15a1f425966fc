"""`export`: the record, or the story in another form."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import click

from cli import output, terminal
from cli.click_ext import command, file_name, scoped
from cli.context import CommandContext
from cli.results import Outcome, Result, Stream
from ledger import transfer
from ledger.errors import Damaged, Refused, Untrusted
from projections.narration.phrases import count, those

_FORMATS = click.Choice(["jsonl", "session", "markdown", "csv"], case_sensitive=False)
_NO_CHAIN = "A part of the record is no chain, so this is the story as in `log --json`, and `import` does not take it."
_NO_START = "This is a part of the story. It plays only on a campaign that stands as this one did just before it."


def _warnings(form: str, players: bool, is_part: bool) -> list[str]:
    """What an export cannot be used for."""
    return those((is_part and form == "jsonl" and not players, _NO_CHAIN), (is_part and form == "session", _NO_START))


def _story(context: CommandContext, form: str, session: int | None, fight: int | None, players: bool) -> Iterator[str]:
    """Any form but the whole record."""
    from cli.grammar import session_lines
    from cli.grammar.lines import as_declared
    from cli.render import json_forms
    from cli.render.replay import as_players_json
    from projections import exports
    from projections.audience.views import view

    stretch = context.stretch(session, fight)
    if players:
        shown = view(context.campaign, stretch, terminal.track, players=True)
        if form == "jsonl":
            return (terminal.to_json(as_players_json(each)) for each in shown)
        return (exports.table if form == "csv" else exports.markdown)((each.frame for each in shown), lambda _: "")
    frames = terminal.track(stretch.frames(), len(stretch.places), "Exporting")
    if form == "jsonl":
        return (terminal.to_json(json_forms.logged(frame.entry)) for frame in frames)
    if form == "session" and (session, fight) != (None, None):
        return chain([f"# {_NO_START}"], session_lines.session(frames))
    if form == "session":
        return session_lines.session(frames)
    return (exports.table if form == "csv" else exports.markdown)(frames, as_declared)


@command("export", "export --format markdown --players --session 3 -o story.md")
@click.option("--format", "form", type=_FORMATS, default="jsonl", help="jsonl, the default, is the whole record.")
@scoped
@click.option("--players", is_flag=True, help="Only what the players know. It does not go with --format session.")
@click.option("-o", "--output", "path", type=file_name(), metavar="FILE", help="Write to this file, not the screen.")
def export(
    context: CommandContext,
    form: str,
    session: int | None,
    fight: int | None,
    players: bool,
    path: Path | None,
    as_json: bool,
) -> Outcome:
    """Write out the record, or the story in another form.

    `import` reads jsonl back, and `run` reads a session; neither makes a campaign of one fight or game session. From
    a damaged log, jsonl saves all before the damage.
    """
    if players and form == "session":
        raise Refused(
            "A session file must hold every sheet in order to run, so there is none for the players.",
            "Give them `--format markdown`, csv or jsonl, or `report --players`.",
        )
    is_part = (session, fight) != (None, None)
    whole_record, warnings = form == "jsonl" and not (players or is_part), _warnings(form, players, is_part)
    if whole_record:
        lines = terminal.track(transfer.export_record(context.path), 0, "Exporting")
    else:
        lines = map(str.encode, _story(context, form, session, fight, players))
    if path is not None and str(path) != "-":
        written = _save(lines, path, context.path, form, whole_record)
        summary = {"file": str(path), "format": form, "lines": written}
        return Result(as_json, lambda: summary, lambda: [f"Wrote {path}."], warnings=warnings)
    if as_json:
        text = "".join(line.decode() + "\n" for line in lines)
        return Result(as_json, lambda: {"format": form, "text": text}, list, warnings=warnings)

    def write_to(file: BinaryIO) -> None:
        written, damage = _copy(lines, file, whole_record)
        if damage:
            raise _saved_in_part(damage, written, "FILE")

    return Stream(write_to, warnings)


def _save(lines: Iterable[bytes], path: Path, campaign: Path, form: str, whole_record: bool) -> int:
    with output.replacing(path, campaign) as file:
        if form == "csv":
            file.write(codecs.BOM_UTF8)  # or Excel takes it for Windows-1252
        written, damage = _copy(lines, file, whole_record)
        if damage and path.is_file():
            hint = "It may hold more than can be saved now. Give -o a new name, to save all before the damage."
            raise Untrusted(f"{damage.message} {path} exists, and was left as it is.", hint)
    if damage:
        raise _saved_in_part(damage, written, str(path))
    return written


def _copy(lines: Iterable[bytes], file: BinaryIO, whole_record: bool) -> tuple[int, Damaged | None]:
    """How many lines were written, and any damage that ended a record of which some could be saved."""
    written = 0
    try:
        for line in lines:
            file.write(line + b"\n")
            written += 1
    except Damaged as damage:
        if not (whole_record and written):
            raise
        return written, damage
    return written, None


def _saved_in_part(damage: Damaged, written: int, name: str) -> Untrusted:
    return Untrusted(
        f"{damage.message} All before it was exported: {count(written, 'entry', 'entries')}.",
        f"`hero -f new.db import {name}` makes a sound campaign of them.",
    )
