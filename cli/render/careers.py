"""Fights beside one another: one character's career, and whole fights compared."""

from collections.abc import Callable, Iterator, Sequence

from cli.render.tables import cut, figure_table, prose
from projections import fights
from projections.narration import falls, phrases
from projections.stats import Figures, Statistics, combined
from projections.stats.career import Career, Wound
from projections.stats.fight_records import FightRecord

_MOST_AWARDS = 8
_MEASURES: dict[str, Callable[[Figures], str]] = {
    "Attacks": lambda f: str(f.attacks),
    "Hits": lambda f: str(f.hits),
    "Hits expected": lambda f: f"{f.expected_hits + f.declared_hits:.1f}",  # one that was called out is no luck
    "STUN/BODY dealt": lambda f: f"{f.stun_dealt}/{f.body_dealt}",
    "STUN/BODY taken": lambda f: f"{f.stun_taken}/{f.body_taken}",
    "END spent": lambda f: str(f.end_spent),
    "Phases lost": lambda f: f"{f.phases_lost} of {f.phases_dealt}",
    "Stunned": lambda f: str(f.stunned),
    "Knocked out": lambda f: str(f.knocked_out),
    "Died": lambda f: str(f.killed),
}


def career(found: Career) -> list[str]:
    bouts = list(found.bouts.values())
    rows = [
        (
            f"{bout.fight.number} {bout.fight.title}".strip(),
            *(bout.result, bout.fight.turns, f"{bout.hits} of {bout.attacks}"),
            *(f"{bout.stun_dealt}/{bout.body_dealt}", f"{bout.stun_taken}/{bout.body_taken}"),
            *(len(found.felled(bout)), found.fate(bout) or "-"),
        )
        for bout in bouts
    ]
    felled = [(bout.fight.number, them) for bout in bouts if (them := found.felled(bout))]
    return figure_table(("FIGHT", "Result", "Turns", "Hits", "Dealt", "Taken", "Felled", "Fell"), rows) + prose(
        *(f"Felled in fight {n}: {falls.fallen((each.name, each.fate) for each in them)}." for n, them in felled),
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
    """A column for each fight. With `who` it has just their figures; otherwise the home side's, and all the rest."""
    records = [each.records[0] for each in found]
    for record in records:
        fallen = falls.fallen((fall.name, fall.fate) for fall in fights.worst(record.falls)) or "nobody"
        title = f", {record.title}" if record.title else ""
        yield from prose(f"Fight {record.number}{title}. Fell: {fallen}.")
    rows: list[Sequence[object]] = [
        ("Won by", *map(_winner, records)),
        ("Turns", *(record.turns for record in records)),
        ("Segments", *(record.segments for record in records)),
    ]
    for label, columns in _groups(found, who):
        rows.append((label, *(phrases.count(len(each.ids), "fighter") for each in columns)))
        rows += [(f"  {name}", *map(measure, columns)) for name, measure in _MEASURES.items()]
    yield from ("", *figure_table(("", *(f"Fight {record.number}" for record in records)), rows))


def _winner(record: FightRecord) -> str:
    return cut(record.winner or ("(undecided)" if record.is_over else "(going on)"), 14)


def _groups(found: Sequence[Statistics], who: str | None) -> list[tuple[str, list[Figures]]]:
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
