"""Using and sustaining powers, Presence attacks, and END spent on anything else."""

from typing import Self

import attrs

from ledger import limits, names
from ledger.commands.attack import payloads
from ledger.engine import acting, effects, finding, hits, items, vitals
from ledger.engine.command import LIMIT_ROLLS, Command, decides, not_negative
from ledger.engine.scene import Scene
from ledger.errors import Malformed, Refused
from ledger.model import events as ev
from ledger.model.effects import Effect
from ledger.model.frozen import record, replace
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import Action, EffectChange, Impression, Purpose, SpanUnit, Update
from ledger.rules import endurance, phases
from ledger.rules.damage_classes import with_classes
from ledger.rules.dice import parse_dice
from ledger.rules.effects import with_changes
from ledger.rules.powers import IMPRESSIONS, impression, needs_normal_body, presence_defence, presence_dice, require_key


@record
class Sustain(Command):
    kind = "sustain"
    rolls = (*LIMIT_ROLLS, Purpose.BURN)
    actor: Id
    power: str
    end: int | None = None  # if it is not the power's own

    def normalise(self, state: State) -> Self:
        not_negative(end=self.end)
        found = names.candidates(
            self.power, (each.name for each in state.characters[self.actor].weapons if each.is_sustained)
        )
        return attrs.evolve(self, power=found[0] if len(found) == 1 else names.clean_name(self.power, "A power"))


@record
class Release(Command):
    kind = "release"
    actor: Id
    power: str

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, power=finding.match_sustained(state.characters[self.actor], self.power))


@record
class Spend(Command):
    kind = "spend"
    rolls = (Purpose.BURN,)
    actor: Id
    end: int = 0
    lte: int = 0

    def normalise(self, state: State) -> Self:
        not_negative(end=self.end, lte=self.lte)
        if not (self.end or self.lte):
            raise Malformed("`spend` needs --end N or --lte N.", "Try `spend Zosia --end 4`.")
        return self


@record
class Use(Command):
    kind = "use"
    takes_objects = ("targets",)
    rolls = (Purpose.POWER, Purpose.STUN, Purpose.BODY, *LIMIT_ROLLS, Purpose.BURN)
    actor: Id
    power: str
    targets: tuple[Id, ...]
    excess_only: bool = False  # --force is for something else, and a Healing is limited as ever
    dc: int = 0
    end: int = 0

    def normalise(self, state: State) -> Self:
        not_negative(end=self.end)
        limits.within("--dc", self.dc, -limits.DICE, limits.DICE)
        user = state.characters[self.actor]
        known = [weapon.name for weapon in user.weapons]
        return attrs.evolve(
            self, power=names.match(self.power, known, f"power of {user.name}'s", "`power` defines one.")
        )

    def payload(self, user: Character) -> Weapon:
        """The power, with the dice that it has for this use."""
        power = items.find_weapon(user, self.power)
        return replace(power, damage=str(with_classes(parse_dice(power.damage), self.dc, power))) if self.dc else power


@record
class Presence(Command):
    kind = "presence"
    rolls = (Purpose.PRESENCE,)
    actor: Id
    targets: tuple[Id, ...]
    dice: int = 0  # more than PRE gives, or fewer

    def normalise(self, state: State) -> Self:
        limits.within("--dice", self.dice, -limits.DICE, limits.DICE)
        return self


def _without(character: Character, power: str) -> tuple[tuple[str, int], ...]:
    return tuple(each for each in character.sustained if names.key(each[0]) != names.key(power))


@decides(Sustain)
def _sustain(scene: Scene, command: Sustain) -> None:
    who, name = command.actor, scene[command.actor].name
    acting.require_able(scene, who, "sustain a power")
    acting.start_phase(scene, who)
    if _without(scene[who], command.power) != scene[who].sustained:
        raise Refused(f"{name} is already sustaining {command.power}.", "It is paid for each Phase until `release`.")
    own = next((each for each in scene[who].weapons if names.key(each.name) == names.key(command.power)), None)
    end = own.end if own and command.end is None else command.end
    if end is None:
        hint = f"Give its END, as in `sustain {name} {command.power} --end 2`, or define it with `power --sustained`."
        raise Malformed(f"{name} has no power called {command.power}.", hint)
    giving = own if own and own.is_sustained else None
    if giving:
        items.require_equipped(scene, who, giving.name)
        items.fire(scene, who, giving, 1)
    if giving is None or items.works(scene, who, giving):
        scene.set(who, sustained=(*scene[who].sustained, (command.power, end)))
        scene.emit(ev.Updated(who, Update.SUSTAIN, f"{command.power}, at {end} END a Phase"))
        if giving:
            effect = Effect(giving.name, sustained_by=who, power=command.power)
            effects.begin(
                scene, who, with_changes(effect, giving.gives, desolid=giving.desolid, invisible=giving.invisible)
            )
    vitals.pay(scene, who, ((command.power, end),))


