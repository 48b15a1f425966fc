"""`odds`: what an attack is likely to do, before it is made."""

from typing import Any

import click

from cli.click_ext import command
from cli.context import CommandContext
from cli.grammar import verb_for
from cli.results import Result
from ledger import names
from ledger.errors import Malformed, Refused

_ATTACK = verb_for("attack")


@command("odds", "odds Zosia Gobbo --with sword --called head")
@click.option("--compare", is_flag=True, help="Rank every weapon to hand, and every called shot.")
@click.option("--rank", metavar="MEASURE", help="With --compare: stun (the default), body, hit, stunned, ko or dying.")
def odds(context: CommandContext, compare: bool, rank: str | None, as_json: bool, **values: Any) -> Result:
    """Give the exact odds of an attack, as things stand.

    It takes the options of `attack` that are not dice, and ignores whose Phase it is.
    """
    from cli.render import odds as render
    from ledger.commands.attack import Attack
    from projections import odds as exact

    if rank and not compare:
        raise Malformed(
            "--rank goes with --compare.", f"Add --compare, as in `odds NAME TARGET --compare --rank {rank}`."
        )
    state = context.campaign.state
    attack = _ATTACK.build(_ATTACK.fields(values)).bind(state)
    assert isinstance(attack, Attack)
    for character in (state.characters[who] for who in attack.people()):
        if not character.alive:
            raise Refused(f"{character.name} is dead.", "`hero status` shows who is not.")
    if not compare:
        found = exact.odds(state, attack)
        return Result(as_json, lambda: render.as_json(state, attack, found), lambda: render.told(state, attack, found))

    from projections.odds import compare as ranking

    measure = names.match(rank or "stun", ranking.MEASURES, "measure")
    ranked = ranking.compare(state, attack, measure)
    return Result(as_json, lambda: render.ranked_json(state, ranked), lambda: render.ranked(state, ranked))


odds.params[:0] = [param.for_click() for param in _ATTACK.params if not param.is_roll]
