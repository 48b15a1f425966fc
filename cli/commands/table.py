"""`table`: the reference tables. They need no campaign, but follow the rules and terrains of one that is there."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

import click

from cli.click_ext import command
from cli.context import CommandContext
from cli.results import Result
from ledger import names
from ledger.errors import Malformed
from ledger.model.state import State
from ledger.numbers import decimal, number
from ledger.rules import locations, travel
from projections.narration import layout, phrases

if TYPE_CHECKING:
    from projections.tables import Rolled, Spread

Table = tuple[list[dict[str, Any]], list[str]]
"""Its rows for --json, and its lines."""
_EXAMPLE_BOMR = 24


def _spread(spread: "Spread") -> tuple[int, str, int]:
    return spread.least, f"{float(spread.mean):.1f}", spread.greatest


def _rolled(rolled: "Rolled") -> dict[str, Any]:
    spreads = {"stun": rolled.stun, "body": rolled.body}
    return {"dice": str(rolled.dice)} | {
        name: each._asdict() | {"mean": number(each.mean), "exact_mean": str(each.mean)}
        for name, each in spreads.items()
    }


def _damage(state: State) -> Table:
    from projections import tables

    classes, multiplier = tables.damage_table(state.rules), tables.Spread.of(tables.stun_multipliers(state.rules))
    values = [row._asdict() | {"normal": _rolled(row.normal), "killing": _rolled(row.killing)} for row in classes]
    spreads = [(row.normal.stun, row.normal.body, row.killing.stun, row.killing.body) for row in classes]
    cells = [layout.columns(map(_spread, column), right=range(3), gaps=(1, 1)) for column in zip(*spreads, strict=True)]
    rows = [
        (row.dc, row.strength, row.active_points, row.normal.dice, stun, body, row.killing.dice, k_stun, k_body)
        for row, stun, body, k_stun, k_body in zip(classes, *cells, strict=True)
    ]
    heading = ("DC", "STR", "Pts", "normal", "STUN", "BODY", "killing", "STUN", "BODY")
    times = str(multiplier.least)
    if multiplier.least < multiplier.greatest:
        source = "the location's STUNx" if state.rules.hit_locations == "on" else "1d6-1"
        times = f"{source}: {multiplier.least} to {multiplier.greatest}, mean {decimal(multiplier.mean, 2)}"
    return values, [
        *layout.columns([heading, *rows], right=(0, 1, 2, 3, 4, 5, 7, 8)),
        "",
        "STUN and BODY are the least, mean and greatest rolled, before any defence.",
        f"Killing STUN is BODY times {times}.",
        "Pts are Active Points.",
    ]


def _times(multiplier: Fraction) -> str:
    whole, half = divmod(multiplier, 1)
    return f"{whole or ''}{'½' if half else ''}"


def _locations(state: State) -> Table:
    from projections import tables

    values: list[dict[str, Any]] = []
    rows: list[tuple[object, ...]] = [("3d6", "location", "chance", "STUNx", "N STUN", "BODYx", "called")]
    for row, chance in tables.location_table():
        exact = {"normal_stun": number(row.normal_stun), "body_x": number(row.body_x), "chance": number(chance)}
        values.append(row._asdict() | {"rolls": list(row.rolls)} | exact)
        multipliers = (row.stun_x, _times(row.normal_stun), _times(row.body_x))
        rows.append((phrases.coverage(row.rolls), row.name, f"{float(chance):.1%}", *multipliers, row.called))
    shots = [(name, penalty, dice) for name, (penalty, dice) in locations.SPECIAL_SHOTS.items()]
    in_use = {
        "on": "STUNx is for killing attacks, N STUN for normal ones, and BODYx for both.",
        "armour-only": "In this campaign a location picks the armour, and multiplies nothing.",
        "off": "This campaign plays without hit locations.",
    }
    return values, [
        *layout.columns(rows, right=(0, *range(2, 7))),
        "",
        *layout.columns([("special shot", "called", "location"), *shots], right=(1,)),
        "",
        "`called` is the OCV penalty for `attack --called`.",
        in_use[state.rules.hit_locations],
    ]


def _terrain(state: State) -> Table:
    from projections import tables

    terrains = tables.terrain_table(state)
    rows = [
        (name, decimal(rate), decimal(rate * _EXAMPLE_BOMR), "your own" if own else "") for name, rate, own in terrains
    ]
    return [each._asdict() | {"km_per_mu": number(each.km_per_mu)} for each in terrains], [
        *layout.columns([("terrain", "km per MU", f"km at BOMR {_EXAMPLE_BOMR}", ""), *rows], right=(1, 2)),
        "",
        f"A traveller covers their BOMR (move x SPD) in movement units in {travel.HOURS_PER_BOMR} hours.",
        "`terrain NAME KM-PER-MU` adds a terrain.",
    ]


_TABLES = {"damage": _damage, "locations": _locations, "terrain": _terrain}


@command("table", "table damage")
@click.argument("which", metavar="damage|locations|terrain")
def table(context: CommandContext, which: str, as_json: bool) -> Result:
    """Show the table of damage, hit locations or terrain."""
    found = names.candidates(which, _TABLES)
    if not found:
        raise Malformed(f"There is no table called '{which}'.", f"Give {names.listing(_TABLES, 'or')}.")
    values, lines = _TABLES[found[0]](context.campaign.state if context.path.exists() else State())
    return Result(as_json, lambda: values, lambda: lines)
