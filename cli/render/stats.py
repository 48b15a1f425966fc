"""The statistics as text: a page of small tables, or fights side by side. Empty tables are left out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from cli import terminal
from cli.grammar.lines import as_declared
from cli.render.tables import cut, figure_table, prose
from ledger import names
from projections import fights
from projections.narration import entries, layout, phrases
from projections.narration.phrases import count, those
from projections.stats import DiceCheck, Statistics, special_counts
from projections.stats.fight_records import Career, FightRecord, TurningPoint, Wound
from projections.stats.figures import Figures, combined, grouped, hurts_between, left_out_of_luck
from projections.stats.pacing import PhaseDie

_MOST_HURTS = 12
_UNUSUAL = 2
"""A run of hits or misses is pointed out if it is more than this many standard deviations from the average."""
_ENOUGH_VARIANCE = 2
"""The variance of about eight 50% rolls. With less, there are too few attacks to judge luck."""
_MOST_AWARDS = 8
_MEASURES: dict[str, Callable[[Figures], str]] = {
    "Attacks": lambda f: str(f.attacks),
    "Hits": lambda f: str(f.hits),
    "Hits expected": lambda f: f"{f.expected_hits + f.declared_hits:.1f}",  # a declared hit counts as expected
    "STUN/BODY dealt": lambda f: f"{f.stun_dealt}/{f.body_dealt}",
    "STUN/BODY taken": lambda f: f"{f.stun_taken}/{f.body_taken}",
    "END spent": lambda f: str(f.end_spent),
    "Phases lost": lambda f: f"{f.phases_lost} of {f.phases_dealt}",
    "Stunned": lambda f: str(f.stunned),
    "Knocked out": lambda f: str(f.knocked_out),
    "Died": lambda f: str(f.killed),
}


class _StatsRow(NamedTuple):
    label: str
    figures: Figures


def page(title: str, found: Statistics, who: str | None, *, whole: bool) -> Iterator[str]:
    """With `who`, the statistics are of that character alone. Unless `whole`, it has only what a GM asks first."""
    title = title or "The whole campaign"
    if who is not None and not found.characters:
        yield from prose(f"{title}: {who} took no part.")
        return
    cast = grouped(found.characters)
    rows = _by_side(cast) if who is None else [_StatsRow(_label(each), each) for each in cast]
    attacks = sum(each.attacks for each in cast)
    sizes = [count(found.entries, "entry", "entries")]
    if found.fights > 1:
        sizes.append(count(found.fights, "fight"))
    yield from prose(f"{title} ({', '.join(sizes)}, {count(attacks, 'attack') if attacks else 'no attacks'})")
    sections = [
        _career(found.career) if found.career else [],
        _attacks(rows),
        _damage(rows),
        _luck(rows, cast),
        [] if who else _turning_points(found),
    ]
    rest = [
        _turning_points(found) if who else [],
        _hurts(cast + grouped(found.others), found),
        _locations(rows),
        *(figure_table([title.upper(), *rest], body) for (title, *rest), *body in special_counts.tables(rows)),
        _phases(rows),
        _phase_die(rows, found.phase_die),
        _endurance(rows),
        _dice(found.dice),
    ]
    if whole or not any(sections):
        sections += rest
    elif any(rest):
        sections.append(prose("--all adds who hurt whom, where, powers, Phases, END, and tests of the dice."))
    for section in filter(None, sections):
        yield from ("", *section)
    if not any(sections):
        yield "There is nothing to count yet."


def _label(figures: Figures) -> str:
    return f"{figures.name} ({len(figures.ids):,})" if len(figures.ids) > 1 else figures.name


def _by_side(cast: Sequence[Figures]) -> list[_StatsRow]:
    """Each side's total is that of the rows under it."""
    rows = []
    for members in names.gathered(cast, lambda each: each.side):
        rows.append(_StatsRow(members[0].side, combined(members[0].side, "", members)))
        rows += [_StatsRow(f"  {_label(each)}", each) for each in members]
    return rows


def _counts(headings: str, rows: Iterable[_StatsRow], cells: Callable[[Figures], Sequence[object]]) -> list[str]:
    """A table without the rows that are all zeros."""
    body = [(label, *cells(figures)) for label, figures in rows]
    return figure_table(headings.split("|"), [row for row in body if any(str(cell).strip("0/.-") for cell in row[1:])])


def _attacks(rows: list[_StatsRow]) -> list[str]:
    return _counts(
        "ATTACKS|Made|Hit|Criticals|Fumbles|Blocked",
        rows,
        lambda f: (f.attacks, f.hits, f.criticals, f.fumbles, f.blocked),
    )


