"""Tab at the prompt, where the names of files are offered too."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from click.shell_completion import CompletionItem
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from cli.prompt import hints
from cli.prompt.table import Table
from cli.shell.completion.offers import Offers
from cli.shorthand import completion
from cli.shorthand.lines import Cue


class LineCompleter(Completer):
    """For an answer to a question, `follows` gives the words that it would follow on a line."""

    def __init__(self, table: Table, follows: Callable[[], Sequence[str]] | None = None) -> None:
        self._table, self._follows = table, follows

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        table, start = self._table, self._follows() if self._follows else ()
        if self._follows and not start:
            return
        cue = Cue(table.watch.story_state.state, table.waiting())
        completer = completion.Completer(cue, lambda: table.context.campaign, hints.NOT_HERE, _files)
        for each in completer.completions(document.current_line_before_cursor, start):
            yield Completion(each.text, -each.replaces, each.shown, display_meta=each.help)


def _files(typed: str) -> Offers:
    folder, start = typed[: typed.rfind("/") + 1], typed[typed.rfind("/") + 1 :]
    with suppress(OSError, ValueError):
        return [
            CompletionItem(f"{folder}{path.name}/" if path.is_dir() else folder + path.name)
            for path in sorted(Path(folder).iterdir())
            if path.name.lower().startswith(start.lower()) and (start or not path.name.startswith("."))
        ]
    return []
