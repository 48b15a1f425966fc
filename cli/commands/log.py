"""`log`: the story, or the whole record."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

import click

from cli import terminal
from cli.click_ext import INTEGER, command, scoped, spelling
from cli.context import CommandContext
from cli.grammar.lines import as_declared
from cli.render import json_forms
from cli.results import Result
from ledger import limits, names
from ledger.commands import SUBJECT_OF
from ledger.entries import CORRECTIONS, MOVES, Entry
from ledger.model.events import KINDS
from projections import log as listing
from projections.narration import entries

if TYPE_CHECKING:
    from projections.scope import Stretch

T = TypeVar("T")
Test = Callable[[Entry], bool]


@command("log", "log --last 20")
@scoped
@click.option("--who", metavar="NAME", help="Only entries that involve this character, by any name they have had.")
@click.option("--kind", metavar="KIND", help="Only this command, or entries with this kind of event.")
@click.option("--search", metavar="WORDS", help="Only entries that tell of all these words.")
@click.option("--last", type=INTEGER, metavar="N", help="Only the last so many.")
@click.option("--record", is_flag=True, help="All that was ever entered, with corrections and what they struck out.")
def log(
    context: CommandContext,
    session: int | None,
    fight: int | None,
    who: str | None,
    kind: str | None,
    search: str | None,
    last: int | None,
    record: bool,
    as_json: bool,
) -> Result:
    """List the story's entries, or the whole record."""
    if last is not None:
        limits.within("--last", last, 1, 10**9)
    kind = kind and names.match(
        spelling(kind), dict.fromkeys((*SUBJECT_OF, *KINDS, *CORRECTIONS, *MOVES)), "kind of entry"
    )
    is_part = (session, fight) != (None, None)
    found = None
    if search is not None:
        from projections.scope import searched

        found = searched(context.campaign, search, context.stretch(session, fight) if is_part else None, terminal.track)
    wanted = _test(context, who, found)
    if record:
        return _show_record(context, _rows(context, session, fight, wanted, kind, last), as_json)
    if last and not (is_part or found):
        story = context.campaign.newest_first()
    else:
        stretch = found or context.stretch(session, fight)
        story = listing.newest_first(stretch) if last else stretch.entries()
    chosen = _ending((each for each in story if not each.retracted and wanted(each) and _is(each, kind)), last)
    return Result(
        as_json,
        lambda: map(json_forms.logged, chosen),
        lambda: _or_nothing(entries.told(entry, as_declared) for entry in chosen),
    )


def _test(context: CommandContext, who: str | None, found: "Stretch | None") -> Test:
    numbers = found and {place.number for place in found.places}
    people = None if who is None else context.people(who)
    return lambda entry: (
        (numbers is None or entry.number in numbers) and (people is None or not entry.names.keys().isdisjoint(people))
    )


def _is(entry: Entry, kind: str | None) -> bool:
    if kind is None or kind == entry.kind or (kind, entry.kind) == ("add", "enlist"):
        return True
    return kind in KINDS and any(event.kind == kind for event in entry.events)


def _ending(items: Iterable[T], last: int | None) -> Iterable[T]:
    """With `last`, the items come newest first."""
    return list(islice(items, last))[::-1] if last else items


def _or_nothing(groups: Iterable[list[str]]) -> Iterator[str]:
    empty = True
    for lines in groups:
        empty = False
        yield from lines
    if empty:
        yield "No entry matches."


def _rows(
    context: CommandContext, session: int | None, fight: int | None, wanted: Test, kind: str | None, last: int | None
) -> Iterable[int]:
    """Only their numbers, since the row of a deep correction is too big to keep."""
    campaign = context.campaign
    numbers: Iterable[int] = range(1, campaign.tip + 1)
    if session is not None or fight is not None:
        numbers = listing.row_numbers(context.stretch(session, fight))

    def shown(number: int) -> bool:
        row = campaign.row(number)
        about = row.entries[:1] or [entry for each in row.stepped for entry in campaign.row(each).entries[:1]]
        return any(wanted(entry) and (kind == row.kind or _is(entry, kind)) for entry in about)

    return _ending(filter(shown, sorted(numbers, reverse=bool(last))), last)


def _show_record(context: CommandContext, numbers: Iterable[int], as_json: bool) -> Result:
    from cli.render import rows as render

    row, later = context.campaign.row, listing.fates_of_rows(context.campaign)
    return Result(
        as_json,
        lambda: (render.as_json(row(number), later[number]) for number in numbers),
        lambda: _or_nothing(render.told(row(number), later[number]) for number in numbers),
    )
