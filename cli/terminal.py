"""The terminal: writing to it, asking at it, and showing a command's result. The shell and the prompt both use this."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import groupby
from typing import IO, Any, TextIO

import click
import msgspec

from cli.results import Outcome, Pause, Question, Stream
from ledger.errors import HeroError
from projections.narration.layout import printable, wrap
from projections.narration.line import Tone, label, pieces, stressed

_COLOURS = {Tone.BAD: "red", Tone.CAUTION: "yellow", Tone.GOOD: "green", Tone.NUMBER: "cyan"}
_VIRTUAL_TERMINAL = 0x0004  # Windows calls it ENABLE_VIRTUAL_TERMINAL_PROCESSING
_ITEMS_PER_UPDATE = 64
_SECONDS_PER_UPDATE = 0.25
_COLUMNS_ELSEWHERE = ContextVar("columns", default=0)
_ASCII = str.maketrans({"█": "#", "░": ".", "·": "-", "─": "-", "×": "x"})


def prepare() -> None:
    """Make the three streams safe to use. Pipes and files are UTF-8, unless PYTHONIOENCODING says otherwise.

    A console shows `?` for a character that it lacks. Input that is not text is kept as it came, to be refused.
    """
    for name, mode, errors in (
        ("stdin", "r", "surrogateescape"),
        ("stdout", "w", "replace"),
        ("stderr", "w", "replace"),
    ):
        if getattr(sys, name) is None:  # it was closed before we started
            setattr(sys, name, _nowhere(mode))
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            as_it_is = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if as_it_is else "utf-8", errors=errors)


def finish() -> None:
    """Drop what a broken stream could not take, or Python would try it again as it exits, and complain."""
    for name in ("stdout", "stderr"):
        try:
            getattr(sys, name).flush()
        except OSError:
            os.dup2(_nowhere("w").fileno(), getattr(sys, name).fileno())


def _nowhere(mode: str) -> IO[Any]:
    return os.fdopen(os.open(os.devnull, os.O_RDWR), mode, encoding="utf-8", closefd=False)


def takes_colour(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return _obeys_escapes(stream)


def _obeys_escapes(stream: TextIO) -> bool:
    """Turn on escape codes in a Windows console. Those from before Windows 10 do not support them."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        is_console = kernel.GetConsoleMode(handle, ctypes.byref(mode))
        return bool(is_console and kernel.SetConsoleMode(handle, mode.value | _VIRTUAL_TERMINAL))
    return True


def is_interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


@contextmanager
def laid_out_for(columns: int) -> Iterator[None]:
    """For results that are shown somewhere other than this terminal. It holds in this thread only."""
    token = _COLUMNS_ELSEWHERE.set(columns)
    try:
        yield
    finally:
        _COLUMNS_ELSEWHERE.reset(token)


def width() -> int:
    """The terminal's columns, or 80 for a pipe."""
    if columns := _COLUMNS_ELSEWHERE.get():
        return columns
    try:
        return max(40, os.get_terminal_size(sys.stdout.fileno()).columns or 80)
    except (OSError, ValueError):
        return 80


def paint(line: str) -> str:
    """Colour the words that the line marks as important. The text must make sense without colour."""
    return "".join(click.style(text, fg=_COLOURS[tone]) if tone else text for text, tone in pieces(line))


def say(lines: Iterable[str], *, err: bool = False) -> None:
    stream: TextIO = sys.stderr if err else sys.stdout
    live, columns = stream.isatty(), width()
    coloured = takes_colour(stream)
    plain = not (stream.encoding or "utf").lower().startswith("utf")
    for line in lines:
        for part in wrap(printable(line), columns) if live else [printable(line)]:
            text = paint(part) if coloured else part
            text = text.translate(_ASCII) if plain else text
            stream.write(f"{text}\n")
    stream.flush()


def to_json(value: Any) -> str:
    """JSON in ASCII, which every console and pipe can carry, and in which no control character survives."""
    text = msgspec.json.encode(value, enc_hook=str.__str__).decode()  # the hook takes a Line
    if text.isascii() and "\x7f" not in text:
        return text
    import json

    return json.dumps(json.loads(text), separators=(",", ":"))


