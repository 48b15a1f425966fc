"""What each command does: a function for each, in a file named as the command's own in `ledger.commands`."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar

from ledger.commands import SUBJECT_OF
from ledger.commands.base import Command
from ledger.engine.scene import Scene

C = TypeVar("C", bound=Command)
Decider = Callable[[Scene, C], None]
_DECIDERS: dict[str, Decider[Any]] = {}


def decides(cls: type[C]) -> Callable[[Decider[C]], Decider[C]]:
    """Declare the function that adds a command's events to a scene, or raises `Refused`."""

    def register(decider: Decider[C]) -> Decider[C]:
        _DECIDERS[cls.kind] = decider
        return decider

    return register


def play(scene: Scene, command: Command) -> None:
    if command.kind not in _DECIDERS:
        import_module(f"{__name__}.{SUBJECT_OF[command.kind]}")
    scene.reaches_bestiary = command.sets_up
    _DECIDERS[command.kind](scene, command)
