"""The actions other than attacking and healing."""

from math import ceil
from typing import Self

import attrs

from ledger import limits, names
from ledger.engine import acting, finding, items, moving, skills, ties, vitals
from ledger.engine.command import LIMIT_ROLLS, Command, decides, not_negative
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.sheet import Weapon
from ledger.model.state import Id, State
from ledger.model.vocabulary import (
    FLYING,
    KO,
    OPEN,
    PRONE,
    SHEET,
    STUNNED,
    Action,
    PhaseLeft,
    Purpose,
    RecoveryCause,
    Update,
    Verdict,
)
from ledger.rules import characters, damage_classes, endurance, gear, hitting, phases
from ledger.rules.current import current


@record
class Recover(Command):
    kind = "recover"
    actors: tuple[Id, ...]


@record
class Hold(Command):
    kind = "hold"
    actors: tuple[Id, ...]


@record
class Stand(Command):
    kind = "stand"
    group = "actors"
    actors: tuple[Id, ...]


@record
class Move(Command):
    kind = "move"
    distances = ("distance",)
    group = "actor"
    rolls = (Purpose.BURN,)
    actor: Id
    distance: str
    using: str | None = None

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, using=moving.read_mode(self.using))


@record
class Dive(Command):
    kind = "dive"
    distances = ("distance",)
    group = "actor"
    rolls = (Purpose.CHECK, Purpose.BURN)
    actor: Id
    distance: str
    abort: bool = False


@record
class Aim(Command):
    kind = "aim"
    takes_objects = ("target",)
    actor: Id
    target: Id


@record
class Feint(Command):
    kind = "feint"
    rolls = (Purpose.CHECK,)
    actor: Id


@record
class Defend(Command):
    actor: Id
    abort: bool = attrs.field(default=False, kw_only=True)
    weapon: str | None = attrs.field(default=None, kw_only=True)

    def normalise(self, state: State) -> Self:
        character = state.characters[self.actor]
        known = [*gear.weapons(character), *(piece.name for piece in character.armour)]
        return attrs.evolve(self, weapon=self.weapon and names.match(self.weapon, known, f"item of {character.name}'s"))


@record
class Dodge(Defend):
    kind = "dodge"
    group = "actor"
    rolls = (Purpose.BURN,)


@record
class Block(Defend):
    kind = "block"
    rolls = (Purpose.BLOCK, Purpose.BURN)
    target: Id
    ocv: int = 0
    versus: str | None = None  # the attacker's weapon

    def normalise(self, state: State) -> Self:
        versus = finding.match_weapon(state.characters[self.target], self.versus)
        return attrs.evolve(Defend.normalise(self, state), versus=versus)


@record
class Suppress(Command):
    kind = "suppress"
    rolls = (*LIMIT_ROLLS, Purpose.BURN)
    actor: Id
    shots: int
    weapon: str | None = None
    area: str = ""

    def normalise(self, state: State) -> Self:
        limits.within("--shots", self.shots, 1, limits.SHOTS)
        weapon = finding.match_weapon(state.characters[self.actor], self.weapon)
        return attrs.evolve(self, weapon=weapon)


@record
class Act(Command):
    """Any action that has no command of its own."""

    kind = "act"
    group = "actor"
    rolls = (Purpose.BURN,)
    actor: Id
    text: str
    half: bool = False
    end: int = 0
    abort: bool = False

    def normalise(self, state: State) -> Self:
        not_negative(end=self.end)
        if not self.text:
            raise Refused("`act` needs to be told what they do.", "Try `act Zosia bars the door --half`.")
        return self


@decides(Recover)
def _recover(scene: Scene, command: Recover) -> None:
    for who in command.actors:
        despite = (STUNNED, KO) if scene[who].stun >= endurance.RECOVERS_EACH_PHASE else (STUNNED,)
        acting.act(scene, who, Action.RECOVER, phases.FULL, despite)
        scene.emit(ev.Acted(who, Action.RECOVER))
        if scene[who].has(STUNNED):
            vitals.mark(scene, who, remove=[STUNNED])
            scene.emit(ev.Updated(who, Update.UNSTUNNED))
        else:
            vitals.recover(scene, who, RecoveryCause.ACTION)


