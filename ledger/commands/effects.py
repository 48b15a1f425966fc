"""Beginning and ending effects, and getting out of an Entangle or a grab."""

from typing import Self

import attrs

from ledger import limits, names
from ledger.commands import matching
from ledger.commands.base import Command
from ledger.commands.injuries import read_sfx
from ledger.errors import Refused
from ledger.model.frozen import record
from ledger.model.state import Id, State
from ledger.model.vocabulary import Purpose
from ledger.rules import effects, gear
from ledger.rules.dice import damage_dice


@record
class BeginEffect(Command):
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
    power: str | None = None  # typed as NAME:POWER, and stored as these two
    actor: Id | None = None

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
        limits.within("The number of changes", len(self.changes), 0, limits.COUNT)
        if not self.hurts and (self.killing or self.energy or self.no_defence or self.stun_only or self.sfx):
            raise Refused("That says what kind of damage the effect does, and it does none.", "Add --hurts DICE.")
        if not self.changes and _is_a_change(self.name):
            raise Refused(f"The effect needs a label before {self.name}.", f"Try `effect Zosia potion {self.name}`.")
        power = self.power and self.actor and matching.match_sustained(state.characters[self.actor], self.power)
        return attrs.evolve(
            self,
            name=names.clean_name(self.name, "A label"),
            changes=tuple(effects.show_change(effects.read_change(change)) for change in self.changes),
            hurts=self.hurts and str(damage_dice(self.hurts)),
            sfx=read_sfx(self.sfx),
            span=self.span and effects.read_span(self.span).text,
            power=power or None,
            actor=self.actor if power else None,
        )


def _is_a_change(word: str) -> bool:
    try:
        effects.read_change(word)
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
class Escape(Command):
    """From an Entangle, or with a `target`, from that character's grab."""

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
        if self.str_bonus is not None and not self.target:
            raise Refused("--str-bonus is for getting out of a grab.", "Name the holder: `escape NAME HOLDER`.")
        weapon = matching.match_weapon(state.characters[self.helper or self.actor], self.weapon)
        return attrs.evolve(self, weapon=weapon, helper=None if self.helper == self.actor else self.helper)
