"""A line of text that says what it is, so that nobody has to search its words to find out."""

from typing import Self


class Line(str):
    kind: str
    """The kind of event that it tells, or empty if it tells none."""

    def __new__(cls, text: str, kind: str = "") -> Self:
        line = super().__new__(cls, text)
        line.kind = kind
        return line
