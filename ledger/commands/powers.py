"""Ongoing powers, and END spent on anything else."""

from typing import Self

import attrs

from ledger import names
from ledger.commands.base import Command, not_negative
from ledger.engine import acting, vitals
from ledger.engine.scene import Scene
from ledger.errors import Malformed, Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.state import Character, Id, State


def _without(character: Character, power: str) -> tuple[tuple[str, int], ...]:
    return tuple(each for each in character.sustained if names.key(each[0]) != names.key(power))


@record
class Sustain(Command):
    kind = "sustain"
    actor: Id
    power: str
    end: int

    def normalise(self, state: State) -> Self:
        not_negative(end=self.end)
        return attrs.evolve(self, power=names.clean_name(self.power, "A power"))

    def decide(self, scene: Scene) -> None:
        who, name = self.actor, scene[self.actor].name
        acting.require_able(scene, who, "sustain a power")
        acting.start_phase(scene, who)
        if _without(scene[who], self.power) != scene[who].sustained:
            raise Refused(f"{name} is already sustaining {self.power}.", "It is paid for each Phase until `release`.")
        scene.set(who, sustained=(*scene[who].sustained, (self.power, self.end)))
        scene.emit(ev.Updated(who, self.kind, f"{self.power}, at {self.end} END a Phase"))
        vitals.pay(scene, who, ((self.power, self.end),))


@record
class Release(Command):
    kind = "release"
    actor: Id
    power: str

    def normalise(self, state: State) -> Self:
        found = names.candidates(self.power, dict(state.characters[self.actor].sustained))
        return attrs.evolve(self, power=found[0] if len(found) == 1 else names.clean_name(self.power, "A power"))

    def decide(self, scene: Scene) -> None:
        character = scene[self.actor]
        left = _without(character, self.power)
        if left == character.sustained:
            hint = names.suggest(self.power, dict(left)) or "They are sustaining nothing."
            raise Refused(f"{character.name} is not sustaining {self.power}.", hint)
        scene.set(character.id, sustained=left)
        scene.emit(ev.Updated(character.id, self.kind, self.power))


@record
class Spend(Command):
    kind = "spend"
    actor: Id
    end: int = 0
    lte: int = 0

    def normalise(self, state: State) -> Self:
        not_negative(end=self.end, lte=self.lte)
        if not (self.end or self.lte):
            raise Malformed("`spend` needs --end N or --lte N.", "Try `spend Zosia --end 4`.")
        return self

    def decide(self, scene: Scene) -> None:
        vitals.require_alive(scene, self.actor)
        spent = [f"{amount} {what}" for what, amount in (("END", self.end), ("Long Term END", self.lte)) if amount]
        vitals.pay(scene, self.actor, (("spent", self.end),))
        if scene[self.actor].alive:
            vitals.change_lte(scene, self.actor, self.lte)
        scene.emit(ev.Updated(self.actor, self.kind, names.listing(spent)))
