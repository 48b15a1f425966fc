"""Telling an answer from the next command, when the GM types at a question."""

from collections.abc import Sequence

from cli import catalogue
from cli.prompt import guide, short
from cli.results import Question, Wanted
from ledger import names
from ledger.model.state import State
from ledger.model.vocabulary import Purpose
from ledger.rules.locations import LOCATIONS

COMPLETED_AS: dict[str, tuple[str, ...]] = {
    Purpose.CRIT: ("attack", "--crit"),
    Purpose.LOCATION: ("attack", "--location"),
}
"""The questions that a location answers, and the words that it would follow on a line."""


def is_command(typed: Sequence[str], asked: Question, state: State) -> bool:
    """A word that could be either is an answer: `h` may be the head, `n` may be no, and `?` lets the program roll."""
    if not typed:
        return False
    first = typed[0].lower()
    if len(typed) == 1:
        is_location = asked.purpose in COMPLETED_AS and names.candidates(first, [*LOCATIONS, "max"])
        if (
            is_location
            or first == "?"
            or (asked.wanted is Wanted.WORD and not any(first in each for each in catalogue.TASKS.values()))
            or (first == "n" and asked.wanted is Wanted.CHOICE)
        ):
            return False
    if parts := short.read(typed, state):
        return len(parts.arguments) >= parts.form.after_name
    return bool(catalogue.known(first) or first in ("hero", *guide.HELP, *guide.PASSING))
