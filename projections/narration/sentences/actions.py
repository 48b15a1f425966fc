"""What characters do besides attacking: actions, dice, END, Recoveries, healing, small changes and warnings."""

from ledger.model import events as ev
from projections.narration import phrases
from projections.narration.line import Tone, stressed
from projections.narration.sentences.telling import About, Said, Telling, tells


@tells(ev.Rolled)
def _rolled(event: ev.Rolled, t: Telling) -> Said:
    faces = f" ({','.join(map(str, event.faces))})" if len(event.faces) > 1 else ""
    return f"{event.dice} comes to {event.total}{faces}." if event.purpose == "roll" else None


@tells(ev.Declared)
def _declared(event: ev.Declared, t: Telling) -> Said:
    return None


_ACTIONS = {
    "act": "{who}{aborted}: {detail}",
    "windup": "{who} winds up a haymaker at {target}, for the next Segment: {detail}.",
    "dive": "{who} dives {detail} for cover{aborted}.",
    "roll-with": "{who} tries to roll with it{aborted}.",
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
        roll = phrases.roll_with(event.roll, f"OCV {total}", low=event.low)
        against = f"{event.against} with the {event.versus}" if event.versus else event.against
        verb = "blocks" if event.skill == "Block" else "reaches"
        return f"{roll} {verb} OCV {event.against + event.margin}, against {against}. " + verdict
    how = f"by {abs(event.margin)}" if event.margin else "exactly"
    if event.verdict in ("success", "failure"):
        verdict = phrases.verdict(event.verdict, how)
    what = f"tries to break out of {event.breakout}" if event.breakout else f"checks {event.skill}"
    return f"{t.names[event.who]} {what}: {event.roll}, needing {total} or less. " + verdict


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


_UPDATES = {
    "levels": "levels now {}.",
    "equip": "{} equipped.",
    "unequip": "{} unequipped.",
    "reload": "reloads the {}.",
    "join": "in the fight, from the next Segment.",
    "leave": "out of the fight.",
    "mark": "marked {}.",
    "unmark": "no longer {}.",
    "inflicted": "left {}.",
    "woken": "woken.",
    "untouched": "untouched by the {}.",
    "reminder": "remember, {}.",
    "restored": "some {} comes back.",
    "shoved": "shoved back {}.",
    "in-the-way": "in the way, and stops it.",
    "blocked": "blocks it.",
    "adjust": "adjusted by the GM.",
    "spend": "spends {}.",
    "sustain": "sustains {}.",
    "release": "lets {} go.",
    "lapse": "{} drops, for want of END.",
    "feint": "the feint gives {}.",
    "aim-lost": "nothing left to aim at.",
    "keep-firing": "suppression fire goes on, {}.",
    "cease-fire": "the {} falls silent.",
    "unstunned": "the head clears.",
    "stabilised": "the bleeding stops.",
    "bleed": "bleeding.",
    "regenerate": "regenerates.",
    "draw": "{}.",
    "refill": "{}.",
    "still-out": "too deeply out to recover.",
}


@tells(ev.Updated)
def _updated(event: ev.Updated, t: Telling) -> Said:
    if event.what == "adjust" and any(isinstance(each, ev.SheetChanged) for each in t.events):
        return None  # a newer file has moved the maxima, and the GM has adjusted nothing
    if event.what == "adjust" and not event.changes:
        return About(t.names[event.who], "no change: they are at that limit already.")
    if event.who == ev.CAMPAIGN:
        return f"Terrain {event.detail} for each MU."
    return About(t.names[event.who], _UPDATES[event.what].format(event.detail)) if event.what in _UPDATES else None


@tells(ev.Warned, ev.Forced)
def _caution(event: ev.Warned | ev.Forced, t: Telling) -> Said:
    return stressed(f"{event.kind.title()}:", Tone.CAUTION) + f" {event.text}"
