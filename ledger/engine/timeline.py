"""What happens by itself as play moves on. Each table at the foot of this file gives the steps in their order."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from ledger.engine import effects, hits, vitals
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.state import Id
from ledger.model.vocabulary import DYING, KO, RECOVERING, SURPRISED, RecoveryCause, SpanUnit, Update
from ledger.rules import endurance, gear, phases, traits, travel
from ledger.rules.current import current
from ledger.rules.effects import TURN, next_dose

Step = Callable[[Scene, Id], None]


def for_everyone(scene: Scene, steps: Iterable[Step]) -> None:
    """Each step for all the living in the fight, in roster order, before the next step."""
    fighters = [character.id for character in scene.fighters()]
    for step in steps:
        for who in fighters:
            if scene[who].alive:
                step(scene, who)


# As a Phase starts


def start_phase(scene: Scene, who: Id) -> None:
    for step in PHASE_STARTS:
        step(scene, who)


def _start_afresh(scene: Scene, who: Id) -> None:
    scene.set(who, phase=phases.left(scene[who]), lingering=0, swept=False, suppress_with=None, suppress_shots=0)
    vitals.mark(scene, who, remove=[RECOVERING, SURPRISED])


def _pay_for_sustained(scene: Scene, who: Id) -> None:
    for power, cost in scene[who].sustained:
        if vitals.can_pay(scene, who, cost):
            vitals.pay(scene, who, ((power, cost),))
        else:
            scene.set(who, sustained=tuple(each for each in scene[who].sustained if each[0] != power))
            scene.emit(ev.Updated(who, Update.LAPSE, power))


def _count_the_phase(scene: Scene, who: Id) -> None:
    effects.count_down(scene, who, SpanUnit.PHASES, 1)


# As a Segment opens or closes


def segments_go_by(scene: Scene, segments: Fraction | int) -> None:
    for character in scene.fighters():
        if character.effects:
            effects.count_down(scene, character.id, SpanUnit.SEGMENTS, segments)


def close_segment(scene: Scene) -> None:
    for who in [each.id for each in scene.state.characters.values() if each.effects and each.fighting]:
        effects.expire(scene, who, effects.AS_A_SEGMENT_CLOSES)


# As a Turn ends


def _regenerate(scene: Scene, who: Id) -> None:
    if body := traits.regenerates_each_turn(scene[who]):
        vitals.change(scene, who, body=body)
        scene.emit_if_changed(ev.Updated(who, Update.REGENERATE))


def _bleed(scene: Scene, who: Id) -> None:
    if scene[who].has(DYING):
        vitals.change(scene, who, body=-1)
        scene.emit(ev.Updated(who, Update.BLEED))


def _suffer_effects(scene: Scene, who: Id) -> None:
    for effect in scene[who].effects:
        if effect.hurts and effect in scene[who].effects and next_dose(effect) <= TURN:
            hits.suffer_dose(scene, who, effect.hurts, effect.label)


def _carry_the_load(scene: Scene, who: Id) -> None:
    bearer = scene[who]
    cost = min(bearer.end, travel.encumbrance(current(bearer)).end)
    if cost and not bearer.has(KO) and not endurance.is_tireless(bearer):
        scene.set(who, end=bearer.end - cost)
        scene.emit(ev.EndSpent(who, (("encumbrance", cost),)))


def _recover(scene: Scene, who: Id) -> None:
    character = scene[who]
    if character.has(KO):
        scene.set(who, ko_turns=character.ko_turns + 1)
        if endurance.ko_recovers_at_turn_end(character.stun, character.ko_turns + 1):
            vitals.recover(scene, who, RecoveryCause.KO)
        else:
            scene.emit(ev.Updated(who, Update.STILL_OUT))
    elif scene.rules.free_recovery:
        vitals.recover(scene, who, RecoveryCause.FREE)


def _refill_reserves(scene: Scene, who: Id) -> None:
    for reserve in scene[who].reserves:
        drawn = gear.lookup(scene[who].drawn, reserve.name) or 0
        if regained := min(drawn, reserve.rec):
            scene.set(who, drawn=gear.with_count(scene[who].drawn, reserve.name, drawn - regained))
            left = reserve.end - drawn
            scene.emit(ev.Updated(who, Update.REFILL, f"{reserve.name} {left} -> {left + regained} END"))


def _count_the_turn(scene: Scene, who: Id) -> None:
    effects.count_down(scene, who, SpanUnit.SECONDS, TURN)


PHASE_STARTS: tuple[Step, ...] = (effects.note_breakouts, _start_afresh, _pay_for_sustained, _count_the_phase)
TURN_ENDS: tuple[Step, ...] = (
    _regenerate,
    _bleed,
    _suffer_effects,
    _carry_the_load,
    _recover,
    _refill_reserves,
    _count_the_turn,
)
