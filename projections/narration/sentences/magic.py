"""Effects as they begin and end, powers, escapes and Presence attacks."""

from ledger.model import events as ev
from ledger.model.vocabulary import EffectChange, Impression, PayloadKind
from ledger.names import listing
from projections.narration import magic, phrases
from projections.narration.sentences.telling import About, Said, Telling, tells

_CHANGES = {
    EffectChange.BEGUN: "effect {effect}.",
    EffectChange.FADED: "fading, {effect}.",
    EffectChange.DAMAGED: "still held by {effect}.",
    EffectChange.BROKEN: "free of {label}.",
    EffectChange.RAN_OUT: "{label} runs out.",
    EffectChange.LIFTED: "{label} is lifted.",
    EffectChange.LAPSED: "{label} ends, as it is no longer sustained.",
}


@tells(ev.EffectSet)
def _effect(event: ev.EffectSet, t: Telling) -> Said:
    if event.why not in _CHANGES or (event.why == EffectChange.FADED and event is not _last_of_it(event, t)):
        return None
    if any(isinstance(each, ev.Impressed) and _comes_of(event, each) for each in t.events):
        return None
    return About(
        t.names[event.who], _CHANGES[event.why].format(label=event.label, effect=event.new and magic.in_full(event.new))
    )


def _last_of_it(event: ev.EffectSet, t: Telling) -> ev.EffectSet:
    """Over a long rest an effect may fade many times, and only how it ends up is told."""
    changes = (each for each in reversed(t.events) if isinstance(each, ev.EffectSet) and each.why in _CHANGES)
    return next(each for each in changes if (each.who, each.label) == (event.who, event.label))


@tells(ev.PowerUsed)
def _used(event: ev.PowerUsed, t: Telling) -> Said:
    return f"{t.names[event.who]} uses {event.power} on {listing(t.names[who] for who in event.targets)}."


@tells(ev.Fizzled)
def _fizzled(event: ev.Fizzled, t: Telling) -> Said:
    return f"{t.names[event.who]}'s {event.item} does not work. " + phrases.verdict("fizzle")


@tells(ev.Affected)
def _affected(event: ev.Affected, t: Telling) -> Said:
    if any(isinstance(each, ev.Swayed) and each.who == event.who for each in t.events):
        return None
    words = phrases.PAYLOADS[event.does]
    amount = phrases.count(sum(term for _, term in event.terms), words.unit, words.units)
    judged = ", for the GM to judge" if event.does == PayloadKind.EFFECT_ONLY else ""
    return About(t.names[event.who], f"{words.noun} of {amount}{_working(event)}{judged}.")


def _working(event: ev.Affected) -> str:
    return f" ({phrases.sum_of(event.terms)})" if len(event.terms) > 1 else ""


@tells(ev.Swayed)
def _swayed(event: ev.Swayed, t: Telling) -> Said:
    rolled = (each for each in t.events if isinstance(each, ev.Affected) and each.does == PayloadKind.MIND)
    working = next((_working(each) for each in rolled if each.who == event.who), "")
    needing = f"needing {event.needed} for EGO +{event.level or 0}"
    return About(
        t.names[event.who], f"a total of {event.total}{working}, {needing}. {'Held' if event.held else 'Resisted'}."
    )


@tells(ev.EscapeTried)
def _escape(event: ev.EscapeTried, t: Telling) -> Said:
    who = t.names[event.who]
    if event.holder:
        attempt = f"{who} struggles with {t.names[event.holder]}: {event.body} BODY to {event.against}."
    else:
        doer = (
            f"{t.names[event.helper]} attacks the {event.entangle} on {who}"
            if event.helper
            else f"{who} attacks the {event.entangle}"
        )
        attempt = f"{doer}: {event.body} BODY, against DEF {event.against}."
    return f"{attempt} " + phrases.verdict(event.verdict)


@tells(ev.Impressed)
def _impressed(event: ev.Impressed, t: Telling) -> Said:
    """The players are given it without its figures."""
    total = f" of {event.total}" if event.total else ""
    against = "" if event.against is None else f", against {event.against}"
    effect = next((each.new for each in t.events if isinstance(each, ev.EffectSet) and _comes_of(each, event)), None)
    outcome = "not impressed" if event.outcome == Impression.UNMOVED else event.outcome
    state = magic.in_full(effect) if effect else outcome
    return About(t.names[event.who], f"{state} after {t.names[event.by]}'s Presence attack{total}{against}.")


def _comes_of(effect: ev.EffectSet, impressed: ev.Impressed) -> bool:
    return (effect.who, effect.label, effect.why) == (impressed.who, impressed.outcome, EffectChange.BEGUN)
