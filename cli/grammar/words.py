"""A line as words, and words as a line."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import click

from cli.click_ext import spelling
from ledger import limits
from ledger.errors import Malformed

_Q = '"“”„‟'
# A quote opens only at the start of a word or after `=`, so 6" is a distance. Inside, a doubled quote is a quote.
_WORD = rf"(?s)\s*(?:(#.*)|([^\s={_Q}]+=)?[{_Q}]((?:[^{_Q}]|([{_Q}])\4)*+)([{_Q}]?)(\S*)|(\S+))"


def split(line: str) -> list[str]:
    return split_with_comment(line)[0]


def split_with_comment(line: str, longest: int = limits.LINE) -> tuple[list[str], str]:
    """The words, and the comment after them from its `#` on."""
    if len(line) > longest:
        raise Malformed(f"The line has {len(line):,} characters.", f"Keep each line to {longest:,}.")
    words: list[str] = []
    for comment, key, quoted, _, closing, tail, bare in re.findall(_WORD, line.strip()):
        if comment:
            return words, comment
        if not (bare or closing):
            raise Malformed("A quotation mark is never closed.", 'End the quoted words with ".')
        words.append(bare or key + re.sub(rf"([{_Q}])\1", r"\1", quoted) + tail)
    return words, ""


def quote(word: str) -> str:
    if word and not re.search(rf"^#|[\s{_Q}]", word):
        return word
    return '"' + re.sub(f"[{_Q}]", r"\g<0>\g<0>", word) + '"'


def join(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def in_order(arguments: Sequence[str], options: Sequence[str]) -> list[str]:
    """The words after a command's name, so that no argument is taken for an option."""
    if any(word.startswith("-") for word in arguments):
        return [*options, "--", *arguments]
    return [*arguments, *options]


def is_character_file(word: str) -> bool:
    """Whether `add` takes this word, alone, for a file and not for a name."""
    return word.lower().endswith((".hdc", ".csv", ".xlsx"))


def is_sheet_value(word: str) -> bool:
    """Whether `add` takes this word for KEY=VALUE and not for a name."""
    from ledger.rules import characters

    key, sign, _ = word.partition("=")
    return bool(sign) and key.lower() in map(str.lower, characters.TYPED_KEYS)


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
