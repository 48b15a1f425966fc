"""Hurt and healing that take no attack roll, and conditions set by the GM."""

from typing import Self

import attrs

from ledger import limits, names, numbers
from ledger.engine import acting, hits, skills, striking, ties, vitals
from ledger.engine.command import DECLARED_DAMAGE, Command, decides, not_negative
from ledger.engine.scene import Scene
from ledger.errors import BadRoll, Malformed, Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.sheet import Weapon
from ledger.model.state import DERIVED, Id, State
from ledger.model.vocabulary import (
    DYING,
    KO,
    OPEN,
    PATIENT,
    PRONE,
    SHEET,
    STABLE,
    STUNNED,
    Action,
    Cause,
    Purpose,
    Update,
)
from ledger.rules import damage, damage_classes, gear, healing, hitting, losses, phases
from ledger.rules.damage import DamageKind
from ledger.rules.defence import DEFENCES, RESISTANT, Exposure
from ledger.rules.dice import Dice, damage_dice


@record
class Hurt(Command):
    kind = "hurt"
    group = "target"
    rolls = (Purpose.DAMAGE, Purpose.LOCATION, Purpose.MULTIPLIER, Purpose.ARMOUR, *DECLARED_DAMAGE)
    distances = ("falloff", "at")
    shared_rolls = (Purpose.DAMAGE, *DECLARED_DAMAGE)
    takes_objects = ("target", "behind")
    target: Id
    dice: str | None = None  # None if its STUN and BODY are declared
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
    sfx: tuple[str, ...] = ()
    penetrating: bool = False
    mental: bool = False
    stun_bonus: int = 0
    explosion: bool = False
    falloff: str | None = None
    at: tuple[str, ...] = ()  # a distance for each of a group
    behind: Id | None = None
    vs: str | None = None
    does_body: bool = False
    reduced_penetration: bool = False
    affects_desolid: bool = False

    def for_members(self, state: State, group: tuple[Id, ...]) -> list[Self]:
        losses.require_one_each(self.at, len(group))
        if self.behind and len(group) > 1:
            hint = "`attack ... --behind` strikes it once. Or `hurt` the cover, and then them with what gets through."
            raise Refused("A group's `hurt` is a hit for each of them, and each would strike the cover.", hint)
        return [attrs.evolve(self, target=who, at=self.at[nth : nth + 1]) for nth, who in enumerate(group)]

    def normalise(self, state: State) -> Self:
        not_negative(piercing=self.piercing)
        require_falloff(self.falloff, explosion=self.explosion)
        if self.at and not self.explosion:
            raise Refused("--at is the distance from the centre of an explosion.", "Add --explosion.")
        losses.require_one_each(self.at, 1)
        return attrs.evolve(
            self,
            dice=None if self.dice is None else str(damage_dice(self.dice)),
            sfx=read_sfx(self.sfx),
            vs=read_vs(self),
        )


def require_falloff(falloff: str | None, *, explosion: bool) -> None:
    if falloff is not None and not explosion:
        raise Refused("--falloff is for an explosion.", "Add --explosion.")
    if falloff is not None and not numbers.inches(falloff, "--falloff"):
        raise Refused("--falloff cannot be 0.", "It is the distance over which an explosion loses a Damage Class.")


@record
class Fall(Command):
    kind = "fall"
    group = "target"
    shared_rolls = (Purpose.DAMAGE, Purpose.STUN, Purpose.BODY)
    rolls = (*shared_rolls, Purpose.ARMOUR)
    distances = ("height",)
    target: Id
    height: str


@record
class Heal(Command):
    kind = "heal"
    group = "target"
    shared_rolls = (Purpose.HEAL,)
    rolls = (Purpose.HEAL, Purpose.BURN)
    target: Id
    dice: str
    actor: Id | None = None
    end: int = 0

    def normalise(self, state: State) -> Self:
        not_negative(end=self.end)
        if self.end and self.actor is None:
            raise Malformed("--end is what the healer pays, and no healer is named.", "Add --by NAME.")
        return attrs.evolve(self, dice=str(damage_dice(self.dice)))


@record
class Stabilise(Command):
    kind = "stabilise"
    rolls = (Purpose.CHECK,)
    actor: Id
    target: Id
    mod: int = 0


