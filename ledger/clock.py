"""When an entry is made, and by whom."""

import os
from datetime import UTC, datetime

from ledger import limits, names


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def user() -> str:
    for variable in ("HERO_USER", "USER", "USERNAME", "LOGNAME"):
        if variable in os.environ and (name := names.clean_text(os.environ[variable][: limits.NAME])):
            return name
    return "gm"
