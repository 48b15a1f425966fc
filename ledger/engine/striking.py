"""Applying a hit that has been rolled: to whatever is in the way, and then to its targets."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct

from ledger.engine import effects, vitals
from ledger.engine.scene import Scene
from ledger.errors import BadRoll, Refused
from ledger.model import events as ev
from ledger.model.events import Step
from ledger.model.frozen import replace
from ledger.model.sheet import Armour, Trait
from ledger.model.state import Character, Id
from ledger.model.vocabulary import (
    ASLEEP,
    BROKEN,
    PRONE,
    Cause,
    EffectChange,
    Hindrance,
    HitStep,
    Measure,
    Purpose,
    TraitKind,
)
from ledger.rules import damage, defence, gear, hitting, knockback, locations, losses, powers, traits
from ledger.rules.current import hindered
from ledger.rules.damage import Counted, DamageKind
from ledger.rules.defence import Exposure, Protection, is_desolid
from ledger.rules.dice import THREE_DICE, Dice
from ledger.rules.effects import labelled
from ledger.rules.losses import Arriving, Barrier


class Hit(NamedTuple):
    """One hit, rolled but not yet applied."""

    harm: DamageKind
    dice: str  # as they are told
    counted: Counted
    location: int | None = None
    multiplier: int | None = None
    maximum: bool = False
    declared: bool = False
    effect: str = ""
    thrown: Dice | None = None
    faces: tuple[int, ...] = ()  # of a normal attack, if they are known


class Landed(Struct, frozen=True):
    """What came of one hit on one target."""

    who: Id
    exposure: Exposure
    touched: bool  # it reached them, whatever it then did
    hit: Hit | None = None  # None if it was not one of damage
    body: int = 0  # taken
    force: int | None = None  # the BODY that it counts toward knockback, if it causes any
    was: Character | None = None  # as that hit found them


def require_cover(scene: Scene, cover: Id | None, targets: tuple[Id, ...]) -> None:
    if cover and not scene[cover].is_object:
        raise Refused(
            f"--behind takes an object, and {scene[cover].name} is not one.", "`object NAME DEF BODY` makes one."
        )
    if cover in targets:
        raise Refused(f"{scene[cover].name} cannot be behind itself.", "Leave out --behind.")


def is_in_the_way(scene: Scene, cover: Id | None, harm: DamageKind) -> bool:
    return cover is not None and not (harm.mental or scene[cover].has(BROKEN))


def strike(
    scene: Scene,
    who: Id,
    hit: Hit,
    exposure: Exposure,
    cause: Cause,
    by: Id | None = None,
    defending: Character | None = None,
) -> Landed:
    """`defending` is an earlier form of them, if it is that one's defences that count."""
    return _arrive(scene, who, hit, _after_losses(scene[who], hit, exposure), exposure, cause, by, defending)


def strike_all(
    scene: Scene, targets: Mapping[Id, Exposure], hit: Hit, cause: Cause, by: Id | None, cover: Id | None = None
) -> list[Landed]:
    """One hit on each. It strikes their `cover` once, with the most that any of them would get."""
    arriving = {who: _after_losses(scene[who], hit, exposure) for who, exposure in targets.items()}
    if cover and is_in_the_way(scene, cover, hit.harm):
        barrier = Barrier.of_object(scene[cover].sheet, scene[cover].body, hit.harm)
        _strike_object(scene, cover, hit, max(arriving.values(), key=lambda each: each.counted.body), Cause.COVER, by)
        broken = scene[cover].has(BROKEN)
        arriving = {who: barrier.past(each, HitStep.COVER, broken=broken) for who, each in arriving.items()}
    return [_arrive(scene, who, hit, arriving[who], exposure, cause, by) for who, exposure in targets.items()]


def _after_losses(target: Character, hit: Hit, exposure: Exposure) -> Arriving:
    negation = traits.negation(target.traits, hit.harm.type) if target.traits else 0
    if not (exposure.spared or negation):
        return Arriving(hit.counted)
    if hit.thrown is None:
        raise BadRoll(
            "Negation or distance takes dice off this hit, so they must be known.", "Give DICE as well, as in 6d6."
        )
    return losses.less_classes(hit.counted, hit.harm, hit.thrown, hit.faces, negation, exposure.spared)


