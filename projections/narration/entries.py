"""An entry as the GM reads it: what happened, then each number from old to new."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.state import Id
from projections import outcomes
from projections.narration import layout, phrases, sentences
from projections.narration.line import Line, Tone, joined, label, stressed
from projections.outcomes import FATES, Net

Declared = Callable[[Entry], str]
"""Gives the line that an entry was typed as. Only the command line knows its own grammar, so it hands this in."""
_BRIEF = 6  # lines
_LABELS = {"body": "BODY", "stun": "STUN", "end": "END", "lte_lost": "LTE lost"}


def numbered(number: int, lines: Iterable[str]) -> list[str]:
    return list(layout.under(label(f"#{number}  ", Tone.NUMBER), lines))


def told(entry: Entry, declared: Declared, events: Sequence[ev.Event] | None = None) -> list[str]:
    return numbered(entry.number, body(entry, entry.events if events is None else events, declared))


def body(entry: Entry, events: Sequence[ev.Event], declared: Declared, *, aligned: bool = True) -> list[str]:
    return [
        *words(entry, events, declared),
        *generated(events),
        *changes(outcomes.net_changes(events), entry.names, aligned=aligned),
        *marks(entry),
    ]


def words(entry: Entry, events: Sequence[ev.Event], declared: Declared) -> list[Line]:
    """Never empty: an entry that a correction has left with no effect is shown as it was declared."""
    if said := sentences.of(events, entry.names):
        return said
    return [Line(f"`{declared(entry)}` has no effect.")]


def headline(entry: Entry, events: Sequence[ev.Event], declared: Declared, at: int | None = None) -> Line:
    """The one sentence that says most. `at` gives the main event, for events that the players' filter has made."""
    rest = events[main_event(events) if at is None else at :]
    return pick_headline(sentences.of(rest, entry.names) or words(entry, events, declared), rest)


def in_brief(entry: Entry, declared: Declared) -> list[str]:
    """One sentence, and what it did to those whose STUN or BODY it changed."""
    events = entry.events
    net = {
        who: {field: pair for field, pair in fields.items() if field != "end"}
        for who, fields in outcomes.net_changes(events).items()
        if "stun" in fields or "body" in fields
    }
    story = [headline(entry, events, declared), *changes(net, entry.names)]
    if len(story) > _BRIEF:
        story[_BRIEF - 1 :] = [f"`hero explain {entry.number}` has the rest."]
    return story


def generated(events: Sequence[ev.Event]) -> list[str]:
    def shown(roll: ev.Rolled) -> str:
        faces = ",".join(map(str, roll.faces))
        return faces if roll.purpose == "roll" else f"{roll.purpose} {faces}"

    rolls = [shown(each) for each in events if isinstance(each, ev.Rolled) and not each.typed]
    return [Line(f"(The program rolled: {'; '.join(rolls)}.)", "generated")] if rolls else []


def marks(entry: Entry) -> list[str]:
    lines: list[str] = []
    if entry.note:
        lines.append(Line(f"Note: {entry.note}", "remark"))
    if tags := phrases.those((entry.label, f"label {entry.label}"), (entry.secret, "secret")):
        lines.append(Line(f"[{', '.join(tags)}]", "tags"))
    for flag in entry.flags:
        status = Line("Accepted:", "flag") if entry.accepted else stressed("Flagged:", Tone.CAUTION, "flag")
        lines.append(status + f" {flag.text} ({flag.kind})")
    return lines


def change_parts(fields: Mapping[str, tuple[Any, Any]]) -> list[str]:
    parts = [f"{name} {fields[field][0]} -> {fields[field][1]}" for field, name in _LABELS.items() if field in fields]
    old, new = fields.get("conditions", ((), ()))
    if gained := [phrases.condition(each) for each in new if each not in old]:
        parts.append(joined(", ", gained))
    lost = [each for each in old if each not in new]
    if "stable" in lost and "dying" not in new:  # "no longer stable" would sound like a turn for the worse
        lost[lost.index("stable")] = "in danger"
    if lost and "dead" not in new:
        parts.append(f"no longer {' or '.join(lost)}")
    return parts


def changes(net: Net, names: Mapping[Id, str], *, aligned: bool = True) -> list[str]:
    """Unless `aligned`, someone's numbers follow their name at once, and so read the same whoever else is listed."""
    runs = _runs({who: change_parts(fields) for who, fields in net.items()}, names)
    groups = [phrases.group([names[who] for who in them]) for them, _ in runs]
    widest = max(map(layout.cells, groups), default=0)
    lines: list[str] = []
    for group, (them, parts) in zip(groups, runs, strict=True):
        padded = bool(parts) and (aligned or _LABELS.keys().isdisjoint(net[them[0]]))
        name = Line(layout.pad(group, widest) if padded else group, "change")
        lines.append(joined("  ", (name, joined("   ", parts))) if parts else name)
    return lines


def alike(parts: Mapping[Id, list[str]], names: Mapping[Id, str]) -> list[tuple[str, list[str]]]:
    """A row a character. Mooks who fare alike share one."""
    return [(phrases.group([names[who] for who in them]), shared) for them, shared in _runs(parts, names)]


def _runs(parts: Mapping[Id, list[str]], names: Mapping[Id, str]) -> list[tuple[list[Id], list[str]]]:
    runs = groupby(parts, lambda who: (names[who].rstrip("0123456789"), parts[who]))
    return [(list(them), shared) for (_, shared), them in runs]


_DEEDS = (ev.PowerUsed, ev.Fizzled, ev.EscapeTried, ev.TurnEnded, ev.Travelled, ev.Rested, ev.Waited)


def main_event(events: Sequence[ev.Event]) -> int:
    """The index of the event that an entry is mainly about. Of several hits, it is the first with the worst fall."""
    if attacks := [index for index, event in enumerate(events) if isinstance(event, ev.Attacked)]:
        ends = dict(zip(attacks, [*attacks[1:], len(events)], strict=True))
        return max(attacks, key=lambda start: _worst_fall(events[start : ends[start]]))
    places = (index for kinds in (_DEEDS, ev.Acted) for index, event in enumerate(events) if isinstance(event, kinds))
    return next(places, 0)


def _worst_fall(events: Sequence[ev.Event]) -> int:
    changes = (fields["conditions"] for fields in outcomes.net_changes(events).values() if "conditions" in fields)
    return max(
        (FATES.index(fate) for old, new in changes for fate in FATES if fate in new and fate not in old), default=-1
    )


def pick_headline(said: Sequence[Line], events: Sequence[ev.Event]) -> Line:
    """Pick the headline from the sentences for the main event and those after it. A rest's comes last."""
    deeds = [line for line in said if line.kind not in (ev.Forced.kind, ev.Warned.kind)] or said
    return next((line for line in deeds if events and line.kind == events[0].kind), deeds[0])
