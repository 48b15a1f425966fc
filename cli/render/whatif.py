"""A what-if beside what happened: where they part, how they end, and what is doubtful on the way."""

import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from cli.grammar.lines import as_declared
from cli.render import json_forms, tables
from cli.render.tables import fitted
from ledger.entries import Entry
from ledger.model.state import Character, State
from projections import board, outcomes
from projections.narration import entries, phrases
from projections.whatif import Doubt, WhatIf

_MOST_SHOWN = 12
_SIDE = 22
_IMPOSSIBLE = "Would have been impossible, so they count for nothing"
_DOUBTS = {
    "needs-dice": "Lack dice, so whatever needs those dice is left out",
    "forced": "Could not have been done, but are counted as they were played",
    "no-effect": _IMPOSSIBLE,
    "missing": _IMPOSSIBLE,
}


def told(result: WhatIf, fight: int | None, asked: Sequence[str]) -> list[str]:
    if not asked:
        return fitted(["Nothing is changed, so the story is the same. Give --rule, --without or --amend."])
    lines = [f"What if{f', in fight {fight}' if fight else ''}: {'; '.join(asked)}", ""]
    if result.parting is None:
        lines.append("The stories never part: everyone's numbers are the same throughout.")
    else:
        actual, changed = result.parting
        later = [f"#{number}" for number in result.changed if number != actual.number]
        more = f" and {len(later) - _MOST_SHOWN:,} more" if len(later) > _MOST_SHOWN else ""
        lines += [f"The stories first part at #{actual.number}.", "  What happened:", *_account(actual)]
        lines += ["  What if:", *(["    It never happens."] if changed.retracted else _account(changed))]
        if later:
            lines.append(f"Later entries that differ: {', '.join(later[:_MOST_SHOWN])}{more}.")
    actual_end, whatif_end = result.actual.state, result.whatif.state
    ending = f"At the end of fight {fight}" if fight and not actual_end.fight_open else "As things stand"
    lacking = any(doubt.flag.kind == "needs-dice" for doubt in result.doubts)
    ending += ", with the what-if incomplete for want of dice:" if lacking else ":"
    return [*fitted(lines), "", ending, *_totals(actual_end, whatif_end), "", *fitted(_doubts(result.doubts))]


def _account(entry: Entry) -> list[str]:
    events = entry.events
    lines = entries.words(entry, events, as_declared) + entries.changes(outcomes.net_changes(events), entry.names)
    return ["    " + line for line in lines]


def _side(character: Character | None) -> list[str]:
    """Someone's totals, then their conditions and effects."""
    if character is None:
        return ["not on the roster"]
    words = [*character.conditions, *(f"under {effect.label}" for effect in character.effects)]
    if character.lte_lost:
        words.append(f"{character.lte_lost} LTE lost")
    notes = textwrap.wrap(", ".join(words), _SIDE)
    return [f"{character.stun:4} {character.end:4} {character.body:5}", *notes]


def _totals(actual: State, whatif: State) -> list[str]:
    """A large cast is cut down to those who end differently."""
    everyone, same = whatif.characters | actual.characters, 0
    rows = [("", "what happened", "what if", ""), ("", "STUN  END  BODY", "STUN  END  BODY", "")]
    for who, character in everyone.items():
        was, would = _side(actual.characters.get(who)), _side(whatif.characters.get(who))
        if was == would and len(everyone) > _MOST_SHOWN:
            same += 1
        else:
            rows += zip_longest([character.name], was, would, ["differs" if was != would else ""], fillvalue="")
    lines = tables.table([("", *row) for row in rows], names=1, gaps=(2, 3, 4, 2)) if len(rows) > 2 else []
    notes = [f"{phrases.count(same, 'character')} would end the same."] if same else []
    if actual.hours != whatif.hours:
        notes.append(f"The clock reads {phrases.clock(actual.hours)}, and would read {phrases.clock(whatif.hours)}.")
    if not everyone:
        notes.append("Nobody is on the roster.")
    return lines + [f"  {note}" for note in notes]


def _doubts(doubts: list[Doubt]) -> list[str]:
    if not doubts:
        return ["The change makes no entry impossible, and leaves none short of dice."]
    groups: dict[str, list[Doubt]] = {}
    for doubt in doubts:
        groups.setdefault(_DOUBTS.get(doubt.flag.kind, "Doubtful for other reasons"), []).append(doubt)
    lines = []
    for heading, group in groups.items():
        lines.append(f"{heading}:")
        for entry, flag in group[:_MOST_SHOWN]:
            lines += [f"  #{entry.number} {as_declared(entry)}", f"      {flag.text}"]
        if len(group) > _MOST_SHOWN:
            lines.append(f"  and {len(group) - _MOST_SHOWN:,} more, which --json lists")
    if _DOUBTS["needs-dice"] in groups:
        lines.append('No die is made up. To supply one, add --amend "REF --damage D" or the like.')
    return lines


def as_json(result: WhatIf, fight: int | None, recorded: int) -> dict[str, Any]:
    parting = result.parting and {
        "entry": result.parting.actual.number,
        "actual": json_forms.logged(result.parting.actual),
        "whatif": None if result.parting.whatif.retracted else json_forms.logged(result.parting.whatif),
    }
    return {
        "actual": board.status(result.actual, recorded),
        "whatif": board.status(result.whatif, recorded),
        "fight": fight,
        "rules": result.rules,
        "parting": parting,
        "changed": result.changed,
        "doubts": [
            {"entry": entry.number, "command": as_declared(entry)} | flag._asdict() for entry, flag in result.doubts
        ],
    }
