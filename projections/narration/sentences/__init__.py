"""A sentence for each kind of event. To tell a new kind, add a function to the module of its subject."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from importlib import import_module
from itertools import groupby

import attrs

from ledger.model import events as ev
from ledger.model.state import Id
from projections.narration import phrases, setbacks
from projections.narration.line import Line
from projections.narration.sentences.telling import TELLERS, About, Teller, Telling

SUBJECTS = ("actions", "attacks", "frame", "magic", "setup")
"""The commonest first. Importing one puts its functions in `TELLERS`."""


@cache
def _teller(kind: str) -> Teller:
    for subject in SUBJECTS:
        if kind not in TELLERS:
            import_module(f"{__name__}.{subject}")
    return TELLERS[kind]


def of(events: Sequence[ev.Event], names: Mapping[Id, str]) -> list[Line]:
    told = _told(Telling(names, events))
    lines: list[Line] = []
    for text, run in groupby(told, lambda pair: pair[1].text if isinstance(pair[1], About) else None):
        items = list(run)
        if subjects := [said.name for _, said in items if isinstance(said, About)]:
            lines.append(Line(f"{phrases.group(list(dict.fromkeys(subjects)))}: {text}", items[0][0]))
        else:
            lines += [Line(said, kind) for kind, said in items if isinstance(said, str)]
    return lines


def _told(telling: Telling) -> Iterator[tuple[str, str | About]]:
    """Each thing said, after its kind."""
    for event in _with_rests_joined(telling.events):
        if said := _teller(event.kind)(event, telling):
            yield event.kind, said
        for line in setbacks.of(event, telling.events, telling.names):
            yield line.kind, line


def _with_rests_joined(events: Sequence[ev.Event]) -> list[ev.Event]:
    joined: list[ev.Event] = []
    rest: ev.Rested | ev.Waited | None = None  # told after whatever happened to effects in the course of it
    for event in events:
        if isinstance(event, ev.Rested | ev.Waited):
            rest = attrs.evolve(event, hours=str(Fraction(rest.hours) + Fraction(event.hours))) if rest else event
            continue
        if rest and not isinstance(event, ev.EffectSet | ev.Updated):
            joined.append(rest)
            rest = None
        joined.append(event)
    return [*joined, rest] if rest else joined
