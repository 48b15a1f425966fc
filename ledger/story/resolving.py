"""Deciding a command into an entry, for the first time or again."""

import re
from collections.abc import Iterable
from functools import partial

from msgspec import Raw

from ledger import clock, codec, names
from ledger.engine import Decision, decide
from ledger.engine.command import Command
from ledger.engine.cup import Cup
from ledger.engine.scene import ids_of
from ledger.entries import Entry, Flag, SidesNamed
from ledger.errors import HeroError, Missing
from ledger.model import events as ev
from ledger.model.evolve import fold
from ledger.model.frozen import replace
from ledger.model.state import Id, State
from ledger.model.vocabulary import FlagKind
from ledger.story import sides

_ID = re.compile(rb'"(#[0-9]+\.[0-9]+)"')
_ENROLMENTS = (ev.CharacterAdded, ev.Shelved)


def blank(number: int) -> Entry:
    return Entry(number, clock.now(), "", Raw(b"{}"), Raw(b"[]"))


def declare(
    entry: Entry, command: Command, state: State, cup: Cup, group: tuple[SidesNamed, ...] = ()
) -> tuple[Entry, State]:
    """Give an entry a command as typed, which must be legal here. Also returns the state after it.

    `group` has the sides that were named for the group, if the entry is one member's.
    """
    bound = command.bind(state)
    _address(cup, entry, bound, state)
    named = tuple(dict.fromkeys([*group, *sides.named_in(command, state, entry)]))
    entry = replace(entry, kind=command.kind, args=Raw(codec.encode(bound)), absent=(), sides=named)
    return _decide(entry, bound, state, cup, played=False)


def again(entry: Entry, state: State) -> tuple[Entry, State]:
    """Decide an entry afresh from its stored command and dice.

    Of several whom it names, any who are not there are left out. If it cannot do without them it raises `Missing`.
    Any other trouble is flagged.
    """
    earlier, entry = entry, replace(entry, absent=()) if entry.absent else entry
    command, left_out = entry.command, list[Flag]()
    try:
        followed, left_out = sides.followed(entry, command, state)
        sides.require_still_in_group(entry, command, state)
    except HeroError as refusal:
        return _without_effect(entry, earlier, state, refusal, left_out), state
    if followed != command:
        command, entry = followed, replace(entry, args=Raw(codec.encode(followed)))
    absent = [
        who
        for who in command.people()
        if who not in state.characters and not (command.sets_up and who in state.bestiary)
    ]
    missing = None
    while rest := command.without(absent) if absent else command:
        form = replace(entry, absent=tuple(absent)) if absent else entry
        try:
            return _decide(
                form,
                rest,
                state,
                _address(Cup(kept=entry.dice), earlier, rest, state, typed=False),
                *left_out,
                played=True,
            )
        except Missing as lack:
            if lack.whose not in rest.people():
                raise
            absent.append(lack.whose)
            missing = lack
        except HeroError as refusal:
            return _without_effect(form, earlier, state, refusal, left_out), state
    raise missing or Missing(f"{names.listing(entry.names.get(who, who) for who in absent)} would not be there.")


def played_alike(entry: Entry, state: State) -> State | None:
    """The state after an ordinary entry, if deciding it afresh gives the same events. It is quicker than `again`."""
    if entry.flags or entry.sides or entry.absent:
        return None
    command = entry.command
    cup = _address(Cup(kept=entry.dice), entry, command, state, typed=False)
    try:
        after, events, excuses, unrolled = decide(state, command, cup, entry.number, force=entry.force, played=True)
    except HeroError:
        return None
    return after if events == entry.events and not (excuses or unrolled) else None


def _address(cup: Cup, earlier: Entry, command: Command, state: State, *, typed: bool = True) -> Cup:
    if earlier.dice and earlier.kind in ("attack", "hurt", "fall", "contest"):
        from ledger.story import kept_dice

        cup.address(partial(kept_dice.readdressed, earlier, command, state=state, typed=typed))
    return cup


def _without_effect(entry: Entry, earlier: Entry, state: State, refusal: HeroError, others: list[Flag]) -> Entry:
    """It keeps its dice as they were, with their owners."""
    flag = Flag(FlagKind.NO_EFFECT, refusal.message)
    cup = _address(Cup(kept=entry.dice), earlier, earlier.command, state)
    return replace(_outcome(entry, state, Decision(state, [], [], []), cup, flag, *others), dice=tuple(cup.kept))


def _decide(entry: Entry, command: Command, state: State, cup: Cup, *others: Flag, played: bool) -> tuple[Entry, State]:
    decision = decide(state, command, cup, entry.number, force=entry.force, played=played)
    if ids := _lasting_ids(entry, decision.events, by_position=played and entry.kind == "spawn"):
        decision = decide(state, command, cup, entry.number, force=entry.force, played=played, ids=ids)
    flags = [Flag(FlagKind.FORCED, excuse) for excuse in decision.excuses]
    if decision.unrolled:
        flags.append(Flag(FlagKind.NEEDS_DICE, f"Nobody rolled {names.listing(dict.fromkeys(decision.unrolled))}."))
    return _outcome(entry, state, decision, cup, *flags, *others), decision.state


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
    args, called = bytes(entry.args), {}
    for who in map(bytes.decode, dict.fromkeys(_ID.findall(args + bytes(outcome)))):
        for people in (before.characters, before.bestiary, decision.state.characters, decision.state.bestiary):
            if who in people:
                called[who] = people[who].name
                break
    for who, name in entry.names.items():
        if who not in called and f'"{who}"'.encode() in args:
            called[who] = name
    return replace(entry, outcome=outcome, dice=cup.dice, names=called, flags=flags, accepted=False)


def same_outcome(a: Entry, b: Entry) -> bool:
    """Whether two forms of an entry tell the same thing, with the same doubts."""
    return (
        (a.flags == b.flags or _doubts(a) == _doubts(b))
        and (a.names, a.absent) == (b.names, b.absent)
        and (a.outcome == b.outcome or a.events == b.events)
    )


def same_ruling(a: Entry, b: Entry, before: State) -> bool:
    """Whether they have the same verdicts and doubts, and leave the same game. Their working and wording may differ."""
    if same_outcome(a, b):
        return True
    return doubts_and_verdicts(a) == doubts_and_verdicts(b) and fold(before, a.events) == fold(before, b.events)


def doubts_and_verdicts(entry: Entry) -> tuple[object, ...]:
    verdicts = [(event.kind, event.verdict) for event in entry.events if hasattr(event, "verdict")]
    return [flag.kind for flag in _doubts(entry)], verdicts


def _doubts(entry: Entry) -> list[Flag]:
    return [flag for flag in entry.flags if flag.kind != FlagKind.RULES_CHANGED]
