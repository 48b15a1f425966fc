"""The campaign's fights, sessions, characters and entries, newest first, a page at a time."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Generic, NamedTuple, TypeVar

from ledger.entries import Entry, number_in
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.state import Id, State
from ledger.story import order
from projections.audience.entry_view import Shown, to_the_gm
from projections.audience.players import Players
from projections.live.corrected import Corrected
from projections.narration import phrases
from projections.readmodels.models import Models
from projections.readmodels.search import search
from projections.scope import Frame

T = TypeVar("T")
PAGE_SIZE = 30
_MOST_SEARCHED = 2_000
"""The most entries to read for one page of a character's log."""
_NO_BOUND = 1 << 62


class Listing(NamedTuple, Generic[T]):
    items: list[T]
    earlier: int | None  # the `until` of the next page, if there is one


class Chapter(NamedTuple):
    number: int
    title: str
    date: str
    detail: str = ""


class Member(NamedTuple):
    id: Id
    name: str
    side: str


def _rows(models: Models, table: str, key: str, until: int | None, where: str = "1") -> Listing[dict[str, Any]]:
    query = (
        f"SELECT {key} AS key, * FROM {table} WHERE {where} AND {key} <= ? ORDER BY {key} DESC LIMIT {PAGE_SIZE + 1}"
    )
    rows = list(models.db.query(query, (_NO_BOUND if until is None else until,)))
    return Listing(rows[:PAGE_SIZE], rows[PAGE_SIZE]["key"] if rows[PAGE_SIZE:] else None)


def _date(models: Models, session: int | None, at: str, *, players: bool = False) -> str:
    """The date given for the session, if it was typed up later, or else the day of the entry."""
    query = "SELECT date FROM sessions JOIN entries USING (seq) WHERE number = ? AND NOT (secret AND ?)"
    (given,) = models.db.execute(query, (session, players)).fetchone() or (None,)
    return given or phrases.when(at)[:10]


def chapters(models: Models, what: str, until: int | None) -> Listing[Chapter]:
    """Each `session` or `fight`, for the GM."""

    def chapter(row: dict[str, Any]) -> Chapter:
        session, last = row.get("session"), row["last_entry"] or "now"
        detail = phrases.those((session, f"Session {session}"), (True, f"#{row['first_entry']} to {last}"))
        date = _date(models, row["number"] if what == "session" else session, row["at"])
        return Chapter(row["number"], row["title"], date, " · ".join(detail))

    rows, earlier = _rows(models, f"{what}s", "number", until)
    return Listing([chapter(row) for row in rows], earlier)


def fights_known(models: Models, until: int | None) -> Listing[Chapter]:
    """The fights that the players know of. Each title comes from the first entry that they were shown."""
    rows, earlier = _rows(models, "fights", "number", until)
    known = []
    for row in rows:
        places = models.places(row["seq"], row["last_seq"] or models.length)
        heard = Players().follow(order.entry_at(models.journal, place) for place in places)
        if first := next((each.frame for each in heard if each.frame.after.fight_open), None):
            titles = (event.title for event in first.events if isinstance(event, ev.FightMarked))
            date = _date(models, row["session"], first.entry.at, players=True)
            known.append(Chapter(row["number"], next(titles, ""), date))
    return Listing(known, earlier)


def departed(models: Models, until: int | None) -> Listing[Member]:
    """Those who are no longer on the roster."""
    rows, earlier = _rows(models, "characters", "rowid", until, "removed_seq")
    return Listing([Member(row["id"], row["name"], row["side"]) for row in rows], earlier)


def name_of(models: Models, who: Id) -> str:
    return str(_character(models, who)["name"])


def _character(models: Models, who: Id) -> dict[str, Any]:
    for row in models.db.query("SELECT * FROM characters WHERE id = ?", (who,)):
        return row
    raise Refused("There is no such character.")


def entry_asked_for(words: str, corrected: Corrected) -> int | None:
    """A search for `#40` means entry 40, or the entry that it corrected."""
    number = number_in(words) if words.startswith("#") else None
    return None if number is None else corrected.entry_of(number)


def back_from(models: Models, number: int) -> Listing[Shown]:
    if models.seq_of(number) > models.length:
        raise Refused(f"There is no entry {number} in the story.", "It may have been undone, or be an undo itself.")
    return entries(models, number)


def matching(models: Models, until: int | None, words: str, corrected: Corrected) -> Listing[Shown]:
    """The entries with these words, as `log --search` finds them, or in the reasons for their corrections."""
    last, places = _last(models, until), search(models, words, besides=corrected.reasons())
    found = (models.seq_of(place.number) for place in reversed(places))
    return _gather(models, (seq for seq in found if seq <= last))


def _last(models: Models, until: int | None) -> int:
    return models.length if until is None else min(models.length, models.seq_of(until))


def entries(models: Models, until: int | None, who: Id = "") -> Listing[Shown]:
    """The entries that involve this character, or else all. Those that were retracted keep their place."""
    first, last = 1, _last(models, until)
    if who:
        life = _character(models, who)
        first, last = life["seq"], min(last, life["removed_seq"] or last)
    return _gather(models, range(last, first - 1, -1), who)


def _gather(models: Models, seqs: Iterable[int], who: Id = "") -> Listing[Shown]:
    found: list[Shown] = []
    for searched, seq in enumerate(seqs):
        (place,) = models.places(seq, seq)
        if len(found) == PAGE_SIZE or searched == _MOST_SEARCHED:
            return Listing(found, place.number)
        entry = order.entry_at(models.journal, place)
        if not who or who in entry.names:
            found.append(_without_replaying(models, seq, entry))
    return Listing(found, None)


def _without_replaying(models: Models, seq: int, entry: Entry) -> Shown:
    """An entry whose frame has the time and the fight, from the read models, but no characters.

    A retracted entry has no row there, and takes those of the entry before it.
    """
    query = "SELECT fight, turn, segment, hours FROM entries WHERE seq <= ? ORDER BY seq DESC LIMIT 1"
    fight, turn, segment, hours = models.db.execute(query, (seq,)).fetchone()
    when = State(hours=str(Fraction(hours)), fights=fight or 0, fight_open=bool(fight), turn=turn, segment=segment)
    return to_the_gm(Frame(entry, entry.events, when, when))
