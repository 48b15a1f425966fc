"""What the players are shown, as a board at the terminal and as JSON."""

from collections.abc import Iterable
from typing import Any

from cli.render import json_forms
from cli.render.board import bar
from ledger.model import events as ev
from ledger.model.state import Character, State
from ledger.names import gathered
from projections import outcomes
from projections.audience.knowledge import Knowledge, band
from projections.audience.shown import Shown
from projections.narration import layout, phrases, sentences
from projections.narration.remarks import gauges, heading, remarks


def table(state: State, shown: Iterable[Character]) -> list[str]:
    lines = []
    for side in gathered(shown, lambda each: each.sheet.side):
        lines.append(side[0].sheet.side.upper())
        lines += layout.columns([f"  {each.name}", *_gauges(each), ", ".join(remarks(each, state))] for each in side)
    return lines


def _gauges(character: Character) -> list[str]:
    if looks := band(character):
        return [looks, "", ""]
    named = zip(("STUN", "END", "BODY"), gauges(character), strict=True)
    return [f"{name} {bar(*gauge)} {gauge[0]}/{gauge[1]}" if gauge else "" for name, gauge in named]


def board(known: Knowledge) -> list[str]:
    state = known.table
    lines = [heading(state)]
    if known.to_act:
        lines.append(f"To act: {phrases.group([state.characters[who].name for who in known.to_act])}.")
    return lines + table(state, state.characters.values())


def as_json(shown: Shown) -> dict[str, Any]:
    entry, events, _, _ = shown.frame
    return {
        "entry": entry.number,
        "at": entry.at,
        "kind": entry.kind,
        "text": sentences.of(events, entry.names),
        "note": entry.note,
        "rolls": [json_forms.event(each, entry.names) for each in events if isinstance(each, ev.Rolled)],
        "totals": [
            {"name": entry.names[who], "field": field, "old": old, "new": new}
            for who, fields in outcomes.net_changes(events).items()
            for field, (old, new) in fields.items()
        ],
    }
