"""Running the application in a thread of its own, with limits on its connections."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from cli.web.access import Keys
from cli.web.app import application
from cli.web.console.desk import Desk
from cli.web.streams import LivePages
from cli.web.watch import Watch

MOST_CONNECTIONS, MOST_FROM_ONE_ADDRESS = 200, 64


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
def running(watch: Watch, keys: Keys, listener: socket.socket, desk: Desk | None = None) -> Iterator[None]:
    """Serve in a daemon thread. The socket is listening already, so a browser may connect at once."""
    live = LivePages(watch)
    config = uvicorn.Config(
        application(live, keys, desk),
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
        live.close()
