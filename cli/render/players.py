"""An entry as the players are shown it, as JSON."""

from typing import Any

from cli.render import json_forms
from ledger.model import events as ev
from projections import outcomes
from projections.audience.shown import Shown
from projections.narration import sentences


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
