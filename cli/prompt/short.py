"""Short forms: each becomes a line of the ordinary grammar before anything runs. Only the prompt knows them."""

import re
from collections.abc import Sequence
from itertools import chain, cycle
from typing import NamedTuple

from cli import catalogue
from cli.grammar.scanning import scan
from cli.prompt import naming
from ledger import names
from ledger.engine.typed_dice import NOT_GIVEN
from ledger.errors import Malformed
from ledger.model.state import State
from ledger.rules.locations import LOCATIONS


class Form(NamedTuple):
    verb: str
    usage: str = ""
    after_name: int = 0  # how many arguments must follow NAME
    rolls: bool = False  # a bare roll is for --roll


FORMS = {
    "p": Form("phase", "[FACE]"),
    "a": Form("attack", "[NAME] TARGET [ROLL [DAMAGE [LOCATION]]]", 1, rolls=True),
    "r": Form("recover", "[NAME ...]"),
    "h": Form("hold", "[NAME ...]"),
    "s": Form("stand", "[NAME ...]"),
    "m": Form("move", "[NAME] DISTANCE", 1),
    "d": Form("dodge", "[NAME]"),
    "b": Form("block", "[NAME] ATTACKER [ROLL]", 1, rolls=True),
    "c": Form("check", "[NAME] SKILL [ROLL]", 1, rolls=True),
    "u": Form("undo"),
}
SIGNS = {"+": "--with", "@": "--called"}
"""In an attack, `+spark` and `@head`."""
ROLL = re.compile(r"[0-9][0-9,/]*")
_CALLED_ROLL = re.compile(r"hit|miss|dcv-?[0-9]+")
_CALLED_DAMAGE = re.compile(r"[0-9]+s(?:[0-9]+b)?|[0-9]+b")
_SHOTS = re.compile(r"x[0-9]+")


class Parts(NamedTuple):
    form: Form
    arguments: list[str]
    options: list[str]


def read(words: Sequence[str], state: State) -> Parts | None:
    """The parts of a short form, or None if the line is not one."""
    found = re.fullmatch(r"([pm])([0-9].*)|(.)", words[0].lower())
    form = found and FORMS.get(found[1] or found[3])
    if not (found and form):
        return None
    given, options, _ = scan(catalogue.find(form.verb), [*filter(None, [found[2]]), *words[1:]])
    if form.verb == "attack":
        arguments, extra = _attack(given, state)
    else:
        arguments = [word for word in given if not (form.rolls and ROLL.fullmatch(word))]
        extra = [each for word in given if word not in arguments for each in ("--roll", word)]
    return Parts(form, arguments, extra + options)


def _attack(given: Sequence[str], state: State) -> tuple[list[str], list[str]]:
    """Its arguments, and the options for its other words. While there is room for a name, a name is meant first."""
    arguments: list[str] = []
    options: list[str] = []
    results: list[str] = []
    for word in given:
        typed = word.lower()
        if re.fullmatch(r"[-+][0-9]+", word):
            options += ["--ocv", word]
        elif word[:1] in SIGNS:
            options += [SIGNS[word[0]], word[1:]]
        elif word[:1] == "!":
            options += ["--deadly", "--deadly-roll", word[1:]] if word[1:] else ["--deadly"]
        elif ROLL.fullmatch(word):
            results.append(word)
        elif len(arguments) < 2 and len(results) < 2 and naming.is_someone(word, state):
            arguments.append(word)
        elif _SHOTS.fullmatch(typed):
            options += ["--shots", word[1:]]
        elif (
            _flag_by_form(typed) != "--location" or len(results) > 1 or (results and names.candidates(word, LOCATIONS))
        ):
            results.append(typed)
        else:
            arguments.append(word)
    together = len(arguments) > 1 and naming.is_group(arguments[0], state)
    return arguments, _results(results, together=together) + options


def _results(words: Sequence[str], *, together: bool) -> list[str]:
    """A roll, then each hit's damage and location. A word whose form says what it is may skip what is before it.

    For a group, every plain roll is the next member's roll to hit.
    """
    options: list[str] = []
    slots = chain(["--roll"], cycle(["--damage", "--location"]))
    for word in words:
        flag = _flag_by_form(word)
        if together:
            options += _spelt_out(flag, word) if flag and len(words) == 1 else [flag or "--roll", word]
            continue
        if flag == "--roll" and options:
            raise Malformed(f"'{word}' comes too late.", "The roll comes first, then the damage and the location.")
        for slot in slots:
            if flag in (None, slot):
                options += _spelt_out(slot, word)
                break
            if slot != "--roll":
                options += [slot, NOT_GIVEN]
    return options


def _flag_by_form(word: str) -> str | None:
    if _CALLED_ROLL.fullmatch(word):
        return "--roll"
    if _CALLED_DAMAGE.fullmatch(word):
        return "--damage"
    return None if ROLL.fullmatch(word) or word in (NOT_GIVEN, "?") else "--location"


def _spelt_out(flag: str, word: str) -> list[str]:
    if word in ("hit", "miss"):
        return [f"--{word}"]
    return ["--hits-dcv", word.removeprefix("dcv")] if word.startswith("dcv") else [flag, word]


def expand(parts: Parts) -> list[str]:
    """The ordinary line, which may yet lack its NAME."""
    form, arguments, options = parts
    fits = not form.after_name or len(arguments) in (form.after_name, form.after_name + 1)
    if not (fits or {"--help", "-h"} & {*options, *arguments}):
        key = next(key for key, each in FORMS.items() if each is form)
        hint = "`help short` lists the short forms."
        if form.verb == "attack" and len(arguments) > 2:
            hint += " Join several targets with commas: g1,g3."
        raise Malformed(f"`{key}` goes like `{key} {form.usage}`.", hint)
    return [form.verb, *arguments, *options]
