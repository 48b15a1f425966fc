"""The odds of an attack or a power, and a ranking of several, in words and as JSON."""

from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from cli.render import tables
from cli.render.tables import fitted
from ledger.commands.attack.options import Attack
from ledger.commands.attack.payloads import touches
from ledger.commands.powers import Use
from ledger.model.sheet import Weapon
from ledger.model.state import State, Working
from ledger.names import listing
from ledger.numbers import number
from ledger.rules import hitting
from projections.narration import phrases
from projections.odds import Fate, Odds, Spread, UseOdds
from projections.odds.powers import HELD

if TYPE_CHECKING:
    from projections.odds.compare import Comparison

_MOST_RANKED = 16
_HEADINGS = ("stunned", "ko", "dying", "dead", "STUN", "BODY")
_RANKED_BY = {"stun": "mean STUN", "body": "mean BODY", "hit": "the chance to hit", "stunned": "the chance to stun"}
_RANKED_BY |= {"ko": "the chance to knock out", "dying": "the chance to leave dying"}
_KEY = "Per attack made, misses included. STUN and BODY are the mean taken. A kill counts as ko and dying too."
_KNOCKBACK_KEY = "`prone` is the chance of knockback, and `{}` its mean."
_SPREAD_KEY = (
    "`any` and `mean` are per try, so a miss or a fizzle counts as 0. "
    "The least, middle and most are of the tries that do anything."
)


def percent(chance: Fraction) -> str:
    """Only what is impossible or certain reads as 0% or 100%."""
    if chance.denominator == 1:
        return f"{chance * 100}%"
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{float(chance):.1%}"


def _cells(fate: Fate) -> list[str]:
    chances = map(percent, (fate.stunned, fate.ko, fate.dying, fate.dead))
    return [*chances, f"{float(fate.mean_stun):.1f}", f"{float(fate.mean_body):.1f}"]


def _cv(terms: Working, value: int, cut: str = "") -> str:
    if cut:
        return f"{value} ({phrases.sum_of(terms)}; {cut})"
    return f"{value} ({phrases.sum_of(terms)})" if len(terms) > 1 else str(value)


def _between(state: State, command: Attack | Use, word: str = "against") -> str:
    targets = phrases.group([state.characters[who].name for who in command.targets])
    return f"{state.characters[command.actor].name} {word} {targets}"


def _heading(state: State, attack: Attack, odds: Odds) -> str:
    plan = odds.plan
    damage = f"{plan.dice} {'killing' if plan.harm.killing else 'normal'}" if plan.does_damage else "no damage"
    parts: list[object] = [
        phrases.power(plan.payload) if plan.weapon.is_power else damage,
        "Penetrating" if plan.harm.penetrating and plan.does_damage else "",
        "thrown" if attack.thrown else "",
        f"piercing {plan.harm.piercing}" if plan.harm.piercing and plan.does_damage else "",
        f"{plan.changes.shots} shots" if plan.changes.shots > 1 else "",
        f"{attack.manoeuvre} of {len(plan.blows)} blows" if plan.manoeuvre.sweeps else attack.manoeuvre,
        attack.spread and f"spread {attack.spread}",
        attack.called and f"called {attack.called}",
        plan.deadly and f"Deadly Blow +{plan.deadly.dice}",
    ]
    return f"{_between(state, attack)} with {plan.weapon.name}: {', '.join(map(str, filter(None, parts)))}."


def _to_hit(odds: Odds) -> list[str]:
    plan, rolls = odds.plan, odds.hits_on
    if plan.blocked:
        return ["It is blocked, whatever it rolls."]
    if plan.free:
        return ["It comes free with the grab, and needs no roll to hit."]
    if len(rolls) > 1:
        needs = f"Hits on {rolls[0]} to {rolls[-1]}"
    else:
        needs = f"Hits only on {rolls[0]}" if rolls else "No roll hits"
    ocv, dcv = phrases.combat_values(mental=plan.weapon.mental, split=plan.split_ecv)
    verdicts = (("critical", odds.critical), ("fumble", odds.fumble))
    extremes = [f"{name} {percent(chance)}" for name, chance in verdicts if chance]
    burst = f" Mean hits: {float(odds.mean_hits):.1f}." if plan.changes.shots > 1 or plan.blows else ""
    offence, defence = _cv(plan.ocv, hitting.total(plan.ocv)), _cv(plan.dcv.terms, plan.dcv.value, plan.dcv.cut)
    return [
        f"{'The first blow: ' if plan.blows else ''}{ocv} {offence} against {dcv} {defence}.",
        f"{', '.join([f'{needs}: {percent(odds.hit)}', *extremes])}.{burst}",
        *phrases.those((odds.blows, f"Each blow in turn hits: {', '.join(map(percent, odds.blows))}.")),
    ]


