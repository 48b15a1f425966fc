"""A line as the GM types it at the table, made into an ordinary command."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cli import catalogue
from cli.grammar import words
from cli.grammar.words import scan
from cli.shorthand import guide, meaning, naming, short
from ledger.errors import Malformed, Refused
from ledger.model.state import Character, Id, State

_ENTRY_NUMBER = re.compile(r'(?<![^\s=])["“][^"”]*["”]|(?<=\s)(#[0-9]\S*)')
_ABOUT_DICE = re.compile(r"\W{1,2}(ask|auto|leave.unrolled)", re.IGNORECASE)


class Cue(NamedTuple):
    """Whom a line with no name is for."""

    state: State
    waiting: list[Character]  # in order, without those who were passed over
    shown: list[Id] | None = None  # who was shown as up when the line was begun
    to_repeat: str = ""  # how to give the line again

    def up(self) -> list[Character]:
        """Those who are waiting. It refuses if nobody is, or if who is up changed while the GM typed."""
        up = self.waiting[:1]
        if self.shown not in (None, [each.id for each in up]):
            raise Refused(
                f"Who is up changed as you typed: it is now {up[0].name if up else 'nobody'}.", self.to_repeat
            )
        if not up:
            then = "`p` opens the next Segment" if self.state.fight_open else "`fight start` begins a fight"
            raise Refused("Nobody is up.", f"Put the name first, as in `a NAME TARGET` or `r NAME`; {then}.")
        return self.waiting


class InFull(NamedTuple):
    line: list[str]
    is_worth_showing: bool  # it is an action that was typed in short


def in_full(typed: list[str], cue: Cue) -> InFull:
    state, up = cue.state, cue.waiting[:1]
    meant = meaning.as_a_command(typed, state, up)
    parts = short.read(meant, state)
    if parts and up and short.names_only_targets(parts, state, up[0]):
        parts = parts._replace(arguments=[cue.up()[0].name, *parts.arguments])
    if parts and parts.form.verb == "attack":
        parts = meaning.by_whoever_is_tied(meant, parts, state, up)
    unnamed = short.expand(parts) if parts else short.signs_spelt_out(meant, state)
    line = short.named(meaning.for_whoever_can(unnamed, state, up), state, cue.up, bool(up))
    if not parts and meant == typed and len(line) == len(typed) and naming.TOGETHER not in typed:
        return InFull(typed, False)
    if parts and parts.form.verb == "attack":
        line = meaning.with_stun_and_body(line, state)
    return InFull(line, short.is_action(line[0]) or meant != typed)


def without_hero(line: list[str]) -> list[str]:
    return (line[1:] or ["help"]) if line and line[0].lower() == "hero" else line


def says_who_rolls(line: Sequence[str]) -> bool:
    return any(map(_ABOUT_DICE.fullmatch, line))


def is_for_a_group(line: Sequence[str], state: State) -> bool:
    """Whether the line acts for several characters, whose dice are not asked for."""
    name = catalogue.known(line[0])
    actors = scan(catalogue.find(name), line[1:]).arguments[:1] if name and short.is_action(name) else []
    return any(naming.is_group(word, state) for word in actors)


def split(line: str) -> list[str]:
    """Split a line, keeping #57 as a word. Read as a comment, it would make `undo #57` undo the wrong entry."""
    return words.split(_ENTRY_NUMBER.sub(lambda found: words.quote(found[1]) if found[1] else found[0], line))


def command_name(line: Sequence[str], not_here: Mapping[str, tuple[str, str]]) -> str:
    """The command that a line gives, unless it is among those that a face turns away, each with its reason."""
    if short.ROLL.fullmatch(line[0]):
        raise Malformed(f"No roll was asked for, so {line[0]} was not used.", "For a phase die, put p first: `p3`.")
    if line[0].startswith("-"):
        raise Malformed(f"A line starts with its command, not {line[0][:40]}.", "For another campaign, `quit` first.")
    name = catalogue.known(line[0])
    if name is None:
        raise catalogue.unknown(line[0], "`help` lists them.", guide.OWN_WORDS)
    if name in not_here and "--help" not in line:
        raise Refused(*not_here[name])
    return name
