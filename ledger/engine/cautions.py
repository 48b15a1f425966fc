"""Warnings of what was typed, on a sheet or as dice, and does not count."""

from ledger.engine.scene import Scene
from ledger.engine.typed_dice import SET_ASIDE
from ledger.model import events as ev
from ledger.model.state import Character
from ledger.model.vocabulary import Purpose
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


_SAID_ELSEWHERE = (Purpose.CRIT, Purpose.DEADLY, Purpose.ANATOMY, Purpose.PHASE)
_USING_A_DIE = (ev.Rolled, ev.Declared)
_TIME_PASSING = (ev.SegmentOpened, ev.FightMarked, ev.Rested, ev.Waited, ev.Travelled)
_WHY_UNUSED = {
    Purpose.MULTIPLIER: "only a killing attack's dice need one, and only where no location or rule sets it",
    Purpose.LOCATION: "the hit was called or general, or there was no such hit",
    Purpose.DAMAGE: "no hit called for those dice",
    Purpose.ARMOUR: "no piece of armour needed it. In a group, the nth is for the nth member",
    Purpose.BURN: "there was END enough",
    Purpose.IMPACT: "nobody was knocked into anything, which takes knockback and --impact",
}


def _is_a_hit(event: ev.Event) -> bool:
    return isinstance(event, ev.Struck | ev.Affected) or (isinstance(event, ev.Attacked) and event.hits > 0)


def warn_of_unused_dice(scene: Scene) -> None:
    """Not after a miss, nor for a critical's choice, nor for a Deadly Blow, which has its own warning."""
    if scene.cup.only_throws:
        return
    typed = [
        die for die in scene.cup.dice if die.typed and die.index != SET_ASIDE and die.purpose not in _SAID_ELSEWHERE
    ]
    if not typed:
        return
    used = {(event.purpose, event.index) for event in scene.events if isinstance(event, _USING_A_DIE)}
    unused = [die for die in typed if (die.purpose, die.index) not in used]
    if not unused:
        return
    hit = any(_is_a_hit(event) for event in scene.events)
    if not (hit or any(isinstance(event, _TIME_PASSING) for event in scene.events)):
        return
    for die in unused:
        why = _WHY_UNUSED.get(die.purpose, "nothing called for it") if hit else "no effect hurt anyone"
        if die.purpose == Purpose.DAMAGE and any(isinstance(each, ev.Struck) and each.maximum for each in scene.events):
            why = "a critical does its maximum"
        scene.warn(f"The {die.purpose} {die} was not used: {why}.")
