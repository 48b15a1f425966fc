"""The keys in a campaign's two links. They are kept with the user's settings, so no backup or export holds them."""

import os
import re
import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import click

_BYTES = 16
_KEY = re.compile(f"[0-9a-f]{{{2 * _BYTES}}}")


class Keys(NamedTuple):
    gm: str
    players: str


def fresh() -> Keys:
    return Keys(secrets.token_hex(_BYTES), secrets.token_hex(_BYTES))


def kept(campaign: Path, *, renew: bool) -> tuple[Keys, list[str]]:
    """Those of last time, or new ones, with a warning if they cannot be kept."""
    file = Path(
        click.get_app_dir("heroledger"), "links", sha256(os.fsencode(os.path.realpath(campaign))).hexdigest()[:32]
    )
    with suppress(OSError):
        found = _KEY.findall(file.read_text("ascii", "replace"))
        if len(set(found)) == len(found) == 2 and not renew:
            return Keys(*found), []
    keys = fresh()
    try:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        file.touch(0o600)
        file.write_text(f"{keys.gm}\n{keys.players}\n", "ascii")
    except OSError as error:
        return keys, [f"These links last only until the server stops: {file} cannot be written ({error.strerror})."]
    return keys, []
