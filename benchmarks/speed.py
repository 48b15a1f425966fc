"""`make bench`: the speed ratios, each measured in pairs within one run, with peak memory and size."""

import argparse
import compileall
import gc
import io
import json
import os
import platform
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks import console, crowds, live, release, simulation, waiting
from benchmarks.campaigns import ATTACK, generate
from cli.context import CommandContext
from cli.main import OBJECTS_PER_COLLECTION
from cli.prompt.table import Table
from ledger import Campaign
from ledger.model.evolve import fold
from ledger.story import loading

HERO = str(Path(sys.executable).with_name("hero"))
BARE_IMPORTS = [sys.executable, "-c", "import attrs, click, msgspec, eventsourcing.sqlite"]
DEEP_CORRECTION = "insert 2 rules book"
CORRECTED_SIZE = 2_500
SCREEN_LINES = 24
LINEAR = 11  # the most that ten times the entries may cost
DRIFT = 0.1  # a long run's ratio this near its limit, on either side, is in doubt, and two more are run
AGAINST_THE_FOLD = {"verify": 9, "run": 14, "rebuild": 4}
Timed = Callable[[], float]

# A child starts with its parent's peak memory, so a small process of its own does the launching.
_LAUNCHER = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(os.waitstatus_to_exitcode(status))
"""


def _hero(path: Path, line: str, *more: object) -> list[str]:
    return [HERO, "-f", str(path), *line.split(), *map(str, more)]


def _amid(long: Timed, short: Timed) -> tuple[float, float]:
    """A long time, and the mean of the short ones on both sides of it, since a machine's speed drifts meanwhile."""
    before, seconds, after = short() + short(), long(), short() + short()
    return seconds, (before + after) / 4


def _in_doubt(times: list[tuple[float, float]], most: float) -> bool:
    """A sign test: whether the number of pairs over the limit is within two standard errors of half of them."""
    over = sum(a / b > most for a, b in times)
    return abs(2 * over - len(times)) < 2 * len(times) ** 0.5


