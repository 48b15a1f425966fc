"""An entry as the GM reads it: what happened, then each number from old to new."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.state import Id
from projections import outcomes
from projections.narration import layout, phrases, sentences
from projections.narration.line import Line
from projections.outcomes import Net

Declared = Callable[[Entry], str]
"""Gives the line that an entry was typed as. Only the command line knows its own grammar, so it hands this in."""
_LABELS = {"body": "BODY", "stun": "STUN", "end": "END", "lte_lost": "LTE lost"}


def numbered(number: int, lines: Iterable[str]) -> list[str]:
    tag = f"#{number}  "
    return [(" " * len(tag) if index else tag) + line for index, line in enumerate(lines)]


def told(entry: Entry, declared: Declared, events: Sequence[ev.Event] | None = None) -> list[str]:
    return numbered(entry.number, body(entry, entry.events if events is None else events, declared))


def body(entry: Entry, events: Sequence[ev.Event], declared: Declared) -> list[str]:
    return [
        *words(entry, events, declared),
        *generated(events),
        *changes(outcomes.net_changes(events), entry.names),
        *marks(entry),
    ]


def words(entry: Entry, events: Sequence[ev.Event], declared: Declared) -> list[Line]:
    """Never empty: an entry that a correction has left with no effect is shown as it was declared."""
    if said := sentences.of(events, entry.names):
        return said
    return [Line(f"`{declared(entry)}` has no effect.")]


def generated(events: Sequence[ev.Event]) -> list[str]:
    rolls = [each for each in events if isinstance(each, ev.Rolled) and not each.typed]
    shown = "; ".join(f"{roll.purpose} {','.join(map(str, roll.faces))}" for roll in rolls).removeprefix("roll ")
    return [f"(The program rolled: {shown}.)"] if rolls else []


def marks(entry: Entry) -> list[str]:
    status = "Accepted" if entry.accepted else "Flagged"
    tags = [f"label {entry.label}"] * bool(entry.label) + ["secret"] * entry.secret
    return [
        *[f"Note: {entry.note}"] * bool(entry.note),
        *[f"[{', '.join(tags)}]"] * bool(tags),
        *(f"{status}: {flag.text} ({flag.kind})" for flag in entry.flags),
    ]


def change_parts(fields: Mapping[str, tuple[Any, Any]]) -> list[str]:
    parts = [f"{label} {fields[field][0]} -> {fields[field][1]}" for field, label in _LABELS.items() if field in fields]
    old, new = fields.get("conditions", ((), ()))
    gained, lost = [each.upper() for each in new if each not in old], [each for each in old if each not in new]
    if "stable" in lost and "dying" not in new:  # "no longer stable" would sound like a turn for the worse
        lost[lost.index("stable")] = "in danger"
    ended = [f"no longer {' or '.join(lost)}"] * bool(lost and "dead" not in new)
    return parts + [", ".join(gained)] * bool(gained) + ended


def changes(net: Net, names: Mapping[Id, str]) -> list[str]:
    rows = alike({who: change_parts(fields) for who, fields in net.items()}, names)
    return layout.columns((who, "   ".join(parts)) for who, parts in rows)


def alike(parts: Mapping[Id, list[str]], names: Mapping[Id, str]) -> list[tuple[str, list[str]]]:
    """A row a character. Mooks who fare alike share one."""
    runs = groupby(parts, lambda who: (names[who].rstrip("0123456789"), parts[who]))
    return [(phrases.group([names[who] for who in them]), shared) for (_, shared), them in runs]
