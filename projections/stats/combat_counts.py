"""Counting each character's attacks, damage and END."""

from ledger.model import events as ev
from ledger.model.state import Id
from ledger.model.vocabulary import (
    DEAD,
    KO,
    STUNNED,
    Measure,
    RecoveryCause,
    Verdict,
)
from ledger.rules import damage, hitting
from projections.scope import Frame
from projections.stats.figures import Cast, DamageTotal, DamageTotals, Figures, character


class CombatCounts:
    """Attacks, damage, END, Recoveries and conditions."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self.damage = DamageTotals()
        self._spoiled: set[Id] = set()  # those whose latest chosen Recovery has been counted as spoiled

    def see(self, frame: Frame, event: ev.Event) -> None:
        of = self._cast.of
        match event:
            case ev.Attacked():
                _count_attack(of(frame, event.who), event)
                for target in event.targets:
                    of(frame, target)
            case ev.Struck():
                self._count_hit(frame, event)
            case ev.EndSpent():
                figures = of(frame, event.who)
                figures.end_spent += hitting.total(event.terms) - event.short
                figures.stun_burned += event.burned
            case ev.Recovered():
                self._count_recovery(of(frame, event.who), event)
            case ev.RecoverySpoiled():
                self._spoil(of(frame, event.who), event.who)
            case ev.CharacterAdded():
                of(frame, event.character.id)
            case ev.SheetChanged() | ev.Acted() | ev.Checked():
                of(frame, event.who)
            case ev.CharacterRemoved():
                of(frame, event.who).removed = True
                self._spoiled.discard(event.who)
        for who, field, old, new in event.changes:
            if field == "conditions" and isinstance(old, tuple) and isinstance(new, tuple):
                figures, gained = of(frame, who), set(new).difference(old)
                figures.stunned += STUNNED in gained
                figures.knocked_out += KO in gained
                figures.killed += DEAD in gained
            elif field == "fighting":
                of(frame, who)

    def _count_hit(self, frame: Frame, hit: ev.Struck) -> None:
        if character(frame, hit.who).is_object:
            return
        target = self._cast.of(frame, hit.who)
        target.stun_taken += hit.stun
        target.body_taken += hit.body
        target.stun_stopped += damage.stopped(hit.rolled_stun, hit.steps, Measure.STUN)
        target.body_stopped += damage.stopped(hit.rolled_body, hit.steps, Measure.BODY)
        if hit.place:
            target.locations_taken[hit.place] += 1
        if hit.by:
            dealer = self._cast.of(frame, hit.by)
            dealer.stun_dealt += hit.stun
            dealer.body_dealt += hit.body
            if hit.place:
                dealer.locations_dealt[hit.place] += 1
        self.damage.add(DamageTotal(hit.by, hit.who, 1, hit.stun, hit.body))

    def _count_recovery(self, figures: Figures, recovery: ev.Recovered) -> None:
        figures.recoveries += 1
        if recovery.cause == RecoveryCause.ACTION:
            figures.recoveries_chosen += 1
            self._spoiled.discard(recovery.who)
        if recovery.spoiled:
            self._spoil(figures, recovery.who)

    def _spoil(self, figures: Figures, who: Id) -> None:
        """A Recovery that loses both its STUN and its END is spoiled once."""
        figures.recoveries_spoiled += who not in self._spoiled
        self._spoiled.add(who)


def _count_attack(figures: Figures, attack: ev.Attacked) -> None:
    figures.attacks += 1
    figures.hits += attack.hits > 0
    figures.shots_landed += attack.hits
    figures.criticals += attack.verdict == Verdict.CRITICAL
    figures.fumbles += attack.verdict == Verdict.FUMBLE
    figures.blocked += attack.verdict == Verdict.BLOCKED
