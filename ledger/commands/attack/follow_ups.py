"""What comes after all of an attack's rolls to hit. The table at the foot of this file gives the steps in order."""

from collections.abc import Callable
from typing import NamedTuple

from ledger.commands.attack import payloads
from ledger.commands.attack.options import Attack
from ledger.commands.attack.planning import Plan
from ledger.engine import hits, items, striking, ties, vitals
from ledger.engine.scene import Scene
from ledger.engine.striking import Hit, Landed
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Id
from ledger.model.vocabulary import PRONE, Cause, ContestOf, Purpose, TieChange, Update, Verdict
from ledger.rules import damage, gear, knockback, powers
from ledger.rules.current import current
from ledger.rules.damage import Counted, DamageKind
from ledger.rules.defence import Exposure, is_desolid, keeps_luck
from ledger.rules.dice import parse_dice
from ledger.rules.manoeuvres import MOVE_THROUGH


class RollToHit(NamedTuple):
    """One that has been made, and the hits that it landed."""

    plan: Plan
    event: ev.Attacked
    landed: list[Landed]


class Aftermath:
    """What the steps share."""

    def __init__(self, attack: Attack, rolls: list[RollToHit], places: int) -> None:
        self.attack, self.rolls = attack, rolls
        self.places = places  # how many of `--damage` belong to the rolls to hit
        self.hits = [
            (roll.plan.weapon, each) for roll in rolls if not roll.plan.manoeuvre.wrestles for each in roll.landed
        ]
        self.knocked_down: set[Id] = set()
        self.end: list[tuple[str, int]] = []  # still to be paid


def _scatter(scene: Scene, after: Aftermath) -> None:
    for planned, attack, _ in after.rolls:
        if planned.weapon.area and not attack.hits and attack.verdict != Verdict.BLOCKED:
            distance = planned.changes.range
            inches = knockback.scatter(attack.margin, distance)
            scene.emit(ev.Scattered(attack.who, str(inches), planned.payload, distance is not None, scene.rules.metric))


def _disarm(scene: Scene, after: Aftermath) -> None:
    for planned, attack, landed in after.rolls:
        if planned.manoeuvre.disarms and landed and landed[0].touched and not planned.harm.at_objects:
            after.places = 2  # the contest's two rolls
            with scene.unless_unrolled():
                _contest_the_grip(scene, attack.who, attack.targets[0], planned.exerted)


def _contest_the_grip(scene: Scene, who: Id, target: Id, strength: int) -> None:
    pull, grip = hits.strength_contest(scene, ((who, strength), (target, current(scene[target]).STR)))
    held = next((weapon.name for weapon in gear.in_hand(scene[target]) if gear.can_be_dropped(weapon)), None)
    if held and pull > grip:
        items.drop(scene, target, held)
    scene.emit(ev.Contested((who, target), (pull, grip), who if pull > grip else target, ContestOf.DISARM, held))


def _follow_up(scene: Scene, after: Aftermath) -> None:
    """A weapon's `then` lands once for each of its hits."""
    who = after.attack.actor
    earlier: list[Id] = []
    for planned, _, landed in after.rolls:
        first = planned.weapon
        for each in landed if first.then else ():
            target = scene[each.who]
            reached = (
                each.touched and target.alive and not powers.immunity(target, replace(first, affects_desolid=True))
            )
            if not (reached and (each.body or not first.if_body)):
                continue
            if not payloads.touches(target, items.find_weapon(scene[who], first.then or "")):
                scene.emit(ev.Updated(target.id, Update.UNTOUCHED, first.then or ""))
            elif other := _ready(scene, who, first.then or ""):
                with scene.unless_unrolled():
                    _land_the_other(scene, after, other, each, f"{each.who} then {earlier.count(each.who)}")
                earlier.append(each.who)


def _ready(scene: Scene, who: Id, name: str) -> Weapon | None:
    """The follow-up, with its ammunition spent. None if it has run out or been put away."""
    other, owner = items.find_weapon(scene[who], name), scene[who]
    powers.require_key(other.characteristic, scene.rules)
    lacks_end = other.reserve and items.reserve_left(owner, other) < other.end
    if other.name in owner.unequipped or gear.shots_left(owner, other) == 0 or lacks_end:
        scene.warn(f"{owner.name}'s {other.name} is used up or put away, so it does not follow.")
        return None
    items.use_up(scene, who, other, 1)
    return other


