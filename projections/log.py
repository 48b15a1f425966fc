"""The story, the record and one character's changes, as `log`, `explain` and `history` list them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from ledger.campaign import Campaign
from ledger.entries import Entry, Row
from ledger.model import events as ev
from ledger.model.state import Id
from ledger.model.vocabulary import Update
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


def fates_of_rows(campaign: Campaign) -> dict[int, list[fates.RowFate]]:
    return fates.fates(campaign.journal)


def row_numbers(stretch: "Stretch") -> set[int]:
    return fates.rows_about(stretch.journal, stretch.places)


def newest_first(stretch: "Stretch") -> Iterator[Entry]:
    return stretch._replace(places=stretch.places[::-1]).entries()


FIELDS = {"stun": "stun", "end": "end", "body": "body", "lte": "lte_lost"}


class NumberChange(NamedTuple):
    entry: Entry
    cause: ev.Event
    stat: str
    old: int  # 0 when they are added, so that the steps add up to the present value
    new: int


def history(entries: Iterable[Entry], who: Id, stats: Sequence[str]) -> Iterator[NumberChange]:
    wanted = {FIELDS[stat]: stat for stat in stats}
    now = dict.fromkeys(wanted, 0)
    for entry in entries:
        cause: ev.Event | None = None
        for event in entry.events if who in entry.names else ():
            # What an Aid or a Drain does to the numbers comes just after the change to the effect itself.
            if cause is None or not (isinstance(event, ev.Updated) and event.what == Update.EFFECT):
                cause = event
            changes: Sequence[Any] = event.changes
            if isinstance(event, ev.CharacterAdded | ev.Shelved) and event.character.id == who:
                changes = [(who, field, now[field], getattr(event.character, field)) for field in wanted]
            for whose, field, old, new in changes:
                if whose == who and field in wanted and old != new:
                    now[field] = new
                    yield NumberChange(entry, cause, wanted[field], old, new)
