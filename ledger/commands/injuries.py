"""Hurt and healing that take no attack roll, and conditions set by the GM."""

from typing import Self

import attrs

from ledger import names, numbers
from ledger.commands.base import Command, not_negative
from ledger.engine import acting, harm, skills, vitals
from ledger.engine.scene import Scene
from ledger.errors import Malformed, Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.state import DERIVED, Id, State
from ledger.rules import damage, damage_classes, endurance, gear, healing, hitting, phases
from ledger.rules.damage import Exposure, Harm
from ledger.rules.dice import Dice, damage_dice


def _suffer(scene: Scene, who: Id, kind: Harm, dice: Dice, exposure: Exposure, cause: str, by: Id | None) -> None:
    vitals.require_alive(scene, who)
    harm.vet(scene, dice)
    roll = scene.roll("damage", dice, by, needs_body=kind.needs_normal_body(scene.rules))
    blow = harm.measure(scene, kind, str(dice), roll, harm.roll_location(scene, kind, by), by)
    harm.strike(scene, who, blow, exposure, cause, by)


@record
class Hurt(Command):
    kind = "hurt"
    target: Id
    dice: str
    actor: Id | None = None
    killing: bool = False
    energy: bool = False
    stun_only: bool = False
    no_defence: bool = False
    piercing: int = 0
    general: bool = False
    surprise: bool = False
    ambush: bool = False
    no_luck: bool = False

    def normalise(self, state: State) -> Self:
        not_negative(piercing=self.piercing)
        return attrs.evolve(self, dice=str(damage_dice(self.dice)))

    def decide(self, scene: Scene) -> None:
        kind = Harm(self.killing, self.energy, self.stun_only, self.no_defence, False, self.general, self.piercing)
        exposure = Exposure.of(scene[self.target], ambush=self.ambush, no_luck=self.no_luck or self.surprise)
        by = self.actor and scene[self.actor].id
        _suffer(scene, self.target, kind, damage_dice(self.dice), exposure, "hurt", by)


@record
class Fall(Command):
    kind = "fall"
    target: Id
    height: str

    def decide(self, scene: Scene) -> None:
        dice = damage_classes.falling_dice(numbers.inches(self.height, "The height"))
        kind = Harm(general=True, piercing=int(scene.rules.piercing == "rolled"))
        _suffer(scene, self.target, kind, dice, Exposure.of(scene[self.target], no_luck=True), "fall", None)


@record
class Heal(Command):
    kind = "heal"
    target: Id
    dice: str
    actor: Id | None = None
    end: int = 0

    def normalise(self, state: State) -> Self:
        not_negative(end=self.end)
        if self.end and self.actor is None:
            raise Malformed("--end is what the healer pays, and no healer is named.", "Add --by NAME.")
        return attrs.evolve(self, dice=str(damage_dice(self.dice)))

    def decide(self, scene: Scene) -> None:
        vitals.require_alive(scene, self.target)
        if self.actor:
            acting.act(scene, self.actor, "heal", phases.HALF)
            scene.emit(ev.Acted(self.actor, "heal", self.target))
        dice = damage_dice(self.dice)
        scene.cup.vet("heal", dice)
        with scene.unless_unrolled():
            roll = scene.roll("heal", dice, self.actor, needs_body=True)
            vitals.change(scene, self.target, stun=roll.total, body=roll.body or 0)
            scene.emit(ev.Healed(self.target, roll.total, roll.body or 0, self.actor))
        if self.actor:
            vitals.pay(scene, self.actor, (("healing", self.end),))


@record
class Stabilise(Command):
    kind = "stabilise"
    actor: Id
    target: Id
    mod: int = 0

    def decide(self, scene: Scene) -> None:
        medic, patient = scene[self.actor], scene[self.target]
        if not patient.has("dying"):
            how = "dead" if not patient.alive else "already stable" if patient.has("stable") else "not dying"
            raise Refused(f"{patient.name} is {how}.", "`stabilise MEDIC PATIENT` is for someone at 0 BODY or less.")
        acting.act(scene, medic.id, self.kind, phases.FULL)
        scene.emit(ev.Acted(medic.id, self.kind, patient.id))
        known = (gear.skill_roll(medic, name) for name in ("paramedics", "paramedic"))
        skill = next((roll for roll in known if roll is not None), healing.UNSKILLED_PARAMEDICS)
        terms = hitting.terms(
            ("Paramedics", skill), ("wounds", healing.stabilise_penalty(patient.body)), ("GM", self.mod)
        )
        if skills.check(scene, medic.id, terms).verdict in hitting.SUCCEEDS:
            vitals.mark(scene, patient.id, ["stable"], ["dying"])
            scene.emit(ev.Updated(patient.id, "stabilised"))
        elif not patient.fighting:
            vitals.change(scene, patient.id, body=-1)
            scene.emit(ev.Updated(patient.id, "bleed"))


@record
class Adjust(Command):
    kind = "adjust"
    target: Id
    stun: int = 0
    end: int = 0
    body: int = 0
    lte_lost: int = 0

    def normalise(self, state: State) -> Self:
        if not (self.stun or self.end or self.body or self.lte_lost):
            raise Malformed(
                "`adjust` needs a change: --stun, --end, --body or --lte-lost.",
                "Try `adjust Zosia --stun -5`.",
            )
        return self

    def decide(self, scene: Scene) -> None:
        who, was = self.target, scene[self.target]
        if not was.alive:  # `change` finds them dead again if they still are
            scene.set(who, conditions=("ko", "prone") if damage.knocked_out(was.stun) else ("prone",))
        vitals.change_lte(scene, who, self.lte_lost)
        vitals.change(scene, who, stun=self.stun, body=self.body)
        if was.has("ko") or not scene[who].has("ko"):
            scene.set(who, end=max(0, min(endurance.ceiling(scene[who]), scene[who].end + self.end)))
        scene.emit(ev.Updated(who, self.kind))


def read_mark(typed: str) -> str:
    condition = names.key(names.clean_name(typed, "A condition"))
    if condition in DERIVED:
        raise Refused(
            f"'{condition}' follows from the rules, so it cannot be marked or unmarked.",
            "Change what causes it, with `hurt`, `recover`, `stabilise` or `adjust`.",
        )
    return condition


@record
class Mark(Command):
    kind = "mark"
    targets: tuple[Id, ...]
    condition: str

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, condition=read_mark(self.condition))

    def decide(self, scene: Scene) -> None:
        for who in self.targets:
            vitals.require_alive(scene, who)
            vitals.mark(scene, who, [self.condition])
            scene.emit(ev.Updated(who, self.kind, self.condition))


@record
class Unmark(Mark):
    kind = "unmark"

    def decide(self, scene: Scene) -> None:
        marked = [who for who in self.targets if scene[who].has(self.condition)]
        if not marked:
            first = scene[self.targets[0]]
            hint = names.suggest(self.condition, first.conditions) or "They have no conditions."
            raise Refused(f"{first.name} is not marked '{self.condition}'.", hint)
        for who in marked:
            vitals.mark(scene, who, remove=[self.condition])
            scene.emit(ev.Updated(who, self.kind, self.condition))