@contextmanager
def _on_one_core() -> Iterator[None]:
    """A virtual machine's cores slow down separately, so both halves of a pair use the same one. Only Linux can."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


class Bench:
    def __init__(self, folder: Path, masters: dict[int, Path], options: argparse.Namespace) -> None:
        self.folder, self.trials = folder, options.trials
        self.pairs, self.long_pairs, self.patience = options.pairs, options.long_pairs, options.patience
        self.small, self.middle, self.large = self.masters = masters
        self.peaks: dict[str, float] = {}
        self.missed = 0
        self.start_afresh()

    def start_afresh(self) -> None:
        for size, master in self.masters.items():
            shutil.copy(master, self.file(size))

    def file(self, size: int, suffix: str = ".db") -> Path:
        return self.folder / f"{size}{suffix}"

    def process(self, arguments: list[str]) -> tuple[float, float]:
        done = subprocess.run([sys.executable, "-S", "-c", _LAUNCHER, *arguments], capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{' '.join(arguments)} failed:\n{done.stderr}")
        seconds, megabytes = map(float, done.stdout.split())
        return seconds, megabytes

    def hero(self, path: Path, line: str, *more: object, name: str = "") -> float:
        seconds, megabytes = self.process(_hero(path, line, *more))
        name = name or line.split()[0]
        self.peaks[name] = max(megabytes, self.peaks.get(name, 0))
        return seconds

    def seconds(self, path: Path, line: str) -> float:
        """Unlike `hero`, it is left out of the footprint of an ordinary campaign."""
        return self.process(_hero(path, line))[0]

    def memory(self, what: str, path: Path, line: str) -> None:
        megabytes = self.process(_hero(path, line))[1]
        self.row(f"peak memory of `{line}` {what}", f"{megabytes:.0f} MB", "100 MB", megabytes <= 100)

    def then(self, size: int, line: str, reverse: str = "", name: str = "") -> Timed:
        """Time a command, then put the story back as it was."""

        def timed() -> float:
            seconds = self.hero(self.file(size), line, name=name)
            if reverse:
                self.hero(self.file(size), reverse)
            return seconds

        return timed

    def compare(self, what: str, subject: Timed, against: Timed, most: float, pairs: int = 0) -> float:
        """While the pairs leave it in doubt on which side of the limit the median lies, more are run for a time."""

        def pair(nth: int) -> tuple[float, float]:
            return (subject(), against()) if nth % 2 else (against(), subject())[::-1]

        times = [pair(nth) for nth in range(pairs or self.pairs)]
        deadline = time.monotonic() + self.patience
        while _in_doubt(times, most) and time.monotonic() < deadline:
            times.append(pair(len(times)))
        return self.ratio(what, times, most)

    def ratio(self, what: str, times: list[tuple[float, float]], most: float) -> float:
        """Returns the subject's median time."""
        ratio = statistics.median(a / b for a, b in times)
        a, b = (statistics.median(side) * 1000 for side in zip(*times, strict=True))
        self.row(what, f"{ratio:.2f} x", f"{most:g} x", ratio <= most, f"{a:,.0f} ms against {b:,.0f} ms")
        return a / 1000

    def row(self, what: str, measured: str, most: str, holds: bool, detail: str = "") -> None:
        self.missed += not holds
        print(f"| {what} | {measured}{'' if holds else ' MISSED'} | {most} | {detail} |", flush=True)

    @_on_one_core()
    def at_the_table(self) -> None:
        small, large, sizes = self.small, self.large, f"{self.large:,} against {self.small:,}"
        for line, reverse in ((ATTACK, "undo"), ("status", ""), ("undo", "redo"), ("log --last 20", "")):
            name = line if line != ATTACK else "attack"
            self.compare(f"`{name}`, {sizes}", *(self.then(n, line, reverse, name) for n in (large, small)), 1.2)
        attack = self.then(large, ATTACK, "undo")
        self.compare("`attack`, against the bare imports", attack, lambda: self.process(BARE_IMPORTS)[0], 1.45)
        with closing(CommandContext(self.file(large))) as context:
            self.compare(
                "an attack at the prompt, against `attack`", partial(at_the_prompt, Table(context)), attack, 0.1
            )
        with Campaign.open(self.file(large)) as campaign:
            attacks = (entry for entry in map(campaign.find, range(large - 50, 0, -1)) if entry.kind == "attack")
            ref = next(attacks).number
        for line in (f"retract {ref}", f"amend {ref} --roll 17 --location 3"):
            self.compare(f"`{line.split()[0]}` 50 back, against `attack`", self.then(large, line, "undo"), attack, 1.5)
        self.hero(self.file(large), "weapon Wren lance 12d6 --ranged --piercing 1")
        odds = self.then(large, "odds Wren Orc1 --with lance")
        self.compare("`odds` for 12d6 Armour Piercing, against `status`", odds, self.then(large, "status"), 2)
        self.start_afresh()  # all this has left hundreds of undone entries in the open fight of the largest file

    def after_the_game(self) -> None:
        last = {}
        for size in (self.small, self.large):
            self.hero(self.file(size), "fights", name="indexing")
            with Campaign.open(self.file(size)) as campaign:
                last[size] = campaign.state.fights
        for command, more in (("stats", ""), ("report", f" -o {self.folder / 'report.html'}")):
            name = f"{command} --fight"
            sides = (self.then(size, f"{name} {last[size]}{more}", name=name) for size in (self.large, self.small))
            self.compare(f"`{name}`, {self.large:,} against {self.small:,}", *sides, 1.5)

    def fold(self) -> float:
        with Campaign.open(self.file(self.large)) as campaign:
            started = time.perf_counter()
            loading.from_nothing(campaign.journal, campaign.journal.head)
            return time.perf_counter() - started

    def reading_every_event(self) -> float:
        """The yardstick of the commands that read the whole log. A plain fold skips the events that change nothing."""
        with Campaign.open(self.file(self.large)) as campaign:
            started = time.perf_counter()
            fold(loading.NOTHING.state, (event for entry in campaign.story() for event in entry.events))
            return time.perf_counter() - started

    def folding(self) -> None:
        def read() -> float:
            with closing(sqlite3.connect(self.file(self.large))) as connection:
                started = time.perf_counter()
                for (state,) in connection.execute("SELECT state FROM stored_events"):
                    json.loads(state)
                return time.perf_counter() - started

        usual = gc.get_threshold()
        gc.set_threshold(OBJECTS_PER_COLLECTION)
        self.compare(f"folding {self.large:,} entries, against `sqlite3` and `json.loads`", self.fold, read, 4, pairs=5)
        gc.set_threshold(*usual)

    def whole_log(self) -> None:
        scratch = self.folder / "scratch.db"

        def timed(command: str, size: int) -> float:
            scratch.unlink(missing_ok=True)
            if command == "run":
                self.hero(scratch, "init")
                return self.hero(scratch, "run", self.file(size, ".hero"))
            if command == "import":
                return self.hero(scratch, "import", self.file(size, ".jsonl"))
            return self.hero(
                self.file(size), command, *(("-o", self.file(size, ".jsonl")) if command == "export" else ())
            )

        for size in (self.middle, self.large):
            self.hero(self.file(size), "export --format session -o", self.file(size, ".hero"))
        for command in ("run", "rebuild", "verify", "export", "import"):
            long, short = (partial(timed, command, size) for size in (self.large, self.middle))
            times = [_amid(long, short) for _ in range(self.long_pairs)]
            if self.patience and abs(statistics.median(a / b for a, b in times) / LINEAR - 1) < DRIFT:
                times += [_amid(long, short) for _ in range(2)]
            seconds = self.ratio(f"`{command}`, {self.large:,} against {self.middle:,}", times, LINEAR)
            if most := AGAINST_THE_FOLD.get(command):
                ratio = seconds / statistics.median(self.reading_every_event() for _ in range(3))
                self.row(f"`{command}`, against a fold of every event", f"{ratio:.1f} x", f"{most} x", ratio <= most)
        self.hero(self.file(self.large), "stats")
        self.hero(self.file(self.large), "log", name="whole log")

    def a_hundred_mooks(self) -> None:
        path = self.folder / "mooks.db"
        for line in ("init", "add Hero STUN=9000 BODY=9000 --count 5", "add Orc --side foes --count 100"):
            self.seconds(path, line)
        for line in ("weapon foes axe 1d6 --killing", "fight start", "phase 2"):
            self.seconds(path, line)
        sides = (partial(self.undone, path, f"attack {who} --ocv 2") for who in ("foes party", "Orc1 Hero1"))
        self.compare("a hundred mooks attacking in one line, against one", *sides, 5, pairs=5)

    def undone(self, path: Path, line: str) -> float:
        seconds = self.seconds(path, line)
        self.seconds(path, "undo")
        return seconds

    def long_days(self) -> None:
        crowds = {size: self.folder / f"crowd-{size}.db" for size in (200, 5)}
        for size, path in crowds.items():
            self.seconds(path, "init")
            self.seconds(path, f"add Walker --count {size}")

        for line in ("rest --days 1000", "travel --km 10000 --terrain road --days 1000"):
            sides = (partial(self.undone, path, line) for path in crowds.values())
            self.compare(f"`{line}`, 200 unhurt characters against 5", *sides, 2, pairs=5)

    def one_deep_correction(self) -> None:
        path = Path(shutil.copy(self.file(self.middle), self.folder / "corrected.db"))
        what = f"after `{DEEP_CORRECTION}` at {self.middle:,}"
        lines = subprocess.run(_hero(path, DEEP_CORRECTION), capture_output=True, check=True).stdout.count(b"\n")
        self.row(f"lines printed {what}", f"{lines:,}", str(SCREEN_LINES), lines <= SCREEN_LINES)
        sides = (partial(self.seconds, path, line) for line in ("flags", "log"))
        self.compare(f"`flags` {what}, against `log`", *sides, 3, pairs=3)
        self.memory(what, path, "flags")

    def twenty_deep_corrections(self) -> None:
        """The whole campaign goes over to the book's rules and back, so each correction restates most of it."""
        path = self.folder / "corrected-often.db"
        generate(path, CORRECTED_SIZE)
        self.seconds(path, DEEP_CORRECTION)
        for verb in islice(cycle(("retract", "reinstate")), 19):
            self.seconds(path, f"{verb} {CORRECTED_SIZE + 1}")
        for line in ("explain last", "log --last 20", "log --record --last 20"):
            self.memory(f"after twenty deep corrections at {CORRECTED_SIZE:,}", path, line)

    def footprint(self) -> None:
        table = (
            "attack",
            "status",
            "undo",
            "log --last 20",
            "retract",
            "amend",
            "odds",
            "stats --fight",
            "report --fight",
        )
        for what, names, most in (
            ("at the table", table, 100),
            ("reading the whole log", self.peaks.keys() - table, 250),
        ):
            worst = max(names & self.peaks.keys(), key=self.peaks.__getitem__, default=None)
            if worst is None:  # the parts that it goes by were not run
                continue
            self.row(
                f"peak memory {what}", f"{self.peaks[worst]:.0f} MB", f"{most} MB", self.peaks[worst] < most, worst
            )
        size = self.file(self.large).stat().st_size / self.large
        self.row("bytes an entry, caches included", f"{size:,.0f}", "3,000", size < 3000)


