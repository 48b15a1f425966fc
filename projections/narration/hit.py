"""The arithmetic of one hit."""

from fractions import Fraction

from ledger.model import events as ev
from ledger.numbers import decimal


def working(event: ev.Struck, name: str) -> list[str]:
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
