"""A stretch of the story, as the GM or the players are shown it."""

from collections.abc import Iterator
from functools import partial

from ledger.campaign import Campaign
from ledger.progress import Track, untracked
from projections.audience.entry_view import Shown, TurnOrder, to_the_gm
from projections.audience.players import Players
from projections.scope import Stretch


def players_at(campaign: Campaign, stretch: Stretch, track: Track = untracked) -> Players:
    """The players as a stretch begins, knowing all that the story before it told them."""
    from projections.audience.checkpoints import knowledge_before

    return Players(knowledge_before(campaign, stretch.places[0].number, track))


def view(campaign: Campaign, stretch: Stretch, track: Track = untracked, *, players: bool) -> Iterator[Shown]:
    size = len(stretch.places)
    if players:
        return players_at(campaign, stretch, track).follow(track(stretch.entries(), size, "Replaying"))
    return map(partial(to_the_gm, order=TurnOrder()), track(stretch.frames(), size, "Replaying"))
