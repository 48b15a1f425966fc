"""The grammar of one writing command: reading its words into a typed command, and writing them out again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import attrs
import click

from cli.click_ext import SETTINGS, HeroCommand
from cli.grammar import quantities, shared
from cli.grammar.params import Param
from ledger.commands import command_class
from ledger.engine.command import ONE_PERSON, SEVERAL_PEOPLE
from ledger.errors import Malformed

if TYPE_CHECKING:
    from ledger.engine.command import Command

Rolls = dict[str, Sequence[str]]
"""Typed rolls, by purpose."""


@dataclass(frozen=True)
class Verb:
    name: str
    help: str
    example: str
    params: tuple[Param, ...]
    bare: str = ""  # the field for a word among the KEY=VALUE pairs that is not one

    def for_click(self, params: Sequence[click.Parameter] | None = None, *, correcting: bool = False) -> HeroCommand:
        own = [param.for_click() for param in self.params] if params is None else list(params)
        command = HeroCommand(
            self.name, params=own + shared.options(correcting=correcting), help=self.help, example=self.example
        )
        if self.name in quantities.HELP:
            command.help, command.spelt_out = f"{self.help}\n\n{quantities.HELP[self.name]}", quantities.spelt_out
        elif any(param.metavar == quantities.SPAN for param in self.params):
            command.spelt_out = quantities.spans_joined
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
            if param.is_roll or value == ():
                continue
            if param.shape == "pairs":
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
        for field in fields.keys() & {*ONE_PERSON, *SEVERAL_PEOPLE}:
            who = fields[field]
            fields[field] = names.get(who, who) if isinstance(who, str) else tuple(names.get(one, one) for one in who)
        arguments = [fields[self.bare]] if self.bare in fields else []
        options: list[str] = []
        for param in self.params:
            value = rolls.get(param.field) if param.is_roll else fields.get(param.field)
            if param.shape == "verdict":
                value = True if param.key in (value or ()) else None
            if value is None:
                continue
            written = (
                param.written(fields) if param.written else _WRITERS.get(param.shape, lambda one: [str(one)])(value)
            )
            if not param.flag:
                arguments += written
            else:
                options += [param.flag] if value is True else [word for each in written for word in (param.flag, each)]
        if any(word.startswith("-") for word in arguments):
            return [self.name, *options, "--", *arguments]
        return [self.name, *arguments, *options]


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
