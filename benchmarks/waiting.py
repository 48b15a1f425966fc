"""How long a write waits while another process reads a long campaign. These are rows of `make bench`."""

import shutil
import sqlite3
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks import live
from ledger import Campaign

if TYPE_CHECKING:
    from benchmarks.speed import Bench

MOST_WAIT = 0.5
_PAUSE = 0.1
_SLOW_QUERY = "select count(*) from entries a, entries b where a.seq <= 500 and a.hours < b.hours"


def _longest_write(path: Path, reader: Callable[[], object]) -> tuple[float, int]:
    """Write ten times a second for as long as the reader runs. Each time counts opening the campaign too."""
    times = []
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(reader)
        while not reading.done():
            started = time.perf_counter()
            with Campaign.open(path) as campaign:
                campaign.enter("note", text="Meanwhile")
            times.append(time.perf_counter() - started)
            time.sleep(_PAUSE)
        reading.result()
    return max(times), len(times)


def _browse(hero: str, path: Path) -> None:
    with live.serving(hero, path) as server:
        for page in ("", "fights", "sessions", "characters", "log", f"fight/{server.fight}", "recap"):
            live.load(server.gm + page)
        for page in ("", "fights", f"fight/{server.fight}", "recap"):
            live.load(server.players + page)


def measure(bench: "Bench", hero: str) -> None:
    path = Path(shutil.copy(bench.file(bench.large), bench.folder / "busy.db"))
    bench.seconds(path, "fights")
    with closing(sqlite3.connect(path)) as sql, sql:  # as after an upgrade: the first reader must rebuild them all
        sql.execute("UPDATE _position SET version = 'older'")
        sql.execute("DROP TABLE IF EXISTS _players_knowledge")

    def command(*words: object) -> Callable[[], object]:
        return partial(subprocess.run, [hero, "-f", path, *map(str, words)], stdout=subprocess.DEVNULL, check=True)

    for what, reader in {
        "`report --session 3`, as it rebuilds the read models": command("report", "--session", 3, "-o", f"{path}.html"),
        "`serve`, from its first start": partial(_browse, hero, path),
        "a slow `sql`": command("sql", _SLOW_QUERY),
        "`export`": command("export", "-o", f"{path}.jsonl"),
        "`verify`": command("verify"),
        "`backup`": command("backup", f"{path}.backup"),
    }.items():
        longest, writes = _longest_write(path, reader)
        measured, most = (f"{1000 * each:.0f} ms" for each in (longest, MOST_WAIT))
        bench.row(f"the longest write beside {what}", measured, most, longest <= MOST_WAIT, f"of {writes} writes")
