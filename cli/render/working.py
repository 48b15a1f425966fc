"""The arithmetic of an entry, step by step, from what its events stored. No rule is consulted."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from cli.render import entries, narration, phrases
from ledger import events as ev
from ledger.numbers import decimal
from ledger.state import Id
from projections import outcomes


def working(events: Sequence[ev.Event], names: Mapping[Id, str]) -> list[str]:
    lines = []
    for event in events:
        lines += steps(event, names) or narration.sentences([event], names)
        lines += [f"  {line}" for line in entries.changes(outcomes.net_changes([event]), names)]
    return lines


def steps(event: ev.Event, names: Mapping[Id, str]) -> list[str]:
    """Empty for an event that has no arithmetic."""
    match event:
        case ev.Rolled():
            faces = f"{','.join(map(str, event.faces))} = " * bool(event.faces)
            body = f", normal BODY {event.body}" * (event.body is not None)
            source = "typed" if event.typed else "generated"
            return [f"{event.purpose.title()} roll, {event.dice}: {faces}{event.total}{body} ({source})."]
        case ev.Attacked():
            return _attack(event)
        case ev.Struck():
            return _hit(event, names[event.who])
        case ev.Checked():
            return _check(event)
        case ev.EndSpent():
            cost = " + ".join(f"{amount} ({what})" for what, amount in event.terms)
            return [
                f"{names[event.who]} pays END: {cost}."
                + f" {event.short} short: {event.burned} STUN burned." * bool(event.short)
            ]
        case ev.Recovered() if event.cause == "free":
            return [f"{names[event.who]}'s free Recovery: REC {event.rec}, up to their ceilings."]
        case ev.Rested() | ev.Waited():
            return [f"{event.kind.title()}, {phrases.duration(event.hours)}: {_mending(event.hours, event.period)}"]
        case ev.Travelled():
            return _leg(event, names)
    return []


def _roll(roll: int, *, low: bool) -> str:
    return f"(21 - {roll})" if low else str(roll)


def _attack(event: ev.Attacked) -> list[str]:
    ocv = sum(term for _, term in event.ocv)
    lines = [
        f"To hit: {phrases.sum_of(event.ocv)} = {ocv}.",
        f"Against: {phrases.sum_of(event.dcv_terms)}{'; ' * bool(event.dcv_cut)}{event.dcv_cut} = {event.dcv}.",
        f"Margin: {_roll(event.roll, low=event.low)} + {ocv} - 10 - {event.dcv} = {event.margin}: {event.verdict}.",
    ]
    if event.hits and event.shots > 1:
        lines.append(f"Autofire: 1 hit, and 1 for each 2 of margin, out of {event.shots} shots: {event.hits}.")
    if event.hits and event.damage:
        classes = f"Damage Classes: {phrases.sum_of(event.damage_terms)}" if event.damage_terms else event.weapon
        lines.append(f"{classes}: {event.damage}.")
    return lines


def _hit(event: ev.Struck, name: str) -> list[str]:
    where = f"{event.place} ({event.location})" if event.place else "general damage"
    multiplier = f" (BODY x {event.multiplier})" if event.multiplier else ""
    lines = [f"{name} is hit, {where}: {event.rolled_body} BODY and {event.rolled_stun} STUN{multiplier}."]
    lines += ["  Every die counts as a 6, for the critical."] * event.maximum
    layers = [
        f"{layer} {size}{' resistant' * (n < event.resistant_layers)}" for n, (layer, size) in enumerate(event.layers)
    ]
    lines.append(f"  Defence: {', '.join(layers) or 'none'}{f'; {event.pierced} pierced' * bool(event.pierced)}.")
    if event.killing and event.layers and not event.resistant_layers:
        lines.append("  None of it is resistant, so none of it counts against a killing attack.")
    stun = event.rolled_stun * (2 if event.doubled else 1)
    doubling = f"{event.rolled_stun} x 2 (helpless or ambushed)" if event.doubled else str(stun)
    body_left, stun_left = max(0, event.rolled_body - event.body_defence), max(0, stun - event.stun_defence)
    stun_after = int(stun_left * Fraction(event.stun_times))
    lines.append(
        f"  BODY: {event.rolled_body} - {event.body_defence} leaves {body_left}{_times(event.body_times, event.body)}."
    )
    raised = f", raised to the BODY taken, {event.stun}" * (stun_after != event.stun)
    located = _times(event.stun_times, stun_after)
    return [*lines, f"  STUN: {doubling} - {event.stun_defence} leaves {stun_left}{located}{raised}."]


def _times(factor: str, result: int) -> str:
    return f", x {decimal(factor)} for the location = {result}" * (factor != "1")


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
    weather = f" x weather {decimal(event.weather)}" * (event.weather != "1")
    return [
        f"{decimal(event.km, 2)} km of {event.terrain}, at {rate}{weather}: {mu} MU.",
        f"10 x {mu} MU / the lowest BOMR, {event.pace} = {decimal(event.hours, 2)} hours.",
        f"Meanwhile {_mending(event.hours, event.period)}",
        *(
            f"  {names[who]}, BOMR {bomr}: {load} LTE for the load, {far} for distance."
            for who, bomr, load, far in event.marchers
        ),
    ]