@decides(Release)
def _release(scene: Scene, command: Release) -> None:
    character = scene[command.actor]
    left = _without(character, command.power)
    if left == character.sustained:
        hint = names.suggest(command.power, dict(left)) or "They are sustaining nothing."
        raise Refused(f"{character.name} is not sustaining {command.power}.", hint)
    scene.set(character.id, sustained=left)
    scene.emit(ev.Updated(character.id, Update.RELEASE, command.power))


@decides(Spend)
def _spend(scene: Scene, command: Spend) -> None:
    vitals.require_alive(scene, command.actor)
    spent = [f"{amount} {what}" for what, amount in (("END", command.end), ("Long Term END", command.lte)) if amount]
    vitals.pay(scene, command.actor, (("spent", command.end),))
    if scene[command.actor].alive:
        vitals.change_lte(scene, command.actor, 0 if endurance.is_tireless(scene[command.actor]) else command.lte)
    scene.emit(ev.Updated(command.actor, Update.SPEND, names.listing(spent)))


@decides(Use)
def _use(scene: Scene, command: Use) -> None:
    who, power = command.actor, command.payload(scene[command.actor])
    require_key(power.characteristic, scene.rules)
    if power.is_sustained:
        raise Refused(f"The {power.name} is sustained.", f"Give `sustain {scene[who].name} {power.name}`.")
    if power.is_attack:
        hint = f"Give `attack {scene[who].name} TARGET --with {power.name}`."
        raise Refused(f"The {power.name} is an attack, and needs a roll to hit.", hint)
    scene.cup.vet(Purpose.POWER, parse_dice(power.damage), needs_body=needs_normal_body(power))
    acting.act(scene, who, Action.USE, phases.FINAL)
    items.require_equipped(scene, who, power.name)
    items.fire(scene, who, power, 1)
    acting.linger(scene, who, power.dcv)
    for target in command.targets:
        vitals.require_alive(scene, target)
    scene.emit(ev.Acted(who, Action.USE, detail=power.name))
    if items.works(scene, who, power, command.targets):
        scene.emit(ev.PowerUsed(who, power.name, command.targets))
        with scene.unless_unrolled():
            roll = hits.power_roll(scene, Purpose.POWER, power, who)
            for target in command.targets:
                payloads.apply_power(scene, who, power, roll, target, in_full=scene.force and not command.excess_only)
    vitals.pay(scene, who, (*endurance.for_attack(power, 0, 1, scene.rules), ("extra", command.end)))


@decides(Presence)
def _presence(scene: Scene, command: Presence) -> None:
    who, targets = command.actor, [target for target in command.targets if target != command.actor]
    acting.require_fight(scene, command.kind)
    if not targets:
        raise Refused(f"{scene[who].name} cannot impress themself.", "Give `presence NAME TARGET`.")
    acting.require_able(scene, who, "make a Presence attack")
    acting.require_in_fight(scene, who)
    for target in targets:
        acting.require_target(scene, target)
    total = scene.roll(Purpose.PRESENCE, presence_dice(scene[who], command.dice), who).total
    for target in targets:
        against = presence_defence(scene[target])
        outcome = impression(total, against)
        scene.emit(ev.Impressed(target, who, total, against, outcome))
        if outcome in _LASTING:
            _impress(scene, target, outcome)


_LASTING = {outcome: hindrances for outcome, (_, hindrances) in IMPRESSIONS.items() if hindrances}


def _impress(scene: Scene, who: Id, outcome: Impression) -> None:
    effects.end_those(
        scene, who, lambda effect: effect.label in _LASTING and effect.label != outcome, EffectChange.LIFTED
    )
    effects.begin(scene, who, Effect(outcome, hindrances=_LASTING[outcome], unit=SpanUnit.PHASES, left="1"))
