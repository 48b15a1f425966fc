"""Costs that could run away with a crowd. These are rows of `make bench`."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks import live
from cli.context import CommandContext
from cli.grammar import words
from ledger import Campaign

if TYPE_CHECKING:
    from benchmarks.speed import Bench

FEW, MANY = 20, 200
ROUNDS = 8


def _campaign(path: Path, lines: list[str]) -> Path:
    with Campaign.create(path, seed=1) as campaign, campaign.batch():
        context = CommandContext(path, campaign=campaign)
        for line in lines:
            context.execute(words.split(line))
    return path


def brawl(path: Path, mooks: int) -> Path:
    """Every mook attacks in each round, so the fight's length goes with their number."""
    opening = [
        "add Wren STUN=9000 BODY=9000 CON=900 PD=9",
        "copy Wren Hero --count 4",
        "add Orc --shelve",
        "session start",
    ]
    each_round = ["phase 1", "attack foes party --force", "attack party foes --force"]
    return _campaign(path, [*opening, f"spawn Orc:{mooks}", "fight start", *each_round * ROUNDS])


def _last_row_bytes(path: Path) -> int:
    with closing(sqlite3.connect(path)) as sql:
        return sql.execute("SELECT length(state) FROM stored_events ORDER BY rowid DESC LIMIT 1").fetchone()[0]


def _long_effect(bench: "Bench") -> None:
    lines = ["add Ann", "add Gob --shelve", f"spawn Gob:{MANY}", "effect foes curse STR-1 --for 400d"]
    path = _campaign(bench.folder / "cursed.db", lines)
    for what, long, short in (
        ("`wait`", "wait 365d", "wait 1d"),
        ("`travel --days`", "travel 3650km road --days 365", "travel 10km road --days 1"),
        ("`travel --days` for them all", "travel foes 3650km road --days 365", "travel foes 10km road --days 1"),
    ):
        what += f", 365 days with {MANY} under one effect"
        bench.compare(f"{what}, against 1", *(partial(bench.undone, path, line) for line in (long, short)), 3, pairs=5)
        bench.seconds(path, long)
        size = _last_row_bytes(path)
        bench.row(f"{what}: the entry's size", f"{size / 1000:,.0f} KB", "1,000 KB", size < 10**6)
        bench.seconds(path, "undo")


def _growing_fight(bench: "Bench", hero: str) -> None:
    paths = [brawl(bench.folder / f"brawl-{mooks}.db", mooks) for mooks in (MANY, FEW)]
    with live.serving(hero, paths[0]) as many, live.serving(hero, paths[1]) as few:
        for what, link in {
            "the GM's page of a fight": lambda server: f"{server.gm}fight/1",
            "the GM's recap page": lambda server: f"{server.gm}recap",
            "the players' page of a fight": lambda server: f"{server.players}fight/1",
            "the players' recap page": lambda server: f"{server.players}recap",
        }.items():
            sides = (partial(live.load, link(server)) for server in (many, few))
            bench.compare(f"{what}, {MANY} mooks against {FEW}", *sides, MANY / FEW, pairs=11)


def measure(bench: "Bench", hero: str) -> None:
    _long_effect(bench)
    _growing_fight(bench, hero)
