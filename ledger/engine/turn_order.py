"""Who is to act."""

from ledger.model.state import Character, State
from ledger.model.vocabulary import ASLEEP, KO, Hindrance
from ledger.rules import phases
from ledger.rules.current import hindered


def is_waiting(character: Character) -> bool:
    """Whether they have some of this Segment's Phase left. The Segment's close sees to those who cannot use it."""
    if not character.phase or character.phase in phases.HELD:
        return False
    return not (character.has(KO, ASLEEP) or hindered(character, Hindrance.NO_ACTION))


def to_act(state: State) -> list[Character]:
    return phases.in_order(filter(is_waiting, state.characters.values()))


def holding(state: State) -> list[Character]:
    return phases.in_order([each for each in state.characters.values() if each.phase in phases.HELD])