@record
class Adjust(Command):
    kind = "adjust"
    takes_objects = ("target",)
    group = "target"
    target: Id
    stun: int = 0
    end: int = 0
    body: int = 0
    lte_lost: int = 0

    def normalise(self, state: State) -> Self:
        if not (self.stun or self.end or self.body or self.lte_lost):
            raise Malformed(
                "`adjust` needs a change: --stun, --end, --body or --lte-lost.", "Try `adjust Zosia --stun -5`."
            )
        return self


def read_sfx(typed: tuple[str, ...]) -> tuple[str, ...]:
    limits.within("The number of special effects", len(typed), 0, limits.COUNT)
    return tuple(dict.fromkeys(names.key(names.clean_name(word, "A special effect")) for word in typed))


def read_vs(kind: "Hurt | Weapon") -> str | None:
    """The defence that `--vs` names, once it is seen to go with the rest."""
    if kind.vs and kind.no_defence:
        raise Refused(
            "--vs names the one defence that it meets, and --no-defence says that there is none.", "Give one."
        )
    if kind.does_body and (kind.stun_only or kind.mental or not (kind.vs or kind.no_defence)):
        message = "--does-body is for an attack with --vs or --no-defence, and not for a mental or STUN-only one."
        raise Refused(message, "Leave it out.")
    known = {**{name: key for key, name in DEFENCES.items()}, **{key: key for key in (*DEFENCES, RESISTANT)}}
    found = {known[each] for each in names.candidates(kind.vs or "", known)}
    if kind.vs is not None and len(found) != 1:
        raise Refused(f"--vs cannot be '{kind.vs}'.", "It is MD, PowD, FlashD or resistant.")
    return found.pop() if found else None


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
        condition = STUNNED if names.key(self.condition) == STUNNED else read_mark(self.condition)
        return attrs.evolve(self, condition=condition)


@record
class Unmark(Mark):
    kind = "unmark"


def _suffer(
    scene: Scene,
    who: Id,
    kind: DamageKind,
    dice: Dice | None,
    exposure: Exposure,
    cause: Cause,
    by: Id | None,
    cover: Id | None = None,
) -> None:
    vitals.require_alive(scene, who)
    striking.require_cover(scene, cover, (who,))
    hits.vet(scene, dice, needs_body=kind.needs_normal_body(scene.rules))
    if counted := hits.declared(scene, kind, dice, by):
        hit = hits.as_declared(scene, kind, counted, dice, hits.roll_location(scene, kind, by))
    elif dice is None:
        raise BadRoll(
            "`hurt` needs DICE, or --stun and --body.", "Try `hurt Zosia 3d6`, or `hurt Zosia --stun 12 --body 3`."
        )
    else:
        roll = hits.roll_damage(scene, kind, dice, by)
        hit = hits.measure(scene, kind, dice, roll, hits.roll_location(scene, kind, by), by)
    striking.strike_all(scene, {who: exposure}, hit, cause, by, cover)


@decides(Hurt)
def _hurt(scene: Scene, command: Hurt) -> None:
    target = scene[command.target]
    given = {each: held for each, held in vars(command).items() if each in DamageKind._fields}
    kind = DamageKind(**given)._replace(
        general=command.general or command.explosion, keeps_body=command.does_body, at_objects=target.is_object
    )
    exposure = Exposure.of(target, ambush=command.ambush, no_luck=command.no_luck or command.surprise)
    for distance in command.at:
        exposure = exposure._replace(spared=losses.lost_to_distance(numbers.inches(distance, "--at"), command.falloff))
    by, dice = command.actor and scene[command.actor].id, None if command.dice is None else damage_dice(command.dice)
    _suffer(scene, target.id, kind, dice, exposure, Cause.HURT, by, command.behind)


@decides(Fall)
def _fall(scene: Scene, command: Fall) -> None:
    dice = damage_classes.falling_dice(numbers.inches(command.height, "The height"))
    kind = DamageKind(general=True, piercing=int(scene.rules.piercing == "rolled"))
    _suffer(scene, command.target, kind, dice, Exposure.of(scene[command.target], no_luck=True), Cause.FALL, None)
    ties.spoil_windups_at(scene, command.target)


