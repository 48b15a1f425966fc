"""The live view's rows of `make bench`: a real `hero serve` on loopback, with twenty pages open."""

import json
import os
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPResponse
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from benchmarks.campaigns import ATTACK
from cli.context import CommandContext
from ledger import Campaign

if TYPE_CHECKING:
    from benchmarks.speed import Bench

MOST_DELAY = 0.5
IDLE_SECONDS = 10
_REST_SECONDS = 0.3  # a GM types no faster
_FRESH = count(10**9)


class Server(NamedTuple):
    pid: int
    gm: str
    players: str
    fight: int
    wren: str


@contextmanager
def serving(hero: str, path: Path, command: str = "serve") -> Iterator[Server]:
    with Campaign.open(path) as campaign:
        fight, wren = campaign.state.fights, campaign.character("Wren").id[1:]
    settings = dict.fromkeys(("XDG_CONFIG_HOME", "HOME"), str(path.parent))
    line = [hero, "-f", str(path), command, "--port", "0", "--json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, env=os.environ | settings) as process:
        try:
            yield Server(process.pid, **json.loads(process.stdout.readline()), fight=fight, wren=wren)
        finally:
            process.terminate()


@contextmanager
def _asking(link: str) -> Iterator[HTTPResponse]:
    parts = urlsplit(link)
    with closing(HTTPConnection(parts.netloc, timeout=300)) as connection:
        connection.request("GET", f"{parts.path}?{parts.query}")
        with connection.getresponse() as response:
            if response.status != 200:
                raise SystemExit(f"{link} gave {response.status}.")
            yield response


def load(link: str) -> float:
    """A new `until`, past the end of any list, makes it an address that the server has not kept."""
    started = time.perf_counter()
    with _asking(f"{link}?until={next(_FRESH)}") as response:
        response.read()
    return time.perf_counter() - started


def _wait_for_news(streams: list[HTTPResponse]) -> None:
    for stream in streams:
        while not (line := stream.readline()).startswith(b"data: "):
            if not line:
                raise SystemExit("The server closed a stream.")


@contextmanager
def _twenty_pages(server: Server) -> Iterator[list[HTTPResponse]]:
    links = [server.players] * 12 + [f"{server.players}character/{server.wren}"] * 5 + [server.gm] * 2
    links.append(f"{server.gm}fight/{server.fight}")
    with ExitStack() as stack:
        streams = [stack.enter_context(_asking(f"{link}?since=")) for link in links]
        _wait_for_news(streams)
        yield streams


def _delays(bench: "Bench", streams: list[HTTPResponse]) -> None:
    """From the start of a command, given as at the prompt, until the pages have been sent their content."""
    lines = {"an attack": f"{ATTACK} --auto", "a correction": "amend last --roll 3 --auto", "an undo": "undo --steps 2"}
    delays: dict[str, list[float]] = defaultdict(list)
    with closing(CommandContext(bench.file(bench.large))) as context:
        for _ in range(bench.pairs):
            for what, line in lines.items():
                time.sleep(_REST_SECONDS)
                started = time.perf_counter()
                context.execute(line.split())
                _wait_for_news(streams[:-1])
                delays[f"{what} reaching the 19 pages of the table"].append(time.perf_counter() - started)
                _wait_for_news(streams[-1:])
                delays["any of them reaching the open fight's replay"].append(time.perf_counter() - started)
    for what, times in sorted(delays.items()):
        median, longest = statistics.median(times), max(times)
        measured, most = (f"{1000 * each:.0f} ms" for each in (median, MOST_DELAY))
        bench.row(what, measured, most, median <= MOST_DELAY, f"at worst {1000 * longest:.0f} ms")


def _attack(bench: "Bench", size: int, streams: list[HTTPResponse]) -> float:
    seconds = bench.seconds(bench.file(size), ATTACK)
    _wait_for_news(streams)
    bench.seconds(bench.file(size), "undo")
    _wait_for_news(streams)
    return seconds


def _processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _idle(bench: "Bench", server: Server) -> None:
    """It needs Linux's /proc."""
    before = _processor_seconds(server.pid)
    time.sleep(IDLE_SECONDS)
    share = (_processor_seconds(server.pid) - before) / IDLE_SECONDS
    bench.row("an idle server with 20 pages, of one core", f"{share:.1%}", "2%", share <= 0.02)


def measure(bench: "Bench", hero: str) -> None:
    pages: dict[str, Callable[[Server], str]] = {
        "the players' page": lambda server: server.players,
        "the GM's page": lambda server: server.gm,
        "the players' page of a fight": lambda server: f"{server.players}fight/{server.fight}",
        "the GM's page of the log": lambda server: f"{server.gm}log",
    }
    with serving(hero, bench.file(bench.large)) as large:
        with serving(hero, bench.file(bench.small)) as small:
            for what, link in pages.items():
                sides = (partial(load, link(server)) for server in (large, small))
                bench.compare(f"{what}, {bench.large:,} against {bench.small:,}", *sides, 1.5)
        with _twenty_pages(large) as streams:
            if Path("/proc").is_dir():
                _idle(bench, large)
            _delays(bench, streams)
            watched, alone = partial(_attack, bench, bench.large, streams), partial(_attack, bench, bench.small, [])
            bench.compare("`attack` with 20 pages open, against one with no server", watched, alone, 1.2)
