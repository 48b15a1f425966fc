"""Quantities that need no option, because their unit says what they are: `rest 8h`, `travel 30km road`."""

import re
from collections.abc import Sequence

import click

from cli.grammar.scanning import scan

HELP = {
    "rest": "`rest 8h` and `rest 3d` need no option.",
    "wait": "`wait 2h` and `wait 3d` need no option.",
    "travel": "`travel 30km road` needs no option.",
}
_NUMBER = r"([0-9]*\.?[0-9]+)"
_UNITS = {"--hours": f"{_NUMBER}(?:h|hrs?|hours?)", "--days": f"{_NUMBER}(?:d|days?)", "--km": f"{_NUMBER}km"}


def spelt_out(command: click.Command, words: Sequence[str]) -> list[str]:
    """The line with options in their place. A traveller may be called `3d`, so a line with `--km` is left as it is."""
    arguments, options, waiting = scan(command, words)
    travelling = command.name == "travel"
    if waiting or (travelling and not any(re.fullmatch(_UNITS["--km"], word.lower()) for word in arguments)):
        return list(words)
    if travelling and any(word.lower().partition("=")[0] == "--km" for word in options):
        return list(words)
    has_terrain = any(word.lower().partition("=")[0] == "--terrain" for word in options)
    rest, spelt = [], []
    for word in arguments:
        if option := _as_option(command, word):
            spelt += option
        elif spelt[-2:-1] == ["--km"] and not has_terrain:
            spelt += ["--terrain", word]
        else:
            rest.append(word)
    return [*spelt, *rest, *options] if spelt else list(words)


def _as_option(command: click.Command, word: str) -> list[str]:
    for flag, pattern in _UNITS.items():
        if (found := re.fullmatch(pattern, word.lower())) and any(flag in param.opts for param in command.params):
            return [flag, found[1]]
    return []