def _fizzles(chance: Fraction) -> list[str]:
    return [f"It fizzles {percent(chance)} of the time, and every figure allows for that."] if chance else []


def _already(state: State, attack: Attack) -> list[str]:
    words = {"stunned": "stunned", "ko": "knocked out", "dying": "dying"}
    return [
        f"{target.name} is already {listing(held)}, which counts even on a miss."
        for target in (state.characters[who] for who in attack.targets)
        if (held := [word for condition, word in words.items() if target.has(condition)])
    ]


def told(state: State, attack: Attack, odds: Odds) -> list[str]:
    plan = odds.plan
    lines = [_heading(state, attack, odds), *_fizzles(odds.fizzle), *_to_hit(odds)]
    if plan.deadly and odds.hit and (why := plan.deadly.failure(_best_margin(state, odds))):
        lines.append(f"The Deadly Blow cannot work: {why}.")
    targets = [state.characters[who] for who in attack.targets]
    if untouched := [each.name for each in targets if not touches(each, plan.payload)]:
        lines.append(f"A hit leaves {phrases.group(untouched)} untouched.")
    if len(untouched) == len(targets):
        return fitted(lines)
    if plan.weapon.inflicts:
        lines.append(
            f"A hit{' that does BODY' if plan.weapon.if_body else ''} leaves the target {plan.weapon.inflicts}."
        )
    if plan.manoeuvre.inflicts:
        lines.append(f"A hit leaves the target {plan.manoeuvre.inflicts}.")
    if plan.manoeuvre.disarms:
        lines.append("A hit must then win the contest of STR, which is not counted here.")
    if plan.weapon.doses:
        lines.append(f"A hit begins {phrases.count(plan.weapon.doses, 'dose')}, which are not counted here.")
    if plan.blocked or not (plan.wounds or odds.spreads or plan.weapon.then):
        return fitted(lines)
    lines = fitted(lines)
    if plan.weapon.is_power:
        lines += _spreads(state, odds.spreads, _felled(state, odds))
        if not plan.weapon.then:
            return lines
    rows = [["", *_HEADINGS], *([state.characters[fate.who].name, *_cells(fate)] for fate in odds.targets)]
    breaks = (
        f"{state.characters[each.who].name} ends broken {percent(each.broken)} of the time."
        for each in odds.targets
        if each.broken
    )
    notes = [*breaks, *_already(state, attack), _KEY, *_estimated(odds)]
    if plan.blows and len(odds.targets) > 1:
        for row, cell in zip(rows, ["hit", *(percent(fate.hit) for fate in odds.targets)], strict=True):
            row.insert(1, cell)
    if any(fate.knockback for fate in odds.targets):
        unit, to_an_inch = phrases.unit_of_distance(state.rules)
        knocks = ([percent(fate.knockback), f"{float(to_an_inch * fate.mean_inches):.1f}"] for fate in odds.targets)
        rows = [row + more for row, more in zip(rows, [["prone", unit], *knocks], strict=True)]
        notes.append(_KNOCKBACK_KEY.format(unit))
    table = tables.table(rows, names=0, right=range(1, len(rows[0])))
    return [*lines, "", *table, "", *fitted(notes)]


def _estimated(*odds: Odds) -> list[str]:
    trials = min((each.trials for each in odds if each.trials), default=0)
    if not trials:
        return []
    return [
        f"These figures are estimates, sampled from {trials:,} tries, and count any impact and follow-up. "
        f"A chance is within {98 / trials**0.5:.1f} points, 19 times in 20."
    ]


def use_told(state: State, use: Use, odds: UseOdds) -> list[str]:
    heading = f"{_between(state, use, 'on')} with {odds.power.name}: {phrases.power(odds.power)}."
    return [*fitted([heading, "It needs no roll to hit.", *_fizzles(odds.fizzle)]), *_spreads(state, odds.spreads, [])]


def _spreads(state: State, spreads: list[Spread], notes: list[str]) -> list[str]:
    rows: list[list[object]] = [["", "", "any", "mean", "least", "middle", "most"]]
    for spread in spreads:
        name = state.characters[spread.who].name
        amounts = [""] * 4 if spread.of.startswith(HELD) else [f"{float(spread.mean):.1f}", *_range(spread)]
        rows.append([name, spread.of, percent(spread.any), *amounts])
    return ["", *tables.table(rows, names=0, right=range(2, 7)), "", *fitted([*notes, _SPREAD_KEY])]


def _range(spread: Spread) -> list[object]:
    """The least, the median and the greatest of the amounts that are not 0."""
    amounts = sorted(filter(None, spread.chances), key=abs)
    if not amounts:
        return ["-"] * 3
    running = zip(amounts, accumulate(spread.chances[amount] for amount in amounts), strict=True)
    return [amounts[0], next(amount for amount, chance in running if 2 * chance >= spread.any), amounts[-1]]


