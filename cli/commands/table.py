"""`table`: the reference tables. They need no campaign, but follow the rules and terrains of one that is there."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

import click

from cli.click_ext import command
from cli.context import CommandContext
from cli.results import Result
from ledger import names
from ledger.errors import Malformed
from ledger.model.effects import Effect
from ledger.model.state import State
from ledger.model.vocabulary import SpanUnit
from ledger.numbers import decimal, number
from ledger.rules import damage, effects, locations, powers, travel
from projections.narration import layout, magic, phrases

if TYPE_CHECKING:
    from projections.tables import DamageRange, DiceRow

Table = tuple[list[dict[str, Any]], list[str]]
"""Its rows for --json, and its lines."""
_EXAMPLE_BOMR = 24


def _spread(spread: "DamageRange") -> tuple[int, str, int]:
    return spread.least, f"{float(spread.mean):.1f}", spread.greatest


def _rolled(rolled: "DiceRow") -> dict[str, Any]:
    spreads = {"stun": rolled.stun, "body": rolled.body}
    return {"dice": str(rolled.dice)} | {
        name: each._asdict() | {"mean": number(each.mean), "exact_mean": str(each.mean)}
        for name, each in spreads.items()
    }


def _damage(state: State) -> Table:
    from projections import tables

    classes, multiplier = tables.damage_table(state.rules), tables.DamageRange.of(tables.stun_multipliers(state.rules))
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
        source = "the location's STUNx" if state.rules.hit_locations == "on" else damage.multiplier_die(state.rules)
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


def _points(state: State) -> Table:
    costs, halved = powers.COSTS[state.rules.edition], powers.HALVED[state.rules.edition]
    values = [{"key": key, "cost": number(Fraction(cost)), "halved": key in halved} for key, cost in costs.items()]
    keys = names.gathered(costs, lambda key: str(costs[key]))
    rows = [(str(costs[alike[0]]).replace("1/2", "½"), " ".join(alike)) for alike in keys]
    return values, [
        *layout.columns([("cost", "characteristic"), *rows], right=(0,)),
        "",
        "An Aid or a Drain changes it by its points over the cost, rounded down.",
        *phrases.those((halved, f"Against {names.listing(halved)}, the points of each roll are first halved.")),
        f"It fades by {powers.FADES_BY} points each Turn, or each --fade SPAN.",
    ]


def _presence(_: State) -> Table:
    steps = sorted((above, outcome, does) for outcome, (above, does) in powers.IMPRESSIONS.items())
    rows = [
        (f"{above}+", outcome, magic.does(Effect(outcome, hindrances=does)) or "-") for above, outcome, does in steps
    ]
    return [{"above": above, "outcome": outcome, "effects": list(does)} for above, outcome, does in steps], [
        *layout.columns([("above by", "outcome", "for a Phase"), *rows], right=(0,)),
        "",
        "`presence` rolls PRE as the fist rolls STR, against the higher of PRE and EGO.",
    ]


_SPANS_END = {
    SpanUnit.SEGMENTS: "when that many Segments have gone by",
    SpanUnit.PHASES: "with the Segment in which the last of them starts",
    SpanUnit.FIGHT: "at `fight end`, or when its owner leaves",
    SpanUnit.SECONDS: "when that time has gone by",
}


def _spans(_: State) -> Table:
    spans = [effects.read_span(text) for text in ("3seg", "2phases", "fight", "2turns", "5min", "6h", "3d")]
    values = [{"span": text, "unit": unit, "length": number(length)} for text, unit, length in spans]
    return values, [
        *layout.columns([("span", "the effect ends"), *((span.text, _SPANS_END[span.unit]) for span in spans)]),
        "",
        f"A Turn is {effects.TURN} seconds. Spans in Segments or Phases also end with the fight.",
        "With no --for, an effect lasts until `lift`.",
    ]


def _knockback(state: State) -> Table:
    from projections import tables

    table, kinds = tables.knockback_table(state.rules), tables.knockback_dice()
    unit, to_an_inch = phrases.unit_of_distance(state.rules)
    values = [
        {"body": body, "dice": str(dice), "prone": number(prone), "mean_inches": number(inches)}
        for body, row in table.items()
        for dice, (prone, inches) in row.items()
    ]
    heading = ["BODY", *(cell for dice in dict.fromkeys(kinds.values()) for cell in (f"{dice}: prone", unit))]
    rows = [
        [
            body,
            *(
                cell
                for prone, far in row.values()
                for cell in (f"{float(prone):.1%}", f"{float(to_an_inch * far):.1f}")
            ),
        ]
        for body, row in table.items()
    ]
    return values, [
        *layout.columns([heading, *rows], right=range(len(heading))),
        "",
        f"BODY is as rolled, less {'half of ' * state.rules.metric}Knockback Resistance. The {unit} are the mean.",
        f"Dice: {', '.join(f'{kind} {dice}' for kind, dice in kinds.items())}.",
        *phrases.those((not state.rules.knockback, "It is off here: `rules knockback=on` turns it on.")),
    ]


def _sweep(state: State) -> Table:
    from projections import tables

    sweeps = tables.sweep_table(state.rules)
    values = [
        row._asdict() | {"mean_hits": {str(e): number(hits) for e, hits in row.mean_hits.items()}} for row in sweeps
    ]
    heading = ["blows", "OCV", *(f"at {edge:+}" for edge in tables.SWEEP_EDGES)]
    rows = [[row.blows, row.ocv, *(f"{float(hits):.2f}" for hits in row.mean_hits.values())] for row in sweeps]
    return values, [
        *layout.columns([heading, *rows], right=range(len(heading))),
        "",
        "Every blow of a Sweep or Rapid Fire takes the penalty, and a miss ends it.",
        "The rest are the mean hits, by how far OCV is above DCV before the penalty.",
        "It takes a full Phase, and halves the attacker's DCV.",
    ]


_TABLES = {
    "damage": _damage,
    "locations": _locations,
    "terrain": _terrain,
    "points": _points,
    "presence": _presence,
    "spans": _spans,
    "knockback": _knockback,
    "sweep": _sweep,
}


@command("table", "table damage")
@click.argument("which", metavar="|".join(_TABLES))
def table(context: CommandContext, which: str, as_json: bool) -> Result:
    """Show a reference table, such as damage or hit locations."""
    found = names.candidates(which, _TABLES)
    if not found:
        raise Malformed(f"There is no table called '{which}'.", f"Give {names.listing(_TABLES, 'or')}.")
    values, lines = _TABLES[found[0]](context.campaign.state if context.path.exists() else State())
    return Result(as_json, lambda: values, lambda: lines)
