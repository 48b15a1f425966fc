"""Every change to STUN, END and BODY goes through here, so that the conditions always follow."""

from collections.abc import Iterable

from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.state import COMPOSURE, Id, Terms
from ledger.model.vocabulary import (
    ASLEEP,
    BROKEN,
    DEAD,
    DYING,
    FLYING,
    KO,
    PRONE,
    RECOVERING,
    STABLE,
    STUNNED,
    Measure,
    PhaseLeft,
    Purpose,
    RecoveryCause,
    TraitKind,
    Update,
)
from ledger.rules import damage, endurance, hitting
from ledger.rules.current import current

_ORDER = (DEAD, STUNNED, KO, PRONE, RECOVERING, DYING, STABLE)


def require_alive(scene: Scene, who: Id) -> None:
    if not scene[who].alive:
        scene.waivable(f"{scene[who].name} is dead.", "`undo` or `adjust` can bring them back")


def mark(scene: Scene, who: Id, add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
    character = scene[who]
    if not (add or character.conditions) or not character.alive or character.is_object:
        return
    before = set(character.conditions)
    after = before.difference(remove).union(add)
    if PRONE in after:
        after.discard(FLYING)
    if after == before:
        return
    scene.set(who, conditions=_sorted(after))
    if (after - before) & {STUNNED, KO, ASLEEP}:
        scene.set(who, **COMPOSURE, phase=PhaseLeft.DEALT if scene[who].phase == PhaseLeft.DEALT else None)


def _sorted(conditions: set[str]) -> tuple[str, ...]:
    return tuple(sorted(conditions, key=lambda name: (_ORDER.index(name) if name in _ORDER else len(_ORDER), name)))


def change(scene: Scene, who: Id, *, stun: int = 0, body: int = 0) -> None:
    """Add to STUN and BODY, up to their maxima, and draw the consequences. It does nothing to the dead."""
    was = scene[who]
    if not was.alive:
        return
    most = current(was)
    if was.is_object:
        left = max(0, min(most.BODY, was.body + body))
        broken = not left and (body < 0 or (was.has(BROKEN) and not body))
        scene.set(who, body=left, conditions=(BROKEN,) if broken else ())
        return
    stun = most.STUN if was.has_trait(TraitKind.NO_STUN) else min(most.STUN, was.stun + stun)
    scene.set(who, stun=stun, body=min(most.BODY, was.body + body))
    now = scene[who]
    if now.body == most.BODY and now.body_progress != "0":
        scene.set(who, body_progress="0")
    if damage.knocked_out(now.stun) and not was.has(KO):
        mark(scene, who, [KO, PRONE], [STUNNED])
        scene.set(who, end=0, regained_end=0, ko_turns=0)
    elif was.has(KO) and not damage.knocked_out(now.stun):
        mark(scene, who, remove=[KO])
        scene.set(who, end=min(now.stun, endurance.ceiling(now)), ko_turns=0)
    if now.body <= damage.fatal_body(now):
        scene.set(who, **COMPOSURE, conditions=(DEAD,), phase=None, owes_phase=False)
    elif not damage.dying(now.body):
        mark(scene, who, remove=[DYING, STABLE])
    elif not damage.bleeds(now):
        mark(scene, who, [STABLE], [DYING])
    elif body < 0 or not now.has(STABLE):
        mark(scene, who, [DYING], [STABLE])


def change_end(scene: Scene, who: Id, end: int) -> None:
    scene.set(who, end=max(0, min(endurance.ceiling(scene[who]), scene[who].end + end)))


def change_lte(scene: Scene, who: Id, lost: int) -> None:
    scene.set(who, lte_lost=max(0, scene[who].lte_lost + lost))
    scene.set(who, end=min(scene[who].end, endurance.ceiling(scene[who])))
    if not scene[who].lte_lost:
        scene.set(who, lte_progress="0")


def follow_the_sheet(scene: Scene, who: Id) -> None:
    """Cap everything, and draw the consequences, after a change of maxima or of traits."""
    alive = scene[who].alive
    change(scene, who)
    if alive:
        change_lte(scene, who, 0)
    scene.emit_if_changed(ev.Updated(who, Update.CAPPED))


def wound(scene: Scene, who: Id, stun: int, body: int, *, can_stun: bool = True, besides: int = 0) -> None:
    """Take damage. STUN taken `besides` counts with it toward Stunning. The caller emits the event that says why."""
    if stun and scene[who].fighting:
        regained = scene[who].regained_stun
        if regained:
            scene.set(who, regained_stun=0)
            scene.set(who, stun=scene[who].stun - regained)
            scene.emit(ev.RecoverySpoiled(who, Measure.STUN, regained))
        scene.set(who, took_stun=True)
    change(scene, who, stun=-stun, body=-body)
    if can_stun and damage.stuns(stun + besides, scene[who], scene.rules) and not scene[who].has(KO):
        mark(scene, who, [STUNNED])


def end_in_hand(scene: Scene, who: Id) -> int:
    """The END that can be spent: what a Recovery gave in this Segment would first be taken back."""
    return max(0, scene[who].end - scene[who].regained_end)


def can_pay(scene: Scene, who: Id, end: int) -> bool:
    return end <= end_in_hand(scene, who) or endurance.is_tireless(scene[who])


def pay(scene: Scene, who: Id, costs: Terms, index: int = 0) -> None:
    """Spend END, and burn STUN for any that is lacking. `index` is that of those dice."""
    costs, payer = hitting.not_nil(costs), scene[who]
    total = hitting.total(costs)
    if not total or payer.has(KO, DEAD) or endurance.is_tireless(payer):
        return
    if payer.regained_end:
        scene.set(who, end=end_in_hand(scene, who), regained_end=0)
        scene.emit(ev.RecoverySpoiled(who, Measure.END, payer.regained_end))
    short, burned = max(0, total - scene[who].end), 0
    if short:
        with scene.unless_unrolled():
            burned = scene.roll(Purpose.BURN, endurance.burn_dice(short), who, index).total
            wound(scene, who, burned, 0, can_stun=False)
    scene.set(who, end=max(0, scene[who].end - total), spent_end=scene[who].fighting)
    scene.emit(ev.EndSpent(who, costs, short, burned))


def recover(scene: Scene, who: Id, cause: RecoveryCause) -> None:
    """A Recovery. Only one taken as an action can be spoiled by what else happens in its Segment."""
    was = scene[who]
    rec = current(was).REC
    at_risk = cause == RecoveryCause.ACTION and was.fighting
    spoilers = {Measure.STUN: was.took_stun, Measure.END: was.spent_end} if at_risk else {}
    spoiled = tuple([measure for measure, happened in spoilers.items() if happened])
    if Measure.STUN not in spoiled:
        change(scene, who, stun=rec)
    if Measure.END not in spoiled and not was.has(KO) and was.alive:
        scene.set(who, end=min(endurance.ceiling(was), was.end + rec))
    if at_risk:
        now = scene[who]
        scene.set(who, regained_stun=was.regained_stun + now.stun - was.stun)
        if not was.has(KO):
            scene.set(who, regained_end=was.regained_end + now.end - was.end)
            mark(scene, who, [RECOVERING])
    scene.emit(ev.Recovered(who, cause, rec, spoiled))
