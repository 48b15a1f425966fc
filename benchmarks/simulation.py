"""The simulator's rows of `make bench`."""

from pathlib import Path
from typing import TYPE_CHECKING

from ledger import Campaign
from projections.simulation import running
from projections.simulation.encounter import EVERY_SIDE, encounter
from projections.simulation.tally import Chance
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
EQUAL_SIDES = """
add Knight STR=15 DEX=14 CON=15 BODY=12 SPD=3 --count {size} --side red
add Guard STR=15 DEX=14 CON=15 BODY=12 SPD=3 --count {size} --side blue
weapon red,blue sword 1d6+1 --killing --str-min 12
armour red,blue mail 5
"""
ATTACK = "attack Hero1 Orc1 --roll 12 --damage 4 --location 10"
LIMITS = {"plain": (117_000, 90), "sensible": (51_000, 60)}
"""The commands to be simulated, and the most `attack`s that they may take. Tactics change the length of a trial."""
LEAST_WINS = {1: 0.45, 4: 0.6}
"""By the size of a side. A duel with one weapon leaves little to choose, so there `sensible` need only hold its own."""
_COUNTED, _A_SIDE = 100, 250


def measure(bench: "Bench") -> None:
    _speed(bench)
    for size in LEAST_WINS:
        _tactics(bench, size)


def _campaign(bench: "Bench", name: str, lines: str) -> Path:
    path, script = bench.folder / f"{name}.db", bench.folder / f"{name}.hero"
    script.write_text(lines, encoding="utf-8")
    bench.hero(path, "init")
    bench.hero(path, "run", script)
    return path


def _tactics(bench: "Bench", size: int) -> None:
    """Each side is sensible in half the trials, since at equal DEX one of them always acts first."""
    with Campaign.open(_campaign(bench, f"equal-{size}", EQUAL_SIDES.format(size=size))) as campaign:
        state = campaign.state
    sides = ("red", "blue")
    fights = [encounter(state, tactics={EVERY_SIDE: "plain", side: "sensible"}) for side in sides]
    tallies = running.run(fights, _A_SIDE, sides)
    wins = Chance(sum(tally.wins(side).times for tally, side in zip(tallies, sides, strict=True)), 2 * _A_SIDE)
    what, margin = f"`sensible` beats `plain`, {size} against {size}", f"give or take {wins.margin * 100:.0f} points"
    least = LEAST_WINS[size]
    bench.row(what, f"{wins.value:.0%}", f"at least {least:.0%}", wins.bounds[0] > least, margin)


def _speed(bench: "Bench") -> None:
    path = _campaign(bench, "four-against-six", FOUR_AGAINST_SIX)

    def attack() -> float:
        """The median of five, since one is brief beside a simulation."""
        times = []
        for _ in range(5):
            times.append(bench.hero(path, ATTACK))
            bench.hero(path, "undo")
        return sorted(times)[2]

    for tactics, (work, most) in LIMITS.items():
        each = _commands(path, tactics)
        line = f"simulate --tactics {tactics} --seed 1 --trials {work / each:.0f}"
        what = f"{work / each:,.0f} `{tactics}` trials of {each:.0f} commands each, against `attack`"
        bench.compare(what, lambda line=line: bench.hero(path, line), attack, most, pairs=3)


def _commands(path: Path, tactics: str) -> float:
    with Campaign.open(path) as campaign:
        trials = Trials(encounter(campaign.state, tactics={EVERY_SIDE: tactics}), "1")
    return sum(1 for number in range(_COUNTED) for _ in trials.moves(number)) / _COUNTED
