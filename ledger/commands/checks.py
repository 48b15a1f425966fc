"""Skill checks, contests, plain rolls, and the outcomes of fumbles."""

from typing import Self

import attrs

from ledger import names
from ledger.engine import finding, items, skills, vitals
from ledger.engine.command import Command, decides
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import OPEN, PRONE, SHEET, ContestOf, Purpose, Verdict
from ledger.rules import characters, defence, fumbles, gear, hitting
from ledger.rules.current import current
from ledger.rules.dice import THREE_DICE, parse_dice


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
        drop = self.drop and finding.match_item(state.characters[self.actor], self.drop)
        return attrs.evolve(self, drop=drop)


@decides(Check)
def _check(scene: Scene, command: Check) -> None:
    character = scene[command.actor]
    known = {names.key(skill): (skill, roll, SHEET) for skill, roll in characters.rolls(character).items()}
    if names.key(command.skill) not in known:
        raise Refused(f"{character.name} has no {command.skill}.", "`skill` adds it.")
    vitals.require_alive(scene, character.id)
    skills.check(scene, character.id, hitting.terms(known[names.key(command.skill)], ("GM", command.mod, OPEN)))


@decides(Contest)
def _contest(scene: Scene, command: Contest) -> None:
    pair = scene[command.actor], scene[command.target]
    if command.actor == command.target:
        raise Refused("A contest takes two different characters.", "Try `contest Zosia Gobbo`.")
    scene.cup.vet(Purpose.CONTEST, THREE_DICE, 2)
    standings = []
    for index, character in enumerate(pair):
        vitals.require_alive(scene, character.id)
        needed = characters.characteristic_roll(current(character).DEX)
        roll = scene.roll(Purpose.CONTEST, THREE_DICE, character.id, index).total
        margin = needed - roll
        scene.emit(
            ev.Checked(
                character.id,
                "DEX",
                (("DEX", needed, SHEET),),
                roll,
                margin,
                Verdict.SUCCESS if margin >= 0 else Verdict.FAILURE,
            )
        )
        standings.append((margin, current(character).DEX))
    first, second = standings
    winner = None if first == second else command.actor if first > second else command.target
    scene.emit(ev.Contested((command.actor, command.target), (first[0], second[0]), winner, ContestOf.DEX))


@decides(RollDice)
def _roll_dice(scene: Scene, command: RollDice) -> None:
    scene.roll(Purpose.ROLL, parse_dice(command.dice))


@decides(Fumble)
def _fumble(scene: Scene, command: Fumble) -> None:
    character = scene[command.actor]
    text, prone, item = command.text, command.prone, command.drop and items.find_item(character, command.drop)
    if not character.fumbles:
        raise Refused(f"{character.name} has no open fumble.", "`note TEXT` records any other mishap.")
    drawn = not (text or prone or item)
    scene.cup.vet(Purpose.FUMBLE, fumbles.DICE)
    if drawn:
        column, fumbled = character.fumbles[0]
        mishap = fumbles.TABLE[column][scene.roll(Purpose.FUMBLE, fumbles.DICE, character.id).total]
        text, prone, item = mishap.text, mishap.prone, _lost(character, mishap, fumbled)
    scene.set(character.id, fumbles=character.fumbles[1:])
    if prone:
        vitals.mark(scene, character.id, [PRONE])
    if item:
        items.drop(scene, character.id, item)
    scene.emit(ev.FumbleResolved(character.id, text, item, drawn))


def _lost(character: Character, mishap: fumbles.Mishap, fumbled: str) -> str | None:
    if mishap.strap:
        return next((piece.name for piece in defence.in_use(character) if not piece.innate), None)
    held = [weapon.name for weapon in gear.equipped(character) if gear.can_be_dropped(weapon)]
    return fumbled if mishap.drops and fumbled in held else None
