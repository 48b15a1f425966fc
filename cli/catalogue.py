"""Every command, by task. Each is imported only when it is called for."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

import click

from cli.click_ext import spelling
from ledger import names
from ledger.errors import Malformed

# Each task lists its modules, and each module its commands. Those in `cli.grammar` append a story entry.
_TASKS = {
    "Setting up": {
        "commands.starting": "init rules add",
        "grammar.setup": "copy set remove weapon armour levels skill deadly-blow equip unequip reload discard terrain "
        "object shelve spawn",
    },
    "Playing": {
        "web": "open",
        "prompt": "play",
        "grammar.play": "session fight join leave phase attack windup let-go hurt fall recover hold stand move aim "
        "feint dodge block dive contest suppress act sustain release spend check roll fumble stabilise heal mark "
        "unmark adjust rest wait travel note",
        "commands.run": "run",
    },
    "Magic and monsters": {"grammar.magic": "power reserve trait effect lift use escape breakout presence"},
    "Fixing mistakes": {"commands.correcting": "undo redo retract reinstate amend insert flags accept"},
    "Looking": {
        "commands.status": "status sheet bestiary healing",
        "commands.log": "log",
        "commands.history": "explain history sessions fights recap",
        "commands.replay": "replay demo",
        "commands.table": "table",
        "web": "serve",
    },
    "Analysing": {
        "commands.stats": "stats sql",
        "commands.odds": "odds",
        "commands.whatif": "whatif",
        "commands.simulate": "simulate",
        "commands.report": "report",
    },
    "Keeping it safe": {
        "commands.audit": "receipt verify rebuild",
        "commands.export": "export",
        "commands.files": "import backup restore",
    },
    "Your shell": {"shell.completion": "completion"},
}
TASKS = {task: " ".join(modules.values()).split() for task, modules in _TASKS.items()}
FIRST = ("init", "add", "weapon", "armour", "fight", "phase", "attack", "status", "undo", "play")
"""All that a new GM needs, in the order of needing them."""
_HOMES = {name: module for modules in _TASKS.values() for module, held in modules.items() for name in held.split()}
WRITING = frozenset(
    [name for name, module in _HOMES.items() if module.startswith("grammar.")]
    + [name for name in ("rules", "add", *TASKS["Fixing mistakes"]) if name != "flags"]
)
"""The commands that append an entry to a campaign that exists, and so may stand in a session file."""
_CASTING = "Give `use NAME POWER TARGET` for an Aid or a Healing, and `attack NAME TARGET --with SPELL` for any other."
_MEANT = {
    "sleep": "A night's rest is `rest 8h`, and `mark NAME asleep` puts someone to sleep.",
    "camp": "A night's rest is `rest 8h`.",
    "cast": _CASTING,
    "spell": f"`weapon` defines a spell that does damage, and `power` any other. {_CASTING}",
    "sweep": "Give `attack NAME TARGET TARGET --as sweep`.",
    "haymaker": "`windup NAME TARGET` begins one, and `attack NAME TARGET --as haymaker` lands it.",
    "push": "Give `attack NAME TARGET --push N` for more damage, or `--as shove` to move them.",
    "fly": "Give `move NAME DISTANCE --using flight`.",
    "break": "`escape NAME` breaks out of an Entangle or a grab, and `breakout NAME` out of a mental power.",
    "poison": "Give `effect NAME poison --hurts 2d6 --no-defence --doses 3`, and --does-body if it can kill.",
    "xp": "Give `set NAME xp+=3`. NAME may be a side, such as `party`.",
    "start": "Give `fight start` or `session start`.",
    "end": "Give `fight end` or `session end`.",
    "rename": "Give `set NAME name=NEW`.",
    "delete": "`remove NAME` takes away a character, `discard NAME ITEM` an item, and `retract REF` an entry.",
    "damage": "Give `hurt NAME DICE`, or `adjust NAME --stun -5`.",
    "help": "Give `hero --help`, or `hero COMMAND --help`.",
}


def known(typed: str) -> str | None:
    """A command's proper name, if it is one."""
    return spelling(typed) if spelling(typed) in _HOMES else None


def find(typed: str) -> click.Command:
    name = known(typed)
    if name is None:
        raise unknown(typed, "`hero --help` lists them.")
    return _load(name)


def unknown(typed: str, otherwise: str, also: Iterable[str] = ()) -> Malformed:
    from ledger.rules.manoeuvres import MANOEUVRES

    meant = {name: f"Give `attack NAME TARGET --as {name}`." for name in MANOEUVRES} | _MEANT
    hint = meant.get(typed.lower()) or names.suggest(typed, [*also, *_HOMES], otherwise)
    return Malformed(f"There is no command called '{names.clean_text(typed[:80])}'.", hint)


@cache
def _load(name: str) -> click.Command:
    if _HOMES[name].startswith("grammar."):
        made: click.Command = import_module("cli.commands.writing").command_for(name)
        return made
    module = import_module(f"cli.{_HOMES[name]}")
    return next(each for each in vars(module).values() if isinstance(each, click.Command) and each.name == name)
