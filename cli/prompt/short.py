"""Short forms: each becomes a line of the ordinary grammar before anything runs. Only the prompt knows them."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cli import catalogue
from cli.grammar.scanning import scan
from ledger import names
from ledger.errors import Malformed, Refused
from ledger.model.state import State


class Form(NamedTuple):
    verb: str
    usage: str = ""
    after_name: int | None = None  # how many arguments follow NAME; None if it takes no NAME
    rolls: tuple[str, ...] = ()  # the options that bare rolls fill, in order


FORMS = {
    "p": Form("phase", "[FACE]"),
    "a": Form("attack", "[NAME] TARGET [ROLL [DAMAGE [LOCATION]]]", 1, ("--roll", "--damage", "--location")),
    "r": Form("recover", "[NAME ...]", 0),
    "h": Form("hold", "[NAME ...]", 0),
    "s": Form("stand", "[NAME ...]", 0),
    "m": Form("move", "[NAME] DISTANCE", 1),
    "d": Form("dodge", "[NAME]", 0),
    "b": Form("block", "[NAME] ATTACKER [ROLL]", 1, ("--roll",)),
    "c": Form("check", "[NAME] SKILL [ROLL]", 1, ("--roll",)),
    "u": Form("undo"),
}
SIGNS = {"+": "--with", "@": "--called"}
"""In an attack, `+spark` and `@head`."""
ROLL = re.compile(r"[0-9][0-9,/]*")


class Parts(NamedTuple):
    form: Form
    arguments: list[str]
    options: list[str]

    @property
    def lacks_name(self) -> bool:
        return self.form.after_name is not None and len(self.arguments) <= self.form.after_name


def read(words: Sequence[str]) -> Parts | None:
    """The parts of a short form, or None if the line is not one."""
    found = re.fullmatch(r"([pm])([0-9].*)|(.)", words[0].lower())
    form = found and FORMS.get(found[1] or found[3])
    if not (found and form):
        return None
    given, options, _ = scan(catalogue.find(form.verb), [*filter(None, [found[2]]), *words[1:]])
    arguments, extra, unfilled = [], [], list(form.rolls)
    for word in given:
        if form.verb == "attack" and re.fullmatch(r"[-+][0-9]+", word):
            extra += ["--ocv", word]
        elif form.verb == "attack" and word[:1] in SIGNS:
            extra += [SIGNS[word[0]], word[1:]]
        elif unfilled and (ROLL.fullmatch(word) or unfilled == ["--location"]):
            extra += [unfilled.pop(0), word]
        else:
            arguments.append(word)
    return Parts(form, arguments, extra + options)


def expand(parts: Parts, state: State, up: Callable[[], str]) -> list[str]:
    """The ordinary line, with names in full. `up` gives the name of whoever is up, or refuses."""
    form, arguments, options = parts
    if form.after_name is None or {"--help", "-h"} & {*options, *arguments}:
        return [form.verb, *arguments, *options]
    if form.after_name and len(arguments) not in (form.after_name, form.after_name + 1):
        key = next(key for key, each in FORMS.items() if each is form)
        several = " Join several targets with commas: g1,g3." if form.verb == "attack" and len(arguments) > 2 else ""
        raise Malformed(f"`{key}` goes like `{key} {form.usage}`.", f"`help short` lists the short forms.{several}")
    named = [up(), *arguments] if parts.lacks_name else [*arguments]
    roster = [character.name for character in state.characters.values()]
    for at in range(1 if form.verb in ("move", "check") else len(named)):
        if len(found := names.candidates(named[at], roster)) == 1:
            named[at] = found[0]
    if parts.lacks_name and form.verb in ("attack", "block") and named[0] == named[1]:
        raise Refused(
            f"{named[0]} is up, and cannot {form.verb} themselves.",
            f"For someone else, give both names: `{form.verb[0]} NAME {arguments[0]}`.",
        )
    return [form.verb, *named, *options]
