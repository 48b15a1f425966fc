"""Session files: one command a line, with `expect` and `!` lines that append nothing."""

import re
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from cli import catalogue, terminal
from cli.click_ext import spelling
from cli.context import CommandContext
from cli.grammar import words
from cli.importers.expectations import expect
from cli.importers.text import read_text
from ledger import limits
from ledger.errors import HeroError, Malformed, Refused, StorageError

_EXCERPT = 200
_LIKE_A_NUMBER = re.compile(r"#[0-9]")
_LIKE_AN_OPTION = re.compile(r"(?<!\S)[-‐‑‒–—−]{1,2}([A-Za-z][-A-Za-z]*)")
_MEND_COMMENT = "Put double quotes round the words to keep them, or a space after the # sign for a comment."


class RunTotals(NamedTuple):
    entries: int
    checks: int  # `expect` and `!` lines
    warnings: list[str]


def samples() -> dict[str, Path]:
    """The bundled session files: inside the package once installed, and beside it in a checkout."""
    package = Path(str(files("cli")))
    folder = next(each for each in (package / "sample_sessions", package.parent / "sample_sessions") if each.is_dir())
    return {path.stem: path for path in sorted(folder.glob("*.hero"))}


def run(context: CommandContext, path: Path) -> RunTotals:
    """Play a file on the context's campaign: all of it, or none."""
    content, notes = read_text(path)
    lines = content.split("\n")
    outer, checks = context.script, 0
    warnings = list(notes)
    context.script, context.last = path, None
    try:
        with context.campaign.batch():
            first = context.campaign.tip
            for number, line in terminal.track(enumerate(lines, 1), len(lines), f"Running {path.name}"):
                where = f"{'standard input' if str(path) == '-' else path}, line {number}"
                try:
                    given, comment = words.split_with_comment(line, limits.SESSION_LINE)
                    if _LIKE_A_NUMBER.match(comment):
                        _refuse_misread(given, comment)
                        if given:
                            warnings.append(f"{where}: '{_excerpt(comment)}' was read as a comment. {_MEND_COMMENT}")
                    checks += _play(context, given)
                except StorageError:  # no fault of the line's
                    raise
                except HeroError as error:
                    message = f"{where}:\n  {_excerpt(line)}\n{error.message} Nothing was written."
                    raise Refused(message, error.hint) from None
    finally:
        context.script = outer
    return RunTotals(context.campaign.tip - first, checks, warnings)


def _excerpt(text: str) -> str:
    text = text.strip()
    return f"{text[:_EXCERPT]}..." if len(text) > _EXCERPT else text


def _refuse_misread(given: list[str], comment: str) -> None:
    """`#3` was probably meant as a word. As a comment it would drop an option, or leave a bare `undo`."""
    line = [word.lower() for word in given if word.lower() not in ("hero", "!")]
    if line in (["undo"], ["redo"]) and comment[1:].isdigit():
        instead = "retract" if line == ["undo"] else "reinstate"
        raise Malformed(
            f"`{given[-1]}` takes no entry.", f"Write `{instead} {comment[1:]}`, or put a space after the # sign."
        )
    name = catalogue.known(line[0]) if line else None
    flags = {flag for param in catalogue.find(name).params for flag in param.opts} if name else set()
    for option in _LIKE_AN_OPTION.finditer(comment):
        if option[0].startswith("--") or f"--{spelling(option[1])}" in flags:
            raise Malformed(
                f"'{_excerpt(comment.split()[0])}' begins a comment, so {_excerpt(option[0])} would be lost.",
                _MEND_COMMENT,
            )


def _play(context: CommandContext, line: list[str]) -> bool:
    """Whether the line was a check."""
    if not line:
        return False
    if line[0].lower() == "expect":
        expect(context, line[1:])
    elif line[0].startswith("!"):
        _must_refuse(context, [word for word in (line[0][1:], *line[1:2]) if word] + line[2:])
    else:
        _write(context, line)
        return False
    return True


def _write(context: CommandContext, line: list[str]) -> None:
    if line[:1] == ["hero"]:
        line = line[1:]
    if not line:
        raise Malformed("There is no command on this line.", "Write one, as you would after `hero`.")
    name = catalogue.find(line[0]).name
    if name not in catalogue.WRITING:
        hint = "`rules PRESET` chooses the rules." if name == "init" else f"Give `hero {name}` afterwards."
        raise Malformed(f"`{name}` cannot stand in a session file, which only adds entries to a campaign.", hint)
    context.execute(line)


def _must_refuse(context: CommandContext, line: list[str]) -> None:
    try:
        _write(context, line)
    except Refused:
        return
    raise Refused("This should have been refused, and was not.", "Take away the `!` if it is meant to be played.")
