"""Short forms: each becomes a line of the ordinary grammar before anything runs. Only the prompt knows them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cli import catalogue
from cli.grammar.scanning import scan
from ledger.errors import Malformed


class Form(NamedTuple):
    verb: str
    usage: str = ""
    after_name: int = 0  # how many arguments must follow NAME
    rolls: tuple[str, ...] = ()  # the options that bare rolls fill, in order


FORMS = {
    "p": Form("phase", "[FACE]"),
    "a": Form("attack", "[NAME] TARGET [ROLL [DAMAGE [LOCATION]]]", 1, ("--roll", "--damage", "--location")),
    "r": Form("recover", "[NAME ...]"),
    "h": Form("hold", "[NAME ...]"),
    "s": Form("stand", "[NAME ...]"),
    "m": Form("move", "[NAME] DISTANCE", 1),
    "d": Form("dodge", "[NAME]"),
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
