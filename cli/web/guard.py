"""Who is let in, and as which audience."""

from hmac import compare_digest
from ipaddress import ip_address
from typing import NamedTuple

from starlette.requests import Request

from cli.web.keys import Keys

METHODS = ("GET", "HEAD")


class Refusal(NamedTuple):
    status: int
    text: str


class Admission(NamedTuple):
    players: bool
    root: str  # the part of the address that holds the key
    place: str  # the rest of its path


def admit(request: Request, keys: Keys) -> Admission | Refusal:
    """To another machine, the GM's key is like any wrong one."""
    own_address, port = request.scope["server"]
    is_local = request.client is not None and all(
        ip_address(address).is_loopback for address in (request.client.host, own_address)
    )
    # Any other name that leads here could be one that a web page chose, so as to read the answer.
    names = (own_address, "localhost") if is_local else (own_address,)
    if request.headers.get("host", "").lower().removesuffix(f":{port}") not in names:
        return Refusal(400, "Use the link that `hero serve` printed.")
    if request.method not in METHODS:
        return Refusal(405, "These pages only read. Entries are made at the command line.")
    key, _, place = request.scope["path"].removeprefix("/").partition("/")
    for players, expected in ((True, keys.players), (False, keys.gm)):
        if compare_digest(key.encode(errors="replace"), expected.encode()) and (players or is_local):
            return Admission(players, f"/{expected}/", place.strip("/"))
    return Refusal(404, "There is nothing here. Ask the GM for the link.")
