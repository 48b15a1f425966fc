"""The simulator's rows of `make bench`. `python -m benchmarks.simulation` gives them alone."""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from ledger import Campaign
from projections.simulation.encounter import EVERY_SIDE, encounter
from projections.simulation.trial import Trials

if TYPE_CHECKING:
    from benchmarks.speed import Bench

FOUR_AGAINST_SIX = """
add Hero STR=15 DEX=14 CON=15 BODY=12 SPD=3 --count 4
add Orc STR=13 DEX=11 CON=12 BODY=10 SPD=2 --count 6 --side orcs
weapon Hero1-4 sword 1d6+1 --killing --str-min 12
weapon Orc1-6 axe 1d6+1 --killing --str-min 12
armour Hero1-4 mail 5
armour Orc1-6 hide 3
"""
ATTACK = "attack Hero1 Orc1 --roll 12 --damage 4 --location 10"
LIMITS = {"plain": 40, "sensible": 60}
_COUNTED = 100


def measure(bench: "Bench", pairs: int = 3) -> None:
    path, script = bench.folder / "simulation.db", bench.folder / "simulation.hero"
    script.write_text(FOUR_AGAINST_SIX, encoding="utf-8")
    bench.hero(path, "init")
    bench.hero(path, "run", script)

    def attack() -> float:
        """The median of five, since one is brief beside a simulation."""
        times = []
        for _ in range(5):
            times.append(bench.hero(path, ATTACK))
            bench.hero(path, "undo")
        return sorted(times)[2]

    for tactics, most in LIMITS.items():
        line = f"simulate --tactics {tactics} --seed 1"
        what = f"1,000 `{tactics}` trials of {_commands(path, tactics):.0f} commands each, against `attack`"
        bench.compare(what, lambda line=line: bench.hero(path, line), attack, most, pairs)


def _commands(path: Path, tactics: str) -> float:
    with Campaign.open(path) as campaign:
        trials = Trials(encounter(campaign.state, tactics={EVERY_SIDE: tactics}), "1")
    return sum(1 for number in range(_COUNTED) for _ in trials.moves(number)) / _COUNTED


def main() -> None:
    from benchmarks.speed import Bench

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=3)
    pairs = parser.parse_args().pairs
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), [0, 0, 0], pairs)
        measure(bench, pairs)
    sys.exit(bool(bench.missed))


if __name__ == "__main__":
    main()