def _land_the_other(scene: Scene, after: Aftermath, other: Weapon, first: Landed, owner: str) -> None:
    who, cover, target, body = after.attack.actor, after.attack.behind, first.who, 0
    scene.emit(ev.FollowedUp(who, other.name, target))
    after.end.append((other.name, 0 if other.reserve else other.end))
    if other.is_power:
        index = scene.next_index(Purpose.DAMAGE, owner, after.places)
        payloads.apply_power(scene, who, other, hits.power_roll(scene, Purpose.DAMAGE, other, who, index), target)
    elif other.doses and cover and striking.is_in_the_way(scene, cover, DamageKind.of(other)):
        scene.emit(ev.Updated(cover, Update.IN_THE_WAY))
        return
    elif other.doses:
        payloads.begin_doses(scene, other, target)
    elif parse_dice(other.damage).greatest.total:
        multipliers = after.places if any(roll.plan.harm.killing for roll in after.rolls) else 0
        hit = hits.roll_next(scene, other, who, owner, first.hit and first.hit.location, (after.places, multipliers))
        exposure = first.exposure._replace(spared=0, coordinated=False, rolled_with=False)
        (landed,) = striking.strike_all(scene, {target: exposure}, hit, Cause.FOLLOW_UP, who, cover)
        after.hits.append((other, landed))
        if not landed.touched:
            return
        body = landed.body
    payloads.inflict(scene, other, target, wounded=body > 0)


def _knock_back(scene: Scene, after: Aftermath) -> None:
    """Each target goes by the hit that counted the most BODY against them.

    They resist it, and its impact, as the attack found them, though being stunned has since ended their powers.
    """
    greatest: dict[Id, tuple[int, Weapon, Exposure]] = {}
    for weapon, each in after.hits if scene.rules.knockback else ():
        if each.force is not None and (each.who not in greatest or each.force > greatest[each.who][0]):
            greatest[each.who] = each.force, weapon, each.exposure
    for who, (body, weapon, exposure) in greatest.items():
        was = next(each.was for _, each in after.hits if each.who == who and each.was)
        resistance, dice = current(was).KBR, knockback.dice_against(weapon, exposure)
        if scene[who].alive and knockback.is_possible(body, resistance, dice, scene.rules):
            routine = scene.rules.knockback == knockback.GROUND
            with scene.unless_unrolled():
                roll = scene.roll(
                    Purpose.KNOCKBACK, dice, who, scene.next_index(Purpose.KNOCKBACK, who), routine=routine
                )
                terms = knockback.working(body, resistance, dice, roll.total, scene.rules)
                into = knockback.impact_taken(after.attack.impact, scene.rules)
                _go_back(scene, after, ev.KnockedBack(who, terms, into, scene.rules.metric), exposure, was)


def _go_back(scene: Scene, after: Aftermath, event: ev.KnockedBack, exposure: Exposure, was: Character) -> None:
    who, inches, by = event.who, event.inches, after.attack.actor
    if knockback.knocks_down(inches):
        vitals.mark(scene, who, [PRONE])
        after.knocked_down.add(who)
    scene.emit(event)
    if inches >= 1:
        ties.end_windup(scene, who, TieChange.UPSET)
        ties.displace(scene, who)
    if (dice := knockback.impact_dice(event.into, inches)).size:
        index = scene.next_index(Purpose.IMPACT, f"{who} {dice}")  # a total that was kept for other dice will not do
        routine, harm = scene.rules.knockback == knockback.GROUND, DamageKind(general=True)
        roll = scene.roll(Purpose.IMPACT, dice, who, index, needs_body=True, routine=routine)
        hit = Hit(harm, str(dice), damage.count(roll, harm), thrown=dice, faces=roll.faces)
        landing = Exposure(exposure.doubled, exposure.lucky and keeps_luck(scene[who]))
        striking.strike(scene, who, hit, landing, Cause.IMPACT, by, defending=was)


def _passes_through(scene: Scene, landed: Landed) -> bool:
    return not landed.touched and is_desolid(scene[landed.who])


def _recoil(scene: Scene, after: Aftermath) -> None:
    for planned, attack, landed in after.rolls:
        if not (landed and planned.manoeuvre.recoil and (hit := landed[0].hit)) or _passes_through(scene, landed[0]):
            continue
        unmoved = after.attack.stopped or (scene.rules.knockback and not after.knocked_down)
        parts, who = 1 if unmoved and after.attack.manoeuvre == MOVE_THROUGH else planned.manoeuvre.recoil, attack.who
        counted = Counted(hit.counted.stun // parts, hit.counted.body // parts, 0)
        harm = DamageKind(killing=hit.harm.killing, energy=hit.harm.energy, general=True)
        share = f"1/{parts} of {hit.dice}" if parts > 1 else f"all of {hit.dice}"
        exposure = Exposure.of(scene[who])._replace(doubled=False)
        with scene.unless_unrolled():
            striking.strike(scene, who, Hit(harm, share, counted, thrown=hit.thrown), exposure, Cause.RECOIL)


IN_ORDER: tuple[Callable[[Scene, Aftermath], None], ...] = (_scatter, _disarm, _follow_up, _knock_back, _recoil)
