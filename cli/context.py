"""The one service behind the shell, the prompt, the console and session files: words go in, and a result comes out.

A command prints nothing. It returns a result, or first a question, and the face that started it shows that.
"""

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from cli import catalogue, terminal
from cli.click_ext import SETTINGS, HelpWanted, HeroCommand
from cli.results import Dialogue, Outcome, Question, Result
from ledger.errors import HeroError, Malformed

if TYPE_CHECKING:
    from ledger.campaign import Campaign, Written
    from ledger.model.state import Id
    from ledger.progress import Track
    from projections.readmodels.models import Models
    from projections.scope import Stretch

T = TypeVar("T")
DEFAULT_FILE = "campaign.db"


def _nobody_answers(question: Question) -> str:
    raise Malformed(f"Nobody is there to answer this: {question.text}", "Give --auto, or type every roll.")


class CommandContext:
    def __init__(self, path: Path = Path(), seed: int | None = None, campaign: "Campaign | None" = None) -> None:
        self.path, self.seed = path, seed
        self._campaign = campaign
        self.last: Written | None = None  # what the latest writing command did
        self.script: Path | None = None  # the session file being run: nothing is asked meanwhile
        self.passed_over: Collection[str] = ()  # the ids of those whom the prompt has passed over in this Segment
        self.real_dice = False  # rolls are asked for, though none was typed
        self.attended: bool | None = None  # whether someone can answer questions, if the terminal is not what says so
        self.previews = False  # every correction is shown, and waits for a yes
        self.track: Track = terminal.track  # how a slow command reports its progress
        self.stored = 0  # once closed: the last entry that was committed here, unless it was shown
        self._shown = 0
        self._waiting: Dialogue | None = None  # the command whose question is open

    @property
    def campaign(self) -> "Campaign":
        if self._campaign is None:
            from ledger.campaign import Campaign

            self._campaign = Campaign.open(self.path, self.seed)
        return self._campaign

    @property
    def can_ask(self) -> bool:
        return self.script is None and (terminal.is_interactive() if self.attended is None else self.attended)

    def mark_shown(self) -> None:
        """The GM has been told of every entry so far, so a later failure leaves none in doubt."""
        self._shown = self.campaign.last_committed

    def close(self) -> None:
        self.abandon()
        if self._campaign is not None:
            if self._campaign.last_committed != self._shown:
                self.stored = self._campaign.last_committed
            self._campaign.close()
            self._campaign = None

    def start(self, words: Sequence[str]) -> Outcome | Question:
        """Begin one command, given without `hero`. Whatever goes wrong is raised as a `HeroError`."""
        self.abandon()
        command = catalogue.find(words[0])
        if self.script and isinstance(command, HeroCommand):
            command = command.narrowed_to(words)
        settings: dict[str, Any] = SETTINGS | ({"help_option_names": []} if self.script else {})
        with as_hero_errors():
            try:
                ctx = command.make_context(f"hero {command.name}", list(words[1:]), obj=self, **settings)
            except HelpWanted as wanted:
                return Result(False, dict, wanted.text.splitlines)
            with ctx:
                return self.take(command.invoke(ctx))

    def take(self, returned: Outcome | Dialogue) -> Outcome | Question:
        """Carry on from what a command's function returned."""
        if isinstance(returned, Generator):
            self._waiting = returned
            return self._resume(returned.__next__)
        if isinstance(returned, Result) and returned.written:
            self.last = returned.written
        return returned

    def answer(self, text: str) -> Outcome | Question:
        """Answer the open question."""
        assert self._waiting is not None
        return self._resume(partial(self._waiting.send, text))

    def _resume(self, step: Callable[[], Question]) -> Outcome | Question:
        with as_hero_errors():
            try:
                return step()
            except StopIteration as finished:
                self._waiting = None
                return self.take(finished.value)

    def abandon(self) -> None:
        """Give up the command whose question is open, if there is one. It writes nothing."""
        if self._waiting is not None:
            self._waiting.close()
            self._waiting = None

    def finish(self, reply: Outcome | Question, ask: Callable[[Question], str] = _nobody_answers) -> Outcome:
        """Put each question to `ask`, until there is a result."""
        try:
            while isinstance(reply, Question):
                reply = self.answer(ask(reply))
        finally:
            self.abandon()
        return reply

    def execute(self, words: Sequence[str], ask: Callable[[Question], str] = _nobody_answers) -> Outcome:
        """Run one command from start to finish."""
        return self.finish(self.start(words), ask)

    def stretch(
        self, session: int | None, fight: int | None, first: str | None = None, last: str | None = None
    ) -> "Stretch":
        from projections import scope

        return scope.select(self.campaign, session, fight, first, last, self.track)

    def look_up(self, question: "Callable[[Models], T]") -> T:
        """Ask the read models."""
        from projections import readmodels

        return readmodels.read(self.campaign, question, self.track)

    def people(self, name: str) -> "list[Id]":
        """Everyone who has gone by a name, oldest first."""
        return self.look_up(lambda models: models.people(name))


@contextmanager
def as_hero_errors() -> Iterator[None]:
    try:
        yield
    except click.ClickException as error:
        ctx = getattr(error, "ctx", None)
        example = getattr(ctx and ctx.command, "example", None)
        hint = f"`{ctx.command_path if ctx else 'hero'} --help` explains."
        raise Malformed(error.format_message(), f"It goes like `hero {example}`; {hint}" if example else hint) from None
    except (click.Abort, KeyboardInterrupt):
        raise HeroError("Stopped. Nothing unfinished was written.") from None
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise HeroError(
            f"{where}{error.strerror or error}.", "Check the path, its permissions and the disk's space."
        ) from None
