"""When an entry is made, and by whom."""

import os
import time
from datetime import UTC, datetime
from functools import lru_cache

from ledger import limits, names


def now() -> str:
    return _written(int(time.time()))


@lru_cache(maxsize=1)
def _written(second: int) -> str:
    return datetime.fromtimestamp(second, UTC).isoformat()


def user() -> str:
    for variable in ("HERO_USER", "USER", "USERNAME", "LOGNAME"):
        if variable in os.environ and (name := names.clean_text(os.environ[variable][: limits.NAME])):
            return name
    return "gm"
