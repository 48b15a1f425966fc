"""How a side chooses what to do. A tactic only proposes: whatever `decide` refuses is passed over."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from random import Random

from ledger.commands.attack.options import Attack
from ledger.engine.command import Command
from ledger.model.state import Character, State
from ledger.model.vocabulary import STUNNED
from projections.fights import is_standing
from projections.simulation import sensible
from projections.simulation.worth import Worth

PLAIN, SENSIBLE = NAMES = ("plain", "sensible")
Tactic = Callable[[State, Character, Random], Iterable[Command]]
"""What someone would do with their Phase, the best first. It may draw on the trial's dice, and on no other chance."""


def plain(state: State, actor: Character, dice: Random) -> Iterator[Command]:
    """Attack a random foe who is up, with the default weapon. The Segment's close clears being stunned."""
    if STUNNED not in actor.conditions:
        side = actor.sheet.side
        foes = [each.id for each in state.characters.values() if each.sheet.side != side and is_standing(each)]
        yield Attack(actor.id, (dice.choice(foes),))


def tactic(name: str, start: State) -> Tactic:
    """One that is ready for any number of trials from this state."""
    if name == PLAIN:
        return plain
    return partial(sensible.choose, Worth(start))
