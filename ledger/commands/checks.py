"""Skill checks, contests, plain rolls, and the outcomes of fumbles."""

from typing import Self

import attrs

from ledger import names
from ledger.commands import matching
from ledger.commands.base import Command
from ledger.errors import Refused
from ledger.model.frozen import record
from ledger.model.state import Id, State
from ledger.model.vocabulary import Purpose
from ledger.rules import characters
from ledger.rules.dice import parse_dice


@record
class Check(Command):
    kind = "check"
    group = "actor"
    rolls = (Purpose.CHECK,)
    actor: Id
    skill: str
    mod: int = 0

    def normalise(self, state: State) -> Self:
        character = state.characters[self.actor]
        known, hint = characters.rolls(character), f"`skill {character.name} {self.skill} 11` adds it."
        if names.key(self.skill) in ("per", "perception") and not names.candidates(self.skill, known):
            return attrs.evolve(self, skill="INT")
        return attrs.evolve(self, skill=names.match(self.skill, known, f"skill of {character.name}'s", hint))


@record
class Contest(Command):
    kind = "contest"
    rolls = (Purpose.CONTEST,)
    actor: Id
    target: Id


@record
class RollDice(Command):
    kind = "roll"
    rolls = (Purpose.ROLL,)
    dice: str

    def normalise(self, state: State) -> Self:
        dice = parse_dice(self.dice)
        if not dice.size:
            raise Refused(f"There is nothing to roll in '{self.dice}'.", "Try `roll 3d6`.")
        return attrs.evolve(self, dice=str(dice))


@record
class Fumble(Command):
    kind = "fumble"
    rolls = (Purpose.FUMBLE,)
    actor: Id
    text: str = ""
    prone: bool = False
    drop: str | None = None

    def normalise(self, state: State) -> Self:
        drop = self.drop and matching.match_item(state.characters[self.actor], self.drop)
        return attrs.evolve(self, drop=drop)
