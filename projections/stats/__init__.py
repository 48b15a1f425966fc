"""The statistics of part of the story, gathered in one pass, and their JSON. `docs/stats.md` says how to read them."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import attrs

from ledger.model import events as ev
from ledger.model.state import Id
from ledger.rules.locations import LOCATIONS
from projections.fights import Casualty, worst
from projections.scope import Frame
from projections.stats import special_counts
from projections.stats.combat_counts import CombatCounts
from projections.stats.fairness import DiceCheck, Fairness
from projections.stats.fight_records import Career, FightRecord, FightRecords, Shift, TurningPoint, TurningPoints
from projections.stats.figures import Cast, DamageTotal, Figures
from projections.stats.luck import LuckCounts
from projections.stats.pacing import Pacing, PhaseDie

__all__ = ["DiceCheck", "Figures", "Shift", "Statistics", "as_json", "statistics"]
_NOT_IN_JSON = ("ids", "side", "removed", "hits_variance", "speed_sum")


class Statistics(NamedTuple):
    entries: int
    fights: int
    characters: list[Figures]  # one for each identity, so a name that was reused comes more than once
    sides: list[Figures]
    hurts: list[DamageTotal]  # the most STUN first
    dice: list[DiceCheck]  # 3d6 typed and generated, then d6 typed and generated
    phase_die: PhaseDie
    turning_points: list[TurningPoint]  # the greatest first
    others: list[Figures]  # with `only`, those whom they hurt or were hurt by
    records: list[FightRecord]
    career: Career | None  # with `only`

    @property
    def names(self) -> dict[Id, str]:
        """The latest name of everyone in `characters` and `hurts`."""
        return {each.ids[0]: each.name for each in (*self.characters, *self.others)}


def statistics(frames: Iterable[Frame], only: Collection[Id] | None = None) -> Statistics:
    """Count the frames. They need not be consecutive, so secret ones can be left out.

    With `only`, the characters, hurts, dice and turning points are just theirs. Sides and the phase die stay whole.
    """
    wanted = None if only is None else frozenset(only)
    cast, fairness, turning_points = Cast(), Fairness(), TurningPoints()
    counts, pacing, luck = CombatCounts(cast), Pacing(cast), LuckCounts()
    records, career = FightRecords(), None if wanted is None else Career(wanted)
    entries = 0
    for frame in frames:
        entries += 1
        record = records.see(frame)
        if career:
            career.see(frame, record)
        for event in frame.events:
            if isinstance(event, ev.Rolled):
                if wanted is None or event.who in wanted:
                    fairness.see(frame.entry, event)
                continue
            if _is_about_the_bestiary(frame, event):
                continue
            counts.see(frame, event)
            special_counts.see(cast, frame, event)
            pacing.see(frame, event)
            if isinstance(event, ev.Attacked):
                luck.rate(cast.of(frame, event.who), frame, event)
        if wanted is None or not wanted.isdisjoint(frame.entry.names):
            turning_points.see(frame)
    everyone = cast.characters()
    totals = counts.damage.most_stun_first()
    hurts = [hurt for hurt in totals if wanted is None or hurt.by in wanted or hurt.to in wanted]
    others = set() if wanted is None else {who for hurt in hurts for who in (hurt.by, hurt.to)} - wanted
    return Statistics(
        entries,
        len(records.by_number),
        [each for each in everyone if wanted is None or each.ids[0] in wanted],
        cast.sides(),
        hurts,
        fairness.checks(),
        pacing.phase_die(),
        turning_points.greatest,
        [each for each in everyone if each.ids[0] in others],
        list(records.by_number.values()),
        career,
    )


def _is_about_the_bestiary(frame: Frame, event: ev.Event) -> bool:
    who = getattr(event, "who", None) if frame.before.bestiary else None
    return who in frame.before.bestiary


def as_json(title: str, found: Statistics) -> dict[str, Any]:
    """The statistics as `stats --json` gives them."""
    names = found.names
    return {
        "title": title,
        "entries": found.entries,
        "fights": found.fights,
        "characters": [
            _figures(each) | {"id": each.ids[0], "side": each.side, "removed": each.removed}
            for each in found.characters
        ],
        "sides": [_figures(side) | {"members": len(side.ids)} for side in found.sides],
        "hurts": [
            hurt._asdict()
            | {"by": hurt.by and names[hurt.by], "to": names[hurt.to], "by_id": hurt.by, "to_id": hurt.to}
            for hurt in found.hurts
        ],
        "dice": [check._asdict() for check in found.dice],
        "phase_die": found.phase_die._asdict(),
        "turning_points": [
            point._asdict() | {"entry": point.entry.number, "shifts": [shift._asdict() for shift in point.shifts]}
            for point in found.turning_points
        ],
        "results": [_result(record) for record in found.records],
        "career": found.career and _career(found.career),
    }


def _falls(falls: Iterable[Casualty]) -> list[dict[str, str]]:
    return [{"name": fall.name, "side": fall.side, "fate": fall.fate} for fall in falls]


def _result(record: FightRecord) -> dict[str, Any]:
    length = {"turns": record.turns, "segments": record.segments, "over": record.is_over}
    fell = _falls(worst(record.falls))
    return {"fight": record.number, "title": record.title, **length, "winner": record.winner, "fell": fell}


def _career(career: Career) -> dict[str, Any]:
    wound = career.worst_wound
    return {
        "fights": [
            attrs.asdict(part, recurse=False)
            | {"fight": part.fight.number, "title": part.fight.title, "result": part.result}
            | {"felled": _falls(career.felled(part)), "fate": career.fate(part)}
            for part in career.fights.values()
        ],
        "worst_wound": wound
        and {"entry": wound.entry, "fight": wound.fight, "by": wound.by}
        | {"stun": wound.hit.stun, "body": wound.hit.body, "location": wound.hit.place},
        "xp": career.xp,
        "awards": [{"entry": entry, "xp": points} for entry, points in career.awards],
    }


def _figures(figures: Figures) -> dict[str, Any]:
    return attrs.asdict(figures, recurse=False, filter=attrs.filters.exclude(*_NOT_IN_JSON)) | {
        "locations_dealt": _by_location(figures.locations_dealt),
        "locations_taken": _by_location(figures.locations_taken),
        "phases_lost": figures.phases_lost,
        "phases_per_turn": figures.phases_per_turn,
        "expected_phases_per_turn": figures.expected_phases_per_turn,
        "luck": figures.luck,
    }


def _by_location(hits: Counter[str]) -> dict[str, int]:
    return {place: hits[place] for place in LOCATIONS if hits[place]}
