"""`sql`: the GM's own questions."""

import math

import click

from cli import terminal
from cli.click_ext import command
from cli.context import CommandContext
from cli.results import Result
from projections.narration import layout, phrases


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
