"""What characters do besides attacking, and the dice that they roll."""

from ledger.model import events as ev
from projections.narration import phrases
from projections.narration.sentences.telling import Said, Telling, tells


@tells(ev.Rolled)
def _rolled(event: ev.Rolled, t: Telling) -> Said:
    faces = f" ({','.join(map(str, event.faces))})" if len(event.faces) > 1 else ""
    return f"{event.dice} comes to {event.total}{faces}." if event.purpose == "roll" else None


@tells(ev.Declared)
def _declared(event: ev.Declared, t: Telling) -> Said:
    return None


_ACTIONS = {
    "act": "{who}: {detail}",
    "hold": "{who} holds {detail}.",
    "stand": "{who} stands up.",
    "move": "{who} moves {detail}.",
    "aim": "{who} aims at {target}: {detail}.",
    "feint": "{who} feints.",
    "dodge": "{who} dodges{aborted}: {detail}.",
    "block": "{who} tries to block {target}{aborted}.",
    "suppress": "{who} suppresses {detail}.",
    "stabilise": "{who} tends {target}.",
}


@tells(ev.Acted)
def _acted(event: ev.Acted, t: Telling) -> Said:
    words = {"who": t.names[event.who], "target": t.names.get(event.target or ""), "detail": event.detail}
    aborted = ", giving up their next Phase" if event.aborted else ""
    return _ACTIONS.get(event.action, "").format(**words, aborted=aborted)


@tells(ev.Checked)
def _checked(event: ev.Checked, t: Telling) -> Said:
    total, verdict = sum(term for _, term in event.terms), phrases.verdict(event.verdict)
    if event.against is not None:
        roll = f"{event.roll} low" if event.low else event.roll
        against = f"{event.against} with the {event.versus}" if event.versus else event.against
        return f"{roll} + OCV {total} blocks OCV {event.against + event.margin}, against {against}. " + verdict
    how = f"by {abs(event.margin)}" if event.margin else "exactly"
    if event.verdict in ("success", "failure"):
        verdict = phrases.verdict(event.verdict, how)
    return f"{t.names[event.who]} checks {event.skill}: {event.roll}, needing {total} or less. " + verdict


@tells(ev.Contested)
def _contested(event: ev.Contested, t: Telling) -> Said:
    if event.what != "disarm":
        return f"{t.names[event.winner]} goes first." if event.winner else "A tie: they act together."
    outcome = "keeps hold of" if event.winner == event.who[1] else "loses"
    ending = f"{outcome} the {event.item}" if event.item else "has no weapon to lose"
    return f"STR against STR, {event.scores[0]} BODY to {event.scores[1]}: {t.names[event.who[1]]} {ending}."


@tells(ev.FumbleResolved)
def _fumble(event: ev.FumbleResolved, t: Telling) -> Said:
    parts = [event.text, event.dropped and f"({event.dropped}: lost until `equip`.)"]
    return f"{t.names[event.who]}'s fumble: {' '.join(filter(None, parts)) or 'a fall.'}"
