"""END spent, Recoveries and healing."""

from ledger.model import events as ev
from projections.narration.sentences.telling import About, Said, Telling, tells


@tells(ev.EndSpent)
def _spent(event: ev.EndSpent, t: Telling) -> Said:
    return f"{t.names[event.who]} is {event.short} END short, and burns {event.burned} STUN." if event.short else None


@tells(ev.Recovered)
def _recovered(event: ev.Recovered, t: Telling) -> Said:
    if event.cause == "free":
        return None
    reasons = {"STUN": " No STUN: they took some in this Segment.", "END": " No END: they spent some in this Segment."}
    return About(t.names[event.who], f"a Recovery of {event.rec}.{''.join(reasons[each] for each in event.spoiled)}")


@tells(ev.RecoverySpoiled)
def _spoiled(event: ev.RecoverySpoiled, t: Telling) -> Said:
    return f"{t.names[event.who]}'s Recovery is spoiled: {event.amount} {event.what} is taken back."


@tells(ev.Healed)
def _healed(event: ev.Healed, t: Telling) -> Said:
    who = f"{t.names[event.by]} heals {t.names[event.who]}" if event.by else f"{t.names[event.who]} is healed"
    beyond = f", beyond its best so far of {event.best[0]} and {event.best[1]}" if any(event.best) else ""
    return f"{who}: up to {event.stun} STUN and {event.body} BODY{beyond}."
