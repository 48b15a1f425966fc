"""Carrying a change forward: each later entry is decided again, once, from its stored command and dice."""

from collections.abc import Iterable
from typing import NamedTuple

import attrs

from ledger.entries import Entry, Flag
from ledger.errors import Missing
from ledger.model.evolve import fold
from ledger.model.state import State
from ledger.model.vocabulary import FlagKind
from ledger.story.resolving import again, played_alike, same_outcome, same_ruling

RULES_CHANGED = Flag(
    FlagKind.RULES_CHANGED, "The program's rules have changed since this was played; it now follows today's."
)


class Restated(NamedTuple):
    old: Entry | None  # None for an inserted entry
    new: Entry
    orphaned: str = ""  # what it names that is no longer there; `new` is then retracted


def after(state: State, entry: Entry) -> State:
    return state if entry.retracted else fold(state, entry.changing_events)


def restate(later: Iterable[Entry], old: State, new: State) -> list[Restated]:
    """The later entries that change, given the state before them as it was and as it now is."""
    changed = []
    for entry in later:
        if old == new:
            break
        if entry.retracted:
            continue
        result, new = restate_one(entry, old, new)
        if result:
            changed.append(result)
        old = after(old, entry)
    return changed


def restate_one(entry: Entry, old: State, new: State) -> tuple[Restated | None, State]:
    """An entry's new form, if it has one, and the new state after it."""
    try:
        fresh, state = again(entry, new)
    except Missing as missing:
        return Restated(entry, attrs.evolve(entry, retracted=True), missing.message), new
    if same_outcome(fresh, entry):
        return None, state
    today = as_of_today(entry, old)
    is_in_doubt = entry.in_doubt and any(flag.kind == RULES_CHANGED.kind for flag in entry.flags)
    if today is None:
        is_in_doubt = True
    elif same_ruling(today, entry, old):
        if same_outcome(today, fresh) and after(new, entry) == state:
            return None, state
    else:
        from ledger.story.older_rules import Drift

        drift = Drift(entry, today, fresh, old, new)
        if kept := drift.as_it_was_played():
            return None if same_outcome(kept, entry) else Restated(entry, kept), after(new, kept)
        is_in_doubt = is_in_doubt or not drift.is_gone()
    return Restated(entry, attrs.evolve(fresh, flags=(*fresh.flags, RULES_CHANGED)) if is_in_doubt else fresh), state


def played_today(entry: Entry, before: State) -> tuple[bool, State]:
    """Whether today's rules decide an entry as it was stored, and the state after it as stored."""
    if state := played_alike(entry, before):
        return True, state
    try:
        today, state = again(entry, before)
    except Missing:
        return False, after(before, entry)
    return same_ruling(today, entry, before), state if today.outcome == entry.outcome else after(before, entry)


def as_of_today(entry: Entry, before: State) -> Entry | None:
    """What today's rules make of an entry, from the state in which it was played."""
    try:
        return again(entry, before)[0]
    except Missing:
        return None
