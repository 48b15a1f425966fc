"""The tables of the read models. `docs/python.md` describes each column."""

from sqlite_utils import Database

from ledger.store import rows, snapshots
from ledger.store.connection import transaction

TABLES_VERSION = 7
"""Raise it when a table or its meaning changes."""


def version() -> str:
    """Read models of another version are rebuilt. They hold upcast entries and states, so those versions count too."""
    return f"tables {TABLES_VERSION}, format {rows.FORMAT}, state {snapshots.SCHEMA}"


_PLACE = {"seq": int, "entry": int}
_EVENT = _PLACE | {"fight": int}
_SPAN = {"number": int, "title": str, "at": str, "first_entry": int, "last_entry": int, "seq": int, "last_seq": int}
_WHO = {"who": str, "who_id": str}
_TARGET = {"target": str, "target_id": str}
_PERSON = {"id": str, "name": str, "side": str, "seq": int, "entry": int, "removed_seq": int}
TABLES: dict[str, dict[str, type]] = {
    "sessions": _SPAN | {"date": str},
    "fights": _SPAN | {"session": int, "winner": str},
    "characters": _PERSON,
    "bestiary": _PERSON,
    "entries": _PLACE
    | {"at": str, "command": str, "session": int, "fight": int, "turn": int, "segment": int, "hours": float}
    | {"label": str, "secret": int, "forced": int, "flagged": int},
    "rolls": _EVENT | {"who": str, "purpose": str, "dice": str, "faces": str, "total": int, "typed": int},
    "attacks": _EVENT
    | _WHO
    | {"target": str, "weapon": str, "roll": int, "ocv": int, "dcv": int, "margin": int, "verdict": str, "hits": int}
    | {"declared": str, "manoeuvre": str, "thrown": int},
    "damage": _EVENT
    | _WHO
    | {"dealer": str, "dealer_id": str, "cause": str, "location": str, "killing": int}
    | {"rolled_stun": int, "rolled_body": int, "stun": int, "body": int}
    | {"declared": int, "effect": str, "stun_reduced": int, "body_reduced": int},
    "powers": _EVENT | _WHO | _TARGET | {"power": str, "does": str, "amount": int, "stun": int, "body": int},
    "effects": _EVENT | _WHO | {"label": str, "what": str, "does": str, "lasts": str, "points": int},
    "deeds": _EVENT | _WHO | _TARGET | {"kind": str, "detail": str, "amount": int},
    "journeys": _PLACE | {"terrain": str, "km": float, "hours": float, "legs": int},
    "falls": _EVENT | _WHO | {"side": str, "fate": str, "dealer": str, "dealer_id": str},
    "recoveries": _EVENT | _WHO | {"cause": str, "stun": int, "endurance": int, "spoiled": str},
    "notes": _EVENT | {"kind": str, "who": str, "text": str},
    # Bookkeeping: where each entry's latest form is stored, and the state before some of them.
    "_story": _PLACE | {"source": int},
    "_checkpoints": {"seq": int, "state": bytes},
    # For looking back: every name that anyone has had, and each entry's words, up to the last search.
    "_names": {"seq": int, "id": str, "name": str},
    "_words": {"seq": int, "words": str},
    # For the players' filter: actions by party members, and moves out of the party, unless secret.
    "_party_acts": {"seq": int, "id": str},
    "_party_leavers": {"seq": int, "entry": int, "id": str},
}
POSITION = "_position"
_SEARCH = ("notes_fts", "notes_ai", "notes_ad")  # the index, and the triggers that fill and empty it
_KEYS = dict.fromkeys(("entries", "_story", "_checkpoints", "_words"), "seq") | dict.fromkeys(
    ("characters", "bestiary"), "id"
)
_KEYS |= dict.fromkeys(("sessions", "fights"), "number")


def is_sound(db: Database) -> bool:
    """Whether the tables have the right shape. Only `verify` looks at what they hold."""
    present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    if not present >= {*TABLES, POSITION, *_SEARCH}:
        return False
    for name, columns in TABLES.items():
        if [row[1] for row in db.execute(f"PRAGMA table_info({name})")] != list(columns):
            return False
    return [row[0] for row in db.execute(f"SELECT version FROM {POSITION}")] == [version()]


def reset(db: Database) -> None:
    names = (POSITION, "notes_fts", *TABLES)
    for name in names:  # one at a time, since dropping them all would keep the GM waiting
        db.execute(f"DROP TABLE IF EXISTS {name}")
    with transaction(db.conn):
        for name in names:  # another process may have made them meanwhile
            db.execute(f"DROP TABLE IF EXISTS {name}")
        for name, columns in TABLES.items():
            links = [("seq", "entries", "seq")] if name != "entries" and "fight" in columns else []
            table = db.table(name).create(columns, pk=_KEYS.get(name), foreign_keys=links)
            if _KEYS.get(name) != "seq":
                table.create_index(["seq"])
        db.table("_story").create_index(["entry"])
        db.table("_party_acts").create_index(["id", "seq"])
        db.table("notes").enable_fts(["text"], create_triggers=True, tokenize="porter")
        db.table(POSITION).insert({"version": version(), "head": 0, "hash": "", "length": 0, "complete": 0})
