"""What a GM is likely to have meant by a word that a command does not take. Each is refused, with the right hint."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from ledger import names
from ledger.errors import Malformed

_FULL_HEALING = "`adjust NAME --stun 999 --body 999` gives back all that was lost, and `rest 3d` heals over time."
_A_NIGHT = "A night's rest is `rest 8h`."
_OPTIONS = {
    "--nnd": "--no-defence",
    "--hka": "--killing",
    "--rka": "--killing --ranged",
    "--rapid-fire": "--as sweep",
    "--manoeuvre": "--as MANOEUVRE",
    "--maneuver": "--as MANOEUVRE",
}
"""Options that no command has, and what to give in their place. Each manoeuvre's name is one too."""
_KINDS_OF_DAMAGE = ("--killing", "--energy", "--stun-only", "--no-defence", "--piercing", "--penetrating")
_FOR_A_WEAPON = {
    "power": "A spell that does damage is a `weapon`",
    "attack": "The kind of damage belongs to the weapon",
}
_WORDS = {
    ("heal", "full"): _FULL_HEALING,
    ("heal", "all"): _FULL_HEALING,
    ("rest", "overnight"): _A_NIGHT,
    ("rest", "night"): _A_NIGHT,
    ("wait", "overnight"): _A_NIGHT,
}
"""By command. The word may have been typed as an argument or as an option."""
_MISSING = {
    ("armour", "pd"): "Give its PD, as in `armour NAME mail 5`. A shield has 0: `armour NAME shield 0 --dcv 2`."
}


def explained(command: click.Command, words: Sequence[str], error: click.UsageError) -> Malformed | None:
    """A better account than click's of a line that it could not read, if there is one."""
    name = command.name or ""
    if isinstance(error, click.NoSuchOption):
        hint = _for_an_option(command, error.option_name.lower())
        return Malformed(f"`{name}` has no option {error.option_name}.", hint) if hint else None
    if isinstance(error, click.MissingParameter):
        hint = _MISSING.get((name, error.param.name or "")) if error.param else None
    else:
        hint = next((_WORDS[name, word.lower()] for word in words if (name, word.lower()) in _WORDS), None)
    return Malformed(error.format_message(), hint) if hint else None


def _for_an_option(command: click.Command, flag: str) -> str | None:
    from ledger.rules.manoeuvres import MANOEUVRES

    name, own = command.name or "", {each for param in command.params for each in param.opts}
    meant = (_OPTIONS | {f"--{each}": f"--as {each}" for each in MANOEUVRES}).get(flag, flag).split()
    if meant[0] in own:
        return f"Give `{' '.join(word for word in meant if word in own or not word.startswith('--'))}`."
    if name in _FOR_A_WEAPON and meant[0] in _KINDS_OF_DAMAGE:
        return f"{_FOR_A_WEAPON[name]}: `weapon NAME ITEM DICE {' '.join(meant)}`."
    return _WORDS.get((name, flag.lstrip("-")))


def refuse_a_word_for_dice(command: click.Command, values: Mapping[str, Any]) -> None:
    """As in `heal Brand full`, which click can read."""
    word = str(values.get("dice")).lower()
    if hint := _WORDS.get((command.name or "", word)):
        raise Malformed(f"`{command.name}` takes dice, such as 3d6, and not '{word}'.", hint)


def refuse_a_bare_option(number: int, words: Sequence[str]) -> None:
    """As in `amend 51 arm`, or `amend 51 damage 5`. No command starts so."""
    from ledger.rules.locations import LOCATIONS

    if len(words) == 1 and words[0].isalpha() and names.candidates(words[0], LOCATIONS):
        raise Malformed(f"'{words[0]}' needs its option.", f"Give `amend {number} --location {words[0]}`.")
    if len(words) > 1 and words[0].lower() in ("damage", "location", "stun", "body", "target", "actor", "with"):
        raise Malformed(f"'{words[0]}' needs two dashes.", f"Give `amend {number} --{' '.join(words)}`.")
