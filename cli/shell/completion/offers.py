"""What may come next on a line. Click finds which parameter is being typed, and its metavar says what to offer."""

import copy
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem, ShellComplete

from cli import catalogue
from cli.click_ext import SETTINGS, spelling
from cli.grammar import verb_for
from cli.grammar.scanning import scan
from cli.shell.completion import metavars
from ledger import names
from ledger.commands import SUBJECT_OF
from ledger.errors import HeroError

if TYPE_CHECKING:
    from ledger.campaign import Campaign

Offers = list[Any]
"""Click's `CompletionItem`s, which are generic only in its later versions."""


def matching(typed: str, words: Iterable[str]) -> list[str]:
    """Those that start with what was typed or, failing that, those that a command would take it to mean."""
    known = dict.fromkeys(words)
    wanted = names.key(typed) + (" " if typed.endswith(" ") else "")
    return [word for word in known if names.key(word).startswith(wanted)] or names.candidates(spelling(typed), known)


def commands(typed: str) -> Offers:
    found = matching(typed, (name for task in catalogue.TASKS.values() for name in task))
    return [CompletionItem(name, help=catalogue.find(name).get_short_help_str(60)) for name in found]


def after(words: Sequence[str], typed: str, campaign: Callable[[], "Campaign"]) -> Offers:
    """The ways to finish the word `typed`, which follows `words`. The campaign is opened only if they depend on it."""
    if not words:
        return commands(typed)
    name = catalogue.known(words[0])
    if name is None:
        return []
    command = catalogue.find(name)
    if name in ("amend", "insert"):
        for end in range(2, len(words) + 1):
            if ref := scan(command, words[1:end]).arguments:
                return _revising(name, ref[0], words[end:], typed, campaign)
    return _within(command, words[1:], typed, campaign)


def _revising(name: str, ref: str, words: Sequence[str], typed: str, campaign: Callable[[], "Campaign"]) -> Offers:
    """After REF comes a command of the story or, for `amend`, options of the entry's own."""
    if name == "insert" or not [*words, typed][0].startswith("-"):
        found = after(words, typed, campaign)
        return found if words else [offer for offer in found if offer.value in SUBJECT_OF and offer.value != "init"]
    with suppress(HeroError, KeyError):  # an entry that came from a file has no grammar
        entry = campaign().find(ref)
        command = verb_for(entry.kind).for_click()
        command.params += [click.Option([f"--{who}", f"new_{who}"], metavar="NAME") for who in ("actor", "target")]
        if typed.startswith("-") or scan(command, words).waiting:
            return _within(command, [*entry.command.people()[:1], *words], typed, campaign)
    return []


def _within(command: click.Command, words: Sequence[str], typed: str, campaign: Callable[[], "Campaign"]) -> Offers:
    arguments = scan(command, words).arguments
    asked = metavars.Asked(command.name or "", arguments[0] if arguments else "", campaign)
    params = [copy.copy(param) for param in command.params]
    positional = [param for param in params if isinstance(param, click.Argument)]
    for param in params:
        if not isinstance(param.type, click.Choice | click.Path):
            could_be: Sequence[click.Parameter] = [param]
            if param in positional and param.nargs < 0 and len(arguments) > positional.index(param):
                could_be = positional[positional.index(param) :][::-1]  # after `mark NAME`, a condition or a name
            param.type = _Words([each.metavar or (each.name or "").upper() for each in could_be], asked)
    settings = SETTINGS | {"ignore_unknown_options": True}
    completer = ShellComplete(click.Command(command.name, params=params), settings, "hero", "")
    found = completer.get_completions([spelling(word) if word.startswith("--") else word for word in words], typed)
    if typed.startswith("--") and "=" in typed:  # click gives only what follows the sign
        return [CompletionItem(f"{typed.partition('=')[0]}={each.value}") for each in found if each.type == "plain"]
    return found


class _Words(click.ParamType):  # type: ignore[type-arg]  # generic only in later versions of click
    """Stands in for a parameter's type, to offer the words of these metavars."""

    name = "word"

    def __init__(self, shown: list[str], asked: metavars.Asked) -> None:
        self._metavars, self._asked = [metavar.strip("[].").partition("[")[0] for metavar in shown], asked

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> Offers:
        offers, asked = [], self._asked._replace(typed=incomplete)
        for metavar in self._metavars:
            is_list = metavar.endswith(",") or metavar == "LOCATIONS"
            head = incomplete[: incomplete.rfind(",") + 1] if is_list else ""
            words = (word for kind in metavar.rstrip(",").split("|") for word in metavars.words(kind, asked))
            offers += [CompletionItem(head + word) for word in matching(incomplete[len(head) :], words)]
        return offers
