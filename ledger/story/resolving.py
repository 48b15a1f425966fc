"""Deciding a command into an entry, for the first time or again."""

import re
from collections.abc import Iterable

import attrs
from msgspec import Raw

from ledger import clock, codec, names
from ledger.commands.base import Command
from ledger.engine.cup import Cup, Unrolled
from ledger.engine.scene import Scene, ids_of
from ledger.entries import Entry, Flag
from ledger.errors import HeroError, Missing
from ledger.model import events as ev
from ledger.model.state import Id, State

_ID = re.compile(rb'"(#[0-9]+\.[0-9]+)"')


def blank(number: int) -> Entry:
    return Entry(number, clock.now(), "", Raw(b"{}"), Raw(b"[]"))


def declare(entry: Entry, command: Command, state: State, cup: Cup) -> tuple[Entry, State]:
    """Give an entry a command as typed, which must be legal here. Also returns the state after it."""
    bound = command.bind(state)
    entry = attrs.evolve(entry, kind=command.kind, args=Raw(codec.encode(bound)))
    return _decide(entry, bound, state, cup, played=False)


def again(entry: Entry, state: State) -> tuple[Entry, State]:
    """Decide an entry afresh from its stored command and dice. Raises `Missing`, and flags anything else."""
    command, cup = entry.command, Cup(kept=entry.dice)
    if not all(who in state.characters for who in command.people()):
        absent = (entry.names.get(who, who) for who in command.people() if who not in state.characters)
        raise Missing(f"{names.listing(absent)} would not be there.")
    try:
        return _decide(entry, command, state, cup, played=True)
    except Missing:
        raise
    except HeroError as refusal:
        return _outcome(entry, state, Scene(state, cup, entry.number), Flag("no-effect", refusal.message)), state


def _decide(entry: Entry, command: Command, state: State, cup: Cup, *, played: bool) -> tuple[Entry, State]:
    scene = Scene(state, cup, entry.number, force=entry.force, played=played)
    try:
        command.decide(scene)
        if ids := _lasting_ids(entry, scene.events):
            scene = Scene(state, cup, entry.number, force=entry.force, played=played, ids=ids)
            command.decide(scene)
    except Unrolled as missing:
        scene = Scene(state, cup, entry.number)
        scene.unrolled.append(str(missing))
    flags = [Flag("forced", excuse) for excuse in scene.excuses]
    if scene.unrolled:
        flags.append(Flag("needs-dice", f"Nobody rolled {names.listing(dict.fromkeys(scene.unrolled))}."))
    return _outcome(entry, state, scene, *flags), scene.state


def _added(events: Iterable[ev.Event]) -> dict[str, Id]:
    added = (event.character for event in events if isinstance(event, ev.CharacterAdded))
    return {names.key(character.name): character.id for character in added}


def _lasting_ids(earlier: Entry, events: Iterable[ev.Event]) -> list[Id]:
    """Other ids for those whom the events add, if later entries would otherwise fall on the wrong character.

    Whoever the entry's earlier form also added keeps their id. A new name in a lost one's place is a renaming.
    """
    now = _added(events)
    was = _added(earlier.events) if now else {}
    staying, used = {was[name] for name in now if name in was}, set(was.values())
    spare = (who for who in ids_of(earlier.number, len(now)) if who not in used)
    ids = [was.get(name) or (next(spare) if who in staying else who) for name, who in now.items()]
    return ids if ids != list(now.values()) else []


def _outcome(entry: Entry, before: State, scene: Scene, *flags: Flag) -> Entry:
    outcome = codec.encode_events(scene.events)
    mentioned = map(bytes.decode, _ID.findall(bytes(entry.args) + bytes(outcome)))
    cast = {who: before.characters.get(who) or scene.state.characters.get(who) for who in mentioned}
    called = {who: character.name for who, character in cast.items() if character}
    return attrs.evolve(entry, outcome=outcome, dice=scene.cup.dice, names=called, flags=flags, accepted=False)


def same_outcome(a: Entry, b: Entry) -> bool:
    """Whether two forms of an entry tell the same thing, with the same doubts."""
    doubts = [[flag for flag in entry.flags if flag.kind != "rules-changed"] for entry in (a, b)]
    return doubts[0] == doubts[1] and a.names == b.names and (a.outcome == b.outcome or a.events == b.events)


def same_ruling(a: Entry, b: Entry) -> bool:
    """The same, but for warnings and wording, which a later release may change without changing a rule."""
    return same_outcome(a, b) or _ruling(a) == _ruling(b)


def _ruling(entry: Entry) -> list[object]:
    events = (event for event in entry.events if not isinstance(event, ev.Warned))
    return [
        [flag.kind for flag in entry.flags if flag.kind != "rules-changed"],
        *((event.kind, {k: v for k, v in vars(event).items() if k not in ev.WORDING}) for event in events),
    ]
