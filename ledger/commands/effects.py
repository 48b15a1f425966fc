"""Beginning and ending effects, and getting out of an Entangle, a grab or a mental power."""

from typing import Self

import attrs

from ledger import limits, names
from ledger.commands.injuries import read_sfx
from ledger.engine import acting, effects, finding, hits, items, skills, striking, vitals
from ledger.engine.command import Command, decides
from ledger.engine.scene import Scene
from ledger.errors import BadRoll, Refused
from ledger.model import events as ev
from ledger.model.effects import Effect
from ledger.model.frozen import record, replace
from ledger.model.sheet import Weapon
from ledger.model.state import Id, Rules, State
from ledger.model.vocabulary import EFFECT, GRABBED, SHEET, Action, EffectChange, Hindrance, Purpose, Verdict
from ledger.rules import characters, damage, damage_classes, endurance, gear, hitting, mind, phases, ties
from ledger.rules.current import current, hindered
from ledger.rules.damage import DamageKind
from ledger.rules.dice import damage_dice
from ledger.rules.effects import changes_in_units, in_doses, labelled, read_doses, read_span, tidy_change, with_changes
from ledger.rules.losses import Barrier


@record
class Upheld(Command):
    """A command for something that may last only `--while` someone sustains a power."""

    power: str | None = attrs.field(default=None, kw_only=True)  # typed as NAME:POWER, and stored as these two
    actor: Id | None = attrs.field(default=None, kw_only=True)

    def bind(self, state: State) -> Self:
        sustainer = state.characters.get(self.actor or "")
        if self.power is None or (sustainer and gear.lookup(sustainer.sustained, self.power) is not None):
            return Command.bind(self, state)
        named = [each.name for each in state.characters.values() if self.power.startswith(f"{each.name}:")]
        at = len(max(named, key=len, default=""))  # a name may have a colon of its own
        rest, colon, power = self.power[at:].partition(":")
        name = self.power[:at] + rest
        if not (power.strip() if colon else self.actor and name.strip()):
            raise Refused(f"--while takes NAME:POWER, not '{self.power}'.", "Try `--while Zosia:haste`.")
        return Command.bind(attrs.evolve(self, actor=name, power=power) if colon else self, state)

    def normalise(self, state: State) -> Self:
        power = self.power and self.actor and finding.match_sustained(state.characters[self.actor], self.power)
        return attrs.evolve(self, power=power or None, actor=self.actor if power else None)


def require_sustained(scene: Scene, command: Upheld) -> None:
    if command.actor and gear.lookup(scene[command.actor].sustained, command.power or "") is None:
        name = scene[command.actor].name
        raise Refused(f"{name} is not sustaining {command.power}.", f"`sustain {name} {command.power} --end N` first.")


@record
class BeginEffect(Upheld):
    kind = "effect"
    targets: tuple[Id, ...]
    name: str
    changes: tuple[str, ...] = ()
    blind: bool = False
    hurts: str | None = None
    killing: bool = False
    energy: bool = False
    no_defence: bool = False
    stun_only: bool = False
    sfx: tuple[str, ...] = ()
    span: str | None = None
    doses: int | None = None
    every: str | None = None
    desolid: bool = False
    invisible: bool = False
    does_body: bool = False

    def in_units(self, rules: Rules) -> Self:
        return replace(self, changes=changes_in_units(self.changes, rules))

    def normalise(self, state: State) -> Self:
        limits.within("The number of changes", len(self.changes), 0, limits.COUNT)
        if not self.hurts and (self.killing or self.energy or self.no_defence or self.stun_only or self.sfx):
            raise Refused("That says what kind of damage the effect does, and it does none.", "Add --hurts DICE.")
        if not self.changes and _is_a_change(self.name):
            raise Refused(f"The effect needs a label before {self.name}.", f"Try `effect Zosia potion {self.name}`.")
        every = read_doses(self.doses, self.every)
        if self.doses and not self.hurts:
            raise Refused("--doses says how often the effect hurts, and it does not.", "Add --hurts DICE.")
        if self.doses and self.span:
            raise Refused("--doses and --for each say how long it lasts.", "Give one of them.")
        if self.does_body and (self.stun_only or not self.no_defence):
            raise Refused("--does-body gives what --hurts with --no-defence its BODY back.", "Leave it out.")
        return attrs.evolve(
            Upheld.normalise(self, state),
            name=names.clean_name(self.name, "A label"),
            changes=tuple(map(tidy_change, self.changes)),
            hurts=self.hurts and str(damage_dice(self.hurts)),
            sfx=read_sfx(self.sfx),
            span=self.span and read_span(self.span).text,
            every=every,
        )


def _is_a_change(word: str) -> bool:
    try:
        tidy_change(word)
    except Refused:
        return False
    return True


