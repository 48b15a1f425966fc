"""When hours pass, the players lose sight of everyone on another side who is not travelling with them."""

from collections.abc import Sequence

from ledger.model import events as ev
from projections.audience.draft import Draft
from projections.audience.knowledge import Knowledge


def part(known: Knowledge, events: Sequence[ev.Event]) -> Knowledge:
    """Before any of an entry's events, since effects run out ahead of the one that says that time has passed."""
    passing = next((each for each in events if isinstance(each, ev.Rested | ev.Waited | ev.Travelled)), None)
    if passing is None:
        return known
    marchers = {who for who, *_ in passing.marchers} if isinstance(passing, ev.Travelled) else set()
    party_travels = any(map(known.owns, marchers))
    draft = Draft(known)
    for who, person in known.people.items():
        if person.is_own:
            continue
        in_company = who in marchers if party_travels else person.in_company and who not in marchers
        last_seen = None if in_company else known.table.characters.get(who)
        if (in_company, last_seen) != (person.in_company, person.last_seen):
            draft.describe(who, in_company=in_company, last_seen=last_seen)
    return draft.frozen()
