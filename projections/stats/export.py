"""The statistics as `stats --json` gives them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import attrs

from ledger.rules.locations import LOCATIONS
from projections.fights import Fall, worst
from projections.stats import Figures, Statistics
from projections.stats.career import Career
from projections.stats.fight_records import FightRecord

_WORKING = ("ids", "side", "removed", "hits_variance", "speed_sum")
_DERIVED = ("phases_lost", "phases_per_turn", "expected_phases_per_turn", "luck")
_FIELDS = [field.name for field in attrs.fields(Figures) if field.name not in _WORKING] + list(_DERIVED)


def as_json(title: str, found: Statistics) -> dict[str, Any]:
    names = found.names
    return {
        "title": title,
        "entries": found.entries,
        "fights": found.fights,
        "characters": [
            _figures(each) | {"id": each.ids[0], "side": each.side, "removed": each.removed}
            for each in found.characters
        ],
        "sides": [_figures(side) | {"members": len(side.ids)} for side in found.sides],
        "hurts": [
            hurt._asdict()
            | {"by": hurt.by and names[hurt.by], "to": names[hurt.to], "by_id": hurt.by, "to_id": hurt.to}
            for hurt in found.hurts
        ],
        "dice": [check._asdict() for check in found.dice],
        "phase_die": found.phase_die._asdict(),
        "turning_points": [
            point._asdict() | {"entry": point.entry.number, "shifts": [shift._asdict() for shift in point.shifts]}
            for point in found.turning_points
        ],
        "results": [_result(record) for record in found.records],
        "career": found.career and _career(found.career),
    }


def _falls(falls: Iterable[Fall]) -> list[dict[str, str]]:
    return [{"name": fall.name, "side": fall.side, "fate": fall.fate} for fall in falls]


def _result(record: FightRecord) -> dict[str, Any]:
    length = {"turns": record.turns, "segments": record.segments, "over": record.is_over}
    fell = _falls(worst(record.falls))
    return {"fight": record.number, "title": record.title, **length, "winner": record.winner, "fell": fell}


def _career(career: Career) -> dict[str, Any]:
    wound = career.worst_wound
    return {
        "fights": [
            attrs.asdict(bout, recurse=False)
            | {"fight": bout.fight.number, "title": bout.fight.title, "result": bout.result}
            | {"felled": _falls(career.felled(bout)), "fate": career.fate(bout)}
            for bout in career.bouts.values()
        ],
        "worst_wound": wound
        and {"entry": wound.entry, "fight": wound.fight, "by": wound.by}
        | {"stun": wound.hit.stun, "body": wound.hit.body, "location": wound.hit.place},
        "xp": career.xp,
        "awards": [{"entry": entry, "xp": points} for entry, points in career.awards],
    }


def _figures(figures: Figures) -> dict[str, Any]:
    return {field: _plain(getattr(figures, field)) for field in _FIELDS}


def _plain(value: object) -> object:
    return {place: value[place] for place in LOCATIONS if value[place]} if isinstance(value, Counter) else value
