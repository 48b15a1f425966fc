"""The arithmetic of an entry, step by step, from what its events stored. No rule is consulted."""

from collections.abc import Mapping, Sequence

from ledger.model import events as ev
from ledger.model.effects import Effect
from ledger.model.state import Id
from ledger.model.vocabulary import PURPOSES, EffectChange, Purpose
from ledger.numbers import decimal
from projections import outcomes
from projections.narration import entries, hit, magic, phrases, sentences, setbacks


def working(events: Sequence[ev.Event], names: Mapping[Id, str]) -> list[str]:
    lines: list[str] = []
    for event in events:
        if arithmetic := steps(event, names):
            lines += [*arithmetic, *setbacks.of(event, [event], names)]
        else:
            lines += sentences.of([event], names)
        lines += ["  " + line for line in entries.changes(outcomes.net_changes([event]), names)]
    return lines


def steps(event: ev.Event, names: Mapping[Id, str]) -> list[str]:
    """Empty for an event that has no arithmetic."""
    match event:
        case ev.Rolled():
            faces = f"{','.join(map(str, event.faces))} = " if event.faces else ""
            body = f", normal BODY {event.body}" if event.body is not None else ""
            source = "typed" if event.typed else "generated"
            return [f"{event.purpose.title()} roll, {event.dice}: {faces}{event.total}{body} ({source})."]
        case ev.Declared():
            return [f"{PURPOSES[event.purpose].asked_as}: {event.value} (declared)."]
        case ev.KnockedBack():
            far = sum(term for _, term in event.terms)
            return [
                f"Knockback: {phrases.sum_of(event.terms)} = {far}{' m' * event.metric}.",
                *sentences.of([event], names),
            ]
        case ev.EffectSet(why=EffectChange.COUNTED, new=Effect() as effect):
            return [f"{names[event.who]}: counting down, {magic.in_full(effect)}."]
        case ev.Attacked():
            return _attack(event)
        case ev.Struck():
            return hit.working(event, names[event.who])
        case ev.Checked():
            return _check(event)
        case ev.EndSpent():
            cost = " + ".join(f"{amount} ({what})" for what, amount in event.terms)
            burned = f" {event.short} short: {event.burned} STUN burned." if event.short else ""
            return [f"{names[event.who]} pays END: {cost}.{burned}"]
        case ev.Recovered() if event.cause == "free":
            return [f"{names[event.who]}'s free Recovery: REC {event.rec}, up to their ceilings."]
        case ev.Rested() | ev.Waited():
            return [f"{event.kind.title()}, {phrases.duration(event.hours)}: {_mending(event.hours, event.period)}"]
        case ev.Travelled():
            return _leg(event, names)
    return []


def _roll(roll: int | None, *, low: bool) -> str:
    return f"(21 - {roll})" if low else str(roll)


def _attack(event: ev.Attacked) -> list[str]:
    ocv = sum(term for _, term in event.ocv)
    cut = f"; {event.dcv_cut}" if event.dcv_cut else ""
    lines = [
        f"To hit: {phrases.sum_of(event.ocv)} = {ocv}.",
        f"Against: {phrases.sum_of(event.dcv_terms)}{cut} = {event.dcv}.",
        f"Margin: {_roll(event.roll, low=event.low)} + {ocv} - 10 - {event.dcv} = {event.margin}: {event.verdict}.",
    ]
    if event.declared == Purpose.HITS_DCV:
        declared = f"{event.dcv + event.margin - event.added}{f', GM {event.added:+},' if event.added else ''}"
        lines[2] = f"Margin: the declared DCV {declared} - {event.dcv} = {event.margin}: {event.verdict}."
    if event.declared:
        lines[0] = f"By the sheet, not used: {phrases.sum_of(event.ocv)} = {ocv}."
    if event.declared == Purpose.VERDICT:
        lines[2] = f"Margin: {event.margin}, by the GM's word: {event.verdict}."
    if event.free:
        lines = [f"The {event.manoeuvre} comes free with the grab, and needs no roll to hit."]
    if event.hits and event.shots > 1:
        lines.append(f"Autofire: 1 hit, and 1 for each 2 of margin, out of {event.shots} shots: {event.hits}.")
    if event.hits and event.damage:
        classes = f"Damage Classes: {phrases.sum_of(event.damage_terms)}" if event.damage_terms else event.weapon
        lines.append(f"{classes}: {event.damage}.")
    return lines


def _check(event: ev.Checked) -> list[str]:
    total = sum(term for _, term in event.terms)
    if event.against is None:
        margin = f"{total} - {event.roll}"
    else:
        margin = f"{_roll(event.roll, low=event.low)} + {total} - 10 - the attacker's OCV {event.against}"
    return [f"Check: {phrases.sum_of(event.terms)} = {total}.", f"Margin: {margin} = {event.margin}: {event.verdict}."]


def _mending(hours: str, period: int) -> str:
    return f"each heals REC x {decimal(hours, 2)}/{period} BODY."


def _leg(event: ev.Travelled, names: Mapping[Id, str]) -> list[str]:
    mu, rate = decimal(event.mu, 2), f"{decimal(event.km_per_mu)} km a MU"
    weather = f" x weather {decimal(event.weather)}" if event.weather != "1" else ""
    return [
        f"{decimal(event.km, 2)} km of {event.terrain}, at {rate}{weather}: {mu} MU.",
        f"10 x {mu} MU / the lowest BOMR, {event.pace} = {decimal(event.hours, 2)} hours.",
        f"Meanwhile {_mending(event.hours, event.period)}",
        *(
            f"  {names[who]}, BOMR {bomr}: {load} LTE for the load, {far} for distance."
            for who, bomr, load, far in event.marchers
        ),
    ]
