"""Small changes to one character, which each take a few words."""

from ledger.model import events as ev
from projections.narration.sentences.telling import About, Said, Telling, tells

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
