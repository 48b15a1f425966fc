"""When an entry is made, and by whom."""

import os
from datetime import UTC, datetime

from ledger import limits, names


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def user() -> str:
    given = (os.environ.get(variable, "") for variable in ("HERO_USER", "USER", "USERNAME", "LOGNAME"))
    return next(filter(None, (names.clean_text(name[: limits.NAME]) for name in given)), "gm")
