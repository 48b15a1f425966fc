"""All that one `simulate` finds: a row for each form of the fight, under today's rules and perhaps under others."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ledger.errors import Refused
from ledger.progress import Track, untracked
from projections.simulation import running
from projections.simulation.encounter import Encounter, Variation, require_two_sides, under
from projections.simulation.stalemate import is_stalemate
from projections.simulation.tally import Tally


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
    track: Track = untracked,
    cores: int | None = None,
) -> Study:
    """All start from one seed, so a row is what that fight alone would give. One that was never reached is left out."""
    forms = [(each, under(rules, each)) if rules else (each,) for _, each in encounters]
    fights = [fight for form in forms for fight in form]
    running.require_bearable(fights, trials)
    require_a_fight(fights)
    tallies = running.run(fights, trials, [str(seed)] * len(fights), track, cores)
    remaining = iter(tallies)
    rows = [StudyRow(each, next(remaining), next(remaining) if rules else None) for each, _ in encounters]
    reached = [row for row in rows if (row.changed or row.tally).trials]
    if not reached:
        raise KeyboardInterrupt
    return Study(reached, rules, seed, stopped=any(tally.trials < trials for tally in tallies))


def require_a_fight(encounters: Sequence[Encounter]) -> None:
    """The last has the most in it. In a row with no monsters at all, the party simply wins."""
    require_two_sides(encounters[-1].start)
    if all(map(is_stalemate, encounters)):
        raise Refused(
            "Nobody can hurt anybody, so every fight would be a draw.",
            "`odds NAME TARGET --compare` shows what each weapon does against those defences.",
        )
