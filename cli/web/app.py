"""The web application: its routes, behind the guard. Each address gives a whole page, or a stream of its changes."""

from collections.abc import Awaitable, Callable
from functools import partial

from starlette.applications import Starlette
from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cli.web import access, pages
from cli.web.access import Keys
from cli.web.console import screen
from cli.web.console.desk import Desk
from cli.web.console.routes import Console
from cli.web.pages import Address
from cli.web.streams import LivePages

_POLICY = (
    "default-src 'none'",
    f"script-src {pages.SCRIPT.source} {screen.SCRIPT.source}",
    f"style-src {pages.STYLES.source} {screen.STYLES.source}",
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
}
_ASKED = ("until", "search", "who")


class _Number(IntegerConvertor):
    """Starlette's `int` has no limit, and SQLite's integers have."""

    regex = "[0-9]{1,9}"


register_url_convertor("number", _Number())


def application(live: LivePages, keys: Keys, desk: Desk | None = None) -> ASGIApp:
    """The players have their own list of routes, so their key never reaches the GM's. Only a desk's can write."""

    def page(path: str, source: Callable[..., pages.Content]) -> Route:
        return Route(path, _showing(live, source, bool(desk)))

    for_both = [
        page("/character/{who}", pages.character),
        page("/fight/{fight:number}", pages.chapter),
        page("/recap", pages.recap_of),
        page("/recap/{number:number}", pages.recap_of),
    ]
    for_the_players = [page("/", pages.table), *for_both, page("/fights", pages.fights_known)]
    for_the_gm = [
        *([*Console(desk).routes, page("/table", pages.table)] if desk else [page("/", pages.table)]),
        *for_both,
        page("/fights", partial(pages.chapters, what="fight")),
        page("/sessions", partial(pages.chapters, what="session")),
        page("/session/{session:number}", pages.chapter),
        page("/characters", pages.cast),
        page("/log", pages.log),
    ]

    async def not_found(request: Request, _: Exception) -> Response:
        return await _showing(live, pages.nowhere, bool(desk))(request)

    return Starlette(
        routes=[Mount(f"/{keys.players}", routes=for_the_players), Mount(f"/{keys.gm}", routes=for_the_gm)],
        middleware=[Middleware(_with_headers), Middleware(access.guard, keys)],
        exception_handlers={404: not_found, 405: _only_reads},
    )


def _showing(
    live: LivePages, source: Callable[..., pages.Content], has_console: bool
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        asked, given = request.query_params, partial(source, **request.path_params)
        admitted, (until, search, who) = access.admission(request), (asked.get(name, "") for name in _ASKED)
        address = Address(*admitted, until, search, who, has_console and not admitted.players)
        if "since" in asked and request.method == "GET":
            return StreamingResponse(live.events(address, given, asked["since"]), media_type="text/event-stream")
        page = await live.page(address, given)
        return HTMLResponse(pages.whole(address, page), page.status)

    return endpoint


async def _only_reads(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return PlainTextResponse("These pages only read. Entries are made at the command line.", 405, error.headers)


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await app(scope, receive, send_with_headers)

    return wrapped
