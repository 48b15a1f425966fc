"""Tab at the prompt: the offers that the shells get, with short forms, file names and the prompt's own quoting."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from cli import catalogue
from cli.completion import offers
from cli.completion.offers import Offer
from cli.grammar import words
from cli.prompt import guide, short
from cli.prompt.table import Table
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
            for word, about in self._offers([*start, *words.split(line[: len(line) - len(raw)])], typed):
                text = words.quote(word)
                if word.endswith(("=", "/")):
                    text = text.removesuffix('"')
                else:
                    text += " "
                yield Completion(text, -len(raw), layout.printable(word), display_meta=about)

    def _offers(self, before: list[str], typed: str) -> list[Offer]:
        lookup = offers.Lookup(lambda: self._table.context.campaign)
        if before and before[0].lower() == "hero":
            before = before[1:]
        if [word.lower() for word in before] in ([], ["help"]):
            own = [Offer("short", "The short forms.")] if before else [Offer(*pair) for pair in guide.OWN_WORDS.items()]
            usable = [offer for offer in offers.commands(typed) if offer.word not in guide.NOT_HERE]
            return usable + offers.matching(typed, own)
        found = self._short(before, typed, lookup) if short.read(before) else offers.after(before, typed, lookup)
        return _files(typed) if offers.FILES in found else found

    def _short(self, before: list[str], typed: str, lookup: offers.Lookup) -> list[Offer]:
        parts = short.read(before)
        assert parts is not None
        verb, up = parts.form.verb, [each.name for each in self._table.waiting()[:1]] or [""]
        line = [verb, *up * parts.lacks_name, *parts.arguments, *parts.options]
        if typed.startswith("-") or offers.scan(catalogue.find(verb), parts.options).waiting:
            return offers.after(line, typed, lookup)
        if verb == "attack" and typed[:1] in short.SIGNS:
            found = offers.after([*line, short.SIGNS[typed[0]]], typed[1:], lookup)
            return [Offer(typed[0] + offer.word) for offer in found]
        if verb == "attack" and "--damage" in parts.options:
            return offers.after([*line, "--location"], typed, lookup)
        as_named = offers.after([verb, *parts.arguments], typed, lookup)
        return offers.after(line, typed, lookup) + as_named if verb == "check" and not parts.arguments else as_named


def _files(typed: str) -> list[Offer]:
    folder, start = typed[: typed.rfind("/") + 1], typed[typed.rfind("/") + 1 :]
    with suppress(OSError, ValueError):
        return [
            Offer(folder + path.name + "/" * path.is_dir())
            for path in sorted(Path(folder).iterdir())
            if path.name.lower().startswith(start.lower()) and (start or not path.name.startswith("."))
        ]
    return []
