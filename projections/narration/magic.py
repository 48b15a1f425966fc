"""Effects, powers and traits, in words."""

from fractions import Fraction
from math import ceil

from ledger.model.effects import Effect, EffectKind
from ledger.model.sheet import Reserve, Trait
from ledger.model.vocabulary import Hindrance, SpanUnit, TraitKind
from ledger.names import listing
from ledger.rules import effects
from projections.narration import phrases

_HINDRANCES = {Hindrance.HALF_PHASE: "only half a Phase", Hindrance.NO_ACTION: "no action"}
_PERIODS = {0: "a Turn", 1: "an hour", 24: "a day", 168: "a week"}
_TRAITS = {
    TraitKind.NO_STUN: "takes no STUN and pays no END",
    TraitKind.UNSTUNNABLE: "cannot be stunned",
    TraitKind.DEFLECTION: "can block ranged attacks",
    TraitKind.NO_BLEEDING: "does not bleed",
}


def seconds(length: Fraction) -> str:
    if length <= 2 * effects.MINUTE:
        return phrases.count(-(-length // effects.TURN), "Turn")
    if length < effects.HOUR:
        return phrases.count(length / effects.MINUTE, "minute")
    return phrases.duration(length / effects.HOUR)


def does(effect: Effect) -> str:
    """Empty for one that is only a reminder."""
    parts = [*effects.shown_changes(effect), *(_HINDRANCES.get(each, each) for each in effect.hindrances)]
    if effect.level is not None:
        parts.append(f"holds at EGO +{effect.level}")
    if effect.hurts:
        every = Fraction(effect.every)
        parts.append(f"{phrases.weapon(effect.hurts)} each {seconds(every).removeprefix('1 ')}")
    return ", ".join(parts)


def left(effect: Effect) -> str:
    """What it has left. Empty for one that lasts until it is lifted."""
    amount = Fraction(effect.left)
    if effect.kind == EffectKind.POINTS:
        return f"{phrases.count(abs(effect.points), 'point')}, fading in {seconds(amount)}"
    if effect.kind == EffectKind.ENTANGLE:
        return f"{effect.body} BODY, DEF {effect.defence}{', transparent' if effect.transparent else ''}"
    if effect.kind == EffectKind.MIND:
        bonus = effect.penalty + effect.steps
        if effect.due or not (effect.unit or effect.steps):
            return f"breakout at {bonus:+}{', due' if effect.due else ''}"
        return f"breakout at {bonus + 1:+} in {seconds(amount)}" if effect.unit else "no breakout left"
    if effect.hurts and Fraction(effect.every) > effects.TURN:
        doses = phrases.count(effects.doses_left(effect) or 0, "dose")
        return f"{doses}, the next in {seconds(effects.next_dose(effect))}"
    span = {
        SpanUnit.SEGMENTS: phrases.count(amount, "Segment"),
        SpanUnit.PHASES: phrases.count(amount, "Phase") if amount else "this Segment",
        SpanUnit.FIGHT: "this fight",
        SpanUnit.SECONDS: seconds(amount),
        None: "",
    }[effect.unit]
    return ", ".join(phrases.those((span, span), (effect.power, f"while {effect.power} lasts")))


def in_full(effect: Effect) -> str:
    """`might (STR+7; 7 points, fading in 1 Turn)`."""
    parts = "; ".join(filter(None, (does(effect), left(effect))))
    return f"{effect.label} ({parts})" if parts else effect.label


def in_brief(effect: Effect) -> str:
    """`might 7pt`, `web 4 BODY` or `flash 3seg`, for where room is short."""
    amount = Fraction(effect.left)
    if effect.kind == EffectKind.POINTS:
        return f"{effect.label} {abs(effect.points)}pt"
    if effect.kind == EffectKind.ENTANGLE:
        return f"{effect.label} {effect.body} BODY"
    units = ((24 * effects.HOUR, "d"), (effects.HOUR, "h"), (effects.MINUTE, "min"), (effects.TURN, "T"))
    match None if effect.kind == EffectKind.MIND else effect.unit:
        case SpanUnit.SEGMENTS:
            return f"{effect.label} {ceil(amount)}seg"
        case SpanUnit.PHASES:
            return f"{effect.label} {amount}ph"
        case SpanUnit.SECONDS:
            size, unit = next((each for each in units if amount >= each[0]), units[-1])
            return f"{effect.label} {ceil(amount / size)}{unit}"
    return effect.label


def trait(item: Trait) -> str:
    match item.kind:
        case TraitKind.VULNERABLE:
            return f"vulnerable to {item.text}, x {item.amount} {listing(item.measures)}"
        case TraitKind.REDUCTION:
            kind = f"{'resistant ' if item.resistant else ''}Damage Reduction{' of STUN' if item.measures else ''}"
            return f"{item.amount}% {kind}, {listing(item.against)}"
        case TraitKind.NEGATION:
            return f"Damage Negation of {item.amount} DC, {listing(item.against)}"
        case TraitKind.IMMUNE:
            return f"immune to {item.text}"
        case TraitKind.ABSORBS:
            return f"absorbs up to {item.amount} BODY of {listing(item.against)} damage into {item.text}"
        case TraitKind.LEVELS:
            return f"{phrases.count(int(item.amount), 'level')} to place: {item.text}"
        case TraitKind.REGENERATION:
            return f"regenerates {item.amount} BODY {_PERIODS[item.per_hours]}"
    return _TRAITS.get(item.kind, item.text)


def reserve(item: Reserve) -> str:
    return f"a reserve of {item.end} END, REC {item.rec}"
