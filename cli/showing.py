"""Show a command's result, or the text before its question. The shell and the prompt both use this."""

import sys
import time
from collections.abc import Sequence
from itertools import groupby

import click

from cli import terminal
from cli.results import Outcome, Pause, Question, Stream
from projections.narration.line import Tone, stressed


def warn(warnings: Sequence[str]) -> None:
    if warnings:
        terminal.say((stressed("Warning:", Tone.CAUTION) + f" {warning}" for warning in warnings), err=True)


def show(outcome: Outcome) -> None:
    warn(outcome.warnings)
    if isinstance(outcome, Stream):
        try:
            outcome.write_to(sys.stdout.buffer)
        finally:
            sys.stdout.buffer.flush()
    elif outcome.as_json:
        terminal.say_json(outcome.value())
    else:
        for are_lines, items in groupby(outcome.lines(), lambda item: isinstance(item, str)):
            if are_lines:
                terminal.say(item for item in items if isinstance(item, str))
            elif not all(_wait(item) for item in items if isinstance(item, Pause)):
                break


def _wait(pause: Pause) -> bool:
    """Whether to carry on."""
    if pause.for_key:
        key = click.getchar() if terminal.is_interactive() else sys.stdin.readline().strip()
        if key.lower() in ("q", "\x1b"):
            return False
    if pause.seconds:
        time.sleep(pause.seconds)
    return True


def introduce(question: Question) -> None:
    if question.problem:
        terminal.complain(question.problem)
    terminal.say(question.preamble, err=True)
