"""Steps on the Time Chart, as a file words them."""

import re

from cli.importers.hdc.items import Node
from ledger.rules.effects import DAY, HOUR, MINUTE, TURN

_SECONDS = {
    "segment": 1,
    "turn": TURN,
    "min": MINUTE,
    "hour": HOUR,
    "day": DAY,
    "week": 7 * DAY,
    "month": 30 * DAY,
    "season": 90 * DAY,
    "year": 365 * DAY,
}
_COUNTS = {"": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "twenty": 20, "twentyfive": 25}
_PERIOD = re.compile(rf"\b([1-9][0-9]?|{'|'.join(_COUNTS)}) ?({'|'.join(_SECONDS)})(?:ute)?s?\b")


def seconds(node: Node) -> int | None:
    """Read a step on the Time Chart from an option such as `5 per 20 Minutes` or `FIVEMINUTES`."""
    found = _PERIOD.search(node.text("OPTION_ALIAS").lower()) or _PERIOD.search(node.wording)
    return (_COUNTS.get(found[1]) or int(found[1])) * _SECONDS[found[2]] if found else None


def span(length: int) -> str:
    """Write a number of seconds in the largest unit that divides it exactly."""
    units = (("d", DAY), ("h", HOUR), ("min", MINUTE), ("turns", TURN))
    return next(f"{length // size}{unit}" for unit, size in units if length % size == 0)
