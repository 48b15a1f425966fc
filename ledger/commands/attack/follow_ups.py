"""What comes after all of an attack's rolls to hit. The table at the foot of this file gives the steps in order."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ledger.commands.attack.planning import Plan
from ledger.engine import hits, items, vitals
from ledger.engine.hits import Hit
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Id
from ledger.model.vocabulary import PRONE, Cause, ContestOf, Purpose, Verdict
from ledger.rules import gear, hitting, knockback
from ledger.rules.current import current
from ledger.rules.damage import Counted, DamageKind
from ledger.rules.defence import Exposure


class RollToHit(NamedTuple):
    """One that has been made, and the hits that it landed."""

    plan: Plan
    event: ev.Attacked
    hits: list[Hit]


def _scatter(scene: Scene, rolls: Sequence[RollToHit]) -> None:
    for planned, attack, _ in rolls:
        if planned.weapon.area and not attack.hits and attack.verdict != Verdict.BLOCKED:
            distance, thrown = planned.changes.range, replace(planned.weapon, damage=str(planned.dice))
            inches = knockback.scatter(attack.margin, distance)
            scene.emit(ev.Scattered(attack.who, str(inches), thrown, range_known=distance is not None))


def _disarm(scene: Scene, rolls: Sequence[RollToHit]) -> None:
    for planned, attack, _ in rolls:
        if planned.manoeuvre.disarms and attack.hits:
            with scene.unless_unrolled():
                _contest_the_grip(scene, attack.who, attack.targets[0], planned.changes.strength)


def _contest_the_grip(scene: Scene, who: Id, target: Id, strength: int) -> None:
    pull, grip = hits.strength_contest(scene, ((who, strength), (target, current(scene[target]).STR)))
    held = next((weapon.name for weapon in gear.in_hand(scene[target]) if gear.can_be_dropped(weapon)), None)
    if held and pull > grip:
        items.drop(scene, target, held)
    scene.emit(ev.Contested((who, target), (pull, grip), who if pull > grip else target, ContestOf.DISARM, held))


def _recoil(scene: Scene, rolls: Sequence[RollToHit]) -> None:
    for planned, attack, landed in rolls:
        if landed and (parts := planned.manoeuvre.recoil):
            hit, who = landed[0], attack.who
            counted = Counted(hit.counted.stun // parts, hit.counted.body // parts, 0)
            harm = DamageKind(killing=hit.harm.killing, energy=hit.harm.energy, general=True)
            exposure = Exposure.of(scene[who])._replace(doubled=False)
            hits.strike(scene, who, Hit(harm, f"1/{parts} of {hit.dice}", counted), exposure, Cause.RECOIL)


def _knock_back(scene: Scene, rolls: Sequence[RollToHit]) -> None:
    """By the greatest BODY that was counted against each target."""
    if not (scene.rules.knockback and rolls):
        return
    greatest: dict[Id, int] = {}
    for hit in scene.events:
        if isinstance(hit, ev.Struck) and hit.cause == Cause.ATTACK:
            greatest[hit.who] = max(greatest.get(hit.who, 0), hit.rolled_body)
    dice = knockback.dice_against(rolls[0].plan.weapon)
    for who, body in greatest.items():
        resistance = current(scene[who]).KBR
        if not scene[who].alive or not knockback.is_possible(body, resistance, dice):
            continue
        with scene.unless_unrolled():
            roll = scene.roll(Purpose.KNOCKBACK, dice, who, scene.next_index(Purpose.KNOCKBACK, who))
            terms = knockback.working(body, resistance, dice, roll.total)
            if knockback.knocks_down(hitting.total(terms)):
                vitals.mark(scene, who, [PRONE])
            scene.emit(ev.KnockedBack(who, terms))


IN_ORDER: tuple[Callable[[Scene, Sequence[RollToHit]], None], ...] = (_scatter, _disarm, _recoil, _knock_back)
