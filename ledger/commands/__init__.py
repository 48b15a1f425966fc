"""The commands. A file holds one subject: a record of what each command declares, and the function that decides it."""

from functools import cache
from importlib import import_module

from ledger.engine.command import Command

_SUBJECTS = {
    "campaign": ("init", "rules", "terrain", "session", "note"),
    "roster": ("add", "copy", "set", "remove", "levels", "skill"),
    "bestiary": ("shelve", "spawn"),
    "objects": ("object",),
    "traits": ("trait",),
    "gear": ("weapon", "power", "reserve", "armour", "deadly-blow", "equip", "unequip", "reload", "discard"),
    "enlist": ("enlist",),
    "fights": ("fight", "join", "leave", "phase"),
    "attack": ("attack",),
    "ties": ("windup", "let-go"),
    "injuries": ("hurt", "fall", "heal", "stabilise", "adjust", "mark", "unmark"),
    "actions": ("recover", "hold", "stand", "move", "dive", "aim", "feint", "dodge", "block", "suppress", "act"),
    "powers": ("sustain", "release", "spend", "use", "presence"),
    "effects": ("effect", "lift", "escape", "breakout"),
    "checks": ("check", "contest", "roll", "fumble"),
    "time": ("rest", "wait", "travel"),
}
SUBJECT_OF = {kind: subject for subject, kinds in _SUBJECTS.items() for kind in kinds}
"""The closed table of stored command names. A subject is imported only when one of its commands is needed."""


@cache
def command_class(kind: str) -> type[Command]:
    subject = vars(import_module(f"{__name__}.{SUBJECT_OF[kind]}"))
    return next(cls for cls in subject.values() if isinstance(cls, type) and vars(cls).get("kind") == kind)
