"""`stats`: who did what, and how the dice fell."""

import click

from cli import terminal
from cli.click_ext import command, scoped
from cli.context import CommandContext
from cli.results import Result
from ledger.model.state import Id


@command("stats", "stats --fight 2")
@scoped
@click.option("--who", metavar="NAME", help="Only this character.")
def stats(context: CommandContext, session: int | None, fight: int | None, who: str | None, as_json: bool) -> Result:
    """Show who did what, who was lucky, and where the fights turned.

    It covers the whole campaign, unless you give a fight or a game session.
    """
    from cli.render import stats as render
    from projections.stats import export, statistics

    stretch, only = context.stretch(session, fight), None if who is None else _people(context, who)
    found = statistics(terminal.track(stretch.frames(), len(stretch.places), "Counting"), only)
    return Result(as_json, lambda: export.as_json(stretch.title, found), lambda: render.page(stretch.title, found, who))


def _people(context: CommandContext, name: str) -> list[Id]:
    from projections import readmodels

    with readmodels.current(context.campaign, terminal.track) as models:
        return models.people(name)
