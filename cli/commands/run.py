"""`run`: append a session file."""

from collections.abc import Iterator
from pathlib import Path

import click

from cli.click_ext import command, file_name
from cli.commands.writing import DRY_RUN
from cli.context import CommandContext
from cli.importers import session
from cli.render import board
from cli.results import Result
from projections.narration import phrases


@command("run", "run evening.hero")
@click.argument("file", type=file_name(allow_dash=True))
@click.option("--dry-run", is_flag=True, help="Check the file and show the outcome, but write nothing.")
def run(context: CommandContext, file: Path, dry_run: bool, as_json: bool) -> Result:
    """Append a session file: all of it, or nothing.

    A session file has one command a line, without `hero`. FILE may be - for standard input.
    """
    campaign = context.campaign
    with campaign.batch(keep=not dry_run):
        totals = session.run(context, file)
        story_state, last = campaign.position.story_state, campaign.tip
    first = last - totals.entries + 1

    def value() -> dict[str, object]:
        bounds = {"first": first, "last": last} if totals.entries else {"first": None, "last": None}
        warnings = {"warnings": totals.warnings} if totals.warnings else {}
        return {"entries": totals.entries, **bounds, "checks": totals.checks, "dry_run": dry_run, **warnings}

    def lines() -> Iterator[str]:
        span = f", #{first} to #{last}" if totals.entries else ""
        checks = f"; {phrases.count(totals.checks, 'check')} held" if totals.checks else ""
        yield f"Added {phrases.count(totals.entries, 'entry', 'entries')}{span}{checks}."
        yield from board.board(story_state.state, story_state.flags)
        if dry_run:
            yield DRY_RUN

    return Result(as_json, value, lines, warnings=totals.warnings)
