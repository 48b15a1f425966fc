"""What may come next on a line. A parameter's metavar says what kind of word it takes."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import click

from cli import catalogue
from cli.click_ext import spelling
from cli.completion import vocabulary
from ledger import names
from ledger.errors import HeroError
from ledger.model.state import State

if TYPE_CHECKING:
    from ledger.campaign import Campaign

_LABELS_REACH = 200


class Offer(NamedTuple):
    word: str
    about: str = ""


FILES = Offer("", "a file")
"""Stands for the names of files, which a shell knows best how to list."""


class Lookup:
    """The campaign, opened only if a word depends on it. One that cannot be read offers nothing of its own."""

    def __init__(self, campaign: Callable[[], "Campaign"]) -> None:
        self._open = campaign

    @cached_property
    def campaign(self) -> "Campaign":
        return self._open()

    def close(self) -> None:
        if "campaign" in vars(self):
            self.campaign.close()

    @cached_property
    def state(self) -> State:
        with suppress(HeroError):
            return self.campaign.state
        return State()

    def labels(self) -> list[str]:
        from ledger.story import order

        with suppress(HeroError):
            recent = order.entries_backward(self.campaign.journal, self.campaign.position.head)
            return [entry.label for entry in islice(recent, _LABELS_REACH) if entry.label]
        return []


class Scan(NamedTuple):
    arguments: list[str]
    options: list[str]  # with their values
    waiting: click.Option | None  # the last word, if it is an option that still needs its value


def _option(command: click.Command, word: str) -> click.Option | None:
    flag = spelling(word)
    return next((each for each in command.params if isinstance(each, click.Option) and flag in each.opts), None)


def scan(command: click.Command, words: Iterable[str]) -> Scan:
    """Sort the words that follow a command. Unlike parsing, this takes a line that is unfinished or wrong."""
    arguments, options, waiting = [], [], None
    for word in words:
        option = _option(command, word)
        if waiting or option or word.startswith("--"):
            options.append(word)
            waiting = option if option and not (waiting or option.is_flag) else None
        else:
            arguments.append(word)
    return Scan(arguments, options, waiting)


def matching(typed: str, offers: Iterable[Offer]) -> list[Offer]:
    """Those that start with what was typed or, failing that, those that a command would take it to mean."""
    known = {offer.word: offer for offer in offers}
    wanted = names.key(typed) + " " * typed.endswith(" ")
    found = [word for word in known if names.key(word).startswith(wanted)]
    return [known[word] for word in found or names.candidates(spelling(typed), known)]


def commands(typed: str) -> list[Offer]:
    found = matching(typed, (Offer(name) for task in catalogue.TASKS.values() for name in task))
    return [Offer(name, catalogue.find(name).get_short_help_str(60)) for name, _ in found]


def after(words: Sequence[str], typed: str, lookup: Lookup) -> list[Offer]:
    """The ways to finish the word `typed`, which follows `words` on a line without `hero`."""
    if not words:
        return commands(typed)
    name = catalogue.known(words[0])
    if name is None:
        return []
    command = catalogue.find(name)
    if name in ("amend", "insert"):
        for end in range(2, len(words) + 1):
            if ref := scan(command, words[1:end]).arguments:
                return _revising(name, ref[0], words[end:], typed, lookup)
    return within(command, words[1:], typed, lookup)


def _revising(name: str, ref: str, words: Sequence[str], typed: str, lookup: Lookup) -> list[Offer]:
    """After REF comes a command of the story or, for `amend`, options of the entry's own."""
    from cli.grammar import verb_for
    from ledger.commands import SUBJECT_OF

    if name == "insert" or not [*words, typed][0].startswith("-"):
        found = after(words, typed, lookup)
        return found if words else [offer for offer in found if offer.word in SUBJECT_OF and offer.word != "init"]
    with suppress(HeroError, KeyError):  # an entry that came from a file has no grammar
        entry = lookup.campaign.find(ref)
        command = verb_for(entry.kind).for_click()
        command.params += [click.Option([flag], metavar="NAME") for flag in ("--actor", "--target")]
        if typed.startswith("-") or scan(command, words).waiting:
            return within(command, [*entry.command.people()[:1], *words], typed, lookup)
    return []


def within(command: click.Command, words: Sequence[str], typed: str, lookup: Lookup) -> list[Offer]:
    arguments, _, waiting = scan(command, words)
    flag, sign, value = typed.partition("=")
    if waiting:
        params: list[click.Parameter] = [waiting]
    elif sign and (joined := _option(command, flag)):
        found = within(command, [*words, flag], value, lookup) if not joined.is_flag else []
        return [Offer(f"{flag}={word}", about) for word, about in found if word]
    elif typed.startswith("-"):
        return _flags(command, typed)
    else:
        params = _positional(command, len(arguments))
        if not params:
            return _flags(command, typed)
    if any(isinstance(param.type, click.Path) for param in params):
        return [FILES]
    return [offer for param in params for offer in _values(command, param, "".join(arguments[:1]), typed, lookup)]


def _flags(command: click.Command, typed: str) -> list[Offer]:
    options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    found = [Offer(max(each.opts, key=len), each.help or "") for each in options] + [Offer("--help", "Explain it.")]
    return [offer for offer in found if offer.word.startswith(typed.lower())]


def _positional(command: click.Command, given: int) -> list[click.Parameter]:
    """The arguments that the next word could be. After `mark NAME` it is another name, or the condition."""
    arguments: list[click.Parameter] = [each for each in command.params if isinstance(each, click.Argument)]
    many = next((at for at, each in enumerate(arguments) if each.nargs < 0), given)
    return arguments[many:][::-1] if given > many else arguments[given : given + 1]


def _values(command: click.Command, param: click.Parameter, owner: str, typed: str, lookup: Lookup) -> list[Offer]:
    if isinstance(param.type, click.Choice):
        return matching(typed, (Offer(str(choice)) for choice in param.type.choices))
    metavar = (param.name or "").upper() if param.metavar is None else param.metavar.strip("[].")
    head = ""
    if metavar.endswith(",") or metavar == "LOCATIONS":
        head = typed[: typed.rfind(",") + 1]
    if metavar == "REF":
        words = ["last", *lookup.labels()]
    else:
        asked = vocabulary.Asked(command.name or "", owner, typed, lambda: lookup.state)
        words = [word for kind in metavar.rstrip(",").split("|") for word in vocabulary.words(kind, asked)]
    return [Offer(head + word) for word, _ in matching(typed[len(head) :], map(Offer, words))]
