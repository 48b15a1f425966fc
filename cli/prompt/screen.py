"""The prompt on a terminal: the line being typed, with the board beneath it.

Only those two are redrawn. All else is printed in the ordinary way, and so stays in the terminal's scrollback.
"""

import asyncio
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import click
from prompt_toolkit.application import Application, run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition, has_focus
from prompt_toolkit.formatted_text import ANSI, StyleAndTextTuples, to_formatted_text
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Float, FloatContainer, HSplit, Layout, VerticalAlign, Window
from prompt_toolkit.layout.controls import BufferControl, FormattedTextControl
from prompt_toolkit.layout.menus import CompletionsMenu
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import create_output
from prompt_toolkit.widgets import SearchToolbar

from cli import terminal
from cli.prompt import hints
from cli.prompt.board import clip
from cli.prompt.completer import LineCompleter
from cli.prompt.table import Table
from cli.shorthand.questions import Query
from projections.narration import layout

HISTORY_LINES = 500
_LOOK_EVERY = 0.25  # seconds between looks for other terminals' entries
_PLAIN = str.maketrans("█░·─│…", "#.--|~")


class LineHistory(History):
    """Earlier lines, kept in a file. If the file cannot be read or written, the prompt works without it."""

    def __init__(self) -> None:
        super().__init__()
        self.path = Path(os.environ.get("HERO_HISTORY") or Path(click.get_app_dir("heroledger"), "history"))

    def load_history_strings(self) -> Iterable[str]:
        lines: list[str] = []
        with suppress(OSError):
            if self.path.is_file():
                lines = list(filter(None, self.path.read_text("utf-8", "replace").split("\n")))
            if len(lines) > 2 * HISTORY_LINES:
                self.path.write_text("".join(f"{line}\n" for line in lines[-HISTORY_LINES:]), "utf-8")
        return map(layout.printable, reversed(lines[-HISTORY_LINES:]))

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(0o600)  # secret notes pass through it
            with self.path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(string + "\n")


class Screen:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._question, self._cue = Query(""), ""
        self._drawn: tuple[object, StyleAndTextTuples] = (None, [])
        self._output = create_output(sys.stdout)
        if hasattr(self._output, "enable_cpr"):
            self._output.enable_cpr = False  # nothing depends on the cursor's row, and not every terminal reports it
        self._line = Buffer(completer=LineCompleter(table), history=LineHistory())
        self._lines = self._application(self._line, self._cued, lambda: hints.REMINDER)
        answer = Buffer(completer=LineCompleter(table, lambda: self._question.follows))
        self._answers = self._application(answer, lambda: self._question.text, lambda: self._question.hint)
        table.answer = self._ask

    def run(self) -> None:
        terminal.say(hints.WELCOME)
        while not self._table.finished:
            try:
                self._take_lines()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return

    def _take_lines(self) -> None:
        """Several lines, as pasted, are run until one fails."""
        self._cue = self._table.cue()
        lines = [line for line in self._read(self._lines, lambda: self._cue).splitlines() if line.strip()]
        for at, line in enumerate(lines, 1):
            self._line.history.append_string(layout.printable(line))
            _echo(self._cue if at == 1 else self._table.cue(), line)
            if not self._table.handle(line) or self._table.finished:
                if at < len(lines):
                    terminal.say([f"The other pasted lines were not run: {len(lines) - at}."])
                return

    def _ask(self, question: Query) -> str:
        self._question = question
        answer = self._read(self._answers, lambda: question.text)
        _echo(question.text, answer)
        return answer

    def _read(self, application: Application[str], label: Callable[[], str]) -> str:
        buffer = application.current_buffer
        buffer.reset()
        try:
            return application.run(pre_run=lambda: self._start(application))
        except KeyboardInterrupt:
            _echo(label(), f"{buffer.text}^C")
            raise

    def _start(self, application: Application[str]) -> None:
        application.create_background_task(self._keep_up(application))

    async def _keep_up(self, application: Application[str]) -> None:
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            trouble = self._table.watch.trouble
            with suppress(Exception):  # the next command will hit the same error, and report it
                if news := self._table.watch.news():
                    await run_in_terminal(lambda: terminal.say(news))
            if trouble != self._table.watch.trouble:
                application.invalidate()

    def _cued(self) -> str:
        """The name is fixed once typing begins, so that a short form cannot silently act for someone else."""
        if not self._line.text:
            self._cue = self._table.cue()
        return self._cue

    def _board(self, hint: str) -> StyleAndTextTuples:
        rows, columns = self._output.get_size()
        lines = [clip(hint, columns - 1), *self._table.board(columns, rows)]
        painted = [line if os.environ.get("NO_COLOR") else terminal.paint(line) for line in lines]
        if painted != self._drawn[0]:
            text = "\n".join([f"\x1b[2m{lines[0]}\x1b[0m", f"\x1b[1m{lines[1]}\x1b[0m", *painted[2:]])
            if not self._output.encoding().lower().startswith("utf"):
                text = text.translate(_PLAIN)
            # ANSI gives a fragment for each character; runs of them are drawn much faster.
            runs = groupby(to_formatted_text(ANSI(text)), itemgetter(0))
            self._drawn = painted, [(style, "".join(each[1] for each in run)) for style, run in runs]
        return self._drawn[1]

    def _application(self, buffer: Buffer, label: Callable[[], str], hint: Callable[[], str]) -> Application[str]:
        search = SearchToolbar()
        control = BufferControl(
            buffer,
            [BeforeInput(lambda: [("bold", layout.printable(label())), ("", " ")])],
            search_buffer_control=search.control,
            preview_search=True,
        )
        line = Window(control, wrap_lines=True, dont_extend_height=True)
        board = Window(FormattedTextControl(lambda: self._board(hint())), dont_extend_height=True)
        menu = Float(CompletionsMenu(max_height=10, scroll_offset=1), xcursor=True, ycursor=True)
        body = FloatContainer(HSplit([line, search, board], align=VerticalAlign.TOP), [menu])
        return Application(Layout(body, line), key_bindings=_keys(buffer), erase_when_done=True, output=self._output)


def _echo(label: str, typed: str) -> None:
    terminal.say([f"{label} {typed}"])


def _keys(buffer: Buffer) -> KeyBindings:
    keys, typing = KeyBindings(), has_focus(buffer)

    @keys.add("enter", filter=typing)
    def _enter(event: KeyPressEvent) -> None:
        event.app.exit(result=buffer.text)

    @keys.add("c-c", filter=typing)
    @keys.add("<sigint>")
    def _abandon(event: KeyPressEvent) -> None:
        event.app.exit(exception=KeyboardInterrupt)

    @keys.add("c-d", filter=typing & Condition(lambda: not buffer.text))
    def _leave(event: KeyPressEvent) -> None:
        event.app.exit(exception=EOFError)

    return keys