def packed(value: Any) -> msgspec.Raw:
    """Encode part of a JSON value now, to save memory when there are thousands of parts."""
    return msgspec.Raw(to_json(value).encode())


def json_pieces(value: Any) -> Iterator[str]:
    """An iterator is given as a list, an item at a time."""
    if isinstance(value, Iterator):
        opening = "["
        for item in value:
            yield opening + to_json(item)
            opening = ",\n"
        yield "[]\n" if opening == "[" else "]\n"
    else:
        yield to_json(value) + "\n"


def say_json(value: Any) -> None:
    for piece in json_pieces(value):
        sys.stdout.write(piece)
    sys.stdout.flush()


def complain(error: HeroError) -> None:
    first, *rest = error.message.split("\n")
    lines = [label("Error: ", Tone.BAD) + first, *rest]
    if error.hint:
        lines.append(label("Hint: ", Tone.CAUTION) + error.hint)
    with suppress(OSError):  # there is nowhere left to say so
        say(lines, err=True)


def read_line(prompt: str) -> str:
    """Questions go to stderr, so that `--json` keeps stdout to itself."""
    sys.stderr.write(printable(prompt) + " ")
    sys.stderr.flush()
    answer = sys.stdin.readline(1000)
    if not answer:
        raise click.Abort
    return answer.strip()


def track(items: Iterable[Any], total: int, what: str) -> Iterator[Any]:
    """Yield the items, with a progress bar at a terminal once they have taken a second. A `total` of 0 is unknown."""
    remaining, done, started = iter(items), 0, time.monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        if not done % _ITEMS_PER_UPDATE and sys.stderr.isatty() and time.monotonic() > started + 1:
            break
    else:
        return
    title, length = printable(what)[: width() // 2 - 4], width() // 2 - 17  # the rest is for the figures
    # Without `with`, click adds no new line at the end. Without colour, it sends no escape to hide the cursor.
    bar = click.progressbar(remaining, total or None, label=title, width=length, file=sys.stderr, color=False)
    try:
        bar.update(done)
        for count, item in enumerate(remaining, 1):
            yield item
            if not count % _ITEMS_PER_UPDATE:
                bar.update(_ITEMS_PER_UPDATE)
    finally:
        _overwrite("")


def _overwrite(text: str) -> None:
    click.echo(f"\r{printable(text)[: width() - 1]:{width() - 1}}\r", nl=False, err=True)


@contextmanager
def changing_line() -> Iterator[Callable[[Callable[[], str]], None]]:
    """Gives a function that keeps one line up to date at a terminal. The line is erased at the end."""
    first = due = time.monotonic() + _SECONDS_PER_UPDATE

    def show(text: Callable[[], str]) -> None:
        nonlocal due
        if time.monotonic() >= due and sys.stderr.isatty() and not _COLUMNS_ELSEWHERE.get():
            _overwrite(text())
            due = time.monotonic() + _SECONDS_PER_UPDATE

    try:
        yield show
    finally:
        if due != first:
            _overwrite("")


def warn(warnings: Sequence[str]) -> None:
    if warnings:
        say((stressed("Warning:", Tone.CAUTION) + f" {warning}" for warning in warnings), err=True)


def show(outcome: Outcome) -> None:
    warn(outcome.warnings)
    if isinstance(outcome, Stream):
        try:
            outcome.write_to(sys.stdout.buffer)
        finally:
            sys.stdout.buffer.flush()
    elif outcome.as_json:
        say_json(outcome.value())
    else:
        for are_lines, items in groupby(outcome.lines(), lambda item: isinstance(item, str)):
            if are_lines:
                say(item for item in items if isinstance(item, str))
            elif not all(_wait(item) for item in items if isinstance(item, Pause)):
                break


def _wait(pause: Pause) -> bool:
    """Whether to carry on."""
    if pause.for_key:
        key = click.getchar() if is_interactive() else sys.stdin.readline().strip()
        if key.lower() in ("q", "\x1b"):
            return False
    if pause.seconds:
        time.sleep(pause.seconds)
    return True


def introduce(question: Question) -> None:
    if question.problem:
        complain(question.problem)
    say(question.preamble, err=True)
