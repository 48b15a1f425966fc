"""Who is dealt a Phase, what each action takes of it, and who is to act."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec import Struct

from ledger.model.state import Character, Rules, State
from ledger.model.vocabulary import ASLEEP, KO, Due, Hindrance, PhaseLeft
from ledger.names import in_order_of_name
from ledger.rules import mind, ties
from ledger.rules.current import current, hindered

LAST_SEGMENT = 12
LAST_FACE = 1
_EVERY = tuple(range(1, 13))
CHART: dict[int, tuple[int, ...]] = {
    0: (),
    1: (7,),
    2: (6, 12),
    3: (4, 8, 12),
    4: (3, 6, 9, 12),
    5: (3, 5, 8, 10, 12),
    6: (2, 4, 6, 8, 10, 12),
    7: (2, 4, 6, 7, 9, 11, 12),
    8: (2, 3, 5, 6, 8, 9, 11, 12),
    9: (2, 3, 4, 6, 7, 8, 10, 11, 12),
    10: (2, 3, 4, 5, 6, 8, 9, 10, 11, 12),
    11: _EVERY[1:],
    12: _EVERY,
}


class Cost(Struct, frozen=True):
    """What an action needs of a Phase, and what it leaves of each kind that will do."""

    needs: str
    leaves: dict[str, str | None]


HALF = Cost(
    "half a Phase",
    {
        PhaseLeft.FULL: PhaseLeft.HALF,
        PhaseLeft.HALF: None,
        PhaseLeft.HELD: PhaseLeft.HELD_HALF,
        PhaseLeft.HELD_HALF: None,
    },
)
FINAL = Cost("half a Phase", dict.fromkeys(HALF.leaves))
FULL = Cost("a full Phase", dict.fromkeys((PhaseLeft.FULL, PhaseLeft.HELD)))
HOLD = Cost("a Phase that is not yet held", {PhaseLeft.FULL: PhaseLeft.HELD, PhaseLeft.HALF: PhaseLeft.HELD_HALF})
HELD = (PhaseLeft.HELD, PhaseLeft.HELD_HALF)


def left(character: Character) -> str | None:
    """What someone has of a Phase, taking one that is dealt as it would start."""
    if character.phase != PhaseLeft.DEALT:
        return character.phase
    return PhaseLeft.HALF if character.effects and hindered(character, Hindrance.HALF_PHASE) else PhaseLeft.FULL


def chart(spd: int) -> tuple[int, ...]:
    return CHART[min(spd, 12)]


def next_on_chart(after: int, speeds: Iterable[int]) -> int:
    """The next Segment in which someone acts. Segment 12 is never skipped."""
    return min((segment for spd in speeds for segment in chart(spd) if segment > after), default=LAST_SEGMENT)


def segments_between(last: int, segment: int, rules: Rules) -> Fraction | int:
    """How many go by as one opens. On the chart, `last` is the one before it in this Turn, or 0."""
    return Fraction(LAST_SEGMENT, rules.phase_die) if rules.turn_order == "die" else max(1, segment - last)


def is_dealt(spd: int, segment: int, rules: Rules) -> bool:
    return spd >= segment if rules.turn_order == "die" else segment in chart(spd)


def ends_turn(segment: int, rules: Rules) -> bool:
    return segment == (LAST_FACE if rules.turn_order == "die" else LAST_SEGMENT)


def acting_dex(character: Character) -> int:
    return -rank(character)[1]


def rank(character: Character, more_dex: int = 0) -> tuple[bool, int, int, str]:
    """The least acts first. A haymaker lands after everyone else."""
    sheet, last = current(character), bool(character.ties) and ties.haymaker_is_due(character)
    return last, -sheet.DEX - sheet.initiative - more_dex, -sheet.SPD, in_order_of_name(sheet.name)


def in_order(characters: Iterable[Character]) -> list[Character]:
    return sorted(characters, key=rank)


def due(character: Character) -> list[Due]:
    """What must be entered for someone, though it needs no Phase."""
    return [Due.HAYMAKER] * ties.haymaker_is_due(character) + [Due.BREAKOUT] * bool(mind.breakouts_due(character))


def is_waiting(character: Character) -> bool:
    """Whether something is due from them, or they have some of this Segment's Phase and can use it."""
    if (character.ties or character.effects) and character.fighting and due(character):
        return True
    if not character.phase or character.phase in HELD:
        return False
    return not (character.has(KO, ASLEEP) or (character.effects and hindered(character, Hindrance.NO_ACTION)))


def to_act(state: State) -> list[Character]:
    return in_order(filter(is_waiting, state.characters.values()))


def holding(state: State) -> list[Character]:
    return in_order([each for each in state.characters.values() if each.phase in HELD])
