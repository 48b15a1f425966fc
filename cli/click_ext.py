"""How our commands differ from click's own: forgiving spelling, an example in each `--help`, shared options."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import click

from cli import guesses
from cli.results import Dialogue, Outcome
from ledger.errors import Malformed
from ledger.numbers import plain_signs

Function = TypeVar("Function", bound=Callable[..., Any])
_BRITISH = (("armor", "armour"), ("stabilize", "stabilise"), ("defense", "defence"), ("_", "-"))
_NOT_AN_OPTION = "\0"
_DASHES = tuple("-‐‑‒–—−")
_NOT_TEXT = "[\ud800-\udfff]"  # what Python makes of bytes that it cannot read


@lru_cache
def spelling(word: str) -> str:
    word = word.lower()
    for other, ours in _BRITISH:
        word = word.replace(other, ours)
    return word


SETTINGS: dict[str, Any] = {"token_normalize_func": spelling, "help_option_names": ["--help", "-h"]}


class Integer(click.ParamType):  # type: ignore[type-arg]  # generic only in later versions of click
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = plain_signs(str(value).removeprefix(_NOT_AN_OPTION))
        if param and param.name == "roll":  # a sheet writes a skill's roll as 11-
            text = text.removesuffix("-")
        if not re.fullmatch(r"[+-]?[0-9]{1,15}", text):
            self.fail(f"'{text}' is not a whole number.", param, ctx)
        return int(text)


INTEGER = Integer()
file_name = partial(click.Path, path_type=Path, readable=False)


class Shared(click.Option):
    """An option of every writing command. `--help` names these on one line."""


class HelpWanted(Exception):
    """`--help` or `--version` was given. Like any other answer, it is left for a face to show."""

    def __init__(self, text: str) -> None:
        self.text = text


def answering(flags: list[str], answer: Callable[[click.Context], str], help: str) -> click.Option:
    """A flag that is answered in place of running the command."""

    def give(ctx: click.Context, param: click.Parameter, given: bool) -> None:
        if given and not ctx.resilient_parsing:
            raise HelpWanted(answer(ctx))

    return click.Option(flags, is_flag=True, is_eager=True, expose_value=False, callback=give, help=help)


_HELP = answering(SETTINGS["help_option_names"], click.Context.get_help, "Show this message and exit.")


class Strict(click.Command):
    """Refuses what click would misread in silence: an option given two values, and an argument that is not text."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        rest = super().parse_args(ctx, list(args))
        if ctx.resilient_parsing:
            return rest
        flags = [spelling(word.partition("=")[0]) for word in args if word.startswith("-")]
        if len(set(flags)) < len(flags) or not all(flag.startswith("--") for flag in flags):
            self._refuse_repeats(ctx, args)
        if not "".join(args).isascii():
            self._refuse_unreadable(ctx)
        return rest

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        return _HELP if ctx.help_option_names else None

    @cached_property
    def _gathering(self) -> click.Command:
        """This command, but keeping every value of every option."""
        params = [copy(param) for param in self.params]
        for param in filter(_takes_one_value, params):
            param.multiple = True
        return click.Command(self.name, params=params)

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        given = self._gathering.make_parser(ctx).parse_args(list(args))[0]
        for param in filter(_takes_one_value, self.params):
            words = given.get(param.name or "")
            if isinstance(words, list) and len(words) > 1:
                values = [param.type.convert(word, param, ctx) for word in words]
                if len(set(values)) > 1:
                    raise given_twice(param.opts[-1], *list(dict.fromkeys(map(_unmasked, words)))[:2])

    def _refuse_unreadable(self, ctx: click.Context) -> None:
        """A file's name may be any bytes."""
        for param in self.params:
            value = ctx.params.get(param.name or "")
            for word in value if isinstance(value, tuple) else (value,):
                if isinstance(word, str) and re.search(_NOT_TEXT, word) and not isinstance(param.type, click.Path):
                    shown = re.sub(_NOT_TEXT, "?", _unmasked(word)[:60])
                    raise Malformed(f"'{shown}' is not valid text.", "Set the terminal or the script to UTF-8.")


def _takes_one_value(param: click.Parameter) -> bool:
    return isinstance(param, click.Option) and not (param.is_flag or param.multiple)


