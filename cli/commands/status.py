"""`status`, `sheet`, `bestiary` and `healing`: how things stand."""

import click

from cli.click_ext import command
from cli.context import CommandContext
from cli.results import Result
from ledger.engine.finding import one_character, several_people
from ledger.entries import StoryState
from projections import board as figures

_AS_OF = click.option("--as-of", metavar="REF", help="As the story stood just after this entry.")


def _state_as_of(context: CommandContext, as_of: str | None) -> tuple[StoryState, list[str]]:
    """The game as it is or was, and a heading if that is in the past."""
    if as_of is None:
        return context.campaign.position.story_state, []
    return context.campaign.as_of(as_of), [f"Just after {as_of}:"]


@command("status", "status Zosia --as-of 57")
@click.argument("names", nargs=-1, metavar="[NAME...]")
@_AS_OF
def status(context: CommandContext, names: tuple[str, ...], as_of: str | None, as_json: bool) -> Result:
    """Show the board: STUN, END, BODY, conditions, and who acts.

    In a fight, > marks who is next, and * the others with some of a Phase.
    """
    story_state, heading = _state_as_of(context, as_of)
    state, passed = story_state.state, () if as_of else context.passed_over
    only = [state.characters[who] for who in several_people(state, names)] if names else None

    def lines() -> list[str]:
        from cli.render import board

        return heading + board.board(state, story_state.flags, only, passed)

    return Result(as_json, lambda: figures.status(story_state, context.campaign.tip, only), lines)


@command("sheet", "sheet Zosia")
@click.argument("name", nargs=-1, required=True, metavar="NAME")
@_AS_OF
def sheet(context: CommandContext, name: tuple[str, ...], as_of: str | None, as_json: bool) -> Result:
    """Show someone's characteristics, gear and skills."""
    from cli.render import sheet as render
    from projections import sheet_view

    story_state, heading = _state_as_of(context, as_of)
    state = story_state.state
    character = one_character(state, " ".join(name))
    return Result(as_json, lambda: sheet_view.as_json(character), lambda: heading + render.sheet(character, state))


@command("bestiary", "bestiary")
def bestiary(context: CommandContext, as_json: bool) -> Result:
    """List the monsters that are ready to `spawn`."""
    from cli.render import sheet as render
    from projections import sheet_view

    shelved = list(context.campaign.state.bestiary.values())
    return Result(as_json, lambda: [sheet_view.as_json(each) for each in shelved], lambda: render.bestiary(shelved))


@command("healing", "healing")
def healing(context: CommandContext, as_json: bool) -> Result:
    """Show when each wound, and lost Long Term END, will be gone."""
    from cli.render import sheet as render
    from projections import sheet_view

    state = context.campaign.state
    return Result(as_json, lambda: sheet_view.forecast(state), lambda: render.healing(state))
