"""What each command does: a function for each, in a file named as the command's own in `ledger.commands`."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar

from ledger.commands import SUBJECT_OF
from ledger.commands.base import Command
from ledger.engine.scene import Scene

C = TypeVar("C", bound=Command)
_DECIDERS: dict[str, Callable[[Scene, Any], None]] = {}


def decides(cls: type[C]) -> Callable[[Callable[[Scene, C], None]], None]:
    """Declare the function that adds a command's events to a scene, or raises `Refused`."""
    return lambda decider: _DECIDERS.update({cls.kind: decider})


def play(scene: Scene, command: Command) -> None:
    if command.kind not in _DECIDERS:
        import_module(f"{__name__}.{SUBJECT_OF[command.kind]}")
    _DECIDERS[command.kind](scene, command)
