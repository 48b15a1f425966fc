"""Asking the read models where things are in the story."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlite_utils import Database

from ledger import names
from ledger.audit import REBUILD_HINT
from ledger.entries import StoryState
from ledger.errors import Refused, StorageError
from ledger.model.state import Id, State
from ledger.store import snapshots
from ledger.store.journal import Journal
from ledger.story import loading, order
from ledger.story.order import Place
from projections.fights import Fall, worst


class Span(NamedTuple):
    title: str
    first: int
    last: int


class Models:
    """`seq` is an entry's position in the story, from 1. Retracted entries keep theirs."""

    def __init__(self, db: Database, journal: Journal) -> None:
        self.db, self.journal = db, journal

    @property
    def length(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(seq), 0) FROM _story").fetchone()[0])

    def seq_of(self, entry: int) -> int:
        """One past the end for an entry that is not there."""
        found = self.db.execute("SELECT seq FROM _story WHERE entry = ?", (entry,)).fetchone()
        return int(found[0]) if found else self.length + 1

    def places(self, first: int, last: int) -> list[Place]:
        query = "SELECT entry, source FROM _story WHERE seq BETWEEN ? AND ? ORDER BY seq"
        found = [Place(*row) for row in self.db.execute(query, (first, last))]
        sound = (
            type(number) is type(source) is int and 0 < number <= source <= self.journal.tip for number, source in found
        )
        if len(found) != max(0, last - first + 1) or not all(sound):
            raise StorageError("The read models do not match the log.", REBUILD_HINT)
        return found

    def state_before(self, seq: int) -> State:
        query = "SELECT seq, state FROM _checkpoints WHERE seq <= ? ORDER BY seq DESC LIMIT 1"
        try:
            start, packed = self.db.execute(query, (seq,)).fetchone()
            state = snapshots.unpack(packed).state
        except snapshots.UNREADABLE:  # none yet, or a damaged one
            start, state = 1, State()
        entries = (order.entry_at(self.journal, place) for place in self.places(start, seq - 1))
        return loading.advance(StoryState(state), entries).state

    def span(self, what: str, number: int) -> Span:
        """A `session` or a `fight`."""
        count = self.db.execute(f"SELECT coalesce(max(number), 0) FROM {what}s").fetchone()[0]
        if not 1 <= number <= count:
            hint = f"`hero {what}s` lists 1 to {count}." if count else f"`hero {what} start` begins the first."
            raise Refused(f"There is no {what} {number}.", hint)
        title, first, last = self.db.execute(
            f"SELECT title, seq, last_seq FROM {what}s WHERE number = ?", (number,)
        ).fetchone()
        name = f"{what.title()} {number}"
        return Span(f"{name}: {title}" if title else name, first, last or self.length)

    def spans(self, what: str) -> list[dict[str, Any]]:
        """Every `session` or `fight`, with how much happened in it."""
        within = "e.seq BETWEEN s.seq AND coalesce(s.last_seq, 1 << 62)"
        size = (
            "coalesce(max(e.turn), 0) AS turns, s.session" if what == "fight" else "count(DISTINCT e.fight) AS fights"
        )
        date = "(SELECT date FROM sessions WHERE number = s.session)" if what == "fight" else "s.date"
        return list(
            self.db.query(
                f"SELECT s.number, s.title, s.at, s.first_entry, s.last_entry, count(*) AS entries, {size}, "
                f"{date} AS date "
                f"FROM {what}s s JOIN entries e ON {within} GROUP BY s.number ORDER BY s.number"
            )
        )

    def fights(self) -> list[dict[str, Any]]:
        """Their `spans`, each with who won it and who fell."""
        fell: dict[int, list[Fall]] = defaultdict(list)
        query = "SELECT fight, who_id, who, side, fate, dealer_id FROM falls ORDER BY seq, rowid"
        for fight, *fall in self.db.execute(query):
            fell[fight].append(Fall(*fall))
        winners = dict(self.db.execute("SELECT number, winner FROM fights").fetchall())
        spans = self.spans("fight")
        for span in spans:
            span["winner"] = winners[span["number"]]
            span["fell"] = [{"name": f.name, "side": f.side, "fate": f.fate} for f in worst(fell[span["number"]])]
        return spans

    def last_session_with(self, commands: Sequence[str], *, secret_too: bool) -> int | None:
        wanted = f"session AND secret <= ? AND command IN ({','.join('?' * len(commands))})"
        query = f"SELECT session FROM entries WHERE {wanted} ORDER BY seq DESC LIMIT 1"
        return next((int(found) for (found,) in self.db.execute(query, (secret_too, *commands)).fetchall()), None)

    def early_leavers(self) -> dict[Id, int]:
        """Those who were moved out of the party before they had ever acted, each with the last entry that did so."""
        acted = "SELECT 1 FROM _party_acts a WHERE a.id = l.id AND a.seq < l.seq"
        return dict(self.db.execute(f"SELECT id, entry FROM _party_leavers l WHERE NOT EXISTS ({acted}) ORDER BY seq"))

    def people(self, typed: str) -> list[Id]:
        """Everyone who has gone by a name, oldest first.

        A former name counts only if it is nobody's latest. A short form means someone on the roster, if it can.
        """
        everyone = self.db.execute("SELECT id, name, removed_seq FROM characters ORDER BY seq").fetchall()
        everyone += self.db.execute("SELECT id, name, seq FROM bestiary ORDER BY seq")  # off the roster since `seq`
        latest = [(who, name) for who, name, _ in everyone]
        taken = {names.key(name) for _, name in latest}
        ever = self.db.execute("SELECT id, name FROM _names ORDER BY seq, rowid")
        bearers = latest + [(who, name) for who, name in ever if names.key(name) not in taken]
        known = dict.fromkeys(name for _, name in bearers)
        present = [name for _, name, removed in everyone if removed is None]
        short = names.key(typed) not in map(names.key, known) and names.candidates(typed, present)
        wanted = names.key(names.match(typed, present if short else known, "character"))
        return list(dict.fromkeys(who for who, name in bearers if names.key(name) == wanted))
