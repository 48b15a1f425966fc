"""A character's own movement, whether by `move` or in the course of an attack or a dive."""

from fractions import Fraction

from ledger import names, numbers
from ledger.engine import vitals
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model.sheet import MODES
from ledger.model.state import Character, Id, Rules
from ledger.model.vocabulary import FLYING, GRABBED, PRONE, RESTRAINED
from ledger.numbers import Inches, up
from ledger.rules import travel
from ledger.rules.current import current

RUNNING, FLIGHT = "running", "flight"
_ALSO_CALLED = {"flying": FLIGHT, "fly": FLIGHT, "teleportation": "teleport", "jump": "leaping"}


def read_mode(typed: str | None) -> str | None:
    return typed and names.match(_ALSO_CALLED.get(typed.lower(), typed), MODES, "way to move")


def read_distance(typed: str) -> Fraction:
    if inches := numbers.inches(typed, "The distance"):
        return inches
    raise Refused("A move of no distance is no move.", "`hold` keeps the Phase for later.")


def half_move(mover: Character, mode: str | None, rules: Rules) -> Fraction:
    """It rounds up, to an inch or to a metre."""
    parts = 2 if rules.metric else 1
    return Fraction(up(Fraction(travel.move(current(mover), mode or RUNNING)) * parts, 2), parts)


def shown(scene: Scene, inches: Fraction | Inches) -> str:
    return numbers.distance(inches, metric=scene.rules.metric)


def require_loose(scene: Scene, who: Id) -> None:
    mover = scene[who]
    for condition in filter(mover.has, (GRABBED, RESTRAINED)):
        scene.waivable(f"{mover.name} is {condition} and cannot move.", f"`unmark {mover.name} {condition}` frees them")


def set_off(scene: Scene, who: Id, inches: Fraction, mode: str | None) -> None:
    """Check a move, and begin or end their flying. The caller emits the action."""
    mover = scene[who]
    require_loose(scene, who)
    if mode and not getattr(current(mover), mode):
        scene.waivable(f"{mover.name} has no {mode}.", f"`set {mover.name} {mode}=N` gives it")
    elif inches > (most := travel.move(current(mover), mode or RUNNING)):
        message = f"{mover.name} can move {shown(scene, most)} in a Phase, not {shown(scene, inches)}."
        faster = [each for each in MODES if travel.move(current(mover), each) >= inches]
        scene.waivable(message, f"Add --using {faster[0]}" if faster else "Move the rest in the next")
    if mode != FLIGHT:
        vitals.mark(scene, who, remove=[FLYING])
    elif mover.has(PRONE):
        scene.warn(f"{mover.name} is still prone, and so is not flying. `stand {mover.name}` comes first.")
    else:
        vitals.mark(scene, who, [FLYING])
