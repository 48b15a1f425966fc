"""The statistics of a stretch of the story, gathered in one pass. `docs/analysis.md` states each measure."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ledger.model import events as ev
from ledger.model.state import Id
from projections.scope import Frame
from projections.stats import magic_counts
from projections.stats.career import Career
from projections.stats.cast import Cast
from projections.stats.combat_counts import CombatCounts, Hurt
from projections.stats.fairness import DiceCheck, Fairness
from projections.stats.fight_records import FightRecord, FightRecords
from projections.stats.figures import Figures, combined
from projections.stats.luck import Luck
from projections.stats.pacing import Pacing, PhaseDie
from projections.stats.turning_points import Shift, TurningPoint, TurningPoints

__all__ = [
    "DiceCheck",
    "Figures",
    "Hurt",
    "PhaseDie",
    "Shift",
    "Statistics",
    "TurningPoint",
    "combined",
    "statistics",
]


class Statistics(NamedTuple):
    entries: int
    fights: int
    characters: list[Figures]  # one for each identity, so a name that was reused comes more than once
    sides: list[Figures]
    hurts: list[Hurt]  # the most STUN first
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
    """Frames may be left out, such as secret ones.

    With `only`, the characters, hurts, dice and turning points are just theirs. Sides and the phase die stay whole.
    """
    wanted = None if only is None else frozenset(only)
    cast, fairness, turning_points = Cast(), Fairness(), TurningPoints()
    counts, pacing, luck = CombatCounts(cast), Pacing(cast), Luck()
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
            if _is_of_the_bestiary(frame, event):
                continue
            counts.see(frame, event)
            magic_counts.see(cast, frame, event)
            pacing.see(frame, event)
            if isinstance(event, ev.Attacked):
                luck.rate(cast.of(frame, event.who), frame, event)
        if wanted is None or not wanted.isdisjoint(frame.entry.names):
            turning_points.see(frame)
    everyone = cast.characters()
    hurts = [hurt for hurt in counts.hurts() if wanted is None or hurt.by in wanted or hurt.to in wanted]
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


def _is_of_the_bestiary(frame: Frame, event: ev.Event) -> bool:
    who = getattr(event, "who", None) if frame.before.bestiary else None
    return who in frame.before.bestiary
