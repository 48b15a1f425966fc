"""The web application. Each address gives a whole page, or as an event stream its content whenever that changes."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from cli.web import guard, pages
from cli.web.keys import Keys
from cli.web.pages import Address, Page
from cli.web.watch import Scene, Watch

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
    "Allow": ", ".join(guard.METHODS),
}


class Site:
    """But for `close` and the watch's call, all of it runs in the server's own thread."""

    def __init__(self, watch: Watch, keys: Keys) -> None:
        self._watch, self._keys = watch, keys
        self._made: dict[Address, tuple[Scene, asyncio.Future[Page]]] = {}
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
        admitted = guard.admit(request, self._keys)
        if isinstance(admitted, guard.Refusal):
            return PlainTextResponse(admitted.text, admitted.status)
        asked = request.query_params
        address = Address(*admitted, asked.get("until", ""), asked.get("search", ""), asked.get("who", ""))
        if "since" in asked and request.method == "GET":
            return StreamingResponse(self._events(address, asked["since"]), media_type="text/event-stream")
        page = await self._page(address)
        return HTMLResponse(pages.whole(address, page), page.status)

    async def _events(self, address: Address, digest: str) -> AsyncIterator[str]:
        """A change that this page does not show sends nothing, so not even the moment of a secret entry is told."""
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
        """It is made once for all who are looking at it."""
        scene = self._watch.scene
        kept = self._made.pop(address, None)
        if kept is None or not _still_holds(*kept, scene):
            kept = scene, asyncio.ensure_future(run_in_threadpool(pages.make, address, scene, self._watch.path))
        self._made[address] = kept
        if len(self._made) > _MOST_KEPT:
            del self._made[next(iter(self._made))]
        return await asyncio.shield(kept[1])


def _still_holds(then: Scene, making: asyncio.Future[Page], now: Scene) -> bool:
    if not making.done():
        return then is now
    if making.exception() or making.result().status >= 500:
        return False
    return then is now or (making.result().has_ended and (then.revision, then.notice) == (now.revision, now.notice))
