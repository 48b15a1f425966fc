"""A line of text that says what it is and which of its words stand out, so that nobody has to search its words.

A `Line` is a `str`. Adding to one with `+`, or using `joined`, keeps what is known of it; an f-string does not.
"""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple, Self


class Tone(StrEnum):
    """Why some words stand out. Each face chooses how to show that."""

    BAD = "bad"
    CAUTION = "caution"
    GOOD = "good"
    NUMBER = "number"  # an entry's


class Stress(NamedTuple):
    start: int
    end: int
    tone: Tone


class Line(str):
    kind: str = ""
    """What it tells: a kind of event, a condition, or another part of an entry. It may be empty."""
    spans: tuple[Stress, ...] = ()
    hang: int = 0
    """The width of the label that it starts with, if any. When it is folded, the rest goes past that."""

    def __new__(cls, text: str, kind: str = "", spans: tuple[Stress, ...] = (), hang: int = 0) -> Self:
        """Whatever is not given is kept from `text`, if that is a `Line`."""
        line = str.__new__(cls, text)
        if isinstance(text, Line):
            kind, spans, hang = kind or text.kind, spans or text.spans, hang or text.hang
        line.kind, line.spans, line.hang = kind, spans, hang
        return line

    def __add__(self, other: str) -> "Line":
        return joined("", (self, other))

    def __radd__(self, other: str) -> "Line":
        return joined("", (other, self))


def stressed(text: str, tone: Tone | None, kind: str = "") -> Line:
    return Line(text, kind, (Stress(0, len(text), tone),) if tone else ())


def label(text: str, tone: Tone | None = None) -> Line:
    """The start of a line, such as `Error: `, with the spaces that follow it."""
    return Line(text, "", (Stress(0, len(text.rstrip()), tone),) if tone else (), len(text))


def joined(separator: str, parts: Iterable[str]) -> Line:
    """Like `str.join`. The whole has the first kind among its parts, and a label that only spaces precede."""
    text, kind, hang = "", "", 0
    spans: list[Stress] = []
    for index, part in enumerate(parts):
        if index:
            text += separator
        if isinstance(part, Line):
            at = len(text)
            kind = kind or part.kind
            spans += [Stress(start + at, end + at, tone) for start, end, tone in part.spans] if at else part.spans
            if part.hang and not text.strip():
                hang = at + part.hang
        text = f"{text}{part}"
    return Line(text, kind, tuple(spans), hang)


def reworded(line: str, text: str) -> str:
    """`text` with all that is known of `line`. It must be that line with characters replaced, or its end cut off."""
    if not isinstance(line, Line):
        return text
    return Line(text, line.kind, _within(line.spans, 0, len(text)), line.hang)


def excerpt(line: Line, start: int, end: int) -> Line:
    return Line(line[start:end], line.kind, _within(line.spans, start, end))


def _within(spans: Iterable[Stress], start: int, end: int) -> tuple[Stress, ...]:
    inside = (span for span in spans if span.start < end and span.end > start)
    return tuple(Stress(max(span.start, start) - start, min(span.end, end) - start, span.tone) for span in inside)


def pieces(line: str) -> Iterator[tuple[str, Tone | None]]:
    """All of a line in order, each piece with its tone."""
    at = 0
    for start, end, tone in line.spans if isinstance(line, Line) else ():
        if start > at:
            yield line[at:start], None
        yield line[start:end], tone
        at = end
    if at < len(line):
        yield line[at:], None
