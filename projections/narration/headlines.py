"""Which of an entry's events it is chiefly about, and the one sentence that says most."""

from collections.abc import Sequence

from ledger.model import events as ev
from projections import outcomes
from projections.fights import FATES
from projections.narration.line import Line

_DEEDS = (ev.PowerUsed, ev.Fizzled, ev.EscapeTried, ev.TurnEnded, ev.Travelled, ev.Rested, ev.Waited)


def crux(events: Sequence[ev.Event]) -> int:
    """Its place, past any payments and checks that led up to it. Of several blows, the first with the worst fall."""
    if blows := [index for index, event in enumerate(events) if isinstance(event, ev.Attacked)]:
        ends = dict(zip(blows, [*blows[1:], len(events)], strict=True))
        return max(blows, key=lambda start: _worst_fall(events[start : ends[start]]))
    places = (index for kinds in (_DEEDS, ev.Acted) for index, event in enumerate(events) if isinstance(event, kinds))
    return next(places, 0)


def _worst_fall(events: Sequence[ev.Event]) -> int:
    changes = (fields["conditions"] for fields in outcomes.net_changes(events).values() if "conditions" in fields)
    return max(
        (FATES.index(fate) for old, new in changes for fate in FATES if fate in new and fate not in old), default=-1
    )


def chief(said: Sequence[Line], events: Sequence[ev.Event]) -> Line:
    """Out of what is said of the events from the crux on. A long rest is told after what happened in it."""
    deeds = [line for line in said if line.kind not in (ev.Forced.kind, ev.Warned.kind)] or said
    return next((line for line in deeds if events and line.kind == events[0].kind), deeds[0])
