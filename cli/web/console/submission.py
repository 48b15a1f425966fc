"""What a page sends when it enters a line, and what it is told in reply."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from starlette.datastructures import ImmutableMultiDict

from cli.grammar import words
from cli.results import Question
from cli.web.console import entry_form
from cli.web.console.fields import as_words
from ledger.errors import HeroError
from ledger.model.state import Id


class Submission(NamedTuple):
    """The server keeps no open question. A page sends the line again with each answer, and the seed of its dice."""

    line: str
    head: str = ""  # the last row that the page showed
    typed: bool = False  # it came from the box, so it may be in short
    up: Id = ""  # who was shown as up
    answers: tuple[str, ...] = ()
    rolls_the_rest: bool = False  # once those are used
    seed: int | None = None
    files: Mapping[str, bytes] = {}

    @classmethod
    def read(cls, form: ImmutableMultiDict[str, str], files: Mapping[str, bytes]) -> "Submission":
        line, seed = form.get("line", ""), form.get("seed", "")
        given = [*form.multi_items(), *(("--file", name) for name in files)]
        rest = entry_form.amending(form) if "was" in form else as_words(given)
        return cls(
            f"{line} {words.join(rest)}".strip(),
            form.get("head", ""),
            "typed" in form,
            form.get("up", ""),
            tuple(answer.strip() for answer in form.getlist("answer")),
            "rest" in form,
            int(seed) if re.fullmatch("[0-9]{1,20}", seed) else None,
            files,
        )

    def with_option(self, option: str) -> "Submission":
        given = words.split(self.line)
        at = given.index("--") if "--" in given else len(given)
        return self._replace(line=words.join([*given[:at], option, *given[at:]]))


class Remedy(NamedTuple):
    label: str
    submission: Submission


class Reply(NamedTuple):
    """One of: a question, a refusal, something saved, or only text to read."""

    submission: Submission  # with its line in full, and every answer so far
    question: Question | None = None
    error: HeroError | None = None
    remedy: Remedy | None = None
    saved: str = ""  # the line that was committed, with the dice that were given for it
    remarks: Sequence[str] = ()  # a few lines about it
    output: Sequence[str] = ()  # text that needs a pane of its own
    fumbled: Id = ""
