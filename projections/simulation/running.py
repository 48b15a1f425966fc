"""Playing many trials, on all the cores. Ctrl-C stops it, and leaves what has been counted."""

import os
import pickle
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache, partial
from typing import NamedTuple

from ledger import limits
from ledger.errors import Refused
from ledger.progress import Track, untracked
from projections.simulation.encounter import Encounter, Variation, require_two_sides, under
from projections.simulation.tally import Tally
from projections.simulation.trial import TrialResult, Trials, is_stalemate
from projections.workers import elsewhere

_FIGHTERS_A_BATCH = 100
"""Trials times combatants: a fraction of a second's work."""
_SECONDS_ALONE = 0.5
"""Work that would take less than this is not worth starting other processes for."""
Glance = Callable[[Sequence[Tally]], None]
"""It is shown the tallies after each trial."""


class _Batch(NamedTuple):
    tally: int  # its place among the tallies
    encounter: Encounter
    seed: str
    numbers: range


def run(
    encounters: Sequence[Encounter],
    trials: int,
    seeds: Sequence[str],
    track: Track = untracked,
    cores: int | None = None,
    glance: Glance | None = None,
) -> list[Tally]:
    """A tally for each encounter, from its own seed. If it is stopped, they have fewer trials, and maybe none."""
    require_bearable(encounters, trials)
    tallies = [Tally(encounter) for encounter in encounters]
    size = max(1, _FIGHTERS_A_BATCH // max((len(each.start.characters) for each in encounters), default=1))
    batches = [  # a little of each in turn, so that stopping leaves something of all
        _Batch(index, encounter, seed, range(first, min(trials, first + size)))
        for first in range(0, trials, size)
        for index, (encounter, seed) in enumerate(zip(encounters, seeds, strict=True))
    ]
    with closing(_endings(batches, cores or os.cpu_count() or 1)) as endings:
        try:
            for index, ending in track(endings, trials * len(encounters), "Simulating"):
                tallies[index].add(ending)
                if glance:
                    glance(tallies)
        except KeyboardInterrupt:
            if not any(tally.trials for tally in tallies):
                raise
    return tallies


def require_bearable(encounters: Sequence[Encounter], trials: int) -> None:
    limits.within("--trials", trials, 1, limits.TRIALS)
    fighters = sum(len(each.start.characters) for each in encounters)
    if trials * fighters > limits.SIMULATED_WORK:
        raise Refused(
            f"{trials * len(encounters):,} fights of that size would take too long.",
            f"Give --trials {limits.SIMULATED_WORK // fighters} or fewer.",
        )


def _play(batch: _Batch) -> Iterator[tuple[int, TrialResult]]:
    trials = Trials(batch.encounter, batch.seed)
    return ((batch.tally, trials.ending(number)) for number in batch.numbers)


_kept: Callable[[bytes], Encounter] = cache(pickle.loads)
"""A worker keeps one copy of each encounter, since the engine's caches are slow to match a fresh one."""


def _play_whole(tally: int, encounter: bytes, seed: str, numbers: range) -> list[tuple[int, TrialResult]]:
    return list(_play(_Batch(tally, _kept(encounter), seed, numbers)))


def _endings(batches: list[_Batch], cores: int) -> Generator[tuple[int, TrialResult], None, None]:
    """In order, as taking the first to finish would favour short fights. The first batches show how long it will be."""
    started = time.monotonic()
    for done, batch in enumerate(batches, 1):
        yield from _play(batch)
        if (
            cores > 1
            and batches[done + 1 :]
            and (time.monotonic() - started) * (len(batches) - done) / done > _SECONDS_ALONE
        ):
            yield from _shared(batches[done:], cores)
            return


def _shared(batches: list[_Batch], cores: int) -> Iterator[tuple[int, TrialResult]]:
    """This process takes its turn with the others, as it has no start-up to pay for."""
    encounters = {batch.tally: batch.encounter for batch in batches}
    packed = {tally: pickle.dumps(encounter) for tally, encounter in encounters.items()}
    theirs = [
        partial(_play_whole, tally, packed[tally], seed, numbers)
        for nth, (tally, _, seed, numbers) in enumerate(batches)
        if nth % cores
    ]
    with elsewhere(theirs, cores - 1) as futures:
        results = (future.result() for future in futures)
        for nth, batch in enumerate(batches):
            yield from next(results) if nth % cores else _play(batch)


class StudyRow(NamedTuple):
    variation: Variation | None
    tally: Tally
    changed: Tally | None  # under the other rules


class Study(NamedTuple):
    rows: list[StudyRow]
    rules: Mapping[str, str]
    seed: int
    stopped: bool  # before all the trials were played


def study(
    encounters: Sequence[tuple[Variation | None, Encounter]],
    rules: Mapping[str, str],
    trials: int,
    seed: int,
    glance: Glance | None = None,
    track: Track = untracked,
) -> Study:
    """All start from one seed, so a row is what that fight alone would give. One that was never reached is left out."""
    forms = [(each, under(rules, each)) if rules else (each,) for _, each in encounters]
    fights = [fight for form in forms for fight in form]
    require_bearable(fights, trials)
    require_a_fight(fights)
    tallies = run(fights, trials, [str(seed)] * len(fights), track, glance=glance)
    remaining = iter(tallies)
    rows = [StudyRow(each, next(remaining), next(remaining) if rules else None) for each, _ in encounters]
    reached = [row for row in rows if (row.changed or row.tally).trials]
    if not reached:
        raise KeyboardInterrupt
    return Study(reached, rules, seed, stopped=any(tally.trials < trials for tally in tallies))


def require_a_fight(encounters: Sequence[Encounter]) -> None:
    """The last row has the most monsters. In a row with no monsters at all, the party simply wins."""
    require_two_sides(encounters[-1].start)
    if all(map(is_stalemate, encounters)):
        raise Refused(
            "Nobody can hurt anybody, so every fight would be a draw.",
            "`odds NAME TARGET --compare` shows what each weapon does against those defences.",
        )
