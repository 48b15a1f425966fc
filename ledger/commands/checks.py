"""Skill checks, contests, plain rolls, and the outcomes of fumbles."""

from typing import Self

import attrs

from ledger import names
from ledger.commands.base import Command
from ledger.engine import items, skills, vitals
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.state import Character, Id, State
from ledger.rules import characters, defence, fumbles, gear, hitting
from ledger.rules.dice import THREE_DICE, parse_dice


def rolls(character: Character) -> dict[str, int]:
    """All that a character can be asked to check: their skills, then their characteristics."""
    known = {key: characters.characteristic_roll(getattr(character.sheet, key)) for key in characters.PRIMARY}
    return dict(character.skills) | {
        key: roll for key, roll in known.items() if gear.skill_roll(character, key) is None
    }


@record
class Check(Command):
    kind = "check"
    actor: Id
    skill: str
    mod: int = 0

    def normalise(self, state: State) -> Self:
        character = state.characters[self.actor]
        known, hint = rolls(character), f"`skill {character.name} {self.skill} 11` adds it."
        if names.key(self.skill) in ("per", "perception") and not names.candidates(self.skill, known):
            return attrs.evolve(self, skill="INT")
        return attrs.evolve(self, skill=names.match(self.skill, known, f"skill of {character.name}'s", hint))

    def decide(self, scene: Scene) -> None:
        character = scene[self.actor]
        known = {names.key(skill): (skill, roll) for skill, roll in rolls(character).items()}
        if names.key(self.skill) not in known:
            raise Refused(f"{character.name} has no {self.skill}.", "`skill` adds it.")
        vitals.require_alive(scene, character.id)
        skills.check(scene, character.id, hitting.terms(known[names.key(self.skill)], ("GM", self.mod)))


@record
class Contest(Command):
    kind = "contest"
    actor: Id
    target: Id

    def decide(self, scene: Scene) -> None:
        pair = scene[self.actor], scene[self.target]
        if self.actor == self.target:
            raise Refused("A contest takes two different characters.", "Try `contest Zosia Gobbo`.")
        scene.cup.vet("contest", THREE_DICE, 2)
        standings = []
        for index, character in enumerate(pair):
            vitals.require_alive(scene, character.id)
            needed = characters.characteristic_roll(character.sheet.DEX)
            roll = scene.roll("contest", THREE_DICE, character.id, index).total
            margin = needed - roll
            scene.emit(
                ev.Checked(character.id, "DEX", (("DEX", needed),), roll, margin, ("success", "failure")[margin < 0])
            )
            standings.append((margin, character.sheet.DEX))
        first, second = standings
        winner = None if first == second else self.actor if first > second else self.target
        scene.emit(ev.Contested((self.actor, self.target), (first[0], second[0]), winner, "DEX"))


@record
class RollDice(Command):
    kind = "roll"
    dice: str

    def normalise(self, state: State) -> Self:
        dice = parse_dice(self.dice)
        if not dice.size:
            raise Refused(f"There is nothing to roll in '{self.dice}'.", "Try `roll 3d6`.")
        return attrs.evolve(self, dice=str(dice))

    def decide(self, scene: Scene) -> None:
        scene.roll("roll", parse_dice(self.dice))


@record
class Fumble(Command):
    kind = "fumble"
    actor: Id
    text: str = ""
    prone: bool = False
    drop: str | None = None

    def normalise(self, state: State) -> Self:
        drop = self.drop and items.match_item(state.characters[self.actor], self.drop)
        return attrs.evolve(self, drop=drop)

    def decide(self, scene: Scene) -> None:
        character = scene[self.actor]
        text, prone, item = self.text, self.prone, self.drop and items.find_item(character, self.drop)
        if not character.fumbles:
            raise Refused(f"{character.name} has no open fumble.", "`note TEXT` records any other mishap.")
        drawn = not (text or prone or item)
        scene.cup.vet("fumble", fumbles.DICE)
        if drawn:
            column, fumbled = character.fumbles[0]
            mishap = fumbles.TABLE[column][scene.roll("fumble", fumbles.DICE, character.id).total]
            text, prone, item = mishap.text, mishap.prone, _lost(character, mishap, fumbled)
        scene.set(character.id, fumbles=character.fumbles[1:])
        vitals.mark(scene, character.id, ["prone"] * prone)
        if item:
            items.drop(scene, character.id, item)
        scene.emit(ev.FumbleResolved(character.id, text, item, drawn))


def _lost(character: Character, mishap: fumbles.Mishap, fumbled: str) -> str | None:
    if mishap.strap:
        return next((piece.name for piece in defence.in_use(character) if not piece.innate), None)
    held = [weapon.name for weapon in gear.equipped(character) if gear.can_be_dropped(weapon)]
    return fumbled if mishap.drops and fumbled in held else None
