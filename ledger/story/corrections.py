"""The five corrections. Each gives one entry a new form, and returns that with all that it restates."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import attrs

from ledger.commands.base import Command
from ledger.commands.cup import Cup
from ledger.errors import Missing, Refused
from ledger.state import State
from ledger.store.journal import Journal
from ledger.store.rows import Entry
from ledger.story import loading, order, refs, resolving
from ledger.story.resolving import Marks
from ledger.story.restating import Restated, after, restate


class Site(NamedTuple):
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


def locate(journal: Journal, head: int, ref: refs.Ref, *, retracted: bool = False) -> Site:
    entry = refs.find(journal, head, ref, retracted=retracted)
    require_correctable(entry)
    standing, tail = loading.split(journal, head, entry.number)
    return Site(entry, standing.state, (order.entry_at(journal, place) for place in tail[1:]))


def _replace(site: Site, new: Entry) -> list[Restated]:
    return [Restated(site.entry, new), *restate(site.later, after(site.before, site.entry), after(site.before, new))]


def _require_standing(entry: Entry) -> None:
    if entry.retracted:
        raise Refused(f"Entry {entry.number} is retracted.", f"`reinstate {entry.number}` puts it back.")


def _require_playable(command: Command) -> None:
    if command.kind == "init":
        raise Refused("A campaign starts only once.", "`rules` changes its rules.")


def retract(site: Site) -> list[Restated]:
    _require_standing(site.entry)
    return _replace(site, attrs.evolve(site.entry, retracted=True))


def reinstate(site: Site) -> list[Restated]:
    number = site.entry.number
    if not site.entry.retracted:
        raise Refused(f"Entry {number} is not retracted.", "`hero log --record` shows what is.")
    try:
        entry, _ = resolving.again(attrs.evolve(site.entry, retracted=False), site.before)
    except Missing as missing:
        raise Refused(f"Entry {number} cannot come back: {missing.message}", "Reinstate what it needs first.") from None
    return _replace(site, entry)


def accept(site: Site) -> list[Restated]:
    if not site.entry.in_doubt:
        raise Refused(f"Entry {site.entry.number} has no open flag.", "`hero flags` lists those that do.")
    return [Restated(site.entry, attrs.evolve(site.entry, accepted=True))]


def amend(site: Site, command: Command | None, marks: Marks, cup: Cup, unset: Collection[str] = ()) -> list[Restated]:
    """The entry keeps its number, and its marks but those `unset`. With no command, it is not played again."""
    _require_standing(site.entry)
    entry = marks.on(site.entry, unset)
    if command is None:
        return [Restated(site.entry, entry)]
    _require_playable(command)
    return _replace(site, resolving.declare(entry, command, site.before, cup)[0])


def insert(site: Site, number: int, command: Command, marks: Marks, cup: Cup) -> list[Restated]:
    _require_playable(command)
    old, entry = after(site.before, site.entry), marks.on(resolving.blank(number))
    entry, new = resolving.declare(entry, command, old, cup)
    return [Restated(None, entry), *restate(site.later, old, new)]


def refuse_orphans(restated: list[Restated]) -> None:
    orphans = [each for each in restated if each.orphaned]
    if orphans:
        lines = [f"  #{each.new.number} {each.new.kind}: {each.orphaned}" for each in orphans[:10]]
        more = [f"  and {len(orphans) - 10} more"] * (len(orphans) > 10)
        raise Refused(
            "\n".join(["Later entries name a character or item that would no longer be there:", *lines, *more]),
            "--cascade retracts them too.",
        )
