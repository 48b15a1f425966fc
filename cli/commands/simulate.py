"""`simulate`: the fight played to its end, many times."""

import random
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

import click

from cli import terminal
from cli.click_ext import INTEGER, Function, command, given_twice
from cli.commands.whatif import read_rules
from cli.context import CommandContext
from cli.results import Result
from ledger import names
from ledger.engine.finding import several_people
from ledger.errors import Malformed, Refused
from ledger.progress import untracked

if TYPE_CHECKING:
    from projections.scope import Stretch
    from projections.simulation.chances import WinningChances
    from projections.simulation.encounter import Encounter, Variation

TRIALS = 1_000
SEED = click.option("--seed", type=INTEGER, metavar="N", help="Give the same answer again.")


def seed_for(context: CommandContext, given: int | None) -> int:
    """The command's own, or that of `hero --seed`, or a new one that is short enough to type again."""
    return next((seed for seed in (given, context.seed) if seed is not None), random.randrange(1_000_000))


def chances_options(function: Function) -> Function:
    """`--chances`, `--trials` and `--seed`, for `winning_chances`."""
    trials = click.option("--trials", type=INTEGER, metavar="N", help="With --chances: for each point, not 200.")
    chances = click.option("--chances", is_flag=True, help="Simulate the chance of winning, through each fight.")
    return chances(trials(SEED(function)))


def winning_chances(
    context: CommandContext, stretches: Sequence["Stretch"], wanted: bool, trials: int | None, seed: int | None
) -> list["WinningChances"]:
    if not wanted:
        if (trials, seed) != (None, None):
            raise Malformed("--trials and --seed go with --chances.", "Add --chances, or leave them out.")
        return []
    from projections.simulation import chances

    frames = chain.from_iterable(stretch.frames() for stretch in stretches)
    found = chances.through(
        frames, chances.TRIALS if trials is None else trials, seed_for(context, seed), context.track
    )
    if not found:
        raise Refused("There is no fight there to find the chances of.", "`simulate` gives those of one still to come.")
    return found


def _tactics(typed: Sequence[str]) -> dict[str, str]:
    from projections.simulation import tactics

    chosen: dict[str, str] = {}
    for word in typed:
        side, _, name = word.rpartition("=")
        side, name = names.key(side), names.match(name, tactics.NAMES, "tactic")
        if chosen.setdefault(side, name) != name:
            raise given_twice("--tactics", f"{side}={chosen[side]}" if side else chosen[side], word)
    return chosen


@command("simulate", "simulate Goblin:6 Ogre --tactics raiders=plain")
@click.argument("monsters", nargs=-1, metavar="[MONSTER[:COUNT]...]")
@click.option("--who", multiple=True, metavar="NAME", help="Only these, of those on the roster. It repeats.")
@click.option("--as-of", metavar="REF", help="Start from just after this entry.")
@click.option("--trials", type=INTEGER, default=TRIALS, metavar="N", help="Fights to play: 1,000 unless given.")
@click.option(
    "--tactics", multiple=True, metavar="[SIDE=]TACTIC", help="plain or sensible (the default), for one side or all."
)
@click.option("--vary", metavar="MONSTER:N-M", help="Give a row for each number of this monster.")
@click.option("--rule", multiple=True, metavar="SWITCH=VALUE", help="Show this rule, or a preset, beside today's.")
@click.option("--show", is_flag=True, help="Tell one trial, blow by blow.")
@SEED
def simulate(
    context: CommandContext,
    monsters: tuple[str, ...],
    who: tuple[str, ...],
    as_of: str | None,
    trials: int,
    tactics: tuple[str, ...],
    vary: str | None,
    rule: tuple[str, ...],
    show: bool,
    seed: int | None,
    as_json: bool,
) -> Result:
    """Play the fight to its end many times, and give the chances.

    An open fight carries on; otherwise everyone alive takes part. Each MONSTER is added from the bestiary. Nothing is
    written. At a terminal the estimate shows as it goes, and Ctrl-C settles for it.
    """
    from cli.render import json_forms, replay
    from cli.render import simulation as render
    from projections.simulation import encounter, running, trial

    rules, chosen, seed = read_rules(rule), _tactics(tactics), seed_for(context, seed)
    state = context.campaign.state if as_of is None else context.campaign.as_of(as_of).state
    people = several_people(state, who)
    if vary is not None:
        if show:
            raise Malformed("--show tells one fight, and --vary asks for many.", "Give a number, as in `Goblin:6`.")
        rows = encounter.varied(state, vary)
        fights = [(row, encounter.encounter(state, people, [*monsters, *row.typed], chosen)) for row in rows]
        return _studied(context, fights, rules, rule, trials, seed, as_json)
    fight = encounter.encounter(state, people, monsters, chosen)
    if show:
        fight = encounter.under(rules, fight) if rules else fight
        running.require_a_fight([fight])
        frames = list(trial.frames(fight, str(seed)))
        return Result(
            as_json,
            lambda: [json_forms.logged(frame.entry) for frame in frames],
            lambda: chain(*replay.passages(frames), render.end_of_trial(frames[-1].after, seed)),
        )
    return _studied(context, [(None, fight)], rules, rule, trials, seed, as_json)


def _studied(
    context: CommandContext,
    fights: Sequence[tuple["Variation | None", "Encounter"]],
    rules: Mapping[str, str],
    typed_rules: Sequence[str],
    trials: int,
    seed: int,
    as_json: bool,
) -> Result:
    from cli.render import simulation as render
    from projections.simulation import running

    track = untracked if context.track is terminal.track else context.track  # a terminal has the estimate instead
    with terminal.changing_line() as show:
        found = running.study(
            fights, rules, trials, seed, lambda so_far: show(lambda: render.so_far(so_far, trials)), track
        )
    return Result(as_json, lambda: render.as_json(found), lambda: render.page(found, " ".join(typed_rules)))
