"""Describing what someone loses on being stunned or knocked out, which has no event of its own."""

from collections.abc import Iterator, Mapping, Sequence

from ledger.model import events as ev
from ledger.model.state import Id, Terms
from ledger.model.vocabulary import ASLEEP, KO, STUNNED
from ledger.names import listing
from projections import outcomes
from projections.narration import phrases
from projections.narration.line import Line

_CAUSES: dict[str, str] = {KO: "knocked out", STUNNED: "stunned", ASLEEP: "asleep"}


def of(event: ev.Event, events: Sequence[ev.Event], names: Mapping[Id, str]) -> Iterator[Line]:
    """To follow the sentence of one of an entry's events."""
    for who, cause in suffered(event):
        if _shook_off(who, cause, event, events):  # the entry's totals will show no change
            yield f"{names[who]}: " + phrases.condition(cause) + " again."
        was: Terms = outcomes.old_value(event, who, "sustained") or ()
        if was:
            yield Line(dropped(names[who], was, cause), ev.Updated.kind)


def suffered(event: ev.Event) -> Iterator[tuple[Id, str]]:
    """Each whom it stuns, knocks out or puts to sleep, and which."""
    for who, field, old, new in event.changes:
        if field == "conditions" and isinstance(old, tuple) and isinstance(new, tuple):
            yield from [(who, cause) for cause in _CAUSES if cause in new and cause not in old][:1]


def dropped(name: str, powers: Terms, cause: str) -> str:
    verb = "drops" if len(powers) == 1 else "drop"
    return f"{name}: {listing(power for power, _ in powers)} {verb}, as they are {_CAUSES[cause]}."


def _shook_off(who: Id, condition: str, event: ev.Event, events: Sequence[ev.Event]) -> bool:
    for earlier in events:
        if earlier is event:
            break
        if (began_with := outcomes.old_value(earlier, who, "conditions")) is not None:
            return condition in began_with
    return False
