"""The same dice in a changed story, beside what happened. Nothing is written, and no die is ever rolled."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import attrs

from ledger.campaign import Campaign
from ledger.entries import Entry, Flag, Ref, StoryState
from ledger.errors import Missing, Refused
from ledger.model import events as ev
from ledger.model.state import State
from ledger.progress import Track, untracked
from ledger.rules import switches
from ledger.story import corrections, loading, order
from ledger.story.corrections import CorrectionTarget
from ledger.story.resolving import again
from ledger.story.restating import Restated, after, restate_one

Revise = Callable[[CorrectionTarget], list[Restated]]
"""One of `story.corrections`, ready to apply. Its cup must have no way to roll or ask for dice."""


class Parting(NamedTuple):
    """The first entry to raise a doubt, or to leave the games differing in more than rules. It may be left out."""

    actual: Entry
    whatif: Entry


class Lack(NamedTuple):
    """It stands for a flag where an entry names someone or something that would not be there."""

    kind: str
    text: str


class Doubt(NamedTuple):
    """Why an entry could not have gone as it did."""

    entry: Entry
    flag: Flag | Lack


class WhatIf(NamedTuple):
    actual: StoryState
    whatif: StoryState
    rules: dict[str, str]
    parting: Parting | None
    changed: list[int]  # the entries from the parting on that read differently
    doubts: list[Doubt]


def whatif(
    campaign: Campaign,
    *,
    fight: int | None = None,
    rules: Mapping[str, str] | None = None,
    without: Sequence[Ref] = (),
    amend: Sequence[tuple[Ref, Revise]] = (),
    track: Track = untracked,
) -> WhatIf:
    """Both stories, told to the end of `fight` or of the campaign. `rules` hold from its start, over any later ones."""
    journal, head = campaign.journal, campaign.position.head
    switched = dict(switches.read_switch(*pair) for pair in (rules or {}).items())
    edits = _edits(campaign, without, amend)
    story = [place.number for place in order.places(journal, head)]
    start, end = (story[0], story[-1]) if fight is None else _bounds(campaign, fight)
    for number in edits:
        if story.index(number) > story.index(end):
            raise Refused(f"Entry {number} comes after fight {fight}, which ends at {end}.", "Leave out --fight.")

    first = min([*edits, start if switched else end], key=story.index)
    story_state, tail = loading.split(journal, head, first)
    telling = _Telling(story_state)
    for place in track(tail, story.index(end) - story.index(first) + 1, "Replaying"):
        if place.number == start:
            telling.switched = switched
        telling.tell(order.entry_at(journal, place), edits.get(place.number, []))
        if place.number == end:
            break
    return WhatIf(telling.actual, telling.whatif, switched, telling.parting, telling.changed, telling.doubts)


def _edits(campaign: Campaign, without: Sequence[Ref], amend: Sequence[tuple[Ref, Revise]]) -> dict[int, list[Revise]]:
    def number_of(ref: Ref) -> int:
        entry = campaign.find(ref)
        if entry.kind == "init":
            raise Refused("Entry 1 starts the campaign, and stays as it is.", "--rule SWITCH=VALUE tries other rules.")
        if entry.retracted:
            raise Refused(f"Entry {entry.number} is retracted, so it is not in the story.", "`hero log` shows what is.")
        return entry.number

    left_out = {number_of(ref) for ref in without}
    edits: dict[int, list[Revise]] = {number: [corrections.retract] for number in sorted(left_out)}
    for ref, revise in amend:
        number = number_of(ref)
        if number in left_out:
            raise Refused(f"Entry {number} cannot be both left out and amended.", "Give --without or --amend for it.")
        edits.setdefault(number, []).append(revise)
    return edits


def _bounds(campaign: Campaign, fight: int) -> tuple[int, int]:
    """The first and last entries of a fight. One that is still open runs to the end of the story."""
    end = 0
    for entry in campaign.newest_first():
        end = end or entry.number
        for event in entry.events if entry.kind == "fight" and not entry.retracted else ():
            if isinstance(event, ev.FightMarked) and event.number == fight:
                if event.begins:
                    return entry.number, end
                end = entry.number
    raise Refused(f"There is no fight {fight}.", "`hero fights` lists them.")


class _Telling:
    """The two stories, advanced together an entry at a time."""

    def __init__(self, story_state: StoryState) -> None:
        self.actual = self.whatif = story_state
        self.switched: Mapping[str, str] = {}
        self.parting: Parting | None = None
        self.changed: list[int] = []
        self.doubts: list[Doubt] = []

    def tell(self, entry: Entry, edits: list[Revise]) -> None:
        if entry.retracted:
            return
        old, new = self.actual.state, self.whatif.state
        self.actual = loading.advance(self.actual, [entry])
        if edits:
            result: Restated | None = _edited(entry, edits, old, new)
            new = after(new, result.new) if result else new
        elif old == new:
            result, new = None, self.actual.state
        else:
            result, new = restate_one(entry, old, new)
        if self.switched:
            new = attrs.evolve(new, rules=switches.switched(new.rules, self.switched))
        told = result.new if result else entry
        self.whatif = StoryState(new, (*self.whatif.flags, entry.number) if told.in_doubt else self.whatif.flags)

        flags: Sequence[Flag | Lack] = [Lack("missing", result.orphaned)] if result and result.orphaned else told.flags
        self.doubts += [Doubt(told, flag) for flag in flags if flag not in entry.flags]
        if not self.parting and (self.doubts or attrs.evolve(new, rules=self.actual.state.rules) != self.actual.state):
            self.parting = Parting(entry, told)
        if result and self.parting:
            self.changed.append(entry.number)


def _edited(entry: Entry, edits: list[Revise], old: State, new: State) -> Restated:
    def revised(state: State) -> Entry:
        form = entry
        for revise in edits:
            form = revise(CorrectionTarget(form, state, iter(())))[0].new
        return form

    try:
        return Restated(entry, revised(new))
    except Refused as refusal:
        # If only the other changes stand in its way, it is treated like any later entry, and doubted.
        try:
            form = revised(old)
        except Refused:
            raise Refused(f"Entry {entry.number} cannot be amended so. {refusal.message}", refusal.hint) from None
    try:
        return Restated(entry, again(form, new)[0])
    except Missing as missing:
        return Restated(entry, attrs.evolve(form, retracted=True), missing.message)
