"""Today's CPU time against that of the last release, on the same work. These are rows of `make bench`."""

import compileall
import os
import subprocess
import sys
import tarfile
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.simulation import FOUR_AGAINST_SIX

if TYPE_CHECKING:
    from benchmarks.speed import Bench

RELEASE = "37c7509"
MOST = 1.1
_TODAY = Path(__file__).parent.parent
_GENERATE = "import pathlib, benchmarks.campaigns as c; c.generate(pathlib.Path('played.db'), {})"


def _check_out(folder: Path) -> Path:
    done = subprocess.run(["git", "-C", _TODAY, "archive", RELEASE], capture_output=True)
    if done.returncode:
        raise SystemExit(f"These rows need commit {RELEASE}, from the project's git history.")
    with tarfile.open(fileobj=BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    compileall.compile_dir(folder, quiet=1)
    return folder


def measure(bench: "Bench") -> None:
    """The session file is the release's own. `plain` trials make the same commands in both, and `sensible` do not."""
    folder = bench.folder / "release"
    release = _check_out(folder / RELEASE)

    def python(source: Path, *words: str) -> float:
        """The CPU time of the process, and of those that it starts."""
        before = os.times()
        settings = os.environ | {"PYTHONPATH": str(source)}
        subprocess.run([sys.executable, "-P", *words], cwd=folder, env=settings, stdout=subprocess.DEVNULL, check=True)
        after = os.times()
        return after.children_user + after.children_system - before.children_user - before.children_system

    def hero(source: Path, line: str, file: str = "") -> float:
        return python(source, "-m", "cli", "-f", file or f"{source == release}.db", *line.split())

    def run(source: Path) -> float:
        (folder / f"{source == release}.db").unlink(missing_ok=True)
        hero(source, "init")
        return hero(source, "run played.hero")

    (folder / "fight.hero").write_text(FOUR_AGAINST_SIX, encoding="utf-8")
    python(release, "-c", _GENERATE.format(bench.middle))
    hero(release, "export --format session -o played.hero", "played.db")
    for line in ("init", "run fight.hero"):
        hero(release, line, "fight.db")
    trials = f"simulate --tactics plain --seed 1 --trials {bench.trials}"
    for what, timed in {
        "simulate": partial(hero, line=trials, file="fight.db"),
        "run": run,
        "verify": partial(hero, line="verify"),
    }.items():
        sides = (partial(timed, source) for source in (_TODAY, release))
        bench.compare(f"`{what}`, in CPU time against {RELEASE}", *sides, MOST, pairs=max(5, bench.pairs * 3 // 5))
