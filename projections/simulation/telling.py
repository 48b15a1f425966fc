"""One trial as entries of a story, so that it can be told as any other. They are stored nowhere."""

from collections.abc import Iterator

from ledger.engine import Cup
from ledger.story import resolving
from projections.scope import Frame
from projections.simulation.encounter import Encounter
from projections.simulation.trial import Trials


def frames(encounter: Encounter, seed: str) -> Iterator[Frame]:
    """The first of the trials that this seed gives, numbered from 1."""
    state = encounter.start
    for number, move in enumerate(Trials(encounter, seed).moves(0), 1):
        entry, after = resolving.declare(resolving.blank(number), move.command, state, Cup(kept=move.cup.dice))
        yield Frame(entry, entry.events, state, after)
        state = after
