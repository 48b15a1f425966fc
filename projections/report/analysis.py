"""The statistics, cut down to what the audience may see and laid out for the page's tables and charts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger.model import events as ev
from ledger.model.state import Id
from ledger.names import gathered
from projections.audience.retelling import OPEN_ROLLS
from projections.report.steps import Step
from projections.report.story import Story
from projections.scope import Frame
from projections.stats import DiceCheck, Figures, Shift, Statistics, statistics

_FAIR_ROLL = 10.5
_MOST_MOMENTS = 6
_WEIGHTS = {"dead": 4, "critical": 3, "fumble": 2, "ko": 2}


class Scoreline(NamedTuple):
    """None is a figure that is withheld."""

    name: str
    side: str
    attacks: int
    hits: int
    criticals: int
    fumbles: int
    dealt: tuple[int, int] | None  # STUN and BODY
    taken: tuple[int, int] | None
    knocked_out: int


class Blow(NamedTuple):
    by: str | None
    to: str
    hits: int
    harm: tuple[int, int] | None


class Luck(NamedTuple):
    name: str
    gain: float  # above or below what was to be expected
    detail: str


class Moment(NamedTuple):
    step: Step
    shifts: tuple[Shift, ...]


class Analysis(NamedTuple):
    tallies: list[Scoreline]
    blows: list[Blow]
    luck: list[Luck]
    dice: list[DiceCheck]
    moments: list[Moment]


def for_the_gm(frames: Iterable[Frame], story: Story) -> Analysis:
    found = statistics(frames)
    everyone = _by_side(_took_part(found))
    return Analysis(
        [_tally(each, (each.stun_dealt, each.body_dealt), (each.stun_taken, each.body_taken)) for each in everyone],
        [Blow(by and found.names[by], found.names[to], hits, (stun, body)) for by, to, hits, stun, body in found.hurts],
        [
            Luck(each.name, each.hits - each.expected_hits, _against_expectation(each))
            for each in everyone
            if each.attacks
        ],
        [check for check in found.dice if check.rolls],
        [Moment(story.steps[point.entry.number], point.shifts) for point in found.turning_points],
    )


def for_the_players(frames: Iterable[Frame], story: Story) -> Analysis:
    """Damage dealt would give defences away, expected hits a DCV, and turning points a side's STUN."""
    rolls: dict[Id, list[int]] = defaultdict(list)
    found = statistics(_in_the_open(frames, rolls))
    known = [each for each in _took_part(found) if each.ids[0] in story.cast]
    for each in known:
        sheet = story.cast[each.ids[0]].sheet
        each.name, each.side = sheet.name, sheet.side
    known = _by_side(known)
    blows = [
        Blow(by and story.cast[by].name, story.cast[to].name, hits, None if to in story.veiled else (stun, body))
        for by, to, hits, stun, body in found.hurts
    ]
    notable = sorted((step for step in story.steps.values() if step.highlights), key=_weight)[:_MOST_MOMENTS]
    chosen = {step.number for step in notable}
    return Analysis(
        [_tally(e, None, None if e.ids[0] in story.veiled else (e.stun_taken, e.body_taken)) for e in known],
        sorted(blows, key=lambda blow: (-blow.hits, blow.by or "", blow.to)),
        [_by_the_dice(each.name, rolls[each.ids[0]]) for each in known if each.attacks],
        [check for check in found.dice if check.rolls],
        [Moment(step, ()) for number, step in story.steps.items() if number in chosen],
    )


def _in_the_open(frames: Iterable[Frame], rolls: dict[Id, list[int]]) -> Iterator[Frame]:
    """Without secret entries, or dice whose number tells of a sheet. It notes each roll to hit, high being good."""
    for frame in frames:
        if not frame.entry.secret:
            for event in frame.events:
                if isinstance(event, ev.Attacked):
                    rolls[event.who].append(21 - event.roll if event.low else event.roll)
            kept = [each for each in frame.events if not isinstance(each, ev.Rolled) or each.purpose in OPEN_ROLLS]
            yield frame._replace(events=kept)


def _weight(step: Step) -> int:
    return -sum(_WEIGHTS[what] for what in step.highlights)


def _took_part(found: Statistics) -> list[Figures]:
    struck = {who for hurt in found.hurts for who in (hurt.by, hurt.to)}
    return [each for each in found.characters if each.attacks or each.phases_dealt or each.ids[0] in struck]


def _by_side(everyone: Iterable[Figures]) -> list[Figures]:
    return [each for side in gathered(everyone, lambda each: each.side) for each in side]


def _tally(of: Figures, dealt: tuple[int, int] | None, taken: tuple[int, int] | None) -> Scoreline:
    return Scoreline(of.name, of.side, of.attacks, of.hits, of.criticals, of.fumbles, dealt, taken, of.knocked_out)


def _against_expectation(of: Figures) -> str:
    damage = f", {of.attack_stun} STUN ({of.expected_stun:.0f})" * (of.unrated_attacks < of.attacks)
    return f"{of.hits} of {of.attacks} hit ({of.expected_hits:.1f}){damage}"


def _by_the_dice(name: str, rolls: list[int]) -> Luck:
    return Luck(name, sum(rolls) / len(rolls) - _FAIR_ROLL, f"over {len(rolls)} roll{'s' * (len(rolls) != 1)} to hit")
