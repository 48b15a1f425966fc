"""The story in other forms: a session file, a write-up, a spreadsheet, and the players' JSON."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator

import attrs

from cli import terminal
from cli.grammar import lines, verb_for, words
from cli.render import entries, json_forms, phrases
from ledger import events as ev
from ledger.commands.enlist import Enlist
from ledger.state import session_and_fight
from projections import outcomes
from projections.scope import Frame

Export = Callable[[Iterable[Frame]], Iterator[str]]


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


def _escaped(text: str) -> str:
    """Text that stays text in Markdown."""
    text = (
        terminal.printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(" -> ", " → ").replace(">", "&gt;")
    )
    return re.sub(r"[\\`*_\[\]#|~!${}]|(?<=\w):(?=//)|(?<=www)\.|@", r"\\\g<0>", text)


def markdown(frames: Iterable[Frame]) -> Iterator[str]:
    for entry, events, before, after in frames:
        for event in events:
            if entry.kind == "init":
                yield from (f"# {_escaped(after.title or 'The campaign')}", "")
            elif isinstance(event, ev.SessionMarked | ev.FightMarked) and event.begins:
                title = f"{event.kind.title()} {event.number}{': ' * bool(event.title)}{_escaped(event.title)}"
                yield from ("", f"{'##' if event.kind == 'session' else '###'} {title}", "")
            elif isinstance(event, ev.SegmentOpened) and event.turn != before.turn:
                yield from ("", f"#### Turn {event.turn}", "")
        yield f"- **{entry.number}.** {_escaped(' '.join(entries.words(entry, events)))}"
        for who, fields in outcomes.net_changes(events).items():
            yield f"  - *{_escaped(entry.names[who])}*: {_escaped(', '.join(entries.change_parts(fields)))}"
        yield from [f"  - Note: {_escaped(entry.note)}"] * bool(entry.note)
        if before.fight_open and not after.fight_open:
            yield ""


def _cell(value: object) -> object:
    """A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe comes first."""
    if not isinstance(value, str):
        return value
    text = terminal.printable(value)
    return "'" + text if text.lstrip()[:1] in tuple("=+-@＝＋－＠") else text


def table(frames: Iterable[Frame]) -> Iterator[str]:
    """A row for each character whose numbers an entry changed, or one for an entry that changed none."""

    def row(*cells: object) -> str:
        # Quoting all text keeps a semicolon in it from starting a cell where that is the separator.
        csv.writer(text := io.StringIO(), lineterminator="", quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, cells))
        return text.getvalue()

    numbers = ("stun", "end", "body", "lte_lost")
    heading = ("entry", "at", "clock", "session", "fight", "turn", "command", "text", "note", "character")
    yield row(*heading, *(f"{field}{suffix}" for field in numbers for suffix in ("_change", "")), "conditions")
    for entry, events, before, after in frames:
        session, fight = session_and_fight(before, after)
        when = (entry.number, entry.at, phrases.clock(after.hours), session or "", fight or "", after.turn or "")
        what = (lines.as_declared(entry), " ".join(entries.words(entry, events)), entry.note)
        changed = outcomes.net_changes(events)
        for who, fields in changed.items():
            now = after.characters[who]
            steps = {field: fields[field][1] - fields[field][0] if field in fields else 0 for field in numbers}
            values = (value for field in numbers for value in (steps[field], getattr(now, field)))
            yield row(*when, *what, now.name, *values, " ".join(now.conditions))
        if not changed:
            yield row(*when, *what, *[""] * (2 * len(numbers) + 2))


def story_lines(frames: Iterable[Frame]) -> Iterator[str]:
    """The players' JSON lines. With entries left out it is no chain, so `import` does not take it."""
    return (terminal.to_json(json_forms.logged(frame.entry)) for frame in frames)


def for_players(frames: Iterable[Frame]) -> Iterator[Frame]:
    """Without secret entries, or any trace that corrections have left on the rest."""
    for frame in frames:
        if frame.events and not frame.entry.secret:
            rolled = {(event.purpose, event.index) for event in frame.events if isinstance(event, ev.Rolled)}
            dice = tuple(die for die in frame.entry.dice if (die.purpose, die.index) in rolled or die.purpose == "crit")
            yield frame._replace(entry=attrs.evolve(frame.entry, flags=(), accepted=False, dice=dice))


FORMATS: dict[str, Export] = {"jsonl": story_lines, "session": session, "markdown": markdown, "csv": table}
