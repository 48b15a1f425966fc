"""Entries and rows as `--json` gives them. Characters are given by name. Fields may be added, never taken away."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import attrs

from ledger.entries import Entry, Row
from ledger.model import events as ev
from ledger.model.events import Step
from ledger.model.state import Id
from projections import outcomes

if TYPE_CHECKING:
    from ledger.campaign import Written

Json = dict[str, Any]
_PROSE = ("text", "title", "detail")


def _plain(value: Any, names: Mapping[Id, str]) -> Any:
    if isinstance(value, str):
        return names.get(value, value)
    if attrs.has(type(value)):
        fields = attrs.asdict(
            value, recurse=False, filter=lambda field, _: field.name not in getattr(value, "private", ())
        )
        fields |= {name: getattr(value, name) for name in getattr(value, "derived", ())}
        return {name: held if name in _PROSE else _plain(held, names) for name, held in fields.items()}
    if isinstance(value, ev.Change):
        return {name: _plain(held, names) for name, held in value._asdict().items()} | {"who": names.get(value.who)}
    if isinstance(value, Step):
        return value._asdict()
    return [_plain(item, names) for item in value] if isinstance(value, tuple) else value


def event(each: ev.Event, names: Mapping[Id, str]) -> Json:
    return {"kind": each.kind, **_plain(each, names)}


def _outcome(entry: Entry) -> Json:
    events = entry.events
    return {
        "result": outcomes.result(entry, events),
        "events": [event(each, entry.names) for each in events],
        "flags": [flag._asdict() for flag in entry.flags],
    }


def written(entry: Entry, *, dry_run: bool) -> Json:
    return {"entry": entry.number, **_outcome(entry), "dry_run": dry_run}


def group(done: "Written", *, dry_run: bool) -> Json:
    """What a group's line has besides its last entry's fields."""
    if not done.entries:
        return {}
    return {
        "entries": [written(entry, dry_run=dry_run) for entry in done.entries],
        "passed_over": [each._asdict() for each in done.passed_over],
    }


def logged(entry: Entry) -> Json:
    from cli.grammar.lines import as_declared

    marks = {name: getattr(entry, name) for name in ("label", "note", "secret", "force", "accepted", "retracted")}
    dice = [
        {"purpose": die.purpose, "index": die.index, "roll": str(die), "typed": die.typed} for die in entry.dice_on_line
    ]
    heading = {"entry": entry.number, "at": entry.at, "command": as_declared(entry), "kind": entry.kind}
    return heading | _outcome(entry) | marks | {"dice": dice}


def row_event(row: Row) -> Json:
    """An undo, a redo or a correction, in the shape of an event."""
    what = {"entries": list(row.stepped)} if row.moved_to else {"target": row.target}
    return {"kind": row.kind, **what, "reason": row.reason}


def correction_result(done: "Written") -> Json:
    if done.row.moved_to:
        return {"head": done.row.moved_to, "entries": list(done.row.stepped)}
    own, *later = (each.new for each in done.restated)
    return ({} if own.retracted else outcomes.result(own, own.events)) | {
        "target": done.row.target,
        "restated": [entry.number for entry in later if not entry.retracted],
        "cascaded": [entry.number for entry in later if entry.retracted],
        "flagged": [entry.number for entry in (own, *later) if entry.in_doubt],
    }


def restated(old: Entry | None, new: Entry) -> Json:
    return {"old": old and logged(old), "new": logged(new)}


def corrected(done: "Written", *, dry_run: bool) -> Json:
    totals = outcomes.difference(done.before, done.after)
    return {
        "entry": done.number,
        "result": correction_result(done),
        "events": [row_event(done.row)],
        "restated": [restated(each.old, each.new) for each in done.restated],
        "totals": [
            {"name": done.after.characters[who].name, "field": field, "old": old, "new": new}
            for who, fields in totals.items()
            for field, (old, new) in fields.items()
        ],
        "dry_run": dry_run,
        **group(done, dry_run=dry_run),
    }