@decides(Heal)
def _heal(scene: Scene, command: Heal) -> None:
    vitals.require_alive(scene, command.target)
    if command.actor:
        acting.act(scene, command.actor, Action.HEAL, phases.HALF)
        scene.emit(ev.Acted(command.actor, Action.HEAL, command.target))
    dice = damage_dice(command.dice)
    scene.cup.vet(Purpose.HEAL, dice, needs_body=True)
    with scene.unless_unrolled():
        roll = scene.roll(Purpose.HEAL, dice, command.actor, needs_body=True)
        vitals.change(scene, command.target, stun=roll.total, body=roll.body or 0)
        scene.emit(ev.Healed(command.target, roll.total, roll.body or 0, command.actor))
    if command.actor:
        vitals.pay(scene, command.actor, (("healing", command.end),))


@decides(Stabilise)
def _stabilise(scene: Scene, command: Stabilise) -> None:
    medic, patient = scene[command.actor], scene[command.target]
    if not patient.has(DYING):
        how = "dead" if not patient.alive else "already stable" if patient.has(STABLE) else "not dying"
        raise Refused(f"{patient.name} is {how}.", "`stabilise MEDIC PATIENT` is for someone at 0 BODY or less.")
    acting.act(scene, medic.id, Action.STABILISE, phases.FULL)
    scene.emit(ev.Acted(medic.id, Action.STABILISE, patient.id))
    known = (gear.skill_roll(medic, name) for name in ("paramedics", "paramedic"))
    skill = next((roll for roll in known if roll is not None), healing.UNSKILLED_PARAMEDICS)
    terms = hitting.terms(
        ("Paramedics", skill, SHEET),
        ("wounds", healing.stabilise_penalty(patient.body), PATIENT),
        ("GM", command.mod, OPEN),
    )
    if skills.check(scene, medic.id, terms).verdict in hitting.SUCCEEDS:
        vitals.mark(scene, patient.id, [STABLE], [DYING])
        scene.emit(ev.Updated(patient.id, Update.STABILISED))
    elif not patient.fighting:
        vitals.change(scene, patient.id, body=-1)
        scene.emit(ev.Updated(patient.id, Update.BLEED))


@decides(Adjust)
def _adjust(scene: Scene, command: Adjust) -> None:
    who, was = command.target, scene[command.target]
    if was.is_object and (command.stun or command.end or command.lte_lost):
        raise Refused(f"{was.name} is an object, and has only BODY.", "Give just --body.")
    if not was.alive:  # `change` finds them dead again if they still are
        scene.set(who, conditions=(KO, PRONE) if damage.knocked_out(was.stun) else (PRONE,))
    vitals.change_lte(scene, who, command.lte_lost)
    vitals.change(scene, who, stun=command.stun, body=command.body)
    if was.has(KO) or not scene[who].has(KO):
        vitals.change_end(scene, who, command.end)
    scene.emit(ev.Updated(who, Update.ADJUST))


def _overrule_stunning(scene: Scene) -> None:
    scene.waivable("'stunned' follows from the rules.", "A big enough hit causes it, and `recover` clears it")


@decides(Mark)
def _mark(scene: Scene, command: Mark) -> None:
    for who in command.targets:
        vitals.require_alive(scene, who)
        if command.condition == STUNNED:
            if scene[who].has(KO):
                raise Refused(f"{scene[who].name} is knocked out, and so cannot be stunned.", "Leave them as they are.")
            _overrule_stunning(scene)
        vitals.mark(scene, who, [command.condition])
        scene.emit(ev.Updated(who, Update.MARK, command.condition))


@decides(Unmark)
def _unmark(scene: Scene, command: Unmark) -> None:
    marked = [who for who in command.targets if scene[who].has(command.condition)]
    if not marked:
        first = scene[command.targets[0]]
        hint = names.suggest(command.condition, first.conditions) or "They have no conditions."
        raise Refused(f"{first.name} is not marked '{command.condition}'.", hint)
    if command.condition == STUNNED:
        _overrule_stunning(scene)
    for who in marked:
        vitals.mark(scene, who, remove=[command.condition])
        scene.emit(ev.Updated(who, Update.UNMARK, command.condition))
