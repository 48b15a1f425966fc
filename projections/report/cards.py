"""One entry as the page shows it: the terminal's own words, with its dice and its working."""

from collections.abc import Sequence
from typing import NamedTuple

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.state import State, session_and_fight
from ledger.model.vocabulary import Purpose
from ledger.rules.dice import dice_rolled
from projections import outcomes
from projections.audience.entry_view import Shown
from projections.narration import entries, phrases, working
from projections.narration.entries import Declared
from projections.narration.line import Line

_SETTING_UP = frozenset(
    (
        *("init", "rules", "add", "enlist", "copy", "set", "remove", "weapon", "armour", "levels", "skill"),
        *("deadly-blow", "discard", "terrain", "session", "power", "reserve", "trait", "shelve"),
    )
)


class Throw(NamedTuple):
    purpose: str
    dice: str
    faces: tuple[int, ...]
    total: int
    typed: bool
    pips: bool  # the dice are six-sided


class Card(NamedTuple):
    entry: Entry
    fight: int | None
    turn: int | None
    when: str
    day: str  # on the campaign's clock, once the entry is over
    said: list[Line]
    gist: str  # a one-sentence summary
    throws: list[Throw]
    changes: list[tuple[str, list[str]]]  # a name, or several with the same changes, and those changes
    marks: list[str]
    working: list[str]
    highlights: list[str]  # out of critical, fumble, ko and dead

    @property
    def number(self) -> int:
        return self.entry.number

    @property
    def kind(self) -> str:
        return self.entry.kind

    @property
    def sets_up(self) -> bool:
        return self.kind in _SETTING_UP


def card(shown: Shown, declared: Declared) -> Card:
    entry, events, before, after = shown.frame
    besides_dice = [event for event in events if not isinstance(event, ev.Rolled)]
    has_arithmetic = any(working.steps(event, entry.names) for event in besides_dice)
    said = entries.words(entry, events, declared)
    return Card(
        entry,
        session_and_fight(before, after)[1],
        after.turn,
        _when(after),
        phrases.clock(after.hours).partition(",")[0].capitalize(),
        said,
        _gist(shown, said, declared),
        throws(events),
        changes(entry, events),
        entries.marks(entry),
        working.working(besides_dice, entry.names) if has_arithmetic else [],
        list(dict.fromkeys(what for _, what in shown.highlights)),
    )


def throws(events: Sequence[ev.Event]) -> list[Throw]:
    return [_throw(event) for event in events if isinstance(event, ev.Rolled)]


def changes(entry: Entry, events: Sequence[ev.Event]) -> list[tuple[str, list[str]]]:
    net = outcomes.net_changes(events)
    parts = {who: changed for who, fields in net.items() if (changed := entries.change_parts(fields))}
    return entries.alike(parts, entry.names)


def _gist(shown: Shown, said: list[Line], declared: Declared) -> str:
    """For a `phase` that ends a Turn, it is the line about the Turn's end."""
    entry, events, *_ = shown.frame
    if len(said) == 1:
        return said[0]
    if entry.kind == "phase":
        return next((line for line in said if line.kind in (ev.TurnEnded.kind, ev.SegmentOpened.kind)), said[-1])
    return entries.headline(entry, events, declared, shown.main_event)


def _when(state: State) -> str:
    return phrases.open_segment(state) if state.turn else phrases.clock(state.hours).capitalize()


def _throw(roll: ev.Rolled) -> Throw:
    purpose = "to hit" if roll.purpose == Purpose.ATTACK else roll.purpose
    return Throw(purpose, roll.dice, roll.faces, roll.total, roll.typed, dice_rolled(roll.dice).sides == 6)
