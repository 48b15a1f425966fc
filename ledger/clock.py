"""When an entry is made, and by whom."""

import os
from datetime import UTC, datetime


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def user() -> str:
    names = (os.environ.get(variable) for variable in ("HERO_USER", "USER", "USERNAME", "LOGNAME"))
    return next(filter(None, names), "gm")
