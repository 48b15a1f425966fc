"""Attacks, and the damage that comes of them or of anything else."""

from ledger.model import events as ev
from ledger.names import listing
from projections.narration import phrases
from projections.narration.sentences.telling import Said, Telling, tells


@tells(ev.Attacked)
def _attacked(event: ev.Attacked, t: Telling) -> Said:
    how = [event.manoeuvre, event.called and f"called {event.called}", event.shots > 1 and f"{event.shots} shots"]
    manner = f" ({', '.join(str(each) for each in how if each)})" if any(how) else ""
    ocv, dcv = ("ECV", "ECV") if event.mental else ("OCV", "DCV")
    roll, total = f"{event.roll} low" if event.low else event.roll, sum(term for _, term in event.ocv)
    reached = event.dcv + event.margin
    hit, against = (f"{value} ({value + 10})" if event.plus_ten else value for value in (reached, event.dcv))
    places = [each.place for each in t.events if isinstance(each, ev.Struck) and each.cause == "attack" and each.place]
    place = places[0] if event.verdict == "hit" and event.hits == 1 and places else ""
    verdict = phrases.verdict(event.verdict, place)
    if event.hits > 1:
        verdict += f" {event.hits} hits."
    return (
        f"{t.names[event.who]} attacks {listing(t.names[who] for who in event.targets)} with {event.weapon}{manner}: "
        f"{roll} + {ocv} {total} hits {dcv} {hit}, against {against}. "
    ) + verdict


@tells(ev.Struck)
def _struck(event: ev.Struck, t: Telling) -> Said:
    who, by = t.names[event.who], t.names.get(event.by or "")
    dice = " ".join([event.dice, *phrases.those((event.killing, "killing"), (event.maximum, "at its maximum"))])
    where = f" to the {event.place}" if event.place else ""
    source = {
        "attack": f"{dice}{where}",
        "hurt": f"{by + ' hurts ' + who if by else who + ' is hurt'}, {dice}{where}",
        "fall": f"{who} falls, {dice}",
        "recoil": f"The impact, {dice}",
    }[event.cause]
    doubled = f" doubled to {2 * event.rolled_stun}" if event.doubled else ""
    rolled = f"{event.rolled_stun} STUN{doubled}, {event.rolled_body} BODY"
    taken = f"takes {event.stun} STUN, {event.body} BODY" if event.stun else "is unharmed"
    return f"{source}: {rolled}. {who} {taken}."


@tells(ev.DeadlyBlowTried)
def _deadly(event: ev.DeadlyBlowTried, t: Telling) -> Said:
    return f"No Deadly Blow: {event.failure}." if event.failure else f"Deadly Blow by {event.form}: +{event.dice}."
