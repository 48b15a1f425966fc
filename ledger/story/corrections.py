"""The five corrections. Each gives one entry a new form, and returns that with all that it restates."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import attrs

from ledger.commands.roster import Add
from ledger.engine.command import Command
from ledger.engine.cup import Cup
from ledger.entries import Entry, Marks, Ref, SidesNamed
from ledger.errors import Missing, Refused
from ledger.model import events as ev
from ledger.model.sheet import PARTY
from ledger.model.state import State
from ledger.store.journal import Journal
from ledger.story import loading, order, resolving
from ledger.story.restating import Restated, after, restate


class CorrectionTarget(NamedTuple):
    """A correction's REF, the state just before it, and the story after it."""

    entry: Entry
    before: State
    later: Iterator[Entry]


def require_correctable(entry: Entry) -> None:
    if entry.kind == "init":
        raise Refused(
            "Entry 1 starts the campaign, and corrections begin after it.",
            "`rules` changes the rules from now on, and `insert 2 rules ...` from near the start.",
        )


def locate(journal: Journal, head: int, ref: Ref, *, retracted: bool = False) -> CorrectionTarget:
    entry = order.find(journal, head, ref, retracted=retracted)
    require_correctable(entry)
    story_state, tail = loading.split(journal, head, entry.number)
    return CorrectionTarget(entry, story_state.state, (order.entry_at(journal, place) for place in tail[1:]))


def _replace(target: CorrectionTarget, new: Entry) -> list[Restated]:
    return [
        Restated(target.entry, new),
        *restate(target.later, after(target.before, target.entry), after(target.before, new)),
    ]


def _require_standing(entry: Entry) -> None:
    if entry.retracted:
        raise Refused(f"Entry {entry.number} is retracted.", f"`reinstate {entry.number}` puts it back.")


def _require_playable(command: Command) -> None:
    if command.kind == "init":
        raise Refused("A campaign starts only once.", "`rules` changes its rules.")


def retract(target: CorrectionTarget) -> list[Restated]:
    _require_standing(target.entry)
    return _replace(target, attrs.evolve(target.entry, retracted=True))


def reinstate(target: CorrectionTarget) -> list[Restated]:
    number = target.entry.number
    if not target.entry.retracted:
        raise Refused(f"Entry {number} is not retracted.", "`hero log --record` shows what is.")
    try:
        entry, _ = resolving.again(attrs.evolve(target.entry, retracted=False), target.before)
    except Missing as missing:
        raise Refused(f"Entry {number} cannot come back: {missing.message}", "Reinstate what it needs first.") from None
    return _replace(target, entry)


def accept(target: CorrectionTarget) -> list[Restated]:
    if not target.entry.in_doubt:
        raise Refused(f"Entry {target.entry.number} has no open flag.", "`hero flags` lists those that do.")
    return [Restated(target.entry, attrs.evolve(target.entry, accepted=True))]


def amend(
    target: CorrectionTarget, command: Command | None, marks: Marks, cup: Cup, unset: Collection[str] = ()
) -> list[Restated]:
    """The entry keeps its number, and its marks but those `unset`. With no command, it is not played again."""
    _require_standing(target.entry)
    entry = marks.on(target.entry, unset)
    if command is None:
        return [Restated(target.entry, entry)]
    _require_playable(command)
    return _replace(target, resolving.declare(entry, _keeping_side(command, target), target.before, cup)[0])


def _keeping_side(command: Command, target: CorrectionTarget) -> Command:
    """Before format 3, no side always meant the party. An amendment to something else leaves that as it was stored."""
    was = target.entry.command
    if not (isinstance(command, Add) and isinstance(was, Add)) or command.names_a_side or was.names_a_side:
        return command
    is_assumed = any(isinstance(event, ev.CharacterAdded) and event.side_assumed for event in target.entry.events)
    if command.shelve == was.shelve and not is_assumed and (was.shelve or target.before.has_begun):
        return attrs.evolve(command, values=command.values | {"side": PARTY})
    return command


class Insertion:
    """New entries, one after another, directly after a correction's REF."""

    def __init__(self, target: CorrectionTarget, first_number: int, marks: Marks) -> None:
        self._target, self._first, self._marks = target, first_number, marks
        self._old = self.state = after(target.before, target.entry)
        self.entries: list[Entry] = []

    def add(self, command: Command, cup: Cup, group: tuple[SidesNamed, ...] = ()) -> State:
        _require_playable(command)
        blank = self._marks.on(resolving.blank(self._first + len(self.entries)))
        entry, self.state = resolving.declare(blank, command, self.state, cup, group)
        self.entries.append(entry)
        return self.state

    def restated(self) -> list[Restated]:
        """The last of them, and all that they change between them."""
        return [Restated(None, self.entries[-1]), *restate(self._target.later, self._old, self.state)]


def refuse_orphans(restated: list[Restated]) -> None:
    orphans = [each for each in restated if each.orphaned]
    if orphans:
        lines = [f"  #{each.new.number} {each.new.kind}: {each.orphaned}" for each in orphans[:10]]
        if len(orphans) > 10:
            lines.append(f"  and {len(orphans) - 10} more")
        raise Refused(
            "\n".join(["Later entries name a character or item that would no longer be there:", *lines]),
            "--cascade retracts them too.",
        )
