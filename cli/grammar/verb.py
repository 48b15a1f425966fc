"""The grammar of one writing command: reading its words into a typed command, and writing them out again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import attrs
import click

from cli.click_ext import SETTINGS, HeroCommand
from cli.grammar import shared
from cli.grammar.params import Param
from cli.grammar.words import in_order, scan
from ledger import numbers
from ledger.commands import command_class
from ledger.engine.command import ONE_PERSON, SEVERAL_PEOPLE
from ledger.errors import Malformed

if TYPE_CHECKING:
    from ledger.engine.command import Command

Rolls = dict[str, Sequence[str]]
"""Typed rolls, by purpose."""
WordsOfParam = tuple[Param, list[str] | None]
"""An argument or an option, and its values as they are typed, if the command has it."""


class Verb:
    def __init__(self, name: str, help: str, example: str, params: tuple[Param, ...], bare: str = "") -> None:
        """`bare` is the field for a word among the KEY=VALUE pairs that is not one."""
        self.name, self.help, self.example, self.params, self.bare = name, help, example, params, bare

    def for_click(self, params: Sequence[click.Parameter] | None = None, *, correcting: bool = False) -> HeroCommand:
        own = [param.for_click() for param in self.params] if params is None else list(params)
        command = HeroCommand(
            self.name, params=own + shared.options(correcting=correcting), help=self.help, example=self.example
        )
        if self.name in HELP:
            command.help, command.spelt_out = f"{self.help}\n\n{HELP[self.name]}", spelt_out
        elif any(param.metavar == SPAN for param in self.params):
            command.spelt_out = spans_joined
        return command

    def parse(self, words: Sequence[str], params: Sequence[click.Parameter] | None = None) -> dict[str, Any]:
        """Click's values for the words that follow this command inside a correction."""
        command = self.for_click(params, correcting=True)
        return command.make_context(f"hero {self.name}", list(words), **SETTINGS).params

    @cached_property
    def _by_key(self) -> dict[str, Param]:
        return {param.key: param for param in self.params}

    def _given(self, values: Mapping[str, Any]) -> Iterator[tuple[Param, Any]]:
        for key, param in self._by_key.items():
            if (value := values.get(key)) is not None and value is not False:
                yield param, value

    def fields(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The command's fields that were given."""
        found: dict[str, Any] = {}
        for param, value in self._given(values):
            if value == () or (param.is_roll and not param.reads):
                continue
            if param.reads:
                found |= param.reads(value)
            elif param.shape == "pairs":
                found |= self._pairs(param.field, value)
            else:
                found[param.field] = _READERS.get(param.shape, lambda same: same)(value)
        return found

    def _pairs(self, field: str, words: Sequence[str]) -> dict[str, Any]:
        found: dict[str, Any] = {field: {}}
        for word in words:
            key, sign, value = word.partition("=")
            if key and value and key.lower() not in map(str.lower, found[field]):
                found[field][key] = value
            elif self.bare and not sign and self.bare not in found:
                found[self.bare] = word
            else:
                problem = f"{key} is given twice." if key and value else f"'{word}' is not KEY=VALUE."
                raise Malformed(problem, f"It goes like `hero {self.example}`; put quotes round a name with spaces.")
        return found

    def rolls(self, values: Mapping[str, Any]) -> Rolls:
        given: Rolls = {}
        for param, value in self._given(values):
            if param.is_roll:
                texts = (param.key,) if value is True else (value,) if isinstance(value, str) else value
                given[param.field] = (*given.get(param.field, ()), *texts)
        return given

    def build(self, fields: Mapping[str, Any]) -> "Command":
        """A command from flat fields, some of which may belong to a record inside it."""
        built: Command = _nest(command_class(self.name), fields)
        return built

    def words(self, command: "Command", names: Mapping[str, str], rolls: Rolls) -> list[str]:
        """The command as the GM would type it. `names` has the name for each id."""
        fields = flatten(command)
        arguments = [fields[self.bare]] if self.bare in fields else []
        options: list[str] = []
        for param, written in self._written(fields, names, rolls):
            if written is None:
                continue
            if not param.flag:
                arguments += written
            elif param.shape in ("flag", "verdict"):
                options.append(param.flag)
            else:
                options += [word for each in written for word in (param.flag, each)]
        return [self.name, *in_order(arguments, options)]

    def words_by_param(self, command: "Command", names: Mapping[str, str], rolls: Rolls) -> "Iterator[WordsOfParam]":
        return self._written(flatten(command), names, rolls)

    def _written(self, fields: dict[str, Any], names: Mapping[str, str], rolls: Rolls) -> "Iterator[WordsOfParam]":
        for field in fields.keys() & {*ONE_PERSON, *SEVERAL_PEOPLE}:
            who = fields[field]
            fields[field] = names.get(who, who) if isinstance(who, str) else tuple(names.get(one, one) for one in who)
        for param in self.params:
            value = rolls.get(param.field) if param.is_roll else fields.get(param.field)
            if param.shape == "verdict":
                value = True if param.key in (value or ()) else None
            if param.written and (value is None) == param.is_roll:  # a roll's own dice say it all
                yield param, param.written(fields)
            else:
                yield param, None if value is None else _WRITERS.get(param.shape, lambda one: [str(one)])(value)


_READERS: dict[str, Any] = {
    "group": lambda word: (word,),
    "words": " ".join,
    "list": lambda text: tuple(part for part in text.split(",") if part.strip()),
}
_WRITERS: dict[str, Any] = {
    **dict.fromkeys(("names", "die", "dice"), list),
    **dict.fromkeys(("group", "list"), lambda parts: [",".join(parts)]),
    "pairs": lambda values: [f"{key}={value}" for key, value in values.items()],
}


def _nest(cls: Any, fields: Mapping[str, Any]) -> Any:
    own, inner = _parts(cls)
    values = {name: value for name, value in fields.items() if name in own}
    return cls(**values, **{name: _nest(record, fields) for name, record in inner.items()})


@cache
def _parts(cls: Any) -> tuple[set[str], dict[str, Any]]:
    """The names of a record's plain fields, and the records inside it."""
    inner = {field.name: field.type for field in attrs.fields(cls) if attrs.has(field.type)}
    return {field.name for field in attrs.fields(cls)} - inner.keys(), inner


def flatten(value: Any) -> dict[str, Any]:
    """A command's fields that are not at their defaults, with those of any record inside it."""
    flat: dict[str, Any] = {}
    for field in attrs.fields(type(value)):
        held = getattr(value, field.name)
        if attrs.has(type(held)):
            flat |= flatten(held)
        elif held != field.default:
            flat[field.name] = held
    return flat


def table(*verbs: Verb) -> dict[str, Verb]:
    return {verb.name: verb for verb in verbs}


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
    if travelling and re.search(rf"(?i)\b{_NUMBER} ?mi(les?)?\b", " ".join(arguments)):
        raise Malformed("A journey is measured in kilometres.", "A mile is 1.6 km. It goes like `travel 16km road`.")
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
