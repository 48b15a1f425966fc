"""Someone who is moved out of the party before they have ever acted was in it by mistake.

The read models note the two things that tell this, and the players' filter then withholds that sheet from the start.
"""

from collections.abc import Iterable

from ledger.model import events as ev
from ledger.model.sheet import PARTY
from ledger.model.state import Id, State


def party_acting(events: Iterable[ev.Event], state: State) -> list[Id]:
    acting = dict.fromkeys(each.who for each in events if isinstance(each, ev.Acted | ev.Attacked | ev.Checked))
    return [who for who in acting if state.anyone(who).sheet.side == PARTY]


def leaving(events: Iterable[ev.Event]) -> list[Id]:
    changes = ((each.who, value) for each in events if isinstance(each, ev.SheetChanged) for value in each.values)
    return [who for who, (key, old, new) in changes if (key, old) == ("side", PARTY) and new != PARTY]
