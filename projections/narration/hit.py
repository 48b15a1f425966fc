"""The arithmetic of one hit, from the steps that it stored."""

from ledger.model import events as ev
from ledger.model.events import Step
from ledger.model.vocabulary import HitStep, Measure
from ledger.numbers import decimal
from projections.narration import phrases

_WORDING = {
    HitStep.EXPLOSION: ", less {by} DC for the distance = {result}",
    HitStep.NEGATION: ", less {by} DC for Damage Negation = {result}",
    HitStep.DESOLID: ", but the desolid take none",
    HitStep.IMMUNE: ", but they are immune",
    HitStep.REDUCED_PENETRATION: " in two halves, each - {by}, leaves {result}",
    HitStep.COVER: ", less {by} for the cover = {result}",
    HitStep.ENTANGLE: ", less {by} for the Entangle = {result}",
    HitStep.ROLLED_WITH: ", halved for rolling with it = {result}",
    HitStep.OBJECT: ", but an object takes none",
    HitStep.DOUBLED: " x {by} (helpless or ambushed)",
    HitStep.DEFENCE: " - {by} leaves {result}",
    HitStep.LOCATION: ", x {by} for the location = {result}",
    HitStep.RAISED_TO_BODY: ", raised to the BODY taken, {result}",
    HitStep.NO_STUN: ", but an automaton takes none",
    HitStep.PENETRATING: ", raised to the normal BODY for Penetrating, {result}",
}
"""A step that is not here is told by its label."""


def working(event: ev.Struck, name: str) -> list[str]:
    where = f"{event.place} ({event.location})" if event.place else "general damage"
    multiplier = f" (BODY x {event.multiplier})" if event.multiplier else ""
    lines = [f"{name} is hit, {where}: {event.rolled_body} BODY and {event.rolled_stun} STUN{multiplier}."]
    if event.declared:
        lines.append("  Those figures were declared, and not counted from dice.")
    if event.maximum:
        lines.append("  Every die counts as a 6, for the critical.")
    layers = [
        f"{layer} {size} resistant" if n < event.resistant_layers else f"{layer} {size}"
        for n, (layer, size) in enumerate(event.layers)
    ]
    pierced = f"; {event.pierced} pierced" if event.pierced else ""
    weakened = f"; halved {phrases.count(event.weakness, 'time')} for a weakness" if event.weakness else ""
    lines.append(f"  Defence: {', '.join(layers) or 'none'}{pierced}{weakened}.")
    if event.killing and event.layers and not event.resistant_layers:
        counts = "it counts only against the STUN of" if event.stun_defence else "none of it counts against"
        lines.append(f"  None of it is resistant, so {counts} a killing attack.")
    for measure, counted in ((Measure.BODY, event.rolled_body), (Measure.STUN, event.rolled_stun)):
        steps = "".join(_told(step) for step in event.steps if step.measure == measure)
        lines.append(f"  {measure}: {counted}{steps}.")
    if event.together:
        lines.append(f"  With the earlier coordinated hits, that is {event.together} STUN toward Stunning.")
    return lines


def _told(step: Step) -> str:
    if step.label in (HitStep.COVER, HitStep.ENTANGLE) and not step.by:
        return f", all stopped by the {step.label}"
    plain = ", x {by} for {label} = {result}" if step.by else ", {result} for {label}"
    return _WORDING.get(step.label, plain).format(
        by=decimal(step.by or 0), label=phrases.step_name(step.label), result=step.result
    )