@decides(Hold)
def _hold(scene: Scene, command: Hold) -> None:
    acting.require_fight(scene, Action.HOLD)
    for who in command.actors:
        acting.act(scene, who, Action.HOLD, phases.HOLD)
        scene.emit(
            ev.Acted(who, Action.HOLD, detail="half a Phase" if scene[who].phase == PhaseLeft.HELD_HALF else "a Phase")
        )


@decides(Stand)
def _stand(scene: Scene, command: Stand) -> None:
    for who in command.actors:
        acting.act(scene, who, Action.STAND, phases.HALF)
        if not scene[who].has(PRONE):
            scene.warn(f"{scene[who].name} was not prone.")
        vitals.mark(scene, who, remove=[PRONE])
        scene.emit(ev.Acted(who, Action.STAND))


@decides(Move)
def _move(scene: Scene, command: Move) -> None:
    if scene[command.actor].effects:  # one may end as their Phase starts
        acting.start_phase(scene, command.actor)
    who, inches, mode = command.actor, moving.read_distance(command.distance), command.using
    is_short = inches <= moving.half_move(scene[who], mode, scene.rules)
    acting.act(scene, who, Action.MOVE, phases.HALF if is_short else phases.FULL)
    moving.set_off(scene, who, inches, mode)
    by = f" by {mode}" if mode not in (None, moving.RUNNING) else ""
    scene.emit(ev.Acted(who, Action.MOVE, detail=moving.shown(scene, inches) + by))
    ties.spoil_windups_at(scene, who)
    vitals.pay(scene, who, (("moving", endurance.for_move(inches)),))


@decides(Dive)
def _dive(scene: Scene, command: Dive) -> None:
    who, inches = command.actor, moving.read_distance(command.distance)
    aborted = acting.act_or_abort(scene, who, Action.DIVE, abort=command.abort)
    moving.require_loose(scene, who)
    diver, shown = scene[who], moving.shown(scene, inches)
    if inches > (most := moving.half_move(diver, moving.FLIGHT if diver.has(FLYING) else None, scene.rules)):
        scene.waivable(f"A dive goes at most a half move, which for {diver.name} is {moving.shown(scene, most)}.")
    vitals.mark(scene, who, [PRONE])
    scene.emit(ev.Acted(who, Action.DIVE, detail=shown, aborted=aborted))
    roll = characters.characteristic_roll(current(diver).DEX)
    skills.check(scene, who, (("DEX", roll, SHEET), ("distance", -ceil(inches), OPEN)))
    ties.spoil_windups_at(scene, who)
    vitals.pay(scene, who, (("moving", endurance.for_move(inches)),))


@decides(Aim)
def _aim(scene: Scene, command: Aim) -> None:
    was, target = scene[command.actor], scene[command.target]
    acting.require_fight(scene, Action.AIM)
    acting.act(scene, was.id, Action.AIM, phases.FULL)
    acting.require_target(scene, target.id)
    bonus = min(scene.rules.aim_max, (was.aim if was.aim_at == target.id else 0) + 1)
    scene.set(was.id, aim=bonus, aim_at=target.id)
    scene.emit(ev.Acted(was.id, Action.AIM, target.id, f"{bonus:+} OCV"))


@decides(Feint)
def _feint(scene: Scene, command: Feint) -> None:
    who, skill = command.actor, gear.skill_roll(scene[command.actor], "acting")
    acting.require_fight(scene, Action.FEINT)
    if skill is None:
        name = scene[who].name
        raise Refused(f"A feint is an Acting check, and {name} has no Acting.", f"`skill {name} acting 11` gives it.")
    acting.act(scene, who, Action.FEINT, phases.HALF)
    scene.emit(ev.Acted(who, Action.FEINT))
    check = skills.check(scene, who, (("Acting", skill, SHEET),))
    gained, lost = hitting.feint_effect(check.verdict, check.margin)
    if scene[who].phase:
        scene.set(who, feint=gained)
    acting.linger(scene, who, -lost)
    scene.emit(ev.Updated(who, Update.FEINT, f"{gained:+} OCV" if gained else f"{-lost} DCV" if lost else "no effect"))


def _item(scene: Scene, command: Defend) -> Weapon:
    """The martial art used. A shield adds nothing more: its DCV counts already."""
    if command.weapon is None:
        return damage_classes.FIST
    weapons = gear.weapons(scene[command.actor])
    name = items.find_item(scene[command.actor], command.weapon, [*weapons, *gear.items(scene[command.actor])])
    items.require_equipped(scene, command.actor, name)
    return weapons.get(name, damage_classes.FIST)


