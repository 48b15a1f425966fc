"""Which effects the players know of, and how much of each."""

from collections.abc import Callable
from fractions import Fraction

import attrs

from ledger.model import events as ev
from ledger.model.effects import Effect, EffectKind
from ledger.model.state import Character, Id
from ledger.model.vocabulary import EffectChange, Hindrance
from ledger.rules import effects, gear

_SPAN_IS_SEEN = {EffectKind.SPAN: True, EffectKind.ENTANGLE: True, EffectKind.FLASH: False, EffectKind.POINTS: False}
_IN_PLAIN_SIGHT = (Hindrance.BLIND, Hindrance.ENTANGLED)


def after(event: ev.EffectSet, own: Callable[[Id], Character | None], has: Character) -> Effect | None:
    """What is then known of this effect on `has`. `own` gives one of the players' own, or None."""
    known, new = effects.labelled(has, event.label), event.new
    if new is None:
        return None
    sustainer = own(new.sustained_by or "")
    if sustainer is None or gear.lookup(sustainer.sustained, new.power) is None:
        new = attrs.evolve(new, sustained_by=None, power="")
    if event.why == EffectChange.BEGUN:
        return new
    return new if known and _follows_from(new, known) else known


def _follows_from(new: Effect, known: Effect) -> bool:
    """Whether it is the known one, worn down. If not, a secret entry has put another in its place."""
    worn = attrs.evolve(known, left=new.left, body=min(known.body, new.body))
    if known.points and abs(new.points) <= abs(known.points) and dict(new.changes).keys() == dict(known.changes).keys():
        return new == attrs.evolve(worn, points=new.points, changes=new.changes)
    return new == worn and Fraction(new.left) <= Fraction(known.left)


def from_outside(effect: Effect) -> Effect:
    """An effect on another side. How long a power's has left would tell of the defence that it met."""
    seen = Effect(effect.label, hindrances=tuple(each for each in effect.hindrances if each in _IN_PLAIN_SIGHT))
    return attrs.evolve(seen, unit=effect.unit, left=effect.left) if _SPAN_IS_SEEN[effect.kind] else seen
