"""The record: every row as it was entered, and what later became of it."""

from typing import Any

from cli.grammar.lines import as_declared
from cli.render import json_forms
from ledger.entries import PLAY, Row
from projections.fates import RowFate
from projections.narration import consequences, entries, phrases


def _fate(fate: RowFate) -> str:
    return f"{fate.what} by #{fate.row}, {phrases.when(fate.at)}{': ' + fate.reason if fate.reason else '.'}"


def told(row: Row, fates: list[RowFate]) -> list[str]:
    own = row.entries[0] if row.kind in (PLAY, "amend", "insert") else None
    lines = [
        f"{phrases.when(row.at)}  {row.by}  "
        + (as_declared(own) if own and row.kind == PLAY else consequences.headline(row))
    ]
    if own:
        if row.kind != PLAY:
            lines.append(f"Now: {as_declared(own)}")
        lines += entries.body(own, own.events, as_declared)
        if typed := [f"{die.purpose} {die}" for die in own.dice if die.typed]:
            lines.append(f"(Typed: {'; '.join(typed)}.)")
    if later := [f"#{entry.number}" for entry in row.entries[1:]]:
        lines.append(f"It restated {phrases.count(len(later), 'entry', 'entries')}: {', '.join(later[:30])}.")
    if row.label:
        lines.append(f"[label {row.label}]")
    return entries.numbered(row.number, lines + [f"** {_fate(fate)}" for fate in fates])


def as_json(row: Row, fates: list[RowFate]) -> dict[str, Any]:
    if row.kind == PLAY:
        body = json_forms.logged(row.entries[0])
    else:
        command = f"{row.kind} {row.target}" if row.target else f"{row.kind} --steps {len(row.stepped)}"
        body = {"entry": row.number, "at": row.at, "command": command, "kind": row.kind, "reason": row.reason}
        body |= {"events": [json_forms.row_event(row)], "entries": [json_forms.logged(entry) for entry in row.entries]}
    return body | {"by": row.by, "hash": row.hash, "later": [fate._asdict() for fate in fates]}
