"""Putting effects on a character, counting them down, and taking them off."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from ledger import limits
from ledger.engine import ties, vitals
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.effects import Effect, EffectKind
from ledger.model.frozen import replace
from ledger.model.state import Id
from ledger.model.vocabulary import KO, EffectChange, Hindrance, Measure, SpanUnit, Update
from ledger.rules import effects, gear, mind, powers
from ledger.rules.current import current
from ledger.rules.defence import is_desolid


class Expiry(NamedTuple):
    """Which effects end on some occasion, and the reason that is recorded."""

    ends: Callable[[Effect], object]
    why: EffectChange = EffectChange.RAN_OUT


AS_A_SEGMENT_CLOSES = (Expiry(lambda effect: effect.unit == SpanUnit.PHASES and effect.left == "0"),)
ON_LEAVING_A_FIGHT = (Expiry(lambda effect: effect.is_for_a_fight),)
AS_TIME_PASSES = (Expiry(lambda effect: effect.sustained_by, EffectChange.LAPSED), *ON_LEAVING_A_FIGHT)


def expire(scene: Scene, who: Id, occasion: tuple[Expiry, ...]) -> None:
    for ends, why in occasion if scene[who].effects else ():
        end_those(scene, who, ends, why)


def begin(scene: Scene, who: Id, effect: Effect) -> None:
    """It takes the place of any with its label."""
    character = scene[who]
    old = effects.labelled(character, effect.label)
    if old is None and len(character.effects) >= limits.EFFECTS:
        raise Refused(
            f"{character.name} is under {limits.EFFECTS} effects, which is the most that one character can be.",
            f"`lift {character.name} LABEL` ends one.",
        )
    if character.alive:
        effect = powers.in_edition(effect, scene.rules.edition)
        put(scene, who, old, replace(effect, label=old.label) if old else effect, EffectChange.BEGUN)
        if Hindrance.DESOLID in effect.hindrances and not is_desolid(character):
            ties.part(scene, who)
            end_those(scene, who, lambda each: bool(each.body) and not each.affects_desolid, EffectChange.BROKEN)
        if character.ties:
            ties.end_unsupported(scene)


def follow_the_edition(scene: Scene, who: Id) -> None:
    for effect in scene[who].effects:
        if effect in scene[who].effects and (new := powers.in_edition(effect, scene.rules.edition)) != effect:
            put(scene, who, effect, new, EffectChange.COUNTED)


def note_breakouts(scene: Scene, who: Id) -> None:
    """A first roll that could be made now stays due, whatever then becomes of their Phase."""
    for effect in mind.falling_due(scene[who]) if scene[who].effects else ():
        put(scene, who, effect, replace(effect, due=True), EffectChange.COUNTED)


def put(scene: Scene, who: Id, old: Effect | None, new: Effect | None, why: EffectChange) -> None:
    """Every change to an effect goes through here, so that STUN, END and BODY follow their maxima."""
    label = next(effect.label for effect in (old, new) if effect)
    scene.emit(ev.EffectSet(who, label, new, why))
    if scene[who].is_object:  # its only effect is the power that holds it up
        scene.crumbling += [] if new else [who]
        return
    moves = {each: (_change(old, each), _change(new, each)) for each in Measure}
    if not scene[who].alive:
        was, most = scene[who], current(scene[who])
        scene.set(who, stun=min(was.stun, most.STUN), end=min(was.end, most.END))
        scene.emit_if_changed(ev.Updated(who, Update.EFFECT, label))
    elif any(before != after for before, after in moves.values()):
        gains = {each: _gain(*move) for each, move in moves.items()}
        vitals.change(scene, who, stun=gains[Measure.STUN], body=gains[Measure.BODY])
        if scene[who].alive and not scene[who].has(KO):
            vitals.change_end(scene, who, gains[Measure.END])
        scene.emit_if_changed(ev.Updated(who, Update.EFFECT, label))


def _change(effect: Effect | None, measure: Measure) -> int:
    return sum(int(amount) for key, amount in effect.changes if key == measure) if effect else 0


def _gain(before: int, after: int) -> int:
    """A Drain moves the current value both ways. An Aid raises it, and as it goes, only caps it."""
    return (min(0, after) - min(0, before)) + max(0, max(0, after) - max(0, before))


def end_those(scene: Scene, who: Id, test: Callable[[Effect], object], why: EffectChange) -> None:
    for effect in scene[who].effects:
        if test(effect) and effect in scene[who].effects:
            put(scene, who, effect, None, why)


def count_down(scene: Scene, who: Id, unit: SpanUnit, amount: Fraction | int) -> None:
    """A span in Phases that has come to 0 still lasts until its Segment closes."""
    for effect in scene[who].effects:
        if effect.unit != unit or effect not in scene[who].effects:
            continue
        left = Fraction(effect.left) - amount
        if effect.kind == EffectKind.POINTS:
            new = powers.faded(effect, Fraction(amount))
        elif effect.kind == EffectKind.MIND:
            new = mind.after_time(effect, Fraction(amount))
        else:
            new = replace(effect, left=str(max(0, left))) if left > 0 or unit == SpanUnit.PHASES else None
        why = EffectChange.FADED if new and new.points != effect.points else EffectChange.COUNTED
        put(scene, who, effect, new, why if new else EffectChange.RAN_OUT)


def end_unsupported(scene: Scene) -> None:
    """End the effects on the dead, and those whose power is no longer sustained. Ending one may end others, or ties."""

    def has_lapsed(effect: Effect) -> bool:
        if effect.sustained_by is None:
            return False
        sustainer = scene.state.characters.get(effect.sustained_by)
        return sustainer is None or gear.lookup(sustainer.sustained, effect.power) is None

    while owners := [
        each.id
        for each in scene.state.characters.values()
        if each.effects and (not each.alive or any(map(has_lapsed, each.effects)))
    ]:
        for who in owners:
            end_those(scene, who, has_lapsed, EffectChange.LAPSED)
            if not scene[who].alive:
                end_those(scene, who, bool, EffectChange.DIED)
    ties.end_unsupported(scene)
