"""Effects, powers, escapes and Presence attacks, as the players may hear them."""

from collections.abc import Iterator

from ledger.model import events as ev
from ledger.model.vocabulary import EffectChange
from ledger.names import listing
from ledger.rules import effects
from projections.audience.hearing import Hearing, Retold, only
from projections.narration import phrases, setbacks


def retold(event: ev.Event, hearing: Hearing) -> Retold:
    match event:
        case ev.EffectSet() if hearing.before.sees(event.who):
            return _effect(event, hearing)
        case ev.PowerUsed():
            power = event.power if hearing.knows_item(event.who, event.power) else "a power"
            return f"{hearing.name(event.who)} uses {power} on {listing(map(hearing.name, event.targets))}."
        case ev.Fizzled():
            return only(event, "who", item=event.item if hearing.knows_item(event.who, event.item) else "attempt")
        case ev.Affected() if hearing.owns(event.who) and not hearing.knows_item(event.by, event.power):
            return f"{hearing.name(event.who)}: an unknown {event.does.title()}."
        case ev.EscapeTried():
            return _escape(event, hearing)
        case ev.Impressed():
            return only(event, "who by outcome", total=0, against=None)
    return None


def powers_dropped(event: ev.Event, hearing: Hearing) -> Iterator[str]:
    """Those that one of the party was known to be sustaining."""
    for who, cause in setbacks.suffered(event):
        if hearing.owns(who) and hearing.was(who).sustained and not hearing.now(who).sustained:
            yield setbacks.dropped(hearing.name(who), hearing.was(who).sustained, cause)


def _effect(event: ev.EffectSet, hearing: Hearing) -> Retold:
    """It is told as it stands on the players' board, and only if that shows a change."""
    boards = (known.table.characters[event.who] for known in (hearing.before, hearing.after))
    was, now = (effects.labelled(each, event.label) for each in boards)
    begins = now and event.why == EffectChange.BEGUN
    if event.why in (EffectChange.COUNTED, EffectChange.DIED) or (was == now and not begins):
        return None
    return only(event, "who label why", new=now)


def _escape(event: ev.EscapeTried, hearing: Hearing) -> str:
    name, verdict = hearing.name(event.who), phrases.verdict(event.verdict)
    if event.holder:
        return f"{name} struggles with {hearing.name(event.holder)}. {verdict}"
    bonds = event.entangle if effects.labelled(hearing.was(event.who), event.entangle) else "Entangle"
    if event.helper:
        return f"{hearing.name(event.helper)} attacks the {bonds} on {name}. {verdict}"
    return f"{name} attacks the {bonds}. {verdict}"
