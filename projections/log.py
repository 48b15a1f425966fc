"""The story and the record, as `log` and `explain` list them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ledger.campaign import Campaign
from ledger.entries import Entry, Row
from ledger.story import order
from projections import fates

if TYPE_CHECKING:
    from ledger.story.restating import Restated
    from projections.scope import Stretch


class Past(NamedTuple):
    """How an entry came to be as it is."""

    entered: Row
    earlier: list[tuple[Entry, Row]]  # each form that it had, oldest first, with the correction that ended it


def past_of(campaign: Campaign, entry: Entry) -> Past:
    forms = fates.forms(campaign.journal, campaign.journal.head, entry.number)
    return Past(forms[0][0], [(form, ended_by) for (_, form), (ended_by, _) in pairwise(forms)])


def restated_by(campaign: Campaign, correction: Row) -> list["Restated"]:
    """The later entries that a correction changed, each with the form that it had until then."""
    from ledger.story.restating import Restated

    places = {place.number: place for place in order.places(campaign.journal, correction.parent or 0)}
    return [Restated(order.entry_at(campaign.journal, places[new.number]), new) for new in correction.entries[1:]]


def fates_of_rows(campaign: Campaign) -> dict[int, list[fates.Fate]]:
    return fates.fates(campaign.journal)


def row_numbers(stretch: "Stretch") -> set[int]:
    return fates.rows_about(stretch.journal, stretch.places)


def newest_first(stretch: "Stretch") -> Iterator[Entry]:
    return stretch._replace(places=stretch.places[::-1]).entries()
