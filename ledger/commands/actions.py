"""The actions other than attacking and healing."""

from typing import Self

import attrs

from ledger import names, numbers
from ledger.commands.base import Command
from ledger.engine import acting, items, skills, vitals
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.sheet import Weapon
from ledger.model.state import Id, State
from ledger.rules import damage_classes, endurance, gear, hitting, phases, travel
from ledger.rules.dice import THREE_DICE
from ledger.rules.rounding import up


@record
class Recover(Command):
    kind = "recover"
    actors: tuple[Id, ...]

    def decide(self, scene: Scene) -> None:
        for who in self.actors:
            despite = ("stunned", "ko") if scene[who].stun >= endurance.RECOVERS_EACH_PHASE else ("stunned",)
            acting.act(scene, who, self.kind, phases.FULL, despite)
            scene.emit(ev.Acted(who, self.kind))
            if scene[who].has("stunned"):
                vitals.mark(scene, who, remove=["stunned"])
                scene.emit(ev.Updated(who, "unstunned"))
            else:
                vitals.recover(scene, who, "action")


@record
class Hold(Command):
    kind = "hold"
    actors: tuple[Id, ...]

    def decide(self, scene: Scene) -> None:
        acting.require_fight(scene, self.kind)
        for who in self.actors:
            acting.act(scene, who, self.kind, phases.HOLD)
            scene.emit(
                ev.Acted(who, self.kind, detail="half a Phase" if scene[who].phase == "held-half" else "a Phase")
            )


@record
class Stand(Command):
    kind = "stand"
    actors: tuple[Id, ...]

    def decide(self, scene: Scene) -> None:
        for who in self.actors:
            acting.act(scene, who, self.kind, phases.HALF)
            if not scene[who].has("prone"):
                scene.warn(f"{scene[who].name} was not prone.")
            vitals.mark(scene, who, remove=["prone"])
            scene.emit(ev.Acted(who, self.kind))


@record
class Move(Command):
    kind = "move"
    actor: Id
    distance: str

    def decide(self, scene: Scene) -> None:
        mover, inches = scene[self.actor], numbers.inches(self.distance, "The distance")
        most, shown = travel.move(mover.sheet), f'{numbers.decimal(inches)}"'
        if not inches:
            raise Refused("A move of no distance is no move.", "`hold` keeps the Phase for later.")
        acting.act(scene, mover.id, self.kind, phases.HALF if inches <= up(most, 2) else phases.FULL)
        for condition in ("grabbed", "restrained"):
            if mover.has(condition):
                scene.waivable(
                    f"{mover.name} is {condition} and cannot move.",
                    f"`unmark {mover.name} {condition}` frees them",
                )
        if inches > most:
            scene.waivable(f'{mover.name} can move {most}" in a Phase, not {shown}.', "Move the rest in the next")
        scene.emit(ev.Acted(mover.id, self.kind, detail=shown))
        vitals.pay(scene, mover.id, (("moving", endurance.for_move(inches)),))


@record
class Aim(Command):
    kind = "aim"
    actor: Id
    target: Id

    def decide(self, scene: Scene) -> None:
        was, target = scene[self.actor], scene[self.target]
        acting.require_fight(scene, self.kind)
        acting.act(scene, was.id, self.kind, phases.FULL)
        acting.require_target(scene, target.id)
        bonus = min(scene.rules.aim_max, (was.aim if was.aim_at == target.id else 0) + 1)
        scene.set(was.id, aim=bonus, aim_at=target.id)
        scene.emit(ev.Acted(was.id, self.kind, target.id, f"{bonus:+} OCV"))


@record
class Feint(Command):
    kind = "feint"
    actor: Id

    def decide(self, scene: Scene) -> None:
        who, skill = self.actor, gear.skill_roll(scene[self.actor], "acting")
        acting.require_fight(scene, self.kind)
        if skill is None:
            name = scene[who].name
            raise Refused(
                f"A feint is an Acting check, and {name} has no Acting.",
                f"`skill {name} acting 11` gives it.",
            )
        acting.act(scene, who, self.kind, phases.HALF)
        scene.emit(ev.Acted(who, self.kind))
        check = skills.check(scene, who, (("Acting", skill),))
        gained, lost = hitting.feint_effect(check.verdict, check.margin)
        if scene[who].phase:
            scene.set(who, feint=gained)
        acting.linger(scene, who, -lost)
        scene.emit(ev.Updated(who, self.kind, f"{gained:+} OCV" if gained else f"{-lost} DCV" if lost else "no effect"))