@record
class Lift(Command):
    kind = "lift"
    targets: tuple[Id, ...]
    name: str

    def normalise(self, state: State) -> Self:
        people = [state.characters[who] for who in self.targets]
        labels = {names.key(effect.label): effect.label for each in people for effect in each.effects}
        hint = "" if labels else "They are under none."
        if marks := names.candidates(self.name, people[0].conditions):
            hint = f"That is a mark: `unmark {people[0].name} {marks[0]}` clears it."
        return attrs.evolve(self, name=names.match(self.name, labels.values(), f"effect on {people[0].name}", hint))


@record
class Breakout(Command):
    kind = "breakout"
    group = "actor"
    rolls = (Purpose.CHECK,)
    actor: Id
    name: str | None = None

    def normalise(self, state: State) -> Self:
        victim = state.characters[self.actor]
        labels = [effect.label for effect in mind.holds_on(victim)]
        return attrs.evolve(self, name=self.name and names.match(self.name, labels, f"mental power on {victim.name}"))


@record
class Escape(Command):
    """From an Entangle if there is one, and otherwise from a grab. A `target` is the holder."""

    kind = "escape"
    rolls = (Purpose.DAMAGE, Purpose.STUN, Purpose.BODY, Purpose.BURN)
    actor: Id
    target: Id | None = None
    helper: Id | None = None
    weapon: str | None = None
    str_bonus: int | None = None

    def normalise(self, state: State) -> Self:
        if self.target and (self.helper or self.weapon):
            raise Refused("Getting out of a grab is STR against STR.", "--by and --with are for an Entangle.")
        weapon = finding.match_weapon(state.characters[self.helper or self.actor], self.weapon)
        return attrs.evolve(self, weapon=weapon, helper=None if self.helper == self.actor else self.helper)


@decides(BeginEffect)
def _begin(scene: Scene, command: BeginEffect) -> None:
    require_sustained(scene, command)
    effect = _effect(command)
    for who in command.targets:
        vitals.require_alive(scene, who)
        effects.begin(scene, who, effect)


def _effect(command: BeginEffect) -> Effect:
    effect = Effect(command.name, sustained_by=command.actor, power=command.power or "")
    effect = with_changes(
        effect, command.changes, blind=command.blind, desolid=command.desolid, invisible=command.invisible
    )
    if command.hurts:
        kinds = {
            kind: getattr(command, kind)
            for kind in ("killing", "energy", "no_defence", "stun_only", "sfx", "does_body")
        }
        effect = replace(effect, hurts=Weapon(command.name, command.hurts, **kinds))
    if command.span:
        span = read_span(command.span)
        effect = replace(effect, unit=span.unit, left=str(span.length))
    return in_doses(effect, command.doses, command.every) if command.doses else effect


@decides(Lift)
def _lift(scene: Scene, command: Lift) -> None:
    affected = [who for who in command.targets if labelled(scene[who], command.name)]
    if not affected:
        raise Refused(f"{scene[command.targets[0]].name} is not under {command.name}.", "`hero status` shows effects.")
    for who in affected:
        effect = labelled(scene[who], command.name)
        if effect is None:  # it has lapsed with someone else's
            continue
        if effect.sustained_by == who and any(
            each.is_sustained and each.name == effect.power for each in scene[who].weapons
        ):
            scene.set(who, sustained=tuple(each for each in scene[who].sustained if each[0] != effect.power))
        effects.put(scene, who, effect, None, EffectChange.LIFTED)


@decides(Breakout)
def _breakout(scene: Scene, command: Breakout) -> None:
    victim = scene[command.actor]
    named = command.name and labelled(victim, command.name)
    held = [each for each in mind.holds_on(victim) if each == named or not command.name]
    if not held:
        raise Refused(f"{victim.name} is under no such mental power.", "`escape` is for a grab or an Entangle.")
    effect = next((each for each in held if each in mind.breakouts_due(victim)), held[0])
    if effect not in mind.breakouts_due(victim):
        hint = "The first waits for a Phase that they can use, and each other for the next step of time"
        scene.waivable(f"No breakout roll is due from {victim.name}.", hint, of_actor=True)
    roll = ("EGO", characters.characteristic_roll(current(victim).EGO), SHEET)
    terms = hitting.terms(roll, (effect.label, effect.penalty, EFFECT), ("time", effect.steps, EFFECT))
    if skills.check(scene, victim.id, terms, breakout=effect.label).verdict in hitting.SUCCEEDS:
        effects.put(scene, victim.id, effect, None, EffectChange.BROKEN)
    else:
        effects.put(scene, victim.id, effect, mind.after_a_roll(effect), EffectChange.COUNTED)


