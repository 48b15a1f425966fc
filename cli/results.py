"""What a running command gives back: its result, or a question that must be answered first. A face shows them."""

from collections.abc import Callable, Generator, Iterable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from ledger.errors import HeroError
from ledger.model.frozen import record

if TYPE_CHECKING:
    from ledger.campaign import Written


@record
class Pause:
    """Among a result's lines: wait here."""

    for_key: bool
    seconds: float


class Result(NamedTuple):
    """It has two forms, and only the one that is shown is worked out. That may read the campaign, so show it first."""

    as_json: bool
    value: Callable[[], Any]
    lines: Callable[[], Iterable[str | Pause]]
    written: "Written | None" = None  # on a dry run, what would have been
    warnings: Sequence[str] = ()


@record
class Stream:
    """A result that is a file's own bytes. The face says where they go."""

    write_to: Callable[[BinaryIO], object]
    warnings: Sequence[str] = ()


class Wanted(Enum):
    ROLL = auto()  # no answer lets the program roll
    CHOICE = auto()  # no answer takes the one in brackets
    WORD = auto()  # the same, but any one word will do


@record
class Question:
    text: str
    wanted: Wanted
    purpose: str = ""  # of the dice, if it is about dice
    preamble: Sequence[str] = ()  # what the GM should read first
    problem: HeroError | None = None  # what was wrong with the last answer


def is_yes(answer: str) -> bool:
    return answer.lower() in ("y", "yes")


Outcome = Result | Stream
Dialogue = Generator[Question, str, Result]
"""A command that may have questions is a generator: it yields each, is sent the answer, and returns its result."""
