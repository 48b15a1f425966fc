"""Running one line on a `CommandContext`, as far as the answers that have been given will take it."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import click

from cli import catalogue, terminal
from cli.click_ext import SETTINGS
from cli.context import CommandContext, as_hero_errors
from cli.dice_prompts import ROLL_THE_REST
from cli.grammar import words
from cli.importers.reading import NoFilesHere
from cli.results import Outcome, Question, Stream, is_yes
from cli.shorthand import lines, questions
from cli.web.console.submission import Submission
from ledger.errors import HeroError

NOT_HERE = {
    "play": ("`play` is the prompt, for a terminal.", "This box takes the same lines."),
    "import": ("`import` makes a new campaign from a file.", "Give it in a terminal."),
    "report": ("A page cannot write a file on this machine.", "Download the report from More."),
    "completion": ("`completion` is for your shell.", "This box completes words already."),
    **dict.fromkeys(("serve", "open"), ("The server is running already.", "The players' link is under More.")),
}
_MOST_LINES = 3_000
_CUT_SHORT = "That is as much as a page shows. A terminal shows it all."


def command_name(line: Sequence[str]) -> str:
    """It refuses what makes no sense from a page, and any file of this machine that a command would open itself."""
    name = lines.command_name(line, NOT_HERE)
    command = catalogue.find(name)
    if any(isinstance(param.type, click.Path) for param in command.params):
        with as_hero_errors():
            given = command.make_context(name, list(line[1:]), resilient_parsing=True, **SETTINGS).params
        if named := [value for value in given.values() if isinstance(value, Path)]:
            raise NoFilesHere(named[0])
    return name


def converse(context: CommandContext, submission: Submission) -> tuple[Outcome | Question, Submission]:
    """The result or the first open question, and the submission with every answer that was used."""
    line, given, used = words.split(submission.line), iter(submission.answers), list[str]()
    writes = line[0] in catalogue.WRITING
    context.attended = context.previews = True
    context.real_dice = writes and not lines.says_who_rolls(line)
    if writes and (doubt := questions.about_friends(line, context.campaign.state)):
        used += islice(given, 1)
        if not used:
            return doubt, submission
        if not is_yes(used[0]):
            raise HeroError("Abandoned: nothing was written.")
    try:
        reply = context.start(line)
        while isinstance(reply, Question):
            answer = next(given, ROLL_THE_REST if submission.rolls_the_rest and reply.purpose else None)
            if answer is None:
                break
            used.append(answer)
            reply = context.answer(answer)
    finally:
        context.abandon()
    return reply, submission._replace(answers=tuple(used))


@contextmanager
def rehearsal(context: CommandContext) -> Iterator[None]:
    """Whatever the block enters is thrown away."""
    with context.campaign.batch(keep=False):
        yield


def waiver(context: CommandContext, refused: Submission) -> tuple[str, Submission] | None:
    """The option with which a refused line would go on, if there is one. It is found by trying."""
    for option in ("--force", "--cascade"):
        try:
            with rehearsal(context):
                converse(context, waived := refused.with_option(option))
        except HeroError:
            continue
        return option, waived
    return None


def text_of(outcome: Outcome) -> list[str]:
    if isinstance(outcome, Stream):
        return shortened(bytes_of(outcome).decode(errors="replace").splitlines())
    if outcome.as_json:
        return [bytes_of(outcome).decode()]
    return shortened(list(islice((line for line in outcome.lines() if isinstance(line, str)), _MOST_LINES + 1)))


def shortened(text: Sequence[str]) -> list[str]:
    return [*text[:_MOST_LINES], *[_CUT_SHORT] * (len(text) > _MOST_LINES)]


def bytes_of(outcome: Outcome) -> bytes:
    """What the shell would print with `--json`."""
    if isinstance(outcome, Stream):
        outcome.write_to(held := io.BytesIO())
        return held.getvalue()
    return "".join(terminal.json_pieces(outcome.value())).encode()
