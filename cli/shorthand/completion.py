"""Completing a line at the table: the offers that the shells get, with short forms and our own quoting."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from click.shell_completion import CompletionItem

from cli import catalogue
from cli.grammar import words
from cli.grammar.words import scan
from cli.shell.completion import offers
from cli.shell.completion.offers import Offers
from cli.shorthand import guide, naming, short
from cli.shorthand.lines import Cue
from ledger.campaign import Campaign
from ledger.errors import HeroError
from projections.narration import layout

# Whole words, each followed by a space; what remains is the word being typed.
_FINISHED = re.compile(r'\s*(?:(?:(?:[^\s="“”]+=)?["“”][^"“”]*["“”]\S*|(?![^\s="“”]+=["“”])[^\s"“”]\S*)\s+)*+')


class Completion(NamedTuple):
    text: str
    replaces: int  # so many characters at the end of the line
    shown: str
    help: str


class Completer(NamedTuple):
    cue: Cue
    campaign: Callable[[], Campaign]
    not_here: Collection[str]  # commands that are not offered
    files: Callable[[str], Offers] = lambda _: []

    def completions(self, line: str, follows: Sequence[str] = ()) -> list[Completion]:
        """For an answer to a question, `follows` has the words that it would follow on a line."""
        found = _FINISHED.match(line)
        raw = line[found.end() if found else 0 :]
        typed, completions = re.sub('["“”]', "", raw), []
        with suppress(HeroError):
            for offer in self._offers([*follows, *words.split(line[: len(line) - len(raw)])], typed):
                word, text = offer.value, words.quote(offer.value)
                text = text.removesuffix('"') if word.endswith(("=", "/", ":", "+", "-")) else f"{text} "
                completions.append(Completion(text, len(raw), layout.printable(word), offer.help or ""))
        return completions

    def _offers(self, before: list[str], typed: str) -> Offers:
        if before and before[0].lower() == "hero":
            before = before[1:]
        if [word.lower() for word in before] in ([], ["help"]):
            own = {"short": "The short forms."} if before else guide.OWN_WORDS
            usable = [offer for offer in offers.commands(typed) if offer.value not in self.not_here]
            return usable + [CompletionItem(word, help=own[word]) for word in offers.matching(typed, own)]
        parts = short.read(before, self.cue.state)
        found = self._short(parts, typed) if parts else self._after(before, typed)
        return self.files(typed) if any(offer.type == "file" for offer in found) else found

    def _after(self, line: list[str], typed: str) -> Offers:
        """An action is completed as it stands, and also as if it began with the name of whoever is up."""
        verb, state = catalogue.known(line[0]), self.cue.state
        lines = [line]
        if verb and short.is_action(verb) and (up := self.cue.waiting):
            arguments, options, waiting = scan(catalogue.find(verb), line[1:])
            for_up = [verb, up[0].name, *(word for word in arguments if word != naming.TOGETHER), *options]
            is_option = waiting or typed.startswith("-")
            unnamed = naming.TOGETHER in arguments or short.starts_unnamed(verb, arguments, state)
            if unnamed or (is_option and short.is_too_short(verb, arguments)):
                lines = [for_up]
            elif not arguments:
                lines = [line, for_up]
        found = (offer for each in lines for offer in offers.after(each, typed, self.campaign))
        return list({offer.value: offer for offer in found}.values())

    def _short(self, parts: short.Parts, typed: str) -> Offers:
        verb = parts.form.verb
        line = [verb, *parts.arguments, *parts.options]
        if verb == "attack" and not (typed.startswith("-") or scan(catalogue.find(verb), parts.options).waiting):
            if typed[:1] in short.SIGNS:
                found = self._after([*line, short.SIGNS[typed[0]]], typed[1:])
                return [CompletionItem(typed[0] + offer.value) for offer in found]
            if "--damage" in parts.options:
                return self._after([*line, "--location"], typed)
            if parts.arguments and not {"--roll", "--hit", "--miss", "--hits-dcv"} & {*parts.options}:
                called = [CompletionItem(word) for word in ("hit", "miss") if typed and word.startswith(typed)]
                return self._after(line, typed) + called
        return self._after(line, typed)
