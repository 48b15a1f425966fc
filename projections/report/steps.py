"""One entry as the page shows it: the terminal's own words, with its dice and its working."""

from typing import NamedTuple

from ledger.model import events as ev
from ledger.rules.dice import parse_dice
from projections.audience.players import Audience, Shown
from projections.narration import entries, phrases, sentences, working
from projections.narration.entries import Declared
from projections.narration.line import Line
from projections.scope import Frame

_SETTING_UP = frozenset(
    (
        *("init", "rules", "add", "enlist", "copy", "set", "remove", "weapon", "armour", "levels", "skill"),
        *("deadly-blow", "discard", "terrain", "session"),
    )
)


class Throw(NamedTuple):
    purpose: str
    dice: str
    faces: tuple[int, ...]
    total: int
    typed: bool
    pips: bool  # the dice are six-sided


class Step(NamedTuple):
    number: int
    kind: str
    turn: int | None
    when: str
    said: list[Line]
    throws: list[Throw]
    changes: list[tuple[str, list[str]]]  # a name, or several who fared alike, and what changed
    marks: list[str]
    working: list[str]
    highlights: list[str]  # out of critical, fumble, ko and dead

    @property
    def sets_up(self) -> bool:
        return self.kind in _SETTING_UP

    @property
    def gist(self) -> str:
        """The one sentence that says most. For a `phase`, that is the Turn's end if it holds one."""
        said = [line for line in self.said if not line.startswith("Forced:")]
        return next((line for line in said if line.startswith("Turn ") or self.kind != "phase"), "")


def step(shown: Shown, audience: Audience, declared: Declared) -> Step:
    frame, net = shown.frame, shown.changes
    entry, events, _, after = frame
    names = {who: after.characters[who].name for who in net if who in after.characters} | entry.names
    parts = {who: said for who, fields in net.items() if (said := entries.change_parts(fields))}
    besides_dice = [event for event in events if not isinstance(event, ev.Rolled)]
    # The players get the END spent only in all, which is no working.
    worked = (event for event in besides_dice if not (audience.players and isinstance(event, ev.EndSpent)))
    has_arithmetic = any(working.steps(event, names) for event in worked)
    return Step(
        entry.number,
        entry.kind,
        after.turn,
        _when(frame),
        sentences.of(events, names) if audience.players else entries.words(entry, events, declared),
        [_throw(event) for event in events if isinstance(event, ev.Rolled)],
        entries.alike(parts, names),
        entries.marks(entry),
        working.working(besides_dice, names) if has_arithmetic else [],
        list(dict.fromkeys(what for _, what in shown.highlights)),
    )


def _when(frame: Frame) -> str:
    state = frame.after
    if state.turn:
        return phrases.open_segment(state)
    return phrases.clock(state.hours).capitalize()


def _throw(roll: ev.Rolled) -> Throw:
    purpose = "to hit" if roll.purpose == "attack" else roll.purpose
    return Throw(purpose, roll.dice, roll.faces, roll.total, roll.typed, parse_dice(roll.dice).sides == 6)
