"""Warnings of a sheet that the rules in force do not fully count."""

from ledger.engine.scene import Scene
from ledger.model.state import Character
from ledger.rules import defence


def warn_of_luck(scene: Scene, character: Character) -> None:
    levels, allowed = character.sheet.luck, defence.LUCK_LEVELS_ALLOWED
    if scene.rules.luck_limits and levels > allowed:
        scene.warn(f"Only {allowed} of {character.name}'s {levels} levels of Combat Luck count.")


def warn_of_speed(scene: Scene, character: Character) -> None:
    sides, spd = scene.rules.phase_die, character.sheet.SPD
    if scene.rules.turn_order == "die" and spd > sides:
        scene.warn(
            f"{character.name}'s SPD {spd} is above the d{sides}: `rules phase-die={min(spd, 20)}` would count it."
        )
