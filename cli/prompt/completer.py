"""Tab at the prompt: the offers that the shells get, with short forms, file names and the prompt's own quoting."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from click.shell_completion import CompletionItem
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from cli import catalogue
from cli.grammar import words
from cli.grammar.words import scan
from cli.prompt import guide, short
from cli.prompt.table import Table
from cli.shell.completion import offers
from cli.shell.completion.offers import Offers
from ledger.errors import HeroError
from projections.narration import layout

# Whole words, each followed by a space; what remains is the word being typed.
_FINISHED = re.compile(r'\s*(?:(?:(?:[^\s="“”]+=)?["“”][^"“”]*["“”]\S*|(?![^\s="“”]+=["“”])[^\s"“”]\S*)\s+)*+')


class LineCompleter(Completer):
    """For an answer to a question, `follows` gives the words that it would follow on a line."""

    def __init__(self, table: Table, follows: Callable[[], Sequence[str]] | None = None) -> None:
        self._table, self._follows = table, follows

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        line = document.current_line_before_cursor
        found = _FINISHED.match(line)
        raw = line[found.end() if found else 0 :]
        typed, start = re.sub('["“”]', "", raw), self._follows() if self._follows else ()
        if self._follows and not start:
            return
        with suppress(HeroError):
            for offer in self._offers([*start, *words.split(line[: len(line) - len(raw)])], typed):
                word, text = offer.value, words.quote(offer.value)
                if word.endswith(("=", "/", ":", "+", "-")):
                    text = text.removesuffix('"')
                else:
                    text += " "
                yield Completion(text, -len(raw), layout.printable(word), display_meta=offer.help or "")

    def _offers(self, before: list[str], typed: str) -> Offers:
        if before and before[0].lower() == "hero":
            before = before[1:]
        if [word.lower() for word in before] in ([], ["help"]):
            own = {"short": "The short forms."} if before else guide.OWN_WORDS
            usable = [offer for offer in offers.commands(typed) if offer.value not in guide.NOT_HERE]
            return usable + [CompletionItem(word, help=own[word]) for word in offers.matching(typed, own)]
        parts = short.read(before, self._table.watch.story_state.state)
        found = self._short(parts, typed) if parts else self._after(before, typed)
        return _files(typed) if any(offer.type == "file" for offer in found) else found

    def _after(self, line: list[str], typed: str) -> Offers:
        """An action is completed as it stands, and also as if it began with the name of whoever is up."""
        verb, state = catalogue.known(line[0]), self._table.watch.story_state.state
        lines = [line]
        if verb and short.is_action(verb) and (up := self._table.waiting()):
            arguments, options, waiting = scan(catalogue.find(verb), line[1:])
            for_up = [verb, up[0].name, *(word for word in arguments if word != short.TOGETHER), *options]
            is_option = waiting or typed.startswith("-")
            unnamed = short.TOGETHER in arguments or short.starts_unnamed(verb, arguments, state)
            if unnamed or (is_option and short.is_too_short(verb, arguments)):
                lines = [for_up]
            elif not arguments:
                lines = [line, for_up]
        found = (offer for each in lines for offer in offers.after(each, typed, lambda: self._table.context.campaign))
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


def _files(typed: str) -> Offers:
    folder, start = typed[: typed.rfind("/") + 1], typed[typed.rfind("/") + 1 :]
    with suppress(OSError, ValueError):
        return [
            CompletionItem(f"{folder}{path.name}/" if path.is_dir() else folder + path.name)
            for path in sorted(Path(folder).iterdir())
            if path.name.lower().startswith(start.lower()) and (start or not path.name.startswith("."))
        ]
    return []