def at_the_prompt(table: Table) -> float:
    """From Enter to the next prompt: the command, its commit, its output, and the board made anew."""
    with redirect_stdout(io.StringIO()):
        started = time.perf_counter()
        done = table.handle(ATTACK)
        table.board(80, 24)
        seconds = time.perf_counter() - started
        if not (done and table.handle("undo")):
            raise SystemExit("The attack at the prompt was refused.")
    return seconds


PARTS: dict[str, Callable[[Bench], None]] = {
    "table": Bench.at_the_table,
    "after": Bench.after_the_game,
    "live": partial(live.measure, hero=HERO),
    "console": partial(console.measure, hero=HERO),
    "waiting": partial(waiting.measure, hero=HERO),
    "simulation": simulation.measure,
    "release": release.measure,
    "fold": Bench.folding,
    "whole-log": Bench.whole_log,
    "footprint": Bench.footprint,
    "mooks": Bench.a_hundred_mooks,
    "days": Bench.long_days,
    "crowds": partial(crowds.measure, hero=HERO),
    "correction": Bench.one_deep_correction,
    "corrections": Bench.twenty_deep_corrections,
}
QUICK = {
    "sizes": [100, 1_000, 10_000],
    "pairs": 7,
    "patience": 50,
    "trials": 200,
    "only": ["table", "after", "live", "console", "release", "fold", "footprint"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=3, default=[100, 10_000, 100_000])
    parser.add_argument("--pairs", type=int, default=21, help="for the quick commands")
    parser.add_argument("--long-pairs", type=int, default=1, help="for those that read the whole log")
    parser.add_argument("--patience", type=int, default=180, help="seconds of further pairs for a row in doubt")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the generated campaigns between runs")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--trials", type=int, default=400, help="for `simulate` against the last release")
    parser.add_argument("--quick", action="store_true", help="smaller campaigns, fewer pairs, and the main parts only")
    if parser.parse_args().quick:
        parser.set_defaults(**QUICK)
    options = parser.parse_args()
    for package in ("cli", "ledger", "projections"):  # as an installer does
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        masters = {size: (options.cache or Path(folder)) / f"master-{size}.db" for size in options.sizes}
        for size, master in masters.items():
            if not master.exists():
                print(f"Generating {size:,} entries...", file=sys.stderr)
                generate(master, size)
        bench = Bench(Path(folder), masters, options)
        print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
        print("| what | measured | at most | medians |\n|---|---|---|---|")
        for part in options.only:
            PARTS[part](bench)
    sys.exit(bool(bench.missed))


if __name__ == "__main__":
    main()
