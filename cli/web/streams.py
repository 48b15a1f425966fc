"""Keeping pages current: each is rendered once for all who look at it, and sent again when it changes."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress

from starlette.concurrency import run_in_threadpool

from cli.web import pages
from cli.web.pages import Address, Page, Source
from cli.web.watch import LiveState, Watch

HEARTBEAT_SECONDS = 5
"""A page that misses three in a row says so: see `SILENCE`, in `connection.js`."""
HEARTBEAT = "event: heartbeat\ndata:\n\n"
_MOST_KEPT = 64
_WAITING_SECONDS = 0.05


class LivePages:
    """Everything here runs in the server's thread, except `close` and the watch's `on_change` call."""

    def __init__(self, watch: Watch) -> None:
        self._watch = watch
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

    async def events(self, address: Address, source: Source, digest: str) -> AsyncIterator[str]:
        """It sends only when this page changes, so players cannot even tell when a secret entry was made."""
        loop = self._loop = asyncio.get_running_loop()
        next_beat = loop.time()
        while not self._closed:
            changed = self._changed
            page = await self.page(address, source)
            if page.digest != digest:
                digest = page.digest
                yield f"data: {json.dumps({'digest': digest, 'title': page.title, 'content': page.content})}\n\n"
            if loop.time() >= next_beat:
                next_beat = loop.time() + HEARTBEAT_SECONDS
                yield HEARTBEAT
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), next_beat - loop.time())

    async def page(self, address: Address, source: Source) -> Page:
        while not self._watch.has_looked.is_set():
            await asyncio.sleep(_WAITING_SECONDS)
        scene = self._watch.scene
        kept = self._made.pop(address, None)
        if kept is None or not _still_holds(*kept, scene):
            making = run_in_threadpool(pages.make, address, source, scene, self._watch.path)
            kept = scene, asyncio.ensure_future(making)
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
