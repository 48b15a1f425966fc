"""`recap`: the "previously on", to read aloud."""

import click

from cli import terminal
from cli.click_ext import INTEGER, command
from cli.context import CommandContext
from cli.results import Result


@command("recap", "recap --session 3 --players")
@click.option("--session", type=INTEGER, metavar="N", help="This game session, and not the last.")
@click.option("--players", is_flag=True, help="Tell only what the players know.")
def recap(context: CommandContext, session: int | None, players: bool, as_json: bool) -> Result:
    """Tell what happened last time, in at most 25 lines.

    It is of the last session in which anything happened. Without --players it holds secrets, and marks them.
    """
    from projections import recap as telling

    session, passages = telling.recap(context.campaign, session, terminal.track, players=players)
    return Result(
        as_json,
        lambda: {
            "session": session,
            "players": players,
            "lines": telling.fitted(passages, 80),
            "passages": [{"topic": each.topic.noun, "text": each.text, "entry": each.entry} for each in passages],
        },
        lambda: telling.fitted(passages, terminal.width()),
    )
