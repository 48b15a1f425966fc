"""The console's addresses. Only a POST can write, and the guard has checked its key and its origin."""

import asyncio
import json
import tempfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, TypeVar

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from cli.commands.report import usual_name
from cli.shorthand import completion
from cli.web import access, pages
from cli.web.console import entering, running, screen
from cli.web.console.desk import Desk
from cli.web.console.progress import Progress
from cli.web.console.selection import Selection
from cli.web.console.submission import Reply, Submission
from cli.web.streams import HEARTBEAT, HEARTBEAT_SECONDS
from ledger import files, limits
from ledger.entries import number_in
from ledger.errors import Conflict, HeroError, Malformed

T = TypeVar("T")
MOST_BYTES = 2**18
"""Of a request that has no files."""
_MOST_FILES = 100
_MOST_COMPLETIONS = 40
_POLL_SECONDS = 0.05
_Id = Annotated[str, msgspec.Meta(min_length=1, max_length=200)]


class _Entered(msgspec.Struct):
    line: str
    id: _Id


class Console:
    """Everything here runs in the server's thread, and hands the work to others."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._replies: dict[tuple[str, str], asyncio.Future[Any]] = {}

    @property
    def routes(self) -> list[Route]:
        def post(path: str, endpoint: Callable[..., Any], most: int = MOST_BYTES) -> Route:
            return Route(path, endpoint, methods=["POST"], max_body_size=most)

        return [
            Route("/", self._page),
            Route("/screen", self._screen),
            Route("/complete", self._complete),
            Route("/progress", self._progress),
            Route("/report", self._report),
            post("/enter", self._enter),
            post("/submit", self._submit),
            post("/upload", self._submit, limits.FILE_BYTES + MOST_BYTES),
            post("/stop", self._stop),
            post("/sample", self._sample),
        ]

    # Looking

    async def _page(self, request: Request) -> Response:
        if "since" in request.query_params and request.method == "GET":
            return StreamingResponse(self._changes(), media_type="text/event-stream")
        root = access.admission(request).root
        markup, version = await run_in_threadpool(screen.draw, self.desk, root, Selection.read(request.url.query))
        address, page = pages.Address(False, root, "", console=True), pages.Page("Console", markup, version, 200, False)
        return HTMLResponse(pages.whole(address, page, screen.STYLES, screen.SCRIPT))

    async def _screen(self, request: Request) -> Response:
        self.desk.right_of_way.take()
        return await self._drawn(request, request.url.query)

    async def _drawn(self, request: Request, query: str, reply: Reply | None = None) -> Response:
        root = access.admission(request).root
        return HTMLResponse((await run_in_threadpool(screen.draw, self.desk, root, Selection.read(query), reply))[0])

    async def _changes(self) -> AsyncIterator[str]:
        """Only the version is sent. Each page then asks for its own screen."""
        clock, seen, next_beat = asyncio.get_running_loop().time, None, 0.0
        while True:
            now, is_due = (files.stamp(self.desk.path), self.desk.passes), clock() >= next_beat
            if now != seen or is_due:
                seen = now
                yield f"data: {json.dumps({'digest': await run_in_threadpool(screen.version, self.desk)})}\n\n"
            if is_due:
                next_beat = clock() + HEARTBEAT_SECONDS
                yield HEARTBEAT
            await asyncio.sleep(_POLL_SECONDS)
            await asyncio.sleep(self.desk.right_of_way.left)

    def _complete(self, request: Request) -> Response:
        line = request.query_params.get("line", "")[: limits.LINE]
        try:
            with self.desk.context() as context:
                completer = completion.Completer(
                    self.desk.cue(context, None), lambda: context.campaign, running.NOT_HERE
                )
                found = completer.completions(line)[:_MOST_COMPLETIONS]
        except HeroError:
            found = []
        return JSONResponse([each._asdict() for each in found])

    def _report(self, request: Request) -> Response:
        asked = request.query_params
        options = [f"--{part}={asked[part]}" for part in ("session", "fight") if asked.get(part)]
        name = usual_name(
            *(number_in(asked.get(part, "")) for part in ("session", "fight")), players="players" in asked
        )
        try:
            with tempfile.TemporaryDirectory() as folder, self.desk.context() as context:
                path = Path(folder, name)
                context.execute(["report", "-o", str(path), *options, *["--players"] * ("players" in asked)])
                return HTMLResponse(
                    path.read_bytes(), headers={"Content-Disposition": f'attachment; filename="{name}"'}
                )
        except HeroError as error:
            return PlainTextResponse(f"{error.message} {error.hint}", _status(error))

    # Entering lines

    def _once(self, key: tuple[str, str], work: Callable[[], T]) -> "asyncio.Future[T]":
        """A request that comes again gets the first reply. The work goes on even if its connection drops."""
        if key not in self._replies:
            self._replies[key] = asyncio.ensure_future(run_in_threadpool(work))
        return asyncio.shield(self._replies[key])

    async def _enter(self, request: Request) -> Response:
        try:
            asked = msgspec.json.decode(await request.body(), type=_Entered)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            hint = 'Send a JSON object such as {"line": "status", "id": "any-unique-text"}.'
            return _refusal(Malformed(f"The request cannot be read: {error}.", hint))
        try:
            printed = await self._once(("script", asked.id), lambda: entering.enter(self.desk, asked.id, asked.line))
        except HeroError as error:
            return _refusal(error, self.desk.with_remedy(error).hint)
        return Response(printed, media_type="application/json")

    async def _submit(self, request: Request) -> Response:
        async with request.form(max_files=_MOST_FILES) as form:
            texts = ImmutableMultiDict([(name, each) for name, each in form.multi_items() if isinstance(each, str)])
            uploads = [each for each in form.getlist("file") if isinstance(each, UploadFile) and each.filename]
            sent = {PurePosixPath(each.filename or "").name: await each.read() for each in uploads}
        if not (own_id := texts.get("id", "")):
            return _refusal(Malformed("The request has no id.", "Reload the page."))
        self.desk.right_of_way.take()
        submission, key = Submission.read(texts, sent), ("page", own_id)
        reply = await self._once(key, lambda: entering.submit(self.desk, own_id, submission))
        if reply.question or (reply.output and not reply.saved):  # it changed nothing, so it need not be kept
            self._replies.pop(key, None)
        return await self._drawn(request, texts.get("view", ""), reply)

    async def _progress(self, request: Request) -> Response:
        return JSONResponse(self.desk.under_way.get(request.query_params.get("id", ""), Progress()).as_json())

    async def _stop(self, request: Request) -> Response:
        self.desk.under_way.get(request.query_params.get("id", ""), Progress()).stopped = True
        return Response(status_code=204)

    async def _sample(self, request: Request) -> Response:
        async with request.form(max_files=0) as form:
            await run_in_threadpool(self.desk.leave_sample if "leave" in form else self.desk.play_sample)
        return await self._drawn(request, "")


def _status(error: HeroError) -> int:
    return 400 if isinstance(error, Malformed) else 409 if isinstance(error, Conflict) else 422


def _refusal(error: HeroError, hint: str = "") -> Response:
    return JSONResponse({"error": error.message, "hint": hint or error.hint}, _status(error))
