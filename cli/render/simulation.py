"""What `simulate` found: one plain sentence, the figures, and what they assume."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from cli.render.tables import figure_table, prose
from ledger import names
from ledger.model.state import State
from ledger.rules import endurance
from ledger.rules.current import current
from projections import fights
from projections.narration.phrases import count, group, percent, side_name
from projections.simulation.running import Study, StudyRow
from projections.simulation.tactics import PLAIN, SENSIBLE
from projections.simulation.tally import Chance, Prospects, Tally
from projections.simulation.trial import MOST_TURNS

_TACTICS = {
    PLAIN: "Plain fighters attack a random foe with their default weapon.",
    SENSIBLE: "Sensible fighters pick what would do most this Phase, haymakers and called shots included.",
}


def as_json(study: Study) -> dict[str, Any]:
    def row(each: StudyRow) -> dict[str, Any]:
        changed = {"changed": {"rules": study.rules, **_tally_json(each.changed)}} if each.changed else {}
        varied = {"name": each.variation.monster, "count": each.variation.number} if each.variation else {}
        return varied | _tally_json(each.tally) | changed

    about = {"seed": study.seed, "stopped": study.stopped}
    if study.rows[0].variation:
        return about | {"rows": [row(each) for each in study.rows]}
    return row(study.rows[0]) | about


def _tally_json(tally: Tally) -> dict[str, Any]:
    def person(each: Prospects) -> dict[str, Any]:
        fates = {"ko": each.ko, "dying": each.dying, "dead": each.dead}
        left = {"mean_stun": each.stun, "mean_body": each.body, "mean_end": each.end}
        return {
            "name": each.character.name,
            "side": each.character.sheet.side,
            **fates,
            **left,
            "unused": tally.unused(each.character),
        }

    return {
        "trials": tally.trials,
        "draws": tally.draws.value,
        "mean_turns": tally.mean_turns,
        "sides": [
            {"side": side, "wins": tally.wins(side).value, "margin": tally.wins(side).margin, "tactics": tactics}
            for side, tactics in tally.encounter.tactics.items()
        ],
        "characters": [person(each) for each in tally.prospects()],
    }


def page(study: Study, rules: str) -> Iterator[str]:
    """`rules` are the changed ones, as they were typed."""
    first = study.rows[0]
    if first.variation:
        sections = _varied(study.rows, rules)
    elif first.changed:
        sections = _side_by_side(first.tally, first.changed, rules)
    else:
        sections = _single(first.tally)
    for section in sections:
        yield from (*section, "")
    yield from _method(study)


def so_far(tallies: Sequence[Tally], trials: int) -> str:
    """The estimate, while the trials are still being played."""
    side = _home(tallies[0])
    chances = [tally.wins(side) for tally in tallies if tally.trials]
    done, shown = sum(each.trials for each in chances), ", ".join(percent(each.value) for each in chances)
    margin = f", give or take {100 * max(each.margin for each in chances):.0f}"
    return f"{done:,} of {trials * len(tallies):,} fights. Won by {side_name(side)}: {shown}{margin}"


def end_of_trial(state: State, seed: int) -> list[str]:
    won = fights.last_side_standing(state)
    outcome = f"It is won by {side_name(won)}." if won else "It is a draw."
    return ["", *prose(f"{outcome} That was one trial, and nothing was written. `--seed {seed}` tells it again.")]


def _home(tally: Tally) -> str:
    return fights.home_side(list(tally.encounter.tactics))


def _margin(chance: Chance) -> str:
    return f"{chance.margin * 100:.1f}"


def _verdict(tally: Tally) -> str:
    side = _home(tally)
    return f"{side_name(side)} won {percent(tally.wins(side).value)} of the fights"


def _losses(tally: Tally, fate: Callable[[Prospects], float]) -> str:
    """How many of the home side meet a fate, on average."""
    return f"{sum(fate(each) for each in tally.prospects() if each.character.sheet.side == _home(tally)):.1f}"


def _by_side(tally: Tally) -> list[list[Prospects]]:
    return names.gathered(tally.prospects(), lambda each: each.character.sheet.side)


def _single(tally: Tally) -> list[list[str]]:
    turns, (least, most) = count(max(1, round(tally.mean_turns)), "Turn"), tally.usual_turns
    sides = [
        (side, percent(tally.wins(side).value), _margin(tally.wins(side)), tactics)
        for side, tactics in tally.encounter.tactics.items()
    ]
    if tally.draws.times:
        sides.append(("(a draw)", percent(tally.draws.value), _margin(tally.draws), ""))
    people: list[Sequence[str]] = []
    for members in _by_side(tally):
        people += [(members[0].character.sheet.side, *[""] * 6), *map(_prospects, members)]
    usual = f"{least} to {most}" if least < most else str(least)
    return [
        prose(f"In {count(tally.trials, 'trial')}, {_verdict(tally)}, which took about {turns}."),
        figure_table(("SIDE", "Wins", "Margin", "Tactics"), sides)
        + prose(f"It lasts {tally.mean_turns:.1f} Turns on average, and {usual} nine times in ten."),
        figure_table(("AT THE END", "Out", "Dying", "Dead", "STUN left", "BODY left", "END left"), people)
        + prose("Out and dying include the dead."),
    ]


def _prospects(each: Prospects) -> tuple[str, ...]:
    who = each.character
    left = ((each.stun, current(who).STUN), (each.body, current(who).BODY), (each.end, endurance.ceiling(who)))
    fates = map(percent, (each.ko, each.dying, each.dead))
    return (f"  {who.name}", *fates, *(f"{mean:.0f}/{most}" for mean, most in left))


def _side_by_side(now: Tally, changed: Tally, rules: str) -> list[list[str]]:
    def both(chances: Sequence[Chance]) -> list[str]:
        return [cell for chance in chances for cell in (percent(chance.value), _margin(chance))]

    pair, home = (now, changed), _home(now)
    sides = [(side, *both([each.wins(side) for each in pair])) for side in now.encounter.tactics]
    if now.draws.times or changed.draws.times:
        sides.append(("(a draw)", *both([now.draws, changed.draws])))
    sides.append(("Turns", f"{now.mean_turns:.1f}", "", f"{changed.mean_turns:.1f}", ""))
    people: list[Sequence[str]] = []
    for before, after in zip(_by_side(now), _by_side(changed), strict=True):
        people.append((before[0].character.sheet.side, *[""] * 6))
        people += [_both_prospects(*each) for each in zip(before, after, strict=True)]
    is_real = now.wins(home).differs_from(changed.wins(home))
    return [
        prose(
            f"With {rules}, {_verdict(changed)}, against {percent(now.wins(home).value)} under today's rules.",
            "" if is_real else "So small a difference may be only the luck of the trials.",
        ),
        figure_table(("WINS", "Today", "Margin", "Changed", "Margin"), sides),
        figure_table(("AT THE END", "Out", "Dying", "Dead", "STUN", "BODY", "END"), people)
        + prose("Each is today's, then the changed rules'. Out, dying and dead are percentages."),
    ]


def _both_prospects(now: Prospects, changed: Prospects) -> tuple[str, ...]:
    def figures(each: Prospects) -> tuple[float, ...]:
        return (100 * each.ko, 100 * each.dying, 100 * each.dead, each.stun, each.body, each.end)

    pairs = zip(figures(now), figures(changed), strict=True)
    return (f"  {now.character.name}", *(f"{old:.0f} -> {new:2.0f}" for old, new in pairs))


def _label(row: StudyRow) -> str:
    return f"{row.variation.monster}:{row.variation.number}" if row.variation else ""


def _varied(rows: Sequence[StudyRow], rules: str) -> list[list[str]]:
    def figures(tally: Tally) -> tuple[str, ...]:
        wins = tally.wins(home)
        losses = _losses(tally, lambda each: each.ko), _losses(tally, lambda each: each.dead)
        return percent(wins.value), _margin(wins), f"{tally.mean_turns:.1f}", *losses

    home = _home(rows[0].tally)
    headings = ("Wins", "Margin", "Turns", "Out", "Dead")
    closest = min(rows, key=lambda row: abs(row.tally.wins(home).value - 0.5))
    body = [(_label(row), *figures(row.tally), *(("|", *figures(row.changed)) if row.changed else ())) for row in rows]
    return [
        prose(f"The closest fight is with {_label(closest)}, where {_verdict(closest.tally)}."),
        figure_table(("WITH", *headings, *(("|", *headings) if rules else ())), body)
        + prose(
            f"The wins are those of {side_name(home)}. Out and dead are how many of them end so, on average.",
            f"Today's rules are on the left, and {rules} on the right." if rules else "",
        ),
    ]


def _method(study: Study) -> list[str]:
    tallies = [tally for row in study.rows for tally in (row.tally, row.changed) if tally]
    trials = count(min(tally.trials for tally in tallies), "trial") + (" of each" if len(tallies) > 1 else "")
    used = dict.fromkeys(tallies[0].encounter.tactics.values())
    return prose(
        f"{'Stopped early, after ' if study.stopped else ''}{trials}, with --seed {study.seed}. "
        "The true chance is within the margin, in points, 19 times in 20.",
        "There is no map: everyone can reach everyone, and nobody flees or yields. "
        f"{' '.join(_TACTICS[name] for name in used)} It is a draw after {MOST_TURNS} Turns.",
    ) + _unused(tallies[-1])


def _unused(tally: Tally) -> list[str]:
    """Those who left the same things unused are named together."""
    lacking = [each for each in tally.encounter.start.characters.values() if tally.unused(each)]
    alike = names.gathered(lacking, lambda each: ", ".join(tally.unused(each)))
    said = [f"{group([each.name for each in them])}: {names.listing(tally.unused(them[0]))}" for them in alike]
    return ["", *prose(f"Never used, so these figures leave them out. {'; '.join(said)}.")] if said else []
