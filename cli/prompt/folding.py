"""Like mooks who fare alike, as one row of the board."""

from collections.abc import Sequence

import attrs

from cli.prompt import naming
from ledger.model.state import Character, State
from projections.narration.remarks import dcv, gauges, remarks

_FEWEST = 3


def folded(state: State, shown: Sequence[Character], waiting: Sequence[Character]) -> list[Character]:
    """The first of them to act stands for them all, as Goblin1-6, or as Goblin x5 if their numbers have gaps."""
    order = {each.id: at for at, each in enumerate(waiting)}
    alike: dict[object, list[Character]] = {}
    for each in shown:
        figures = (*gauges(each), dcv(each, state))
        alike.setdefault((naming.kind_of(each), each.id in order, *figures, *remarks(each, state)), []).append(each)
    rows = {each.id: each for each in shown}
    for them in (each for each in alike.values() if len(each) >= _FEWEST):
        first, name = min(them, key=lambda each: order.get(each.id, 0)), naming.as_one_word(them)
        if "," in name:
            name = f"{naming.kind_of(first)[1].rstrip()} x{len(them)}"
        rows[them[0].id] = attrs.evolve(first, sheet=attrs.evolve(first.sheet, name=name))
        for other in them[1:]:
            del rows[other.id]
    return list(rows.values())
