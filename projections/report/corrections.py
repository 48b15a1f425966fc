"""The undos and corrections that touched a stretch, found without reading the rest of the record."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import attrs

from ledger.entries import MOVES, PLAY, Entry, Row
from ledger.progress import Track
from ledger.story import order
from ledger.story.order import Place
from projections.narration import consequences, entries, phrases
from projections.narration.entries import Declared
from projections.scope import Stretch

NEARBY = 200
"""How many rows to search for superseded corrections, after a stretch and around each later correction of it."""
_MOST_SHOWN = 6


class Difference(NamedTuple):
    number: int
    struck: list[str]
    now: list[str]
    unchanged: str = ""  # the line that says what the entry is, if it reads as it did


class Correction(NamedTuple):
    number: int
    headline: str
    reason: str
    when: str
    by: str
    differences: list[Difference]
    others: list[int]  # further entries of the stretch that it touched


class Corrections:
    def __init__(self, stretch: Stretch, declared: Declared, track: Track, *, open_ended: bool) -> None:
        """With `open_ended`, whatever was entered after the stretch's last entry belongs to it too."""
        self.found: list[Correction] = []
        self.undone: set[int] = set()
        self.latest: dict[int, int] = {}  # for a corrected entry, the row that gave it its form
        self._journal = journal = stretch.journal
        self._declared = declared
        self._inside = {place.number for place in stretch.places}
        self._forms: dict[int, list[int]] = defaultdict(list)
        played = []
        for number, source in stretch.places:
            if journal.row(number).kind == PLAY:
                played.append(number)
            if source != number or played[-1:] != [number]:
                self.latest[number] = source
        first = min(played or self._inside)
        self._span = range(first, (journal.tip if open_ended else max(played, default=first)) + 1)
        numbers = set(range(first, min(journal.tip, self._span[-1] + NEARBY) + 1))
        for source in set(self.latest.values()) - numbers:
            numbers.update(range(max(1, source - NEARBY), min(journal.tip, source + NEARBY) + 1))
        self._relevant: set[int] = set()
        for row in map(journal.row, track(sorted(numbers), len(numbers), "Finding corrections")):
            self._read(row)

    def _read(self, row: Row) -> None:
        if row.kind == PLAY:
            if row.number in self._span:
                self._relevant.add(row.number)
        elif row.kind in MOVES:
            if row.kind == "undo":
                self.undone.update(row.stepped)
            else:
                self.undone.difference_update(row.stepped)
            if stepped := sorted(self._relevant.intersection(row.stepped)):
                self._keep(row, (self._moved(number, row.kind) for number in stepped), stepped)
        elif touched := [each for each in row.entries if self._concerns(row, each)]:
            self._relevant.add(row.number)
            self._keep(row, (self._difference(row, each) for each in touched), [each.number for each in touched])
            for each in touched:
                self._forms[each.number].append(row.number)

    def _concerns(self, row: Row, entry: Entry) -> bool:
        undone_since = entry.number in self._relevant or (entry.number == row.number and row.target in self._inside)
        return entry.number in self._inside or undone_since

    def _keep(self, row: Row, differences: Iterator[Difference], touched: list[int]) -> None:
        shown = list(islice(filter(_differs, differences), _MOST_SHOWN))
        others = sorted(set(touched).difference(each.number for each in shown))
        headline = consequences.headline(attrs.evolve(row, reason="")).rstrip(".")
        when = phrases.when(row.at)[:16]
        self.found.append(Correction(row.number, headline, row.reason, when, row.by, shown, others))

    def _moved(self, number: int, move: str) -> Difference:
        row = self._journal.row(number)
        lines = _lines(row.entries[0], self._declared) if row.kind == PLAY else [consequences.headline(row)]
        return Difference(number, lines, []) if move == "undo" else Difference(number, [], lines)

    def _difference(self, row: Row, new: Entry) -> Difference:
        if new.number == row.number:  # an insert
            return Difference(new.number, [], _lines(new, self._declared))
        source = next((n for n in reversed(self._forms[new.number]) if n not in self.undone), new.number)
        old = order.entry_at(self._journal, Place(new.number, source))
        was, now = ([] if form.retracted else _lines(form, self._declared) for form in (old, new))
        gist = consequences.gist(new, self._declared)
        unchanged = gist if gist in was and gist in now else ""
        return Difference(new.number, _without(was, now), _without(now, was), unchanged)


def _lines(entry: Entry, declared: Declared) -> list[str]:
    return entries.body(entry, entry.events, declared, aligned=False)


def _without(lines: Iterable[str], others: list[str]) -> list[str]:
    return [line for line in lines if line not in others]


def _differs(difference: Difference) -> bool:
    return bool(difference.struck or difference.now)
