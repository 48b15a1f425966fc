"""What an entry came to, read from its events alone."""

from collections.abc import Iterable, Sequence
from typing import Any

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.sheet import PARTY
from ledger.model.state import Id, State
from ledger.model.vocabulary import BROKEN, DEAD, DYING, KO, PayloadKind, Verdict

FATES = (KO, DYING, DEAD)
"""The ways to fall, from the mildest."""
VITALS = ("body", "stun", "end", "lte_lost", "conditions")
Net = dict[Id, dict[str, tuple[Any, Any]]]
"""For each character, the old and new value of each of their `VITALS` that changed."""


def result(entry: Entry, events: Sequence[ev.Event]) -> dict[str, Any]:
    """The `result` of a writing command's JSON, which is also what `expect last` reads."""
    found: dict[str, Any] = {}
    for event in events:
        if isinstance(event, ev.Attacked):
            found = found if "hits" in found else found | _attack(entry, events)
        elif isinstance(event, ev.Fizzled) and "hits" not in found:
            found = {
                "verdict": Verdict.FIZZLE,
                "hits": 0,
                "targets": [_taken(entry, events, who) for who in event.targets],
            }
        elif isinstance(event, ev.PowerUsed):
            found = {"verdict": Verdict.SUCCESS}
        elif isinstance(event, ev.EscapeTried):
            found["verdict"] = event.verdict
        elif isinstance(event, ev.Impressed):
            found["total"] = event.total
            found.setdefault("targets", []).append({"name": entry.names[event.who], "outcome": event.outcome})
        elif isinstance(event, ev.Struck) and event.cause in ("hurt", "fall"):
            found["targets"] = [_taken(entry, events, event.who)]
        elif isinstance(event, ev.Checked) and entry.kind not in ("attack", "contest", "suppress"):
            found |= {"verdict": event.verdict, "margin": event.margin}
        elif isinstance(event, ev.Contested):
            found["winner"] = event.winner and entry.names[event.winner]
        elif isinstance(event, ev.SegmentOpened):
            found |= {"turn": event.turn, "segment": event.segment}
            found["order"] = [entry.names[who] for who, _ in event.order]
            found["due"] = [{"name": entry.names[who], "what": what} for who, what in event.due]
        elif isinstance(event, ev.TimeStopped):
            found["stopped"] = [entry.names[who] for who in event.fallen]
        elif isinstance(event, ev.Rolled) and entry.kind == "roll":
            found |= {"total": event.total, "faces": list(event.faces)}
    return found


def _attack(entry: Entry, events: Sequence[ev.Event]) -> dict[str, Any]:
    """A Sweep has its first blow's verdict and margin, and the hits and targets of all."""
    attacks = [event for event in events if isinstance(event, ev.Attacked)]
    first, targets = attacks[0], dict.fromkeys(who for blow in attacks for who in blow.targets)
    return {
        "verdict": first.verdict,
        "margin": first.margin,
        "dcv_hit": first.dcv + first.margin,
        "hits": sum(blow.hits for blow in attacks),
        "targets": [_taken(entry, events, who) for who in targets],
        **_judged(events, first.targets[0]),
    }


def _judged(events: Sequence[ev.Event], who: Id) -> dict[str, Any]:
    """What came of a mental power, or of one whose result the GM judges."""
    for event in events:
        if isinstance(event, ev.Swayed) and event.who == who:
            return {"outcome": "held" if event.held else "resisted", "level": event.level, "total": event.total}
        if isinstance(event, ev.Affected) and (event.who, event.does) == (who, PayloadKind.EFFECT_ONLY):
            return {"total": sum(amount for _, amount in event.terms)}
    return {}


def _taken(entry: Entry, events: Sequence[ev.Event], who: Id) -> dict[str, Any]:
    hits = [event for event in events if isinstance(event, ev.Struck) and event.who == who]
    taken = {"stun": sum(hit.stun for hit in hits), "body": sum(hit.body for hit in hits)}
    return {"name": entry.names[who], **taken, **_judged(events, who)}


def verdict(entry: Entry) -> str | None:
    outcome = result(entry, entry.events)
    return outcome.get("verdict") or ((outcome["winner"] or "tie") if "winner" in outcome else None)


def gain(event: ev.Event, who: Id, field: str) -> int:
    """How far one event raised one of someone's numbers."""
    changes: Sequence[Any] = event.changes
    return sum(new - old for whose, name, old, new in changes if (whose, name) == (who, field))


def old_value(event: ev.Event, who: Id, field: str) -> Any:
    """None unless the event changed it."""
    return next((old for whose, name, old, _ in event.changes if (whose, name) == (who, field)), None)


def breaks(hit: ev.Struck) -> bool:
    """Whether it breaks an object."""
    return (hit.who, "conditions", (), (BROKEN,)) in hit.changes


def net_changes(events: Iterable[ev.Event]) -> Net:
    net: Net = {}
    for event in events:
        for who, field, old, new in event.changes:
            if who != ev.CAMPAIGN and field in VITALS:
                fields = net.setdefault(who, {})
                fields[field] = (fields[field][0] if field in fields else old, new)
    return _only_changed(net)


def difference(before: State, after: State) -> Net:
    """How those who are in both states differ between them."""
    pairs = ((old, after.characters[who]) for who, old in before.characters.items() if who in after.characters)
    return _only_changed({old.id: {f: (getattr(old, f), getattr(new, f)) for f in VITALS} for old, new in pairs})


def _only_changed(net: Net) -> Net:
    changed = {who: {f: pair for f, pair in fields.items() if pair[0] != pair[1]} for who, fields in net.items()}
    return {who: fields for who, fields in changed.items() if fields}


def party_acting(events: Iterable[ev.Event], state: State) -> list[Id]:
    """Someone who is moved out of the party before acting was in it by mistake, and the players lose their sheet."""
    acting = dict.fromkeys(each.who for each in events if isinstance(each, ev.Acted | ev.Attacked | ev.Checked))
    return [who for who in acting if state.anyone(who).sheet.side == PARTY]


def leaving_the_party(events: Iterable[ev.Event]) -> list[Id]:
    changes = ((each.who, value) for each in events if isinstance(each, ev.SheetChanged) for value in each.values)
    return [who for who, (key, old, new) in changes if (key, old) == ("side", PARTY) and new != PARTY]
