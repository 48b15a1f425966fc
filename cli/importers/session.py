"""Session files: one command a line, with `expect` and `!` lines that check the result and add nothing."""

import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from cli import catalogue, terminal
from cli.click_ext import spelling
from cli.context import CommandContext
from cli.grammar import words
from cli.importers.reading import read_text
from cli.render import json_forms
from ledger import limits, names
from ledger.errors import HeroError, Malformed, Refused, StorageError
from ledger.numbers import plain_signs
from projections import board, outcomes

_EXCERPT = 200
_LIKE_A_NUMBER = re.compile(r"#[0-9]")
_LIKE_AN_OPTION = re.compile(r"(?<!\S)[-‐‑‒–—−]{1,2}([A-Za-z][-A-Za-z]*)")
_COMMENT_HINT = "Put double quotes round the words to keep them, or a space after the # sign for a comment."
_TOLERANCE = 0.01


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
                            warnings.append(f"{where}: '{_excerpt(comment)}' was read as a comment. {_COMMENT_HINT}")
                    checks += _play(context, given)
                except StorageError:  # not caused by this line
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
    """Refuse a comment that starts like `#3` if it would hide an option, or turn `undo #3` into `undo`."""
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
                _COMMENT_HINT,
            )


def _play(context: CommandContext, line: list[str]) -> bool:
    """Run one line, and return whether it was a check."""
    if not line:
        return False
    if line[0].lower() == "expect":
        _expect(context, line[1:])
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


def _expect(context: CommandContext, words: Sequence[str]) -> None:
    """Check an `expect SUBJECT FIELD=VALUE ...` line."""
    if len(words) < 2 or not all("=" in word for word in words[1:]):
        raise Malformed("`expect` takes a subject, then FIELD=VALUE.", "It goes like `expect Zosia stun=20 body=9`.")
    subject, fields = words[0], _fields(context, words[0])
    for word in words[1:]:
        field, _, wanted = word.partition("=")
        field = field.lower().replace("-", "_")
        if field not in fields:
            raise Refused(f"{subject} has no field '{field}'.", names.suggest(field, fields))
        if not _agrees(fields[field], wanted):
            raise Refused(
                f"Expected {subject} {field}={wanted}, but it is {_shown(fields[field])}.",
                "Fix this line or an earlier one. With the line taken out, `hero replay FILE` shows what happens.",
            )


def _fields(context: CommandContext, subject: str) -> dict[str, Any]:
    campaign = context.campaign
    if subject.lower() == "campaign":
        return dict(board.status(campaign.position.story_state, campaign.tip, [])["campaign"])
    if subject.lower() != "last":
        return board.character_status(campaign.character(subject), campaign.state)
    if context.last is None:
        raise Refused("`expect last` comes before any command.", "Put it after the command that it checks.")
    row = context.last.row
    if row.target or row.moved_to:
        return json_forms.correction_result(context.last)
    return outcomes.result(row.entries[0], row.entries[0].events)


def _shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return ",".join(str(item["name"] if isinstance(item, dict) else item) for item in value) or "none"
    return "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _agrees(actual: Any, wanted: str) -> bool:
    if isinstance(actual, int | float) and not isinstance(actual, bool):
        try:
            return abs(actual - float(plain_signs(wanted))) <= _TOLERANCE + 1e-9
        except ValueError:
            return False
    if isinstance(actual, list | dict):
        return sorted(map(names.key, _shown(actual).split(","))) == sorted(map(names.key, wanted.split(",")))
    return names.key(_shown(actual)) == names.key(wanted)
