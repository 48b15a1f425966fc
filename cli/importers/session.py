"""Session files: one command a line, with `expect` and `!` lines that append nothing."""

import re
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from cli import catalogue, terminal
from cli.context import CommandContext
from cli.grammar import words
from cli.importers.expectations import expect
from cli.importers.text import read_text
from ledger.errors import HeroError, Malformed, Refused

_EXCERPT = 200


class RunTotals(NamedTuple):
    entries: int
    checks: int  # `expect` and `!` lines


def samples() -> dict[str, Path]:
    """The bundled session files: inside the package once installed, and beside it in a checkout."""
    package = Path(str(files("cli")))
    folder = next(each for each in (package / "sample_sessions", package.parent / "sample_sessions") if each.is_dir())
    return {path.stem: path for path in sorted(folder.glob("*.hero"))}


def run(context: CommandContext, path: Path) -> RunTotals:
    """Play a file on the desk's campaign: all of it, or none."""
    lines = read_text(path).split("\n")
    outer, checks = context.script, 0
    context.script, context.last = path, None
    try:
        with context.campaign.batch():
            first = context.campaign.journal.tip
            for number, line in terminal.track(enumerate(lines, 1), len(lines), f"Running {path.name}"):
                try:
                    _refuse_entry_number(line)
                    checks += _play(context, words.split(line))
                except HeroError as error:
                    where = f"{'standard input' if str(path) == '-' else path}, line {number}"
                    excerpt = line.strip()[:_EXCERPT] + "..." * (len(line.strip()) > _EXCERPT)
                    raise Refused(f"{where}:\n  {excerpt}\n{error.message} Nothing was written.", error.hint) from None
    finally:
        context.script = outer
    return RunTotals(context.campaign.journal.tip - first, checks)


def _refuse_entry_number(line: str) -> None:
    """Read as a comment, it would leave a bare `undo`, which takes back some other entry."""
    if found := re.match(r"\s*(?:hero\s+)?(undo|redo)\s+#([0-9]+)\s*$", line, re.IGNORECASE):
        instead = "retract" if found[1].lower() == "undo" else "reinstate"
        raise Malformed(
            f"`{found[1]}` takes no entry.", f"Write `{instead} {found[2]}`, or a comment as `# {found[2]}`."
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