def _pay(scene: Scene, command: Defend, item: Weapon) -> None:
    vitals.pay(scene, command.actor, ((command.kind, endurance.DEFENDING), (item.name, item.end)))


@decides(Dodge)
def _dodge(scene: Scene, command: Dodge) -> None:
    item = _item(scene, command)
    acting.require_fight(scene, Action.DODGE)
    aborted = acting.act_or_abort(scene, command.actor, Action.DODGE, abort=command.abort)
    bonus = hitting.DODGE_DCV + item.dcv
    acting.linger(scene, command.actor, bonus)
    scene.emit(ev.Acted(command.actor, Action.DODGE, detail=f"{bonus:+} DCV", aborted=aborted))
    _pay(scene, command, item)


@decides(Block)
def _block(scene: Scene, command: Block) -> None:
    who, attacker, item = command.actor, scene[command.target], _item(scene, command)

    def can_be_blocked(weapon: Weapon) -> bool:
        return weapon.is_attack and gear.can_block(scene[who], weapon)

    usual = next(filter(can_be_blocked, gear.in_hand(attacker)), damage_classes.FIST)
    versus = items.find_weapon(attacker, command.versus) if command.versus else usual
    if not can_be_blocked(versus):
        hint = "Name one with --versus. With `trait NAME deflection`, a shot that is not mental or an area will do."
        raise Refused(f"{attacker.name}'s {versus.name} is not a melee attack.", hint)
    earlier, aborted = scene[who].blocks, False
    if earlier:
        acting.act(scene, who, Action.BLOCK, None)
    else:
        acting.require_fight(scene, Action.BLOCK)
        aborted = acting.act_or_abort(scene, who, Action.BLOCK, abort=command.abort)
    acting.require_target(scene, attacker.id)
    acting.linger(scene, who, item.dcv)
    scene.emit(ev.Acted(who, Action.BLOCK, attacker.id, aborted=aborted))
    terms = hitting.terms(
        *hitting.ocv_terms(scene[who]),
        (f"levels with {item.name}", gear.ocv_levels(scene[who], item) if item.name == command.weapon else 0, SHEET),
        (item.name, item.ocv, SHEET),
        gear.weakness_term(item, current(scene[who]).STR),
        ("further block", hitting.FURTHER_BLOCK_OCV * earlier, OPEN),
        ("GM", command.ocv, OPEN),
    )
    check = skills.parry(scene, who, terms, attacker.id, versus, Purpose.BLOCK)
    if check.verdict != Verdict.SUCCESS:
        scene.set(who, blocks=0)
    elif scene[who].fighting:
        scene.set(who, blocks=earlier + 1, blocking=tuple(dict.fromkeys((*scene[who].blocking, attacker.id))))
    scene.emit(check)
    _pay(scene, command, item)


@decides(Suppress)
def _suppress(scene: Scene, command: Suppress) -> None:
    who, shooter = command.actor, scene[command.actor]
    weapon = items.find_weapon(shooter, command.weapon) if command.weapon else gear.default_weapon(shooter)
    acting.require_fight(scene, Action.SUPPRESS)
    if weapon.autofire < 2:
        raise Refused(f"Suppression fire needs autofire, which the {weapon.name} lacks.", "Name another with --with.")
    items.check_burst(weapon, command.shots)
    acting.require_solid(scene, who)
    acting.act(scene, who, Action.SUPPRESS, phases.FINAL)
    items.require_equipped(scene, who, weapon.name)
    items.fire(scene, who, weapon, command.shots)
    acting.linger(scene, who, weapon.dcv)
    if items.works(scene, who, weapon):
        if shooter.fighting:
            scene.set(who, suppress_with=weapon.name, suppress_shots=command.shots)
        detail = f"{command.area or 'an area'} with {command.shots} shots of the {weapon.name}"
        scene.emit(ev.Acted(who, Action.SUPPRESS, detail=detail))
    vitals.pay(scene, who, endurance.for_attack(weapon, current(shooter).STR, command.shots, scene.rules))


@decides(Act)
def _act(scene: Scene, command: Act) -> None:
    cost = phases.HALF if command.half else phases.FULL
    aborted = acting.act_or_abort(scene, command.actor, Action.ACT, cost, abort=command.abort)
    scene.emit(ev.Acted(command.actor, Action.ACT, detail=command.text, aborted=aborted))
    vitals.pay(scene, command.actor, (("the action", command.end),))