@record
class _Defence(Command):
    actor: Id
    abort: bool = attrs.field(default=False, kw_only=True)
    weapon: str | None = attrs.field(default=None, kw_only=True)

    def normalise(self, state: State) -> Self:
        character = state.characters[self.actor]
        known = [*gear.weapons(character), *(piece.name for piece in character.armour)]
        return attrs.evolve(self, weapon=self.weapon and names.match(self.weapon, known, f"item of {character.name}'s"))

    def _item(self, scene: Scene) -> Weapon:
        """The martial art used. A shield adds nothing more: its DCV counts already."""
        if self.weapon is None:
            return damage_classes.FIST
        weapons = gear.weapons(scene[self.actor])
        name = items.find_item(scene[self.actor], self.weapon, [*weapons, *gear.items(scene[self.actor])])
        items.require_equipped(scene, self.actor, name)
        return weapons.get(name, damage_classes.FIST)

    def _pay(self, scene: Scene, item: Weapon) -> None:
        vitals.pay(scene, self.actor, ((self.kind, endurance.DEFENDING), (item.name, item.end)))


@record
class Dodge(_Defence):
    kind = "dodge"

    def decide(self, scene: Scene) -> None:
        item = self._item(scene)
        aborted = acting.defend(scene, self.actor, self.kind, abort=self.abort)
        bonus = hitting.DODGE_DCV + item.dcv
        acting.linger(scene, self.actor, bonus)
        scene.emit(ev.Acted(self.actor, self.kind, detail=f"{bonus:+} DCV", aborted=aborted))
        self._pay(scene, item)


@record
class Block(_Defence):
    kind = "block"
    target: Id
    ocv: int = 0

    def decide(self, scene: Scene) -> None:
        who, attacker, item = self.actor, scene[self.target], self._item(scene)
        earlier, aborted = scene[who].blocks, False
        if earlier:
            acting.act(scene, who, self.kind, None)
        else:
            aborted = acting.defend(scene, who, self.kind, abort=self.abort)
        acting.require_target(scene, attacker.id)
        acting.linger(scene, who, item.dcv)
        scene.emit(ev.Acted(who, self.kind, attacker.id, aborted=aborted))
        terms = hitting.terms(
            ("OCV", scene[who].sheet.OCV),
            ("levels", scene[who].ocv_levels),
            (item.name, item.ocv),
            ("further block", hitting.FURTHER_BLOCK_OCV * earlier),
            ("GM", self.ocv),
        )
        roll, against = scene.roll("block", THREE_DICE, who).total, hitting.current_ocv(attacker)
        margin = hitting.margin(roll, hitting.total(terms), against, scene.rules)
        if margin < 0:
            scene.set(who, blocks=0)
        elif scene[who].fighting:
            scene.set(who, blocks=earlier + 1, blocking=tuple(dict.fromkeys((*scene[who].blocking, attacker.id))))
        verdict = "success" if margin >= 0 else "failure"
        scene.emit(ev.Checked(who, "Block", terms, roll, margin, verdict, against, scene.rules.attack_roll == "low"))
        self._pay(scene, item)


@record
class Suppress(Command):
    kind = "suppress"
    actor: Id
    shots: int
    weapon: str | None = None
    area: str = ""

    def normalise(self, state: State) -> Self:
        items.check_shots(self.shots)
        weapon = items.match_weapon(state.characters[self.actor], self.weapon)
        return attrs.evolve(self, weapon=weapon)

    def decide(self, scene: Scene) -> None:
        who, shooter = self.actor, scene[self.actor]
        weapon = items.find_weapon(shooter, self.weapon) if self.weapon else gear.default_weapon(shooter)
        acting.require_fight(scene, self.kind)
        if weapon.autofire < 2:
            raise Refused(
                f"Suppression fire needs autofire, which the {weapon.name} lacks.",
                "Name another with --with.",
            )
        items.check_burst(weapon, self.shots)
        acting.act(scene, who, self.kind, phases.FINAL)
        items.require_equipped(scene, who, weapon.name)
        items.fire(scene, who, weapon, self.shots)
        acting.linger(scene, who, weapon.dcv)
        if shooter.fighting:
            scene.set(who, suppress_with=weapon.name, suppress_shots=self.shots)
        detail = f"{self.area or 'an area'} with {self.shots} shots of the {weapon.name}"
        scene.emit(ev.Acted(who, self.kind, detail=detail))
        vitals.pay(scene, who, endurance.for_attack(weapon, shooter.sheet.STR, self.shots, scene.rules))
