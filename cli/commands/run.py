"""`run`: append a session file."""

from pathlib import Path

import click

from cli.click_ext import command
from cli.commands.writing import DRY_RUN
from cli.context import CommandContext
from cli.importers import session
from cli.render import board
from projections.narration import phrases


@command("run", "run evening.hero")
@click.argument("file", type=click.Path(path_type=Path, readable=False, allow_dash=True))
@click.option("--dry-run", is_flag=True, help="Check the file and show the outcome, but write nothing.")
def run(context: CommandContext, file: Path, dry_run: bool, as_json: bool) -> None:
    """Append a session file: all of it, or nothing.

    A session file has one command a line, without `hero`. FILE may be - for standard input.
    """
    campaign = context.campaign
    with campaign.batch(keep=not dry_run):
        tally = session.run(context, file)
        story_state, last = campaign.position.story_state, campaign.journal.tip
    first = last - tally.entries + 1
    span = f", #{first} to #{last}" * bool(tally.entries)
    checks = f"; {phrases.count(tally.checks, 'check')} held" * bool(tally.checks)
    bounds = {"first": first, "last": last} if tally.entries else {"first": None, "last": None}
    context.show(
        as_json,
        lambda: {"entries": tally.entries, **bounds, "checks": tally.checks, "dry_run": dry_run},
        lambda: [
            f"Added {phrases.count(tally.entries, 'entry', 'entries')}{span}{checks}.",
            *board.board(story_state.state, story_state.flags),
            *[DRY_RUN] * dry_run,
        ],
    )