def given_twice(flag: str, first: str, second: str) -> Malformed:
    return Malformed(f"{flag} is given twice, as '{first[:40]}' and as '{second[:40]}'.", "Give it once.")


class HeroCommand(Strict):
    def __init__(self, *args: Any, example: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.example = example
        self.spelt_out: Callable[[click.Command, list[str]], list[str]] | None = None  # `8h` as `--hours 8`
        self.needs_no_defaults = False  # its function can do without the values of options that are not given
        self._narrowed: dict[frozenset[str], HeroCommand] = {}
        self._script_parser: Any = None

    def narrowed_to(self, words: Sequence[str]) -> "HeroCommand":
        """This command with only the options that these words could give. Click's cost is by the option."""
        flags = frozenset(word for word in words if word.startswith(_DASHES) and not word[1:2].isdigit())
        if not self.needs_no_defaults or self.spelt_out:
            return self
        if flags not in self._narrowed:
            if not flags <= {flag for param in self.params for flag in param.opts}:
                return self
            narrow = self._narrowed[flags] = copy(self)
            narrow._script_parser = None
            narrow.params = [
                each
                for each in self.params
                if each.required or not isinstance(each, click.Option) or flags & set(each.opts)
            ]
        return self._narrowed[flags]

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        """A session file's lines have no --help to add, and click would check each twice for duplicate options."""
        return super().get_params(ctx) if ctx.help_option_names else self.params

    def make_parser(self, ctx: click.Context) -> Any:
        """One serves all the lines of a session file."""
        if ctx.help_option_names:
            return super().make_parser(ctx)
        self._script_parser = self._script_parser or super().make_parser(ctx)
        self._script_parser.ctx = ctx
        return self._script_parser

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if self.spelt_out:
            args = self.spelt_out(self, args)
        try:
            rest = super().parse_args(ctx, [self._mend(word) for word in args])
        except click.UsageError as error:
            raise guesses.explained(self, args, error) or error from None
        ctx.params = {name: _unmasked(value) for name, value in ctx.params.items()}
        if not ctx.resilient_parsing:
            guesses.refuse_a_word_for_dice(self, ctx.params)
        return rest

    def _mend(self, word: str) -> str:
        """Keep `-3` from being read as an option, and undo a word processor's `—roll`."""
        if word.startswith("--") or not word.startswith(_DASHES):
            return word
        if re.match(r"-\.?[0-9]", word):
            return _NOT_AN_OPTION + word
        if dashed := re.fullmatch(r"[-‐‑‒–—−]{1,2}([A-Za-z][-A-Za-z]+)(=.*)?", word):
            option = f"--{spelling(dashed[1])}"
            if any(option in param.opts for param in self.params):
                return option + (dashed[2] or "")
        return word

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        own = [param.get_help_record(ctx) for param in self.params if type(param) is click.Option]
        if any(own):
            with formatter.section("Options"):
                formatter.write_dl([record for record in own if record])
        if shared := [param.opts[0] for param in self.params if isinstance(param, Shared) and not param.hidden]:
            formatter.write_paragraph()
            formatter.write_text(f"Also {', '.join(shared)}: see `hero --help`.")

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(f"\nExample:\n  hero {self.example}\n")


def _unmasked(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_unmasked, value))
    return value.removeprefix(_NOT_AN_OPTION) if isinstance(value, str) else value


def command(name: str, example: str, **settings: Any) -> Callable[[Callable[..., Outcome | Dialogue]], click.Command]:
    """Declare a command. Its function takes the `CommandContext`, then its options, `as_json` among them."""

    def declare(function: Callable[..., Outcome | Dialogue]) -> click.Command:
        made = click.command(name, cls=HeroCommand, example=example, context_settings=settings)(
            click.pass_obj(function)
        )
        if not any(param.name == "as_json" for param in made.params):
            made.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON value."))
        return made

    return declare


def scoped(function: Function) -> Function:
    """`--session` and `--fight`, for `CommandContext.stretch`."""
    function = click.option("--fight", type=INTEGER, metavar="N", help="Only this fight.")(function)
    return click.option("--session", type=INTEGER, metavar="N", help="Only this game session.")(function)
