"""The actions other than attacking and healing."""

from typing import Self

import attrs

from ledger import limits, names
from ledger.commands import matching
from ledger.commands.base import LIMIT_ROLLS, Command, not_negative
from ledger.errors import Refused
from ledger.model.frozen import record
from ledger.model.state import Id, State
from ledger.model.vocabulary import Purpose
from ledger.rules import gear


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
        versus = matching.match_weapon(state.characters[self.target], self.versus)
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
        weapon = matching.match_weapon(state.characters[self.actor], self.weapon)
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