def _luck(rows: list[_StatsRow], cast: Sequence[Figures]) -> list[str]:
    table = _counts(
        "LUCK|Hits|Expected|STUN|Expected|BODY|Expected",
        (row for row in rows if row.figures.rolled_attacks),
        lambda f: (
            *(f.rolled_hits, f"{f.expected_hits:.1f}"),
            *(f.attack_stun, f"{f.expected_stun:.1f}"),
            *(f.attack_body, f"{f.expected_body:.1f}"),
        ),
    )
    judged = [each for each in cast if each.hits_variance >= _ENOUGH_VARIANCE]
    remarks = [
        f"{names.listing(them)} had an unusually {how} run of rolls to hit."
        for how, sign in (("good", 1), ("bad", -1))
        if (them := [_label(each) for each in judged if sign * each.luck > _UNUSUAL])
    ]
    ordinary = "No one's hits are beyond ordinary luck." if judged else "That is too few attacks to call anyone lucky."
    called, unrated = sum(each.declared_attacks for each in cast), sum(each.unrated_attacks for each in cast)
    if not table:
        return ["LUCK", *prose("No roll to hit was given.", *left_out_of_luck(called))] if called else []
    return table + prose(
        " ".join(["Expected is the exact average of the same attacks, as things stood.", *(remarks or [ordinary])]),
        *left_out_of_luck(called, unrated),
    )


def _damage(rows: list[_StatsRow]) -> list[str]:
    return _counts(
        "DAMAGE (STUN/BODY)|Dealt|Taken|Stopped|Stunned|Out|Died",
        rows,
        lambda f: (
            *(f"{f.stun_dealt}/{f.body_dealt}", f"{f.stun_taken}/{f.body_taken}", f"{f.stun_stopped}/{f.body_stopped}"),
            *(f.stunned, f.knocked_out, f.killed),
        ),
    )


def _hurts(cast: Sequence[Figures], found: Statistics) -> list[str]:
    label = {each.ids[0]: cut(_label(each), 24) for each in cast}
    hurts = hurts_between(cast, found.hurts)
    body = [
        (f"{label[hurt.by] if hurt.by else '(nobody)'} -> {label[hurt.to]}", hurt.hits, hurt.stun, hurt.body)
        for hurt in hurts[:_MOST_HURTS]
    ]
    more = len(hurts) - len(body)
    rest = [f"And {count(more, 'lesser pair')}; --who NAME shows one character's."] if more else []
    return figure_table(("WHO HURT WHOM", "Hits", "STUN", "BODY"), body) + rest


def _locations(rows: list[_StatsRow]) -> list[str]:
    struck = [(cut(label, 24), figures.locations_taken) for label, figures in rows if figures.locations_taken]
    margin = max((layout.cells(label) for label, _ in struck), default=0) + 2
    lines = ["WHERE THEY WERE HIT"] if struck else []
    for label, places in struck:
        listed = ", ".join(f"{place}={times}" for place, times in places.most_common())  # folded only between places
        for nth, part in enumerate(layout.wrap(listed, terminal.width() - margin)):
            lines.append(layout.pad("" if nth else label, margin) + part.replace("=", " "))
    return lines


def _phases(rows: list[_StatsRow]) -> list[str]:
    return _counts(
        "PHASES|Dealt|Used|Lost:|stunned|out|idle|Aborted",
        rows,
        lambda f: (
            *(f.phases_dealt, f.phases_used, f.phases_lost),
            *(f.phases_stunned, f.phases_out, f.phases_idle, f.phases_aborted),
        ),
    )


def _phase_die(rows: list[_StatsRow], die: PhaseDie) -> list[str]:
    table = _counts(
        "THE PHASE DIE|Phases|Expected|Per Turn|SPD",
        (row for row in rows if row.figures.die_segments),
        lambda f: (
            *(f.die_phases, f"{f.expected_phases:.1f}"),
            "-" if f.phases_per_turn is None else f"{f.phases_per_turn:.1f}",
            f"{f.expected_phases_per_turn:.1f}",
        ),
    )
    return table and table + prose(
        f"{count(die.segments, 'Segment')} and {count(die.turns, 'finished Turn')}. "
        f"The die was too high for anyone to act {count(die.open_segments, 'time')}; "
        f"the average would be {die.expected_open:,.1f}. "
        f"The longest Turn ran to {count(die.longest_turn, 'Segment')}."
    )


def _endurance(rows: list[_StatsRow]) -> list[str]:
    table = _counts(
        "END|Spent|STUN burned|Recoveries|Spoiled|Longest wait",
        rows,
        lambda f: (f.end_spent, f.stun_burned, f.recoveries, f.recoveries_spoiled, f.longest_wait),
    )
    return table and table + prose("The wait is for a Recovery, in Segments.")


def _dice(checks: Sequence[DiceCheck]) -> list[str]:
    rolled = [check for check in checks if check.rolls]
    if not rolled:
        return []
    body = [
        (
            f"{check.source} {'3d6 totals' if check.dice == '3d6' else 'faces'}",
            *(check.rolls, f"{check.mean:.2f}", f"{check.fair_mean:.2f}", _finding(check)),
        )
        for check in rolled
    ]
    lines = layout.columns([("THE DICE", "Rolled", "Mean", "Fair", ""), *body], (1, 2, 3))
    if any(check.p_value is not None for check in rolled):
        lines += prose(
            "The percentage is how often fair dice stray at least this far (a chi-squared test). "
            "Under 1% is suspect. A slight bias takes thousands of rolls to show."
        )
    return lines


