"""Steps on the Time Chart, as options name them: `5 per 20 Minutes`, or `FIVEMINUTES`."""

import re

from cli.importers.hdc.items import Entry
from ledger.rules.effects import DAY, HOUR, MINUTE, TURN

_SECONDS = {
    "turn": TURN,
    "min": MINUTE,
    "hour": HOUR,
    "day": DAY,
    "week": 7 * DAY,
    "month": 30 * DAY,
    "season": 90 * DAY,
    "year": 365 * DAY,
}
_COUNTS = {"": 1, "one": 1, "five": 5, "six": 6, "twenty": 20, "twentyfive": 25}
_PERIOD = re.compile(rf"\b([1-9][0-9]?|{'|'.join(_COUNTS)}) ?({'|'.join(_SECONDS)})(?:ute)?s?\b")


def seconds(entry: Entry) -> int | None:
    found = _PERIOD.search(entry.text("OPTION_ALIAS").lower()) or _PERIOD.search(entry.wording)
    return (_COUNTS.get(found[1]) or int(found[1])) * _SECONDS[found[2]] if found else None


def span(length: int) -> str:
    """In the largest unit that measures it."""
    units = (("d", DAY), ("h", HOUR), ("min", MINUTE), ("turns", TURN))
    return next(f"{length // size}{unit}" for unit, size in units if length % size == 0)
