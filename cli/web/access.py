"""The keys in a campaign's two links, and which requests are let in.

The keys are kept with the user's settings, so no backup or export holds them.
"""

import os
import re
import secrets
from contextlib import suppress
from hashlib import sha256
from hmac import compare_digest
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

import click
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_BYTES = 16
_KEY = re.compile(f"[0-9a-f]{{{2 * _BYTES}}}")


class Keys(NamedTuple):
    gm: str
    players: str


def new_keys() -> Keys:
    return Keys(secrets.token_hex(_BYTES), secrets.token_hex(_BYTES))


def saved_keys(campaign: Path, *, renew: bool) -> tuple[Keys, list[str]]:
    """The keys from last time, or new ones, with a warning if they cannot be saved."""
    file = Path(
        click.get_app_dir("heroledger"), "links", sha256(os.fsencode(os.path.realpath(campaign))).hexdigest()[:32]
    )
    with suppress(OSError):
        found = _KEY.findall(file.read_text("ascii", "replace"))
        if len(set(found)) == len(found) == 2 and not renew:
            return Keys(*found), []
    keys = new_keys()
    try:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        file.touch(0o600)
        file.write_text(f"{keys.gm}\n{keys.players}\n", "ascii")
    except OSError as error:
        return keys, [f"These links last only until the server stops: {file} cannot be written ({error.strerror})."]
    return keys, []


class Refusal(NamedTuple):
    status: int
    text: str


class Admission(NamedTuple):
    players: bool
    root: str  # the part of the address that holds the key
    place: str  # the rest of its path


def admit(request: Request, keys: Keys) -> Admission | Refusal:
    """Decide a request's audience. From another machine, the GM's key is treated as a wrong key."""
    own_address, port = request.scope["server"]
    is_local = request.client is not None and all(
        ip_address(address).is_loopback for address in (request.client.host, own_address)
    )
    # Any other host name could be a DNS rebinding attack by some web page.
    names = (own_address, "localhost") if is_local else (own_address,)
    if request.headers.get("host", "").lower().removesuffix(f":{port}") not in names:
        return Refusal(400, "Use the link that was printed when the server started.")
    key, _, place = request.scope["path"].removeprefix("/").partition("/")
    for players, expected in ((True, keys.players), (False, keys.gm)):
        if compare_digest(key.encode(errors="replace"), expected.encode()) and (players or is_local):
            if request.method not in ("GET", "HEAD") and _is_from_another_site(request):
                return Refusal(403, "Only this server's own pages may send it anything.")
            return Admission(players, f"/{expected}/", place.strip("/"))
    return Refusal(404, "There is nothing here. Ask the GM for the link.")


def _is_from_another_site(request: Request) -> bool:
    """A browser names the page that a POST comes from. A script names none."""
    own = f"http://{request.headers['host']}"
    return request.headers.get("origin", own) != own


def guard(app: ASGIApp, keys: Keys) -> ASGIApp:
    """Middleware that lets only admitted requests reach the routes."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        admitted = admit(request, keys)
        if isinstance(admitted, Refusal):
            await PlainTextResponse(admitted.text, admitted.status)(scope, receive, send)
        else:
            request.state.admission = admitted
            await app(scope, receive, send)

    return guarded


def admission(request: Request) -> Admission:
    """What the guard decided."""
    admitted: Admission = request.state.admission
    return admitted
