"""`odds`: what an attack or a power is likely to do, before it is made."""

from typing import TYPE_CHECKING, Any

import click

from cli.click_ext import command
from cli.context import CommandContext
from cli.grammar import verb_for
from cli.grammar.params import Param
from cli.results import Result
from ledger import names
from ledger.engine.finding import Finder
from ledger.engine.typed_dice import NOT_GIVEN
from ledger.errors import Malformed, Refused
from ledger.model.frozen import replace
from ledger.model.state import State
from ledger.rules import gear

if TYPE_CHECKING:
    from ledger.commands.attack.options import Attack

_ATTACK = verb_for("attack")


@command("odds", "odds Zosia Gobbo --with sword --called head")
@click.option("--compare", is_flag=True, help="Rank every weapon to hand, and every called shot.")
@click.option("--rank", metavar="MEASURE", help="With --compare: stun (the default), body, hit, stunned, ko or dying.")
def odds(context: CommandContext, compare: bool, rank: str | None, as_json: bool, **values: Any) -> Result:
    """Give the odds of an attack or a power, as things stand.

    They are exact, unless it says that it sampled. It takes the options of `attack` that are not dice, and ignores
    whose Phase it is. --with may name any power, and someone in the bestiary goes by their full name.
    """
    from cli.render import odds as render
    from ledger.commands.powers import Use
    from projections import odds as exact

    if rank and not compare:
        raise Malformed(
            "--rank goes with --compare.", f"Add --compare, as in `odds NAME TARGET --compare --rank {rank}`."
        )
    if given := [
        param.flag for param in _ATTACK.params if param.is_roll and set(_typed(values[param.key])) - {NOT_GIVEN}
    ]:
        raise Malformed(
            f"`odds` counts every way that the dice can fall, so it takes no {names.listing(given, 'or')}.",
            "Leave that out, or give it to `attack`.",
        )
    state, attack = _bound(context.campaign.state, _ATTACK.fields(values))
    if state.characters[attack.actor].is_object:
        raise Refused(f"{state.characters[attack.actor].name} is an object, and makes no attack.", "Check the names.")
    if not compare and attack.weapon and not gear.weapons(state.characters[attack.actor])[attack.weapon].is_attack:
        _require_no_options(attack.weapon, values)
        use = Use(attack.actor, attack.weapon, attack.targets, dc=attack.dc)
        used = exact.odds_of_use(state, use)
        return Result(as_json, lambda: render.use_json(state, use, used), lambda: render.use_told(state, use, used))
    if not compare:
        found = exact.odds(state, attack)
        return Result(as_json, lambda: render.as_json(state, attack, found), lambda: render.told(state, attack, found))

    from projections.odds import compare as ranking

    measure = names.match(rank or "stun", ranking.MEASURES, "measure")
    ranked = ranking.compare(state, attack, measure)
    return Result(as_json, lambda: render.ranked_json(state, ranked), lambda: render.ranked(state, ranked))


def _typed(value: tuple[str, ...] | bool) -> tuple[object, ...]:
    return value if isinstance(value, tuple) else (value,) * value


def _bound(state: State, fields: dict[str, Any]) -> tuple[State, "Attack"]:
    """The attack, and a state in which any whom it names from the bestiary are on the board."""
    from ledger.commands.attack.options import Attack

    finder = Finder(state, shelved=True)
    actor, targets = finder.one(fields["actor"]), finder.several(fields["targets"])
    named = {who: state.anyone(who) for who in (actor, *targets)}
    for character in named.values():
        if not character.alive:
            raise Refused(f"{character.name} is dead.", "`hero status` shows who is not.")
    state = replace(state, characters=state.characters | named)
    return state, replace(Attack(**fields), actor=actor, targets=targets).bind(state)


def _require_no_options(power: str, values: dict[str, Any]) -> None:
    fields = _ATTACK.fields(values).keys() - {"weapon", "more_weapons", "dc", "end"}
    if given := [param.flag for param in _ATTACK.params if param.flag and not param.is_roll and param.field in fields]:
        raise Refused(
            f"The {power} needs no roll to hit, so it takes no {names.listing(given, 'or')}.", "Leave that out."
        )


def _for_click(param: Param) -> click.Parameter:
    """The options for dice are known only so that they can be refused with the reason."""
    made = param.for_click()
    if isinstance(made, click.Option):
        made.hidden = param.is_roll and not param.reads
    return made


odds.params[:0] = map(_for_click, _ATTACK.params)
