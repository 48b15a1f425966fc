"""Who is to act."""

from ledger.model.state import Character, State
from ledger.model.vocabulary import ASLEEP, KO, Hindrance
from ledger.rules import phases
from ledger.rules.current import hindered


def to_act(state: State) -> list[Character]:
    """Those with some of this Segment's Phase left, in order. The Segment's close sees to those who cannot use it."""
    dealt = [each for each in state.characters.values() if each.phase and each.phase not in phases.HELD]
    return phases.in_order(each for each in dealt if not (each.has(KO, ASLEEP) or hindered(each, Hindrance.NO_ACTION)))


def holding(state: State) -> list[Character]:
    return phases.in_order([each for each in state.characters.values() if each.phase in phases.HELD])
