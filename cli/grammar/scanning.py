"""Sorting the words that follow a command. Unlike parsing, this takes a line that is unfinished or wrong."""

from collections.abc import Iterable
from typing import NamedTuple

import click

from cli.click_ext import spelling


class Scan(NamedTuple):
    arguments: list[str]
    options: list[str]  # with their values
    waiting: bool  # the last word is an option that still needs its value


def scan(command: click.Command, words: Iterable[str]) -> Scan:
    by_flag = {flag: each for each in command.params if isinstance(each, click.Option) for flag in each.opts}
    arguments, options, waiting = [], [], False
    for word in words:
        option = by_flag.get(spelling(word))
        if waiting or option or word.startswith("--"):
            options.append(word)
            waiting = option is not None and not (waiting or option.is_flag)
        else:
            arguments.append(word)
    return Scan(arguments, options, waiting)
