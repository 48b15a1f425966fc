"""The actions other than attacking and healing."""

from typing import Self

import attrs

from ledger import limits, names, numbers
from ledger.engine import acting, finding, items, skills, vitals
from ledger.engine.command import LIMIT_ROLLS, Command, decides, not_negative
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.sheet import Weapon
from ledger.model.state import Id, State
from ledger.model.vocabulary import (
    GRABBED,
    KO,
    OPEN,
    PRONE,
    RESTRAINED,
    SHEET,
    STUNNED,
    Action,
    PhaseLeft,
    Purpose,
    RecoveryCause,
    Update,
    Verdict,
)
from ledger.numbers import up
from ledger.rules import damage_classes, endurance, gear, hitting, phases, travel
from ledger.rules.current import current
from ledger.rules.dice import THREE_DICE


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
    group = "actor"
    rolls = (Purpose.BURN,)
    actor: Id
    distance: str


@record
class Aim(Command):
    kind = "aim"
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
    mover, inches = scene[command.actor], numbers.inches(command.distance, "The distance")
    most, shown = travel.move(current(mover)), f'{numbers.decimal(inches)}"'
    if not inches:
        raise Refused("A move of no distance is no move.", "`hold` keeps the Phase for later.")
    acting.act(scene, mover.id, Action.MOVE, phases.HALF if inches <= up(most, 2) else phases.FULL)
    for condition in (GRABBED, RESTRAINED):
        if mover.has(condition):
            scene.waivable(
                f"{mover.name} is {condition} and cannot move.",
                f"`unmark {mover.name} {condition}` frees them",
            )
    if inches > most:
        scene.waivable(f'{mover.name} can move {most}" in a Phase, not {shown}.', "Move the rest in the next")
    scene.emit(ev.Acted(mover.id, Action.MOVE, detail=shown))
    vitals.pay(scene, mover.id, (("moving", endurance.for_move(inches)),))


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
        raise Refused(
            f"A feint is an Acting check, and {name} has no Acting.",
            f"`skill {name} acting 11` gives it.",
        )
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
    aborted = acting.defend(scene, command.actor, Action.DODGE, abort=command.abort)
    bonus = hitting.DODGE_DCV + item.dcv
    acting.linger(scene, command.actor, bonus)
    scene.emit(ev.Acted(command.actor, Action.DODGE, detail=f"{bonus:+} DCV", aborted=aborted))
    _pay(scene, command, item)


def _can_be_blocked(weapon: Weapon) -> bool:
    return weapon.is_attack and not gear.reaches_afar(weapon)


@decides(Block)
def _block(scene: Scene, command: Block) -> None:
    who, attacker, item = command.actor, scene[command.target], _item(scene, command)
    usual = next(filter(_can_be_blocked, gear.in_hand(attacker)), damage_classes.FIST)
    versus = items.find_weapon(attacker, command.versus) if command.versus else usual
    if not _can_be_blocked(versus):
        raise Refused(f"{attacker.name}'s {versus.name} is not a melee attack.", "Name one with --versus.")
    earlier, aborted = scene[who].blocks, False
    if earlier:
        acting.act(scene, who, Action.BLOCK, None)
    else:
        aborted = acting.defend(scene, who, Action.BLOCK, abort=command.abort)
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
    roll, against = scene.roll(Purpose.BLOCK, THREE_DICE, who).total, gear.ocv_with(scene[attacker.id], versus)
    margin = hitting.margin(roll, hitting.total(terms), against, scene.rules)
    if margin < 0:
        scene.set(who, blocks=0)
    elif scene[who].fighting:
        scene.set(who, blocks=earlier + 1, blocking=tuple(dict.fromkeys((*scene[who].blocking, attacker.id))))
    verdict = Verdict.SUCCESS if margin >= 0 else Verdict.FAILURE
    low, moved = scene.rules.attack_roll == "low", against != hitting.current_ocv(scene[attacker.id])
    scene.emit(ev.Checked(who, "Block", terms, roll, margin, verdict, against, low, versus.name if moved else ""))
    _pay(scene, command, item)


@decides(Suppress)
def _suppress(scene: Scene, command: Suppress) -> None:
    who, shooter = command.actor, scene[command.actor]
    weapon = items.find_weapon(shooter, command.weapon) if command.weapon else gear.default_weapon(shooter)
    acting.require_fight(scene, Action.SUPPRESS)
    if weapon.autofire < 2:
        raise Refused(
            f"Suppression fire needs autofire, which the {weapon.name} lacks.",
            "Name another with --with.",
        )
    items.check_burst(weapon, command.shots)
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
    acting.act(scene, command.actor, Action.ACT, phases.HALF if command.half else phases.FULL)
    scene.emit(ev.Acted(command.actor, Action.ACT, detail=command.text))
    vitals.pay(scene, command.actor, (("the action", command.end),))
