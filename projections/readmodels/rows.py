"""Turn entries into rows of the read models."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from sqlite_utils import Database

from ledger.entries import Entry, StoryState
from ledger.model import events as ev
from ledger.model.effects import Tie
from ledger.model.evolve import fold
from ledger.model.state import Id, State, session_and_fight
from ledger.model.vocabulary import Action, EffectChange, Measure, PayloadKind, TieChange, TieKind, Update
from ledger.numbers import distance
from ledger.rules import damage, hitting, knockback
from ledger.store import snapshots
from ledger.story.order import Place
from projections import fights, outcomes
from projections.narration import magic
from projections.outcomes import gain
from projections.readmodels.schema import TABLES

_CHECKPOINT_EVERY = 500
_EventRow = tuple[str, tuple[Any, ...]]
"""A table's name, and the values of the columns that follow `fight`."""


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
            if found := _row_of(event, entry.names):
                self._rows[found[0]].append((seq, entry.number, fight, *found[1]))
            else:
                self._follow(event, seq, entry, session, before)
        if not entry.secret:
            self._rows["_party_acts"] += [(seq, who) for who in outcomes.party_acting(events, before)]
            self._rows["_party_leavers"] += [(seq, entry.number, who) for who in outcomes.leaving_the_party(events)]
        if entry.kind == "travel":
            self._rows["journeys"] += [(seq, entry.number, *leg) for leg in _legs(events)]
        for who, name, side, fate, by in fights.falls(events, before, after):
            self._rows["falls"].append((seq, entry.number, fight, name, who, side, fate, entry.names.get(by or ""), by))
        if before.fight_open and not after.fight_open:
            won = fights.winner(events, before, after)
            self._updates.append(("UPDATE fights SET winner = ? WHERE number = ?", (won, fight)))

    def _follow(self, event: ev.Event, seq: int, entry: Entry, session: int | None, before: State) -> None:
        """Add or update the row of a session, a fight or a character, each of which lasts over many entries."""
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
    """The legs of a journey. `DaysRepeated` repeats the terrain and hours of the leg before it."""
    for event in events:
        if isinstance(event, ev.Travelled):
            leg = event
            yield leg.terrain, float(Fraction(leg.km)), _hours(leg.hours), 1
        elif isinstance(event, ev.DaysRepeated):
            yield leg.terrain, float(Fraction(event.km)), _hours(leg.hours) * event.days, event.days


def _row_of(event: ev.Event, names: Mapping[Id, str]) -> _EventRow | None:
    """The row for an event that is stored as exactly one row."""
    match event:
        case ev.Rolled():
            faces = ",".join(map(str, event.faces))
            return "rolls", (names.get(event.who or ""), event.purpose, event.dice, faces, event.total, event.typed)
        case ev.Attacked():
            targets, ocv = ", ".join(names[who] for who in event.targets), hitting.total(event.ocv)
            working = (event.roll, ocv, event.dcv, event.margin, event.verdict, event.hits)
            how = (event.declared, event.manoeuvre, event.thrown)
            return "attacks", (*_named(names, event.who), targets, event.weapon, *working, *how)
        case ev.Struck():
            hit = (event.cause, event.place, event.killing, event.rolled_stun, event.rolled_body)
            reduced = (
                damage.reduced(event.rolled_stun, event.steps, Measure.STUN),
                damage.reduced(event.rolled_body, event.steps, Measure.BODY),
            )
            taken = (event.stun, event.body, event.declared, event.effect or None, *reduced)
            return "damage", (*_named(names, event.who, event.by), *hit, *taken)
        case ev.Recovered():
            gains = (gain(event, event.who, "stun"), gain(event, event.who, "end"))
            return "recoveries", (*_named(names, event.who), event.cause, *gains, ",".join(event.spoiled))
        case ev.RecoverySpoiled():
            losses = (-event.amount, 0) if event.what == "STUN" else (0, -event.amount)
            return "recoveries", (*_named(names, event.who), "taken back", *losses, event.what)
        case ev.Noted():
            return "notes", ("note", None, event.text)
        case ev.FumbleResolved():
            return "notes", ("fumble", names[event.who], event.text)
    return _magic_row(event, names) or _deed_row(event, names)


def _magic_row(event: ev.Event, names: Mapping[Id, str]) -> _EventRow | None:
    match event:
        case ev.Affected():
            amounts = (hitting.total(event.terms), None, None)
            return "powers", (*_named(names, event.by, event.who), event.power, event.does, *amounts)
        case ev.Healed():
            gains = (None, gain(event, event.who, "stun"), gain(event, event.who, "body"))
            return "powers", (*_named(names, event.by, event.who), event.power or None, PayloadKind.HEALS, *gains)
        case ev.EffectSet() if event.why != EffectChange.COUNTED:
            now = (magic.does(event.new), magic.left(event.new), event.new.points) if event.new else (None,) * 3
            return "effects", (*_named(names, event.who), event.label, event.why, *now)
    return None


def _deed_row(event: ev.Event, names: Mapping[Id, str]) -> _EventRow | None:
    def deed(who: Id, target: Id | None, kind: str, detail: str | None, amount: int | None = None) -> _EventRow:
        return "deeds", (*_named(names, who, target), kind, detail, amount)

    match event:
        case ev.Fizzled():
            return deed(event.who, None, "fizzle", event.item)
        case ev.EscapeTried():
            return deed(event.helper or event.who, event.who, "escape", event.verdict, event.body)
        case ev.Impressed():
            return deed(event.by, event.who, "presence", event.outcome, event.total)
        case ev.Acted(action=Action.ACT):
            return deed(event.who, None, "act", event.detail)
        case ev.Acted(action=Action.WINDUP | Action.DIVE | Action.ROLL_WITH):
            return deed(event.who, event.target, event.action, event.detail or None)
        case ev.Tied(new=None, old=Tie(kind=TieKind.WINDUP)):
            return deed(event.who, event.tie.other, "haymaker", event.why)
        case ev.Tied() if event.tie.kind == TieKind.HOLDS and event.why != TieChange.SETTLED:
            return deed(event.who, event.tie.other, "grab", event.why)
        case ev.KnockedBack() if knockback.knocks_down(event.inches):
            metres = distance(event.inches, metric=True) if event.metric else None
            return deed(event.who, None, "knockback", metres, int(event.inches))
        case ev.Swayed():
            return deed(event.by, event.who, "mind", "held" if event.held else "resisted", event.level)
        case ev.ArmourTried():
            return deed(event.who, None, "armour" if event.works else "armour-failed", event.item, event.roll)
        case ev.Updated(what=Update.REGENERATE):
            return deed(event.who, None, "regeneration", None, gain(event, event.who, "body"))
    return None


def _named(names: Mapping[Id, str], *people: Id | None) -> list[str | None]:
    """The name and the id of each character."""
    return [cell for who in people for cell in (who and names.get(who), who)]
