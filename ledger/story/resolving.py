"""Deciding a command into an entry, for the first time or again."""

import re
from collections.abc import Iterable

from msgspec import Raw

from ledger import clock, codec, names
from ledger.commands.base import Command
from ledger.engine import Decision, decide
from ledger.engine.cup import Cup
from ledger.engine.scene import ids_of
from ledger.entries import Entry, Flag
from ledger.errors import HeroError, Missing
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.state import Id, State
from ledger.model.vocabulary import FlagKind

_ID = re.compile(rb'"(#[0-9]+\.[0-9]+)"')
_ENROLMENTS = (ev.CharacterAdded, ev.Shelved)


def blank(number: int) -> Entry:
    return Entry(number, clock.now(), "", Raw(b"{}"), Raw(b"[]"))


def declare(entry: Entry, command: Command, state: State, cup: Cup) -> tuple[Entry, State]:
    """Give an entry a command as typed, which must be legal here. Also returns the state after it."""
    bound = command.bind(state)
    entry = replace(entry, kind=command.kind, args=Raw(codec.encode(bound)), absent=())
    return _decide(entry, bound, state, cup, played=False)


def again(entry: Entry, state: State) -> tuple[Entry, State]:
    """Decide an entry afresh from its stored command and dice.

    Of several whom it names, any who are not there are left out. If it cannot do without them it raises `Missing`.
    Any other trouble is flagged.
    """
    command = (replace(entry, absent=()) if entry.absent else entry).command
    absent = [
        who
        for who in command.people()
        if who not in state.characters and not (command.sets_up and who in state.bestiary)
    ]
    missing = None
    while rest := command.without(absent) if absent else command:
        form, cup = replace(entry, absent=tuple(absent)), Cup(kept=entry.dice)
        try:
            return _decide(form, rest, state, cup, played=True)
        except Missing as lack:
            if lack.whose not in rest.people():
                raise
            absent.append(lack.whose)
            missing = lack
        except HeroError as refusal:
            nothing = Decision(state, [], [], [])
            return _outcome(form, state, nothing, cup, Flag(FlagKind.NO_EFFECT, refusal.message)), state
    raise missing or Missing(f"{names.listing(entry.names.get(who, who) for who in absent)} would not be there.")


def _decide(entry: Entry, command: Command, state: State, cup: Cup, *, played: bool) -> tuple[Entry, State]:
    decision = decide(state, command, cup, entry.number, force=entry.force, played=played)
    if ids := _lasting_ids(entry, decision.events, by_position=played and entry.kind == "spawn"):
        decision = decide(state, command, cup, entry.number, force=entry.force, played=played, ids=ids)
    flags = [Flag(FlagKind.FORCED, excuse) for excuse in decision.excuses]
    if decision.unrolled:
        flags.append(Flag(FlagKind.NEEDS_DICE, f"Nobody rolled {names.listing(dict.fromkeys(decision.unrolled))}."))
    return _outcome(entry, state, decision, cup, *flags), decision.state


def _added(events: Iterable[ev.Event]) -> dict[str, Id]:
    added = (event.character for event in events if isinstance(event, _ENROLMENTS))
    return {names.key(character.name): character.id for character in added}


def _lasting_ids(earlier: Entry, events: Iterable[ev.Event], *, by_position: bool) -> list[Id]:
    """Other ids for those whom the events add, if later entries would otherwise fall on the wrong character.

    Whoever the entry's earlier form also added keeps their id. A new name in a lost one's place is a renaming.
    Spawned copies go `by_position`, since their numbers shift with those spawned before them.
    """
    now = _added(events)
    if not now:
        return []
    was = _added(earlier.events)
    if by_position and len(was) == len(now):
        return list(was.values()) if list(was.values()) != list(now.values()) else []
    staying, used = {was[name] for name in now if name in was}, set(was.values())
    spare = (who for who in ids_of(earlier.number, len(now)) if who not in used)
    ids = [was.get(name) or (next(spare) if who in staying else who) for name, who in now.items()]
    return ids if ids != list(now.values()) else []


def _outcome(entry: Entry, before: State, decision: Decision, cup: Cup, *flags: Flag) -> Entry:
    outcome = codec.encode_events(decision.events)
    mentioned = map(bytes.decode, _ID.findall(bytes(entry.args) + bytes(outcome)))
    called = {}
    for who in dict.fromkeys(mentioned):
        for people in (before.characters, before.bestiary, decision.state.characters, decision.state.bestiary):
            if who in people:
                called[who] = people[who].name
                break
    called |= {who: entry.names[who] for who in entry.absent if who not in called}
    return replace(entry, outcome=outcome, dice=cup.dice, names=called, flags=flags, accepted=False)


def same_outcome(a: Entry, b: Entry) -> bool:
    """Whether two forms of an entry tell the same thing, with the same doubts."""
    doubts = [[flag for flag in entry.flags if flag.kind != FlagKind.RULES_CHANGED] for entry in (a, b)]
    return doubts[0] == doubts[1] and a.names == b.names and (a.outcome == b.outcome or a.events == b.events)


def same_ruling(a: Entry, b: Entry) -> bool:
    """The same, but for warnings and wording, which a later release may change without changing a rule."""
    return same_outcome(a, b) or _ruling(a) == _ruling(b)


def _ruling(entry: Entry) -> list[object]:
    events = (event for event in entry.events if not event.is_remark)
    return [
        [flag.kind for flag in entry.flags if flag.kind != FlagKind.RULES_CHANGED],
        *((event.kind, {k: v for k, v in vars(event).items() if k not in ev.WORDING}) for event in events),
    ]
