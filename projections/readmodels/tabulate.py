"""From entries to the rows of the read models."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from sqlite_utils import Database

from ledger.entries import Entry, StoryState
from ledger.model import events as ev
from ledger.model.evolve import fold
from ledger.model.state import State, session_and_fight
from ledger.store import snapshots
from ledger.story.order import Place
from projections import fights, leavers
from projections.readmodels.event_rows import row_of
from projections.readmodels.schema import TABLES

_CHECKPOINT_EVERY = 500


class Batch:
    """The rows for a run of entries, gathered so that each table is written in one go."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._updates: list[tuple[str, tuple[Any, ...]]] = []

    def add(self, seq: int, place: Place, entry: Entry) -> None:
        self._rows["_story"].append((seq, *place))
        events, before = [] if entry.retracted else entry.events, self.state
        if seq % _CHECKPOINT_EVERY == 1 or (events and entry.kind in ("fight", "session") and not before.fight_open):
            self._rows["_checkpoints"].append((seq, snapshots.pack(StoryState(before))))
        if entry.retracted:
            return
        after = self.state = fold(before, events)
        session, fight = session_and_fight(before, after)
        forced = any(event.kind == "forced" for event in events)
        when = (session, fight, after.turn, after.segment, _hours(after.hours))
        marks = (entry.label, entry.secret, forced, entry.in_doubt)
        self._rows["entries"].append((seq, entry.number, entry.at, entry.kind, *when, *marks))
        if entry.note:
            self._rows["notes"].append((seq, entry.number, fight, "remark", None, entry.note))
        for event in events:
            if found := row_of(event, entry.names):
                self._rows[found[0]].append((seq, entry.number, fight, *found[1]))
            else:
                self._follow(event, seq, entry, session, before)
        if not entry.secret:
            self._rows["_party_acts"] += [(seq, who) for who in leavers.party_acting(events, before)]
            self._rows["_party_leavers"] += [(seq, entry.number, who) for who in leavers.leaving(events)]
        if entry.kind == "travel":
            self._rows["journeys"] += [(seq, entry.number, *leg) for leg in _legs(events)]
        for who, name, side, fate, by in fights.falls(events, before, after):
            self._rows["falls"].append((seq, entry.number, fight, name, who, side, fate, entry.names.get(by or ""), by))
        if before.fight_open and not after.fight_open:
            won = fights.victor(events, before, after)
            self._updates.append(("UPDATE fights SET winner = ? WHERE number = ?", (won, fight)))

    def _follow(self, event: ev.Event, seq: int, entry: Entry, session: int | None, before: State) -> None:
        """Sessions, fights and characters each last over many entries."""
        if isinstance(event, ev.SessionMarked | ev.FightMarked):
            table = f"{event.kind}s"
            if event.begins:
                row = (event.number, event.title, entry.at, entry.number, None, seq, None)
                own = (session, None) if isinstance(event, ev.FightMarked) else (event.date or None,)
                self._rows[table].append((*row, *own))
            else:
                statement = f"UPDATE {table} SET last_entry = ?, last_seq = ? WHERE number = ?"
                self._updates.append((statement, (entry.number, seq, event.number)))
        elif isinstance(event, ev.CharacterAdded | ev.Shelved):
            added, table = event.character, "bestiary" if isinstance(event, ev.Shelved) else "characters"
            self._rows[table].append((added.id, added.name, added.sheet.side, seq, entry.number, None))
            self._rows["_names"].append((seq, added.id, added.name))
        elif isinstance(event, ev.CharacterRemoved):
            table = "bestiary" if event.who in before.bestiary else "characters"
            self._updates.append((f"UPDATE {table} SET removed_seq = ? WHERE id = ?", (seq, event.who)))
        elif isinstance(event, ev.SheetChanged):
            table = "bestiary" if event.who in before.bestiary else "characters"
            for key, _, new in event.values:
                if key in ("name", "side"):
                    self._updates.append((f"UPDATE {table} SET {key} = ? WHERE id = ?", (new, event.who)))
                if key == "name":
                    self._rows["_names"].append((seq, event.who, new))

    def write(self, db: Database) -> None:
        for table, rows in self._rows.items():  # eight times as fast as `insert_all`
            db.conn.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(TABLES[table]))})", rows)
        for statement, values in self._updates:
            db.execute(statement, values)


@lru_cache(maxsize=8)
def _hours(exact: str) -> float:
    return float(Fraction(exact))


def _legs(events: Iterable[ev.Event]) -> Iterator[tuple[str, float, float, int]]:
    """Days that were told as one are each like the leg before them."""
    for event in events:
        if isinstance(event, ev.Travelled):
            leg = event
            yield leg.terrain, float(Fraction(leg.km)), _hours(leg.hours), 1
        elif isinstance(event, ev.DaysRepeated):
            yield leg.terrain, float(Fraction(event.km)), _hours(leg.hours) * event.days, event.days
