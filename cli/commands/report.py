"""`report`: one HTML file to post to the group."""

from pathlib import Path

import click

from cli import output, terminal
from cli.click_ext import command, file_name, scoped
from cli.commands.simulate import chances_options, winning_chances
from cli.context import CommandContext
from cli.results import Result
from projections.narration.phrases import count


def usual_name(session: int | None, fight: int | None, *, players: bool) -> str:
    scope = [f"{what}-{number}" for what, number in (("session", session), ("fight", fight)) if number]
    return "-".join(["report", *scope, "for-players.html" if players else "for-the-gm.html"])


@command("report", "report --session 3 --players -o last-night.html")
@click.option(
    "-o", "--output", "path", type=file_name(), metavar="FILE", help="Otherwise it is like report-for-players.html."
)
@scoped
@click.option("--players", is_flag=True, help="Leave out secret entries, corrections and the other sides' numbers.")
@chances_options
def report(
    context: CommandContext,
    path: Path | None,
    session: int | None,
    fight: int | None,
    players: bool,
    chances: bool,
    trials: int | None,
    seed: int | None,
    as_json: bool,
) -> Result:
    """Write a replay with charts, as one HTML file.

    Without --players it holds everything, secrets included.
    """
    from cli.grammar.lines import as_declared
    from projections.report import page

    stretch, path = context.stretch(session, fight), path or Path(usual_name(session, fight, players=players))
    with output.replacing(path, context.path) as file:
        gathered = page.gather(context.campaign, stretch, session, fight, as_declared, terminal.track, players=players)
        if not players:  # the chances would give away the other side's sheets
            winning = winning_chances(context, [stretch], chances, trials, seed)
            gathered = gathered._replace(chances={each.fight: each for each in winning})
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
        warnings=["The players' copy leaves out the chances."] if players and chances else [],
    )