def _finding(check: DiceCheck) -> str:
    if check.p_value is None:
        return f"too few to tell; it takes {check.minimum}"
    chance = f"{check.p_value:.0%}" if check.p_value >= 0.1 else f"{check.p_value:.1%}"
    chance = "under 0.1%" if check.p_value < 0.001 else chance
    return f"{'suspect' if check.verdict == 'suspect' else 'no sign of bias'} ({chance})"


def _turning_points(found: Statistics) -> list[str]:
    told = [line for point in found.turning_points for line in _turning_point(point, several=found.fights > 1)]
    heading = "TURNING POINTS, by how far they moved the share of its STUN that a side had left"
    return told and prose(heading, *told)


def _turning_point(point: TurningPoint, *, several: bool) -> list[str]:
    when = ", ".join(those((several, f"Fight {point.fight}"), (point.turn, f"Turn {point.turn}")))
    moved = ", ".join(f"{s.side} {s.before:.0%} -> {s.after:.0%}" for s in point.shifts if s.before != s.after)
    story = entries.in_brief(point.entry, as_declared)
    return entries.numbered(point.entry.number, [f"{when}: {moved}" if when else moved, *story])


def _career(found: Career) -> list[str]:
    parts = list(found.fights.values())
    rows = [
        (
            f"{part.fight.number} {part.fight.title}".strip(),
            *(part.result, part.fight.turns, f"{part.hits} of {part.attacks}"),
            *(f"{part.stun_dealt}/{part.body_dealt}", f"{part.stun_taken}/{part.body_taken}"),
            *(len(found.felled(part)), found.fate(part) or "-"),
        )
        for part in parts
    ]
    felled = [(part.fight.number, them) for part in parts if (them := found.felled(part))]
    return figure_table(("FIGHT", "Result", "Turns", "Hits", "Dealt", "Taken", "Felled", "Fell"), rows) + prose(
        *(f"Felled in fight {n}: {phrases.fallen((each.name, each.fate) for each in them)}." for n, them in felled),
        _wound(found.worst_wound) if found.worst_wound else "No wound.",
        _experience(found),
    )


def _wound(wound: Wound) -> str:
    hit = wound.hit
    where = f" to the {hit.place}" if hit.place else ""
    by = f", from {wound.by}" if wound.by else ""
    when = f"#{wound.entry}, in fight {wound.fight}" if wound.fight else f"#{wound.entry}"
    return f"Worst wound: {hit.body} BODY and {hit.stun} STUN{where}{by} ({when})."


def _experience(found: Career) -> str:
    latest = ", ".join(f"{points:+} at #{entry}" for entry, points in found.awards[-_MOST_AWARDS:])
    earlier = "..., " if len(found.awards) > _MOST_AWARDS else ""
    return f"Experience: {found.xp:,}" + (f" ({earlier}{latest})." if latest else ".")


def compared(found: Sequence[Statistics], who: str | None) -> Iterator[str]:
    """A column for each fight. It has the figures of `who`, or else of the home side and of all other sides."""
    records = [each.records[0] for each in found]
    for record in records:
        fallen = phrases.fallen((fall.name, fall.fate) for fall in fights.worst(record.falls)) or "nobody"
        title = f", {record.title}" if record.title else ""
        yield from prose(f"Fight {record.number}{title}. Fell: {fallen}.")
    rows: list[Sequence[object]] = [
        ("Won by", *map(_winner, records)),
        ("Turns", *(record.turns for record in records)),
        ("Segments", *(record.segments for record in records)),
    ]
    for label, columns in _compared_groups(found, who):
        rows.append((label, *(phrases.count(len(each.ids), "fighter") for each in columns)))
        rows += [(f"  {name}", *map(measure, columns)) for name, measure in _MEASURES.items()]
    yield from ("", *figure_table(("", *(f"Fight {record.number}" for record in records)), rows))
    if any(figures.declared_hits for _, columns in _compared_groups(found, who) for figures in columns):
        yield "A hit that was called out counts as expected."


def _winner(record: FightRecord) -> str:
    return cut(record.winner or ("(undecided)" if record.is_over else "(going on)"), 14)


def _compared_groups(found: Sequence[Statistics], who: str | None) -> list[tuple[str, list[Figures]]]:
    if who is not None:
        name = next((person.name for each in found for person in each.characters), who)
        return [(name, [combined(name, "", each.characters) for each in found])]
    sides = list(dict.fromkeys(side.name for each in found for side in each.sides))
    if not sides:
        return []
    home = fights.home_side(sides)
    others = [side for side in sides if side != home]

    def figures(wanted: Sequence[str]) -> list[Figures]:
        return [combined("", "", (side for side in each.sides if side.name in wanted)) for each in found]

    rest = [(others[0] if len(others) == 1 else "the other sides", figures(others))] if others else []
    return [(home, figures([home])), *rest]
