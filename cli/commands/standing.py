"""`status`, `sheet` and `healing`: how things stand."""

import click

from cli.clicking import command
from cli.desk import Desk
from cli.render import board
from ledger.commands.base import several_people
from projections import board as figures


@command("status", "status Zosia --as-of 57")
@click.argument("names", nargs=-1, metavar="[NAME...]")
@click.option("--as-of", metavar="REF", help="As the story stood just after this entry.")
def status(desk: Desk, names: tuple[str, ...], as_of: str | None, as_json: bool) -> None:
    """Show the board: STUN, END, BODY, conditions, and who acts.

    In a fight, > marks who is next, and * the others with some of a Phase.
    """
    campaign = desk.campaign
    standing = campaign.position.standing if as_of is None else campaign.as_of(as_of)
    state = standing.state
    only = [state.characters[who] for who in several_people(state, names)] if names else None
    desk.show(
        as_json,
        lambda: figures.status(standing, campaign.journal.tip, only),
        lambda: [f"Just after {as_of}:"] * bool(as_of) + board.board(state, standing.flags, only),
    )


@command("sheet", "sheet Zosia")
@click.argument("name", nargs=-1, required=True, metavar="NAME")
def sheet(desk: Desk, name: tuple[str, ...], as_json: bool) -> None:
    """Show someone's characteristics, gear and skills."""
    from cli.render import sheet as render

    character = desk.campaign.character(" ".join(name))
    desk.show(as_json, lambda: figures.sheet(character), lambda: render.sheet(character, desk.campaign.state))


@command("healing", "healing")
def healing(desk: Desk, as_json: bool) -> None:
    """Show when each wound, and lost Long Term END, will be gone."""
    from cli.render import sheet as render

    state = desk.campaign.state
    desk.show(as_json, lambda: figures.forecast(state), lambda: render.healing(state))