def _arrive(
    scene: Scene,
    who: Id,
    hit: Hit,
    arriving: Arriving,
    exposure: Exposure,
    cause: Cause,
    by: Id | None,
    defending: Character | None = None,
) -> Landed:
    target, harm = scene[who], hit.harm
    if not target.alive:
        return Landed(who, exposure, touched=False)
    if target.is_object:
        body = _strike_object(scene, who, hit, arriving, cause, by)
        return Landed(who, exposure, arriving.arrives and not harm.mental, hit, body)
    untouched = None
    if target.effects or target.traits:
        untouched = damage.leaves_untouched(harm, target.traits, desolid=is_desolid(target))
        if arriving.arrives and harm.does_body and cause != Cause.EFFECT and not untouched:
            arriving = _through_an_entangle(scene, who, arriving, harm)
    touched, met, defending = arriving.arrives and not untouched, exposure, defending or target
    if touched and [piece for piece in target.armour if piece.activation]:
        met = exposure._replace(failed=_armour_that_fails(scene, defending, hit))
    earlier = target.coordinated_stun if exposure.coordinated else 0
    taken = damage.take(arriving.counted, harm, Protection.of(defending, met), hit.location, scene.rules)
    vitals.wound(scene, who, taken.stun, taken.body, besides=earlier if taken.stun else 0)
    if exposure.coordinated and scene[who].fighting:
        scene.set(who, coordinated_stun=earlier + taken.stun)
    if not (untouched == HitStep.DESOLID or (harm.mental and scene[who].has_trait(TraitKind.NO_STUN))):
        vitals.mark(scene, who, [PRONE] if cause == Cause.FALL else [], [ASLEEP])
    scene.emit(
        ev.Struck(
            who,
            cause,
            **_as_rolled(hit, by),
            stun=taken.stun,
            body=taken.body,
            location=hit.location,
            place=locations.BY_ROLL[hit.location].name if hit.location else None,
            layers=tuple([layer[:2] for layer in taken.layers]),
            resistant_layers=sum([layer.resistant for layer in taken.layers]),
            pierced=taken.pierced,
            steps=(*arriving.steps, *taken.steps),
            weakness=harm.weakness,
            together=earlier + taken.stun if earlier and taken.stun else 0,
        )
    )
    for trait in traits.absorptions(target.traits, harm.type) if touched and target.traits else ():
        _absorb(scene, who, trait, arriving.counted.body)
    force = knockback.force(arriving.counted, harm) if touched else None
    return Landed(who, exposure, touched, hit, taken.body, force, target)


def _armour_that_fails(scene: Scene, wearer: Character, hit: Hit) -> tuple[Armour, ...]:
    """Make the activation roll of each piece that has one, and that could meet this hit."""
    failed, who, harm = [], wearer.id, hit.harm
    for piece in defence.in_use(wearer) if harm.meets_armour else ():
        size = piece.ed if harm.energy else piece.pd
        if piece.activation and size and defence.covers(piece, hit.location or locations.GENERAL):
            index = scene.next_index(Purpose.ARMOUR, f"{who} {scene.made(Purpose.ARMOUR, who)}")
            roll = scene.roll(Purpose.ARMOUR, THREE_DICE, who, index).total
            works = hitting.activates(roll, piece.activation)
            scene.emit(ev.ArmourTried(who, piece.name, roll, piece.activation, works))
            failed += [] if works else [piece]
    return tuple(failed)


def _absorb(scene: Scene, who: Id, trait: Trait, body: int) -> None:
    """The first characteristic that someone absorbs into has the plain label, and any other has its name added."""
    owner, key, rate = scene[who], trait.text, int(trait.amount)
    first = next(each.text for each in owner.traits if each.kind == TraitKind.ABSORBS)
    label, source = powers.ABSORPTION + ("" if key == first else f" {key}"), " ".join((key, *trait.against))
    old, so_far = labelled(owner, label), gear.lookup(owner.absorbed, source) or 0
    points = min(body, rate - so_far, 2 * rate - (max(0, old.points) if old else 0))
    if points > 0 and owner.alive and key in powers.COSTS[scene.rules.edition]:
        if owner.fighting:
            scene.set(who, absorbed=gear.with_count(owner.absorbed, source, so_far + points))
        effects.begin(scene, who, powers.with_more_points(owner, label, key, points, scene.rules))


def _as_rolled(hit: Hit, by: Id | None) -> dict[str, Any]:
    """The fields of `Struck` that do not depend on who is hit."""
    return {
        "rolled_stun": hit.counted.stun,
        "rolled_body": hit.counted.body,
        "by": by,
        "dice": hit.dice,
        "killing": hit.harm.killing,
        "multiplier": hit.multiplier,
        "maximum": hit.maximum,
        "declared": hit.declared,
        "effect": hit.effect,
    }


def _strike_object(scene: Scene, who: Id, hit: Hit, arriving: Arriving, cause: Cause, by: Id | None) -> int:
    """Return the BODY taken."""
    barrier = Barrier.of_object(scene[who].sheet, scene[who].body, hit.harm)
    body = barrier.damage(arriving.counted.body)
    if body:
        vitals.change(scene, who, body=-body)
    steps = (
        *arriving.steps,
        Step(HitStep.DEFENCE, Measure.BODY, body, str(barrier.defence)),
        Step(HitStep.OBJECT, Measure.STUN, 0),
    )
    layers = (("DEF", barrier.defence),)
    scene.emit(
        ev.Struck(who, cause, **_as_rolled(hit, by), stun=0, body=body, layers=layers, resistant_layers=1, steps=steps)
    )
    return body


def _through_an_entangle(scene: Scene, who: Id, arriving: Arriving, harm: DamageKind) -> Arriving:
    entangle = hindered(scene[who], Hindrance.ENTANGLED)
    if entangle is None or entangle.transparent:
        return arriving
    barrier = Barrier(entangle.defence, entangle.body, harm)
    broken = wear_down(scene, who, arriving.counted.body, harm)
    return barrier.past(arriving, HitStep.ENTANGLE, broken=broken)


def wear_down(scene: Scene, who: Id, body: int, harm: DamageKind) -> bool:
    """Strike the Entangle that is on someone with so much BODY, and say whether it breaks."""
    entangle = hindered(scene[who], Hindrance.ENTANGLED)
    assert entangle is not None
    barrier = Barrier(entangle.defence, entangle.body, harm)
    if barrier.is_broken_by(body):
        effects.put(scene, who, entangle, None, EffectChange.BROKEN)
    elif lost := barrier.damage(body):
        effects.put(scene, who, entangle, replace(entangle, body=entangle.body - lost), EffectChange.DAMAGED)
    return barrier.is_broken_by(body)
