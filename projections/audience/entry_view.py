"""One entry as an audience gets it. The GM's form and the players' have one shape, so a view is written once."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger.model import events as ev
from ledger.model.state import Id, State, changed_between
from ledger.model.vocabulary import DEAD, KO, Verdict
from ledger.rules import hitting, phases
from ledger.rules.phases import is_waiting
from projections import outcomes
from projections.narration import entries
from projections.scope import Frame


class AttackMade(NamedTuple):
    who: Id
    roll: int | None  # high is good, under any rules. None if the result was declared
    verdict: Verdict

    @property
    def landed(self) -> bool:
        return self.verdict in hitting.LANDS


class HitTaken(NamedTuple):
    by: Id | None
    to: Id
    harm: tuple[int, int] | None  # STUN and BODY, unless they are withheld


class Shown(NamedTuple):
    frame: Frame
    to_act: tuple[Id, ...]  # in order
    highlights: list[tuple[Id, str]]  # who, and one of critical, fumble, ko and dead
    attacks: list[AttackMade]
    hits: list[HitTaken]
    main_event: int  # the place among the frame's events of the one that it is chiefly about


class TurnOrder:
    """`to_act` for one state after another, looking only at who has changed."""

    def __init__(self) -> None:
        self._state = State()
        self._ranks: dict[Id, tuple[object, ...]] = {}  # of those who are waiting
        self._order: list[Id] = []

    def at(self, state: State) -> tuple[Id, ...]:
        for who in changed_between(self._state, state):
            if (now := state.characters.get(who)) and is_waiting(now):
                if self._ranks.get(who) != (rank := phases.rank(now)):
                    self._ranks[who], self._order = rank, []
            elif self._ranks.pop(who, None) and self._order:
                self._order.remove(who)
        self._state, self._order = state, self._order or sorted(self._ranks, key=self._ranks.__getitem__)
        return tuple(self._order)


def to_the_gm(frame: Frame, order: TurnOrder | None = None) -> Shown:
    """Give the same `order` for each of a run of frames."""
    events, waiting = frame.events, (order or TurnOrder()).at(frame.after)
    marked = highlights(events, outcomes.net_changes(events))
    return Shown(frame, waiting, marked, attacks(events), hits(events), entries.main_event(events))


def highlights(events: Iterable[ev.Event], net: outcomes.Net) -> list[tuple[Id, str]]:
    rolls = (each for each in events if isinstance(each, ev.Attacked | ev.Checked))
    found = [(roll.who, str(roll.verdict)) for roll in rolls if roll.verdict in (Verdict.CRITICAL, Verdict.FUMBLE)]
    for who, fields in net.items():
        old, new = fields.get("conditions", ((), ()))
        found += [(who, what) for what in (DEAD, KO) if what in new and what not in old][:1]
    return found


def attacks(events: Iterable[ev.Event]) -> list[AttackMade]:
    made = (each for each in events if isinstance(each, ev.Attacked))
    return [AttackMade(each.who, _high_is_good(each), each.verdict) for each in made]


def _high_is_good(attack: ev.Attacked) -> int | None:
    if attack.declared or attack.roll is None:
        return None
    return 21 - attack.roll if attack.low else attack.roll


def hits(events: Iterable[ev.Event]) -> list[HitTaken]:
    return [HitTaken(each.by, each.who, (each.stun, each.body)) for each in events if isinstance(each, ev.Struck)]
