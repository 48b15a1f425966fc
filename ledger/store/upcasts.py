"""How an entry of an older format is read as one of today's. The stored bytes never change.

A field added with a default that means "as before" needs nothing here.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw

from ledger import codec
from ledger.entries import Entry
from ledger.model.frozen import replace

Fields = dict[str, Any]
Upcast = Callable[[Fields], Fields]


class Upcasts(NamedTuple):
    """From one format to the next: a function for each kind of command, and of event, whose fields changed."""

    commands: Mapping[str, Upcast]
    events: Mapping[str, Upcast]


def _hit_as_steps(hit: Fields) -> Fields:
    """Format 1 kept a field for each part of a hit. Its arithmetic is frozen here, apart from today's rules."""
    steps: list[tuple[object, ...]] = []
    amounts = {"STUN": hit["rolled_stun"], "BODY": hit["rolled_body"]}
    if hit.pop("doubled", False):
        amounts["STUN"] *= 2
        steps.append(("doubled", "STUN", amounts["STUN"], "2"))
    for measure in amounts:
        stopped = hit.pop(f"{measure.lower()}_defence", 0)
        amounts[measure] = max(0, amounts[measure] - stopped)
        steps.append(("defence", measure, amounts[measure], str(stopped)))
    for measure in amounts:
        if (factor := hit.pop(f"{measure.lower()}_times", "1")) != "1":
            amounts[measure] = int(amounts[measure] * Fraction(factor))
            steps.append(("location", measure, amounts[measure], factor))
    if amounts["STUN"] != hit["stun"]:
        steps.append(("raised-to-body", "STUN", hit["stun"], ""))
    return hit | {"steps": steps}


def _with_switch(presets: tuple[str, ...], switch: str, value: str, command: Fields) -> Fields:
    """These presets have since changed that switch."""
    if command.get("preset") not in presets:
        return command
    return command | {"values": {switch: value, **command.get("values", {})}}


_without_aim_called = partial(_with_switch, ("house", "scifi"), "aim-called", "off")
_with_martial_pool = partial(_with_switch, ("book",), "martial-pool", "on")


def _init(command: Fields) -> Fields:
    return command | {"values": _without_aim_called({"preset": "house"} | command).get("values", {})}


def _added_with_both_ecvs(event: Fields) -> Fields:
    """Before format 3 a sheet had one ECV."""
    sheet = event["character"]["sheet"]
    sheet["OMCV"] = sheet["DMCV"] = sheet.pop("ECV")
    return event


def _changed_with_both_ecvs(event: Fields) -> Fields:
    values = [(each, old, new) for key, old, new in event["values"] for each in _BOTH.get(key, [key])]
    return event | {"values": values}


_BOTH = {"ECV": ["OMCV", "DMCV"]}


_OPEN_TERMS = (
    "GM",
    "range",
    "aim",
    "feint",
    "aim at the location",
    "suppression",
    "further block",
    "area",
    "lingering",
)


def _with_kinds(terms: list[Any], weapon: str = "", manoeuvre: str = "") -> list[Any]:
    """Before format 3 a term had only its wording, which is frozen here."""

    def kind(nth: int, label: str) -> str:
        if (label == weapon or not nth) and label != "area":
            return "sheet"
        if label in (*_OPEN_TERMS, manoeuvre) or label.startswith("called "):
            return "open"
        return "effect" if label.startswith(("halved, ", "at range, ")) else "patient" if label == "wounds" else "sheet"

    return [(label, amount, kind(nth, label)) for nth, (label, amount) in enumerate(terms)]


def _attack_with_kinds(attack: Fields) -> Fields:
    ocv = _with_kinds(attack.pop("ocv"), attack["weapon"], attack.get("manoeuvre", ""))
    dcv = _with_kinds(attack.pop("dcv_terms"))
    return attack | {"ocv_working": ocv, "dcv_working": dcv}


def _check_with_kinds(check: Fields) -> Fields:
    working = _with_kinds(check.pop("terms"))
    return check | {"working": working}


UPCASTS = {
    1: Upcasts({"init": _init, "rules": _without_aim_called}, {"damage": _hit_as_steps}),
    2: Upcasts(
        dict.fromkeys(("init", "rules"), _with_martial_pool),
        {"attack": _attack_with_kinds, "check": _check_with_kinds, "sheet": _changed_with_both_ecvs}
        | dict.fromkeys(("added", "shelved"), _added_with_both_ecvs),
    ),
}
"""By the format that each one reads."""


def upcast(entry: Entry, stored_format: int) -> Entry:
    for upcasts in (each for version, each in UPCASTS.items() if version >= stored_format):
        if change := upcasts.commands.get(entry.kind):
            entry = replace(entry, args=_changed(entry.args, change))
        events = codec.split_events(entry.outcome)
        if any(kind in upcasts.events for kind, _ in events):
            events = [(kind, _changed(raw, upcasts.events.get(kind))) for kind, raw in events]
            entry = replace(entry, outcome=Raw(msgspec.json.encode(events)))
    return entry


def _changed(fields: Raw, change: Upcast | None) -> Raw:
    return Raw(msgspec.json.encode(change(msgspec.json.decode(fields)))) if change else fields
