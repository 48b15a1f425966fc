"""The story in chapters: each fight, and what came between them."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from ledger.model import events as ev
from ledger.model.state import Character, Id, State, session_and_fight
from projections.audience.players import Audience, Shown
from projections.narration.entries import Declared
from projections.report import steps
from projections.report.days import Days
from projections.report.fight import Fight
from projections.report.steps import Step


class Interlude(NamedTuple):
    session: int | None  # the game session that it opens, if any
    steps: list[Step]

    @property
    def runs(self) -> list[tuple[bool, list[Step]]]:
        """Its entries, with those that only set things up gathered together."""
        return [(sets_up, list(run)) for sets_up, run in groupby(self.steps, lambda step: step.sets_up)]


class Story:
    """All that it keeps has passed through the audience."""

    def __init__(self, shown: Iterable[Shown], audience: Audience, declared: Declared) -> None:
        self.chapters: list[Fight | Interlude] = []
        self.steps: dict[int, Step] = {}
        self.sessions: dict[int, str] = {}  # the titles of those that begin in it
        self.cast: dict[Id, Character] = {}  # as last seen
        self.veiled: set[Id] = set()  # those whose numbers were at any time withheld
        self.times: list[str] = []  # when the first entry was made, and the latest
        self.end = State()
        self.days = Days(audience)
        self._audience, self._declared = audience, declared
        for each in shown:
            self._add(each)

    @property
    def fights(self) -> list[Fight]:
        return [chapter for chapter in self.chapters if isinstance(chapter, Fight)]

    def _add(self, shown: Shown) -> None:
        entry, events, before, self.end = shown.frame
        step = self.steps[entry.number] = steps.step(shown, self._audience, self._declared)
        self.times = [min([*self.times, entry.at]), max([*self.times, entry.at])]
        self.cast |= before.characters | self.end.characters
        if self._audience.players:
            everyone = (*before.characters.values(), *self.end.characters.values())
            self.veiled.update(each.id for each in everyone if not self._audience.exact(each))
        self.days.see(shown.frame)
        opened = next((each for each in events if isinstance(each, ev.SessionMarked) and each.begins), None)
        if opened:
            self.sessions[opened.number] = opened.title
        last = self.chapters[-1] if self.chapters else None
        if fight := session_and_fight(before, self.end)[1]:
            if not (isinstance(last, Fight) and last.number == fight):
                self.chapters.append(last := Fight(fight, self._audience))
            last.add(shown, step)
        elif not isinstance(last, Interlude):
            self.chapters.append(Interlude(opened.number if opened else None, [step]))
        elif opened and last.session is None and not self.fights and all(each.sets_up for each in last.steps):
            self.chapters[-1] = Interlude(opened.number, [*last.steps, step])
        elif opened:
            self.chapters.append(Interlude(opened.number, [step]))
        else:
            last.steps.append(step)
