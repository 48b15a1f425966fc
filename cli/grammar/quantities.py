"""Quantities that need no option, because their unit says what they are: `rest 8h`, `travel 30km road`."""

import re
from collections.abc import Sequence

import click

from cli.grammar.words import scan
from ledger import numbers

HELP = {
    "rest": "`rest 8h` and `rest 3d` need no option.",
    "wait": "`wait 10min`, `wait 2h` and `wait 3d` need no option.",
    "travel": "`travel 30km road` needs no option.",
}
SPAN = "SPAN"
"""The metavar of an option that takes a number and a unit of time."""
_NUMBER = r"([0-9]*\.?[0-9]+)"
_UNITS = {"--hours": f"{_NUMBER}(?:h|hrs?|hours?)", "--days": f"{_NUMBER}(?:d|days?)", "--km": f"{_NUMBER}km"}
_MINUTES = f"{_NUMBER}(?:mins?|minutes?)"


def spelt_out(command: click.Command, words: Sequence[str]) -> list[str]:
    """The line with options in their place. A traveller may be called `3d`, so a line with `--km` is left as it is."""
    arguments, options, waiting = scan(command, words)
    travelling = command.name == "travel"
    arguments = _units_joined(arguments)
    if waiting or (travelling and not any(re.fullmatch(_UNITS["--km"], word.lower()) for word in arguments)):
        return list(words)
    if travelling and any(word.lower().partition("=")[0] == "--km" for word in options):
        return list(words)
    has_terrain = any(word.lower().partition("=")[0] == "--terrain" for word in options)
    arguments, spelt = (arguments, []) if travelling else _minutes_taken(arguments)
    rest = []
    for word in arguments:
        if option := _as_option(command, word):
            spelt += option
        elif spelt[-2:-1] == ["--km"] and not has_terrain:
            spelt += ["--terrain", word]
        else:
            rest.append(word)
    return [*spelt, *rest, *options] if spelt else list(words)


def _units_joined(words: Sequence[str]) -> list[str]:
    """`30 km` is `30km`."""
    joined: list[str] = []
    for word in words:
        follows_a_number = joined and word.isalpha() and re.fullmatch(_NUMBER, joined[-1])
        if follows_a_number and any(re.fullmatch(each, f"1{word.lower()}") for each in (*_UNITS.values(), _MINUTES)):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _minutes_taken(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The other words, and the option for any minutes, with the hours added in: `1h 30min` is `--hours 90min`."""
    rest, total = list(words), []
    for pattern, size in ((_MINUTES, 1), (_UNITS["--hours"], 60)):
        if found := next(filter(None, (re.fullmatch(pattern, word, re.IGNORECASE) for word in rest)), None):
            rest.remove(found[0])
            total.append(size * numbers.amount(found[1], "A time"))
        elif not total:
            return rest, []
    return rest, ["--hours", f"{numbers.decimal(sum(total))}min"]


def spans_joined(command: click.Command, words: Sequence[str]) -> list[str]:
    """`--for 3 turns` is `--for 3turns`."""
    from ledger.rules.effects import is_unit

    flags = "|".join(flag for param in command.params if param.metavar == SPAN for flag in param.opts)
    joined: list[str] = []
    for word in words:
        endings = (" ".join(joined[-1:]), " ".join(joined[-2:]))
        if any(re.fullmatch(f"(?:{flags})[ =]{_NUMBER}", each.lower()) for each in endings) and is_unit(word):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _as_option(command: click.Command, word: str) -> list[str]:
    for flag, pattern in _UNITS.items():
        if (found := re.fullmatch(pattern, word.lower())) and any(flag in param.opts for param in command.params):
            return [flag, found[1]]
    return []
