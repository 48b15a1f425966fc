"""`stats` and `sql`: who did what, how the dice fell, and the GM's own questions."""

import math
from collections.abc import Iterator
from typing import Any

import click

from cli import terminal
from cli.click_ext import INTEGER, command
from cli.commands.simulate import chances_options, winning_chances
from cli.context import CommandContext
from cli.results import Result
from ledger import limits
from projections.narration import layout, phrases

_MOST_COMPARED = 12


@command("stats", "stats --fight 2")
@click.option("--session", type=INTEGER, metavar="N", help="Only this game session.")
@click.option("--fight", type=INTEGER, multiple=True, metavar="N", help="Only this fight. Repeat it to compare fights.")
@click.option("--who", metavar="NAME", help="Only this character, with their career.")
@click.option("--all", "whole", is_flag=True, help="Every table, and the tests of the dice. --json always has them.")
@chances_options
def stats(
    context: CommandContext,
    session: int | None,
    fight: tuple[int, ...],
    who: str | None,
    whole: bool,
    chances: bool,
    trials: int | None,
    seed: int | None,
    as_json: bool,
) -> Result:
    """Show who did what, who was lucky, and where the fights turned.

    It covers the whole campaign, unless you give a fight or a game session.
    """
    from cli.render import stats as render
    from projections import stats as counting

    limits.within("The number of fights to compare", len(set(fight)), 0, _MOST_COMPARED)
    stretches = [context.stretch(session, number) for number in dict.fromkeys(fight) or [None]]
    only = None if who is None else context.people(who)
    tracked = (terminal.track(each.frames(), len(each.places), "Counting") for each in stretches)
    found = [counting.statistics(frames, only) for frames in tracked]
    winning = winning_chances(context, stretches, chances, trials, seed)

    def value() -> dict[str, Any]:
        forms = [counting.as_json(stretch.title, each) for stretch, each in zip(stretches, found, strict=True)]
        joined = forms[0] if len(forms) == 1 else {"compared": forms}
        if chances:
            from cli.render.chances import as_json

            joined["chances"] = [as_json(each) for each in winning]
        return joined

    def lines() -> Iterator[str]:
        if len(found) == 1:
            yield from render.page(stretches[0].title, found[0], who, whole=whole)
        else:
            yield from render.compared(found, who)
        for each in winning:
            from cli.render.chances import section

            yield from ("", *section(each))

    return Result(as_json, value, lines)


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return f"({phrases.count(len(value), 'byte')})"
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


@command("sql", 'sql "select who, count(*) from attacks group by who"')
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
def sql(context: CommandContext, query: tuple[str, ...], as_json: bool) -> Result:
    """Ask a read-only question of the story, in SQL.

    The tables are sessions, fights, characters, bestiary, entries, rolls, attacks, damage, powers, effects, deeds,
    journeys, falls, recoveries and notes.
    """
    from projections import readmodels
    from projections.readmodels.models import ask

    columns, found = readmodels.read_copy(context.campaign, lambda models: ask(models, " ".join(query)), terminal.track)
    rows = [[_plain(value) for value in row] for row in found]
    numeric = [n for n in range(len(columns)) if all(isinstance(row[n], int | float | None) for row in rows)]
    keys = [f"{name}_{n + 1}" if name in columns[:n] else name for n, name in enumerate(columns)]
    return Result(
        as_json,
        lambda: [dict(zip(keys, row, strict=True)) for row in rows],
        lambda: [*layout.columns([columns, *rows], numeric), f"({phrases.count(len(rows), 'row')})"],
    )
