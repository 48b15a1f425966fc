"""`status`, `sheet` and `healing`: how things stand."""

import click

from cli.click_ext import command
from cli.context import CommandContext
from cli.render import board
from cli.results import Result
from ledger.commands.base import several_people
from projections import board as figures


@command("status", "status Zosia --as-of 57")
@click.argument("names", nargs=-1, metavar="[NAME...]")
@click.option("--as-of", metavar="REF", help="As the story stood just after this entry.")
def status(context: CommandContext, names: tuple[str, ...], as_of: str | None, as_json: bool) -> Result:
    """Show the board: STUN, END, BODY, conditions, and who acts.

    In a fight, > marks who is next, and * the others with some of a Phase.
    """
    campaign = context.campaign
    story_state = campaign.position.story_state if as_of is None else campaign.as_of(as_of)
    state = story_state.state
    only = [state.characters[who] for who in several_people(state, names)] if names else None
    heading = [f"Just after {as_of}:"] if as_of else []
    return Result(
        as_json,
        lambda: figures.status(story_state, campaign.tip, only),
        lambda: heading + board.board(state, story_state.flags, only),
    )


@command("sheet", "sheet Zosia")
@click.argument("name", nargs=-1, required=True, metavar="NAME")
def sheet(context: CommandContext, name: tuple[str, ...], as_json: bool) -> Result:
    """Show someone's characteristics, gear and skills."""
    from cli.render import sheet as render

    character = context.campaign.character(" ".join(name))
    return Result(as_json, lambda: figures.sheet(character), lambda: render.sheet(character, context.campaign.state))


@command("healing", "healing")
def healing(context: CommandContext, as_json: bool) -> Result:
    """Show when each wound, and lost Long Term END, will be gone."""
    from cli.render import sheet as render

    state = context.campaign.state
    return Result(as_json, lambda: figures.forecast(state), lambda: render.healing(state))
