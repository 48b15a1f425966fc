"""The story as a session file."""

from collections.abc import Iterable, Iterator

from cli.grammar import lines, verb_for, words
from ledger.commands.enlist import Enlist
from ledger.model import events as ev
from projections.scope import Frame


def session(frames: Iterable[Frame]) -> Iterator[str]:
    """Every die is written out, so that `run` on a new campaign comes to the same state."""
    for entry, events, before, after in frames:
        command = entry.command
        if entry.kind == "init":
            start = words.join(["hero", "init", *["--title", after.title] * bool(after.title)])
            yield f"# To play this into a new campaign: `{start}`, then `hero run` on this file."
            yield f"rules {getattr(command, 'preset', None) or 'house'}"
            continue
        marks = [*["--label", entry.label or ""] * bool(entry.label), *["--note", entry.note] * bool(entry.note)]
        marks += ["--secret"] * entry.secret + ["--force"] * any(isinstance(event, ev.Forced) for event in events)
        marks += ["--leave-unrolled"] * any(flag.kind == "needs-dice" for flag in entry.flags)
        if not events and entry.flags:
            yield f"# No effect: {lines.as_declared(entry)}"
        elif isinstance(command, Enlist):
            for step in command.steps(before):
                yield _line(verb_for(step.kind).words(step, {}, {}), marks)
        else:
            yield from [""] * (entry.kind in ("session", "fight", "phase"))
            yield _line(lines.with_dice(entry, lines.dice_used(entry)), marks)


def _line(command: list[str], marks: list[str]) -> str:
    end = command.index("--") if "--" in command else len(command)
    return words.join(command[:end] + marks + command[end:])