def _felled(state: State, odds: Odds) -> list[str]:
    """What a Drain of STUN or BODY may do."""
    lines = []
    for fate in odds.targets:
        target = state.characters[fate.who]
        ends = {"ko": "out", "dying": "dying", "dead": "dead"}
        said = [
            f"{word} {percent(chance)}"
            for condition, word in ends.items()
            if (chance := getattr(fate, condition)) and not target.has(condition)
        ]
        if said:
            lines.append(f"It leaves {target.name} {listing(said)} of the time.")
    return lines


def _best_margin(state: State, odds: Odds) -> int:
    ocv, dcv = hitting.total(odds.plan.ocv), odds.plan.dcv.value
    return max(hitting.margin(roll, ocv, dcv, state.rules) for roll in odds.hits_on)


def ranked(state: State, comparison: "Comparison") -> list[str]:
    """The best, and below them each weapon's plain attack, wherever it comes."""
    choices = comparison.choices
    attack, rows = choices[0].attack, []
    for place, (each, odds) in enumerate(choices, 1):
        if place <= _MOST_RANKED or each.called is None:
            weapon = odds.plan.weapon.name
            if odds.plan.changes.shots > 1:
                weapon += f" x{odds.plan.changes.shots}"
            rows.append([place, weapon, each.called or "-", percent(odds.hit), *_cells(odds.targets[0])])
    table = tables.table([["", "weapon", "called", "hit", *_HEADINGS], *rows], names=1, right=(0, *range(3, 10)))
    first = f", for {state.characters[attack.targets[0]].name}" if len(attack.targets) > 1 else ""
    notes = []
    if hidden := len(choices) - len(rows):
        notes.append(f"{hidden} weaker called shots are not shown; --with WEAPON lists all of one weapon's.")
    notes += [
        *(f"Left out, {weapon}: {why}" for weapon, why in comparison.left_out.items()),
        *_already(state, attack),
        _KEY,
        *_estimated(*(choice.odds for choice in choices)),
    ]
    heading = f"{_between(state, attack)}, best first by {_RANKED_BY[comparison.measure]}{first}:"
    return [*fitted([heading]), "", *table, "", *fitted(notes)]


def _figures(*sources: Odds | UseOdds | Fate, sampled: bool = False) -> dict[str, Any]:
    exact = {name: value for each in sources for name, value in each._asdict().items() if isinstance(value, Fraction)}
    return {name: number(value) for name, value in exact.items()} | {
        "exact": {} if sampled else {name: str(value) for name, value in exact.items()}
    }


def as_json(state: State, attack: Attack, odds: Odds) -> dict[str, Any]:
    plan = odds.plan
    return {
        "name": state.characters[attack.actor].name,
        "weapon": plan.weapon.name,
        "called": attack.called,
        "damage": str(plan.dice),
        "killing": plan.harm.killing,
        "shots": plan.changes.shots,
        "ocv": hitting.total(plan.ocv),
        "dcv": plan.dcv.value,
        "hits_on": odds.hits_on,
        "blocked": plan.blocked,
        **_figures(odds.targets[0], odds, sampled=bool(odds.trials)),
        "sampled": odds.trials or None,
        "blows": [number(chance) for chance in odds.blows],
        "power": _kind(plan.weapon),
        "targets": [
            _target(state, fate.who, odds.spreads) | _figures(fate, sampled=bool(odds.trials)) for fate in odds.targets
        ],
    }


def use_json(state: State, use: Use, odds: UseOdds) -> dict[str, Any]:
    return {
        "name": state.characters[use.actor].name,
        "weapon": odds.power.name,
        "damage": odds.power.damage,
        "power": _kind(odds.power),
        **_figures(odds),
        "targets": [_target(state, who, odds.spreads) for who in use.targets],
    }


def _kind(weapon: Weapon) -> str | None:
    return weapon.does if weapon.is_power else None


def _target(state: State, who: str, spreads: list[Spread]) -> dict[str, Any]:
    does = {
        spread.of.lower(): {
            "any": number(spread.any),
            "mean": number(spread.mean),
            "chances": {str(amount): number(chance) for amount, chance in spread.chances.items()},
            "exact": {str(amount): str(chance) for amount, chance in spread.chances.items()},
        }
        for spread in spreads
        if spread.who == who
    }
    return {"name": state.characters[who].name, "does": does}


def ranked_json(state: State, comparison: "Comparison") -> dict[str, Any]:
    """The best choice, shaped as any odds are, with all the choices in order."""
    choices = [as_json(state, *choice) for choice in comparison.choices]
    return choices[0] | {"rank": comparison.measure, "choices": choices, "left_out": comparison.left_out}
