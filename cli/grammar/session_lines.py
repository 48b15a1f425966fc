"""The story as a session file that `run` reads back to the same state."""

import re
from collections.abc import Iterable, Iterator, Mapping

import attrs

from cli.grammar import lines, verb_for, words
from cli.grammar.verb import Rolls, Verb
from ledger import limits, names
from ledger.commands.campaign import ChangeRules, Init
from ledger.commands.enlist import Enlist, steps
from ledger.commands.powers import Use
from ledger.commands.roster import Add, Remove, numbered
from ledger.engine.command import Command
from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.state import State
from projections.scope import Frame

_LIKE_AN_OPTION = re.compile(r"(?!--)[-‐‑‒–—−]{1,2}[A-Za-z][-A-Za-z]+(=.*)?")


def session(frames: Iterable[Frame]) -> Iterator[str]:
    """Every die is written out, so that `run` on a new campaign comes to the same state."""
    for frame in frames:
        entry = frame.entry
        if entry.kind == "init":
            start = words.join(["hero", "init", "--title", frame.after.title]) if frame.after.title else "hero init"
            yield f"# To play this into a new campaign: `{start}`, then `hero run` on this file."
            init = entry.command
            assert isinstance(init, Init)
            yield words.join(verb_for("rules").words(ChangeRules(init.preset or "house", init.values), {}, {}))
        elif (entry.flags and not frame.events) or _only_shows_the_rules(entry):
            yield f"# No effect: {lines.as_declared(entry)}"
        else:
            if entry.kind in ("session", "fight", "phase"):
                yield ""
            yield from _lines(frame)


def _only_shows_the_rules(entry: Entry) -> bool:
    """A program can store a `rules` with no preset and no switch, but typed it is a question."""
    return entry.kind == "rules" and lines.as_declared(entry) == "rules"


def _lines(frame: Frame) -> Iterator[str]:
    entry, _, before, after = frame
    command, shared = entry.command, _shared_options(frame)
    there = {
        who: each.name for who in command.people() if (each := before.characters.get(who) or before.bestiary.get(who))
    }
    command, name_of = command.without(set(command.people()) - there.keys()) or command, entry.names | there
    if isinstance(command, Use) and "--force" in shared and not entry.force:
        command = attrs.evolve(command, excess_only=True)
    rolls = lines.rolls_of(lines.dice_used(entry))
    for step in steps(command, before) if isinstance(command, Enlist) else [_readable(command, before, after)]:
        for part in _in_groups(_with_literal_name(_with_its_side(step, frame)), name_of, (before, after)):
            yield _line(part.in_units(before.rules), name_of, rolls, shared)


def _shared_options(frame: Frame) -> list[str]:
    entry, options = frame.entry, []
    if entry.label:
        options += ["--label", entry.label]
    if entry.note:
        options += ["--note", f" {entry.note}" if re.match(r"-[^0-9]", entry.note) else entry.note]
    if entry.secret:
        options.append("--secret")
    if any(isinstance(event, ev.Forced) for event in frame.events):
        options.append("--force")
    if any(flag.kind == "needs-dice" for flag in entry.flags):
        options.append("--leave-unrolled")
    return options


def _readable(command: Command, before: State, after: State) -> Command:
    """After a correction, the side in a `remove` may be gone or spelt otherwise. Those who left are then named."""
    if isinstance(command, Remove) and command.side:
        sides = (character.sheet.side for character in before.characters.values())
        if names.candidates(command.side, sides) != [command.side]:
            return Remove(tuple(who for who in before.characters if who not in after.characters))
    return command


def _with_its_side(command: Command, frame: Frame) -> Command:
    """An `add` of an older release may have meant the party, where today it would be read otherwise."""
    if not isinstance(command, Add) or command.names_a_side or not (command.shelve or frame.before.has_begun):
        return command
    first = numbered(command.name, command.count)[0]
    for event in frame.events:
        if isinstance(event, ev.CharacterAdded | ev.Shelved) and event.character.name == first:
            assumed = isinstance(event, ev.CharacterAdded) and event.side_assumed
            return command if assumed else attrs.evolve(command, side=event.character.sheet.side)
    return command


def _with_literal_name(command: Command) -> Command:
    """Spaces round a name are dropped as it is read, but keep `add` from taking it for a file or for KEY=VALUE."""
    if isinstance(command, Add) and (
        words.is_sheet_value(command.name) or (words.is_character_file(command.name) and not command.values)
    ):
        return attrs.evolve(command, name=f" {command.name} ")
    return command


def _in_groups(command: Command, name_of: Mapping[str, str], states: Iterable[State]) -> Iterator[Command]:
    """The command, or several that do the same where its characters cannot be joined by commas into one word."""
    verb = verb_for(command.kind)
    field = next((param.field for param in verb.params if param.shape == "group"), None)
    if field is None or len(getattr(command, field)) < 2:
        yield command
        return
    with_commas = {names.key(each.name) for state in states for each in state.characters.values() if "," in each.name}
    first, *others = _groups(getattr(command, field), name_of, with_commas)
    yield attrs.evolve(command, **{field: first})
    for group in others:
        if command.kind == "fight":
            yield verb_for("join").build({"actors": group})
        else:
            yield attrs.evolve(command, **{field: group})


def _groups(people: Iterable[str], name_of: Mapping[str, str], with_commas: set[str]) -> Iterator[tuple[str, ...]]:
    """A group ends where its word would be too long, and after Ann if somebody is called `Ann,Bob`."""
    beginnings = {name[: comma.start()] for name in with_commas for comma in re.finditer(",", name)}
    group: list[str] = []
    length, ended = 0, False
    for who in people:
        name = name_of.get(who, who)
        if group and (ended or length + len(name) > limits.TEXT or len(group) == limits.COUNT):
            yield tuple(group)
            group, length = [], 0
        group.append(who)
        length += len(name) + 1
        ended = names.key(f"{name},")[:-1] in beginnings
    yield tuple(group)


def _line(command: Command, name_of: Mapping[str, str], rolls: Rolls, shared: list[str]) -> str:
    """A space before a word that is a dash and `force`, say, keeps it from being read as an option."""
    verb = verb_for(command.kind)
    own = verb.words(command, name_of, rolls)
    end = _end_of_options(verb, own)
    return words.join(
        f" {word}" if _LIKE_AN_OPTION.fullmatch(word) else word for word in own[:end] + shared + own[end:]
    )


def _end_of_options(verb: Verb, line: list[str]) -> int:
    """Where the `--` stands that is not the value of an option, or else the end of the line."""
    take_values = {param.flag for param in verb.params if param.flag and param.shape not in ("flag", "verdict")}
    at = 1
    while at < len(line) and line[at] != "--":
        at += 2 if line[at] in take_values else 1
    return at
