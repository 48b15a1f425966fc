"""The chance of winning through a past fight, found by simulating onward from each entry that mattered.

The steepest steps of a noisy line are partly luck, and choosing them exaggerates them. So they are only suspects:
each is simulated afresh, from just before its entry and just after, and is named only if that shows it again.
The line is then drawn through those two figures, so that its step is the one that is listed.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ledger import limits
from ledger.entries import Entry
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.state import State
from ledger.progress import Track, untracked
from projections import fights
from projections.scope import Frame
from projections.simulation import running
from projections.simulation.encounter import encounter
from projections.simulation.tally import Chance
from projections.simulation.trial import is_stalemate

TRIALS = 200
MOST_FIGHTS = 10
MOST_POINTS = 40
SUSPECTS = 5
RETRIAL = 3
"""A suspect gets this many times the trials."""
_BEYOND_DOUBT = 2.58
"""In standard errors. With five candidates, luck alone picks one in at most one fight in twenty."""
_MATTERING = ("stun", "body", "conditions", "effects", "fighting")


class Point(NamedTuple):
    entry: int
    turn: int | None
    chance: Chance  # just after it


class Turnabout(NamedTuple):
    entry: Entry
    turn: int | None
    before: Chance
    after: Chance


class WinningChances(NamedTuple):
    fight: int
    side: str
    points: list[Point]  # none, if there were never two sides
    turnabouts: list[Turnabout]  # the greatest first
    seed: int
    stopped: bool


def through(frames: Iterable[Frame], trials: int, seed: int, track: Track = untracked) -> list[WinningChances]:
    """For each fight among the frames. Ctrl-C leaves what has been found, and the later fights are left out."""
    moments: dict[int, list[Frame]] = {}
    whole: dict[int, list[Frame]] = {}
    for number, fight in groupby((frame for frame in frames if frame.after.fight_open), lambda each: each.after.fights):
        whole[number] = list(fight)
        moments[number] = _that_mattered(whole[number])
        if len(moments) > MOST_FIGHTS:
            raise Refused(f"--chances takes at most {MOST_FIGHTS} fights.", "Give --fight N, or --session N.")
    running.require_bearable([encounter(frame.after) for each in moments.values() for frame in each], trials)
    found: list[WinningChances] = []
    for number, chosen in moments.items():
        found.append(_of_a_fight(number, whole[number], chosen, trials, seed, track))
        if found[-1].stopped:
            break
    return found


def _that_mattered(frames: Sequence[Frame]) -> list[Frame]:
    """The entries to simulate from: the first with two sides, the last, and those between that changed most."""
    contested = [frame for frame in frames if len(fights.sides_in(frame.after)) > 1]
    later = [frame for frame in contested[1:] if _weight(frame)]
    weightiest = sorted(later[:-1], key=_weight, reverse=True)[: MOST_POINTS - 2]
    kept = {frame.entry.number for frame in (*contested[:1], *weightiest, *later[-1:])}
    return [frame for frame in contested if frame.entry.number in kept]


def _weight(frame: Frame) -> int:
    """Roughly the STUN and BODY that an entry moved. A miss counts a little, and other changes count more."""
    weight = sum(isinstance(event, ev.Attacked) for event in frame.events)
    for event in frame.events:
        weight += 20 * isinstance(event, ev.CharacterAdded | ev.CharacterRemoved | ev.SheetChanged | ev.RulesChosen)
        for _, field, old, new in event.changes:
            if field in _MATTERING:
                weight += abs(new - old) if type(new) is int and type(old) is int else 10
    return weight


def _of_a_fight(
    number: int, whole: Sequence[Frame], frames: Sequence[Frame], trials: int, seed: int, track: Track
) -> WinningChances:
    """`frames` are those of the `whole` fight that mattered."""
    if not frames:
        return WinningChances(number, "", [], [], seed, stopped=False)
    side = fights.home_side(list(dict.fromkeys(side for frame in frames for side in fights.sides_in(frame.after))))
    line = _chances([frame.after for frame in frames], side, trials, f"{seed}/line", track)
    found = [(frame, chance) for frame, chance in zip(frames, line, strict=True) if chance.trials]
    points = [Point(frame.entry.number, frame.after.turn, chance) for frame, chance in found]
    if any(chance.trials < trials for chance in line):
        return WinningChances(number, side, points, [], seed, stopped=True)

    steps = [(abs(now.value - was.value), frame) for (_, was), (frame, now) in pairwise(found)]
    suspects = [frame for step, frame in sorted(steps, key=lambda each: -each[0])[:SUSPECTS] if step]
    previous = {frame.entry.number: before for before, frame in pairwise(whole)}
    pairs = [(previous[frame.entry.number], frame) for frame in suspects]
    retried = {frame.entry.number: frame.after for pair in pairs for frame in pair}  # neighbours share a state
    states = list(retried.values())
    more = min(RETRIAL * trials, limits.TRIALS, limits.SIMULATED_WORK // max(1, sum(map(_fighters, states))))
    try:
        again = _chances(states, side, more, f"{seed}/again", track)
    except KeyboardInterrupt:
        return WinningChances(number, side, points, [], seed, stopped=True)
    fresh, turnabouts = dict(zip(retried, again, strict=True)), []
    drawn = {point.entry: point.chance for point in points}
    for earlier, frame in pairs:
        before, after = fresh[earlier.entry.number], fresh[frame.entry.number]
        if before.trials and after.trials and before.differs_from(after, _BEYOND_DOUBT):
            turnabouts.append(Turnabout(frame.entry, frame.after.turn, before, after))
            drawn |= {earlier.entry.number: before, frame.entry.number: after}
    points = [Point(n, frame.after.turn, drawn[n]) for frame in whole if (n := frame.entry.number) in drawn]
    turnabouts.sort(key=lambda each: -abs(each.after.value - each.before.value))
    return WinningChances(number, side, points, turnabouts, seed, any(chance.trials < more for chance in again))


def _fighters(state: State) -> int:
    return sum(each.fighting for each in state.characters.values())


def _chances(states: Sequence[State], side: str, trials: int, seed: str, track: Track) -> list[Chance]:
    """Each has dice of its own. A fight that is decided, or can only be drawn, needs no playing."""
    found = [Chance(trials if fights.last_side_standing(state) == side else 0, trials) for state in states]
    going_on = {index: encounter(state) for index, state in enumerate(states) if len(fights.sides_standing(state)) > 1}
    going_on = {index: each for index, each in going_on.items() if not is_stalemate(each)}
    tallies = running.run(list(going_on.values()), trials, [f"{seed}/{index}" for index in going_on], track)
    for index, tally in zip(going_on, tallies, strict=True):
        found[index] = tally.wins(side)
    return found
