"""The tables of the read models. `docs/analysis.md` describes each column."""

from sqlite_utils import Database

VERSION = 1
"""Raise it when a table or its meaning changes: read models of any other version are made anew."""

_PLACE = {"seq": int, "entry": int}
_SPAN = {"number": int, "title": str, "at": str, "first_entry": int, "last_entry": int, "seq": int, "last_seq": int}
_WHO = {"who": str, "who_id": str}
TABLES: dict[str, dict[str, type]] = {
    "sessions": _SPAN,
    "fights": _SPAN | {"session": int},
    "characters": {"id": str, "name": str, "side": str, "seq": int, "entry": int, "removed_seq": int},
    "entries": _PLACE
    | {"at": str, "command": str, "session": int, "fight": int, "turn": int, "segment": int, "hours": float}
    | {"label": str, "secret": int, "forced": int, "flagged": int},
    "rolls": _PLACE | {"who": str, "purpose": str, "dice": str, "faces": str, "total": int, "typed": int},
    "attacks": _PLACE
    | _WHO
    | {"target": str, "weapon": str, "roll": int, "ocv": int, "dcv": int, "margin": int, "verdict": str, "hits": int},
    "damage": _PLACE
    | _WHO
    | {"dealer": str, "cause": str, "location": str, "killing": int}
    | {"rolled_stun": int, "rolled_body": int, "stun": int, "body": int},
    "recoveries": _PLACE | _WHO | {"cause": str, "stun": int, "endurance": int, "spoiled": str},
    "notes": _PLACE | {"kind": str, "who": str, "text": str},
    # Bookkeeping: where each entry's latest form is stored, and the state before some of them.
    "_story": _PLACE | {"source": int},
    "_checkpoints": {"seq": int, "state": bytes},
}
POSITION = "_position"
_KEYS = dict.fromkeys(("entries", "_story", "_checkpoints"), "seq") | {"characters": "id"}
_KEYS |= dict.fromkeys(("sessions", "fights"), "number")


def is_sound(db: Database) -> bool:
    present = set(db.table_names())
    if not present >= {*TABLES, POSITION, "notes_fts"}:
        return False
    return [row[0] for row in db.execute(f"SELECT version FROM {POSITION}")] == [VERSION]


def reset(db: Database) -> None:
    with db.atomic():
        for name in ("notes_fts", *TABLES, POSITION):
            db.table(name).drop(ignore=True)
        for name, columns in TABLES.items():
            links = [("seq", "entries", "seq")] if name in ("rolls", "attacks", "damage", "recoveries", "notes") else []
            table = db.table(name).create(columns, pk=_KEYS.get(name), foreign_keys=links)
            if _KEYS.get(name) != "seq":
                table.create_index(["seq"])
        db.table("_story").create_index(["entry"])
        db.table("notes").enable_fts(["text"], create_triggers=True, tokenize="porter")
        db.table(POSITION).insert({"version": VERSION, "head": 0, "hash": "", "length": 0, "complete": 0})
