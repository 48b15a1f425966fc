"""The web application and its server. Each address gives a whole page, or an event stream of its changes."""

import asyncio
import json
import socket
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress

import uvicorn
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from cli.web import access, pages
from cli.web.access import Keys
from cli.web.pages import Address, Page
from cli.web.watch import LiveState, Watch

HEARTBEAT_SECONDS = 15
_MOST_KEPT = 64
_POLICY = (
    "default-src 'none'",
    f"script-src {pages.SCRIPT.source}",
    f"style-src {pages.STYLES.source}",
    "style-src-attr 'unsafe-inline'",  # the lengths of bars, which must show without a script
    "img-src data:",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Allow": ", ".join(access.METHODS),
}
MOST_CONNECTIONS, MOST_FROM_ONE_ADDRESS = 200, 64


class Site:
    """Everything here runs in the server's thread, except `close` and the watch's `on_change` call."""

    def __init__(self, watch: Watch, keys: Keys) -> None:
        self._watch, self._keys = watch, keys
        self._made: dict[Address, tuple[LiveState, asyncio.Future[Page]]] = {}
        self._changed = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._closed = False
        watch.on_change = self._wake_the_streams

    def close(self) -> None:
        self._closed = True
        self._wake_the_streams()

    def _wake_the_streams(self) -> None:
        def wake() -> None:
            self._changed.set()
            self._changed = asyncio.Event()

        if self._loop:
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(wake)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._loop = asyncio.get_running_loop()
        response = await self._answer(Request(scope))
        response.headers.update(_HEADERS)
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        admitted = access.admit(request, self._keys)
        if isinstance(admitted, access.Refusal):
            return PlainTextResponse(admitted.text, admitted.status)
        asked = request.query_params
        address = Address(*admitted, asked.get("until", ""), asked.get("search", ""), asked.get("who", ""))
        if "since" in asked and request.method == "GET":
            return StreamingResponse(self._events(address, asked["since"]), media_type="text/event-stream")
        page = await self._page(address)
        return HTMLResponse(pages.whole(address, page), page.status)

    async def _events(self, address: Address, digest: str) -> AsyncIterator[str]:
        """It sends only when this page changes, so players cannot even tell when a secret entry was made."""
        loop = asyncio.get_running_loop()
        next_beat = loop.time()
        while not self._closed:
            changed = self._changed
            page = await self._page(address)
            if page.digest != digest:
                digest = page.digest
                yield f"data: {json.dumps({'digest': digest, 'title': page.title, 'content': page.content})}\n\n"
            if loop.time() >= next_beat:
                next_beat = loop.time() + HEARTBEAT_SECONDS
                yield "event: heartbeat\ndata:\n\n"
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), next_beat - loop.time())

    async def _page(self, address: Address) -> Page:
        """A page is rendered once, and shared by everyone who is looking at it."""
        scene = self._watch.scene
        kept = self._made.pop(address, None)
        if kept is None or not _still_holds(*kept, scene):
            kept = scene, asyncio.ensure_future(run_in_threadpool(pages.make, address, scene, self._watch.path))
        self._made[address] = kept
        if len(self._made) > _MOST_KEPT:
            del self._made[next(iter(self._made))]
        return await asyncio.shield(kept[1])


def _still_holds(then: LiveState, making: asyncio.Future[Page], now: LiveState) -> bool:
    if not making.done():
        return then is now
    if making.exception() or making.result().status >= 500:
        return False
    return then is now or (making.result().has_ended and (then.revision, then.notice) == (now.revision, now.notice))


class _Limited(H11Protocol):
    """uvicorn's own limit lets connections pile up, and lets one device use up everyone's share."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        addresses = [each.client[0] for each in self.connections if isinstance(each, _Limited) and each.client]
        own = addresses.count(self.client[0]) if self.client else 0
        if len(addresses) > MOST_CONNECTIONS or own > MOST_FROM_ONE_ADDRESS:
            transport.abort()
        else:  # time out a connection that never sends a request
            self.timeout_keep_alive_task = self.loop.call_later(
                self.timeout_keep_alive, self.timeout_keep_alive_handler
            )


@contextmanager
def running(site: Site, listener: socket.socket) -> Iterator[None]:
    """Serve in a daemon thread. The socket is listening already, so a browser may connect at once."""
    config = uvicorn.Config(
        site,
        http=_Limited,
        ws="none",
        loop="asyncio",
        lifespan="off",
        proxy_headers=False,  # or a header could claim that a request comes from this machine
        server_header=False,
        access_log=False,  # it would print the keys
        log_level="error",
    )
    server = uvicorn.Server(config)
    threading.Thread(target=server.run, args=([listener.dup()],), daemon=True).start()
    try:
        yield
    finally:
        server.should_exit = True
        site.close()
