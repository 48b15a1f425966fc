"""`report`: one HTML file to post to the group."""

from pathlib import Path

import click

from cli import output, terminal
from cli.click_ext import PATH, command, scoped
from cli.context import CommandContext
from cli.results import Result
from projections.narration.phrases import count


@command("report", "report --session 3 --players -o last-night.html")
@click.option("-o", "--output", "path", type=PATH, required=True, metavar="FILE", help="The HTML file to write.")
@scoped
@click.option("--players", is_flag=True, help="Leave out secret entries, corrections and the other sides' numbers.")
def report(
    context: CommandContext, path: Path, session: int | None, fight: int | None, players: bool, as_json: bool
) -> Result:
    """Write a replay with charts, as one HTML file.

    Without --players it holds everything, secrets included.
    """
    from cli.grammar.lines import as_declared
    from projections.report import page

    stretch = context.stretch(session, fight)
    with output.replacing(path, context.path) as file:
        gathered = page.gather(context.campaign, stretch, session, fight, as_declared, terminal.track, players=players)
        size = sum(file.write(piece.encode()) for piece in page.render(gathered, terminal.track))
    entries, fights = len(gathered.chronicle.cards), len(gathered.chronicle.fights)
    return Result(
        as_json,
        lambda: {"file": str(path), "players": players, "entries": entries, "fights": fights, "bytes": size},
        lambda: [
            f"Wrote {path}: {count(fights, 'fight')}, {count(entries, 'entry', 'entries')}. Open it in a browser.",
            "This is the players' copy."
            if players
            else "This is the GM's copy, with every sheet and secret. --players makes one for the group.",
        ],
    )
