"""A stretch of the story (a fight, a game session, a range, or all of it), and the frames that replay it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ledger.campaign import Campaign
from ledger.entries import Entry, Ref
from ledger.errors import Refused
from ledger.model.events import Event
from ledger.model.evolve import fold
from ledger.model.state import State
from ledger.progress import Track, untracked
from ledger.store.journal import Journal
from ledger.story import order
from ledger.story.order import Place

if TYPE_CHECKING:
    from projections.readmodels.models import Models


class Frame(NamedTuple):
    entry: Entry
    events: list[Event]
    before: State
    after: State


class Stretch(NamedTuple):
    """It holds only entry numbers, so the whole of a long campaign is small. Entries are read as they are used."""

    title: str  # such as "Fight 2: The ford"; empty for the whole campaign
    journal: Journal
    start: State
    places: list[Place]  # retracted entries keep theirs

    def entries(self) -> Iterator[Entry]:
        found = (order.entry_at(self.journal, place) for place in self.places)
        return (entry for entry in found if not entry.retracted)

    def frames(self) -> Iterator[Frame]:
        state = self.start
        for entry in self.entries():
            events = entry.events
            before, state = state, fold(state, events)
            yield Frame(entry, events, before, state)


def select(
    campaign: Campaign,
    session: int | None = None,
    fight: int | None = None,
    first: Ref | None = None,
    last: Ref | None = None,
    track: Track = untracked,
) -> Stretch:
    """What all the given bounds have in common. Any but the whole campaign is found through the read models."""
    journal, head = campaign.journal, campaign.position.head
    if (session, fight, first, last) == (None, None, None, None):
        return Stretch("", journal, State(), order.places(journal, head))
    from projections import readmodels

    def within(models: "Models") -> Stretch:
        spans = [models.span(what, n) for what, n in (("session", session), ("fight", fight)) if n is not None]
        starts, ends = [1, *(span.first for span in spans)], [models.length, *(span.last for span in spans)]
        if first is not None:
            starts.append(models.seq_of(campaign.find(first).number))
        if last is not None:
            ends.append(models.seq_of(campaign.find(last).number))
        start, end = max(starts), min(ends)
        if start > end:
            raise Refused(
                "No entry lies within all of those bounds.", "Check their order with `hero log`, or give fewer."
            )
        return Stretch(spans[-1].title if spans else "", journal, models.state_before(start), models.places(start, end))

    return readmodels.read(campaign, within, track)


def searched(campaign: Campaign, words: str, within: Stretch | None = None, track: Track = untracked) -> Stretch:
    """The entries that have all these words. It is for listing: with the others missing, its frames would be wrong."""
    from projections import readmodels
    from projections.readmodels.search import search

    found = readmodels.read(campaign, lambda models: search(models, words, track), track)
    inside = set(within.places if within else found)
    return Stretch("", campaign.journal, State(), [place for place in found if place in inside])