@decides(Escape)
def _escape(scene: Scene, command: Escape) -> None:
    captive, holder = scene[command.actor], ties.holder(scene[command.actor])
    if holder and command.target not in (None, holder):
        message = f"{captive.name} is held by {scene[holder].name}, and not by {scene[command.target or holder].name}."
        raise Refused(message, f"Give `escape {captive.name}`.")
    is_for_an_entangle = command.helper or command.weapon or hindered(captive, Hindrance.ENTANGLED)
    if holder := command.target or (None if is_for_an_entangle else holder):
        _break_the_grab(scene, command, holder)
    elif command.str_bonus is not None:
        raise Refused("--str-bonus is for getting out of a grab.", "Name the holder: `escape NAME HOLDER`.")
    else:
        _break_the_entangle(scene, command)


def _break_the_entangle(scene: Scene, command: Escape) -> None:
    who, doer, name = command.actor, command.helper or command.actor, scene[command.actor].name
    if not hindered(scene[who], Hindrance.ENTANGLED):
        grabbed = f"They are grabbed, so name the holder: `escape {name} HOLDER`."
        raise Refused(
            f"{name} is not entangled.", grabbed if scene[who].has(GRABBED) else "There is nothing to escape."
        )
    if command.helper:
        acting.require_free(scene, doer, f"help {name}")
    weapon = items.find_weapon(scene[doer], command.weapon) if command.weapon else damage_classes.FIST
    kind = DamageKind.of(weapon)._replace(piercing=0, penetrating=False)
    if weapon.is_power or not kind.does_body:
        raise Refused(f"The {weapon.name} does no BODY, so it cannot break an Entangle.", "Name another with --with.")
    acting.act(scene, doer, Action.ESCAPE, phases.HALF)
    items.require_equipped(scene, doer, weapon.name)
    items.fire(scene, doer, weapon, 1)
    scene.emit(ev.Acted(doer, Action.ESCAPE, who))
    strength = current(scene[doer]).STR
    dice, _ = damage_classes.attack_dice(weapon, strength, scene.rules, levels=gear.dc_levels(scene[doer], weapon))
    hits.vet(scene, dice, needs_body=kind.needs_normal_body(scene.rules))
    body = (
        hits.declared(scene, kind, dice, doer) or damage.count(hits.roll_damage(scene, kind, dice, doer), kind)
    ).body
    entangle = hindered(scene[who], Hindrance.ENTANGLED)
    assert entangle is not None
    verdict = _settle_the_phase(scene, doer, escaped=Barrier(entangle.defence, entangle.body, kind).is_broken_by(body))
    scene.emit(ev.EscapeTried(who, body, entangle.defence, verdict, entangle.label, helper=command.helper))
    striking.wear_down(scene, who, body, kind)
    vitals.pay(scene, doer, endurance.for_attack(weapon, strength, 1, scene.rules))


def _break_the_grab(scene: Scene, command: Escape, holder: Id) -> None:
    who, name = command.actor, scene[command.actor].name
    if not scene[who].has(GRABBED):
        raise Refused(f"{name} is not grabbed.", f"For an Entangle, give a bare `escape {name}`.")
    if holder == who:
        raise Refused(f"{name} cannot be holding themself.", "Give `escape NAME HOLDER`.")
    acting.act(scene, who, Action.ESCAPE, phases.HALF)
    acting.require_target(scene, holder)
    scene.emit(ev.Acted(who, Action.ESCAPE, who))
    scene.cup.vet(Purpose.DAMAGE, None, 2)
    if scene.cup.given(Purpose.STUN) or scene.cup.given(Purpose.BODY):
        raise BadRoll("Getting out of a grab takes each one's STR dice.", "Give --damage twice, theirs first.")
    bonus = max((art.escape_str for art in gear.equipped(scene[who])), default=0)
    bonuses = {
        who: bonus if command.str_bonus is None else command.str_bonus,
        holder: max((art.grab_str for art in gear.equipped(scene[holder])), default=0),
    }
    strengths = {each: current(scene[each]).STR + more for each, more in bonuses.items()}
    if (hold := ties.hold_on(scene[holder], who)) and hold.strength:
        strengths[holder] = hold.strength
    pull, grip = hits.strength_contest(scene, strengths.items())
    verdict = _settle_the_phase(scene, who, escaped=pull > grip)
    if pull > grip:
        vitals.mark(scene, who, remove=[GRABBED])
    scene.emit(ev.EscapeTried(who, pull, grip, verdict, holder=holder))
    vitals.pay(scene, who, (("STR", endurance.for_strength(current(scene[who]).STR, scene.rules)),))


def _settle_the_phase(scene: Scene, who: Id, *, escaped: bool) -> Verdict:
    """Success leaves the rest of the Phase, and failure nothing."""
    if not escaped:
        scene.set(who, phase=None, feint=0)
    return Verdict.SUCCESS if escaped else Verdict.FAILURE
