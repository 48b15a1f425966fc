"""`run`: append a session file."""

from pathlib import Path

import click

from cli import session
from cli.clicking import command
from cli.commands.writing import DRY_RUN
from cli.desk import Desk
from cli.render import board, phrases


@command("run", "run evening.hero")
@click.argument("file", type=click.Path(path_type=Path, readable=False, allow_dash=True))
@click.option("--dry-run", is_flag=True, help="Check the file and show the outcome, but write nothing.")
def run(desk: Desk, file: Path, dry_run: bool, as_json: bool) -> None:
    """Append a session file: all of it, or nothing.

    A session file has one command a line, without `hero`. FILE may be - for standard input.
    """
    campaign = desk.campaign
    with campaign.batch(keep=not dry_run):
        tally = session.run(desk, file)
        standing, last = campaign.position.standing, campaign.journal.tip
    first = last - tally.entries + 1
    span = f", #{first} to #{last}" * bool(tally.entries)
    checks = f"; {phrases.count(tally.checks, 'check')} held" * bool(tally.checks)
    bounds = {"first": first, "last": last} if tally.entries else {"first": None, "last": None}
    desk.show(
        as_json,
        lambda: {"entries": tally.entries, **bounds, "checks": tally.checks, "dry_run": dry_run},
        lambda: [
            f"Added {phrases.count(tally.entries, 'entry', 'entries')}{span}{checks}.",
            *board.board(standing.state, standing.flags),
            *[DRY_RUN] * dry_run,
        ],
    )
