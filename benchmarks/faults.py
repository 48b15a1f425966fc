"""`make faults`: many writers at once, kills, a full disk, and files moved while in use, with real processes."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.moves import hero, moves, notes_in
from ledger import Campaign, audit

BATCH = 150
FULL = 10_000
FAULTS = ("lost", "doubled", "strayed", "STUN unaccounted for", "acknowledged but lost", "partial")


def _start(path: Path) -> None:
    with Campaign.create(path) as campaign:
        campaign.enter("add", name="Post", values={"STUN": FULL})


def writers(folder: Path, count: int, each: int) -> dict[str, int]:
    """Every writer takes 1 STUN at a time, so a write decided from a stale state would show in the total."""
    path = folder / "writers.db"
    _start(path)

    def write(writer: int) -> dict[int, str]:
        acknowledged = {}
        for n in range(each):
            command = hero(path, "adjust", "Post", "--stun", "-1", "--note", f"{writer}.{n}", "--json")
            acknowledged[json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["entry"]] = (
                f"{writer}.{n}"
            )
        return acknowledged

    with ThreadPoolExecutor(count) as pool:
        acknowledged = [pair for found in pool.map(write, range(count)) for pair in found.items()]
    with Campaign.open(path) as campaign:
        audit.verify(campaign.journal)
        stored = {entry.number: entry.note for entry in campaign.story() if entry.note}
        return {
            "acknowledged": len(acknowledged),
            "lost": sum(stored.get(number) != note for number, note in acknowledged),
            "doubled": len(stored) - len(set(stored.values())),
            "STUN unaccounted for": FULL - len(stored) - campaign.character("Post").stun,
        }


def _kill(command: list[str], journal: Path, dice: random.Random, usual: float) -> bool:
    """Kill a command, and say whether it had answered.

    Start-up is most of a command, so half the kills wait for the journal to appear, and fall around the commit.
    """
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        if dice.random() < 0.5:
            time.sleep(dice.uniform(0.3, 1.2) * usual)
        else:
            while process.poll() is None:
                with suppress(FileNotFoundError):
                    if journal.stat().st_size:
                        break
            time.sleep(dice.choice((0, 0, dice.uniform(0, 0.01))))
        process.kill()
        answer, complaint = process.communicate()
    if complaint:
        raise AssertionError(complaint.decode())
    return bool(answer)


def kills(folder: Path, count: int) -> dict[str, int]:
    path, script, dice = folder / "kills.db", folder / "batch.hero", random.Random(1)
    _start(path)
    script.write_text("adjust Post --stun -2\nadjust Post --stun 1\nadjust Post --stun 1\n" * (BATCH // 3))
    usual, tally = {}, Counter({"acknowledged but lost": 0, "partial": 0})
    for n in range(-3, count):  # the first of each kind is not killed, but timed
        with Campaign.open(path) as campaign:
            before, last = campaign.journal.tip, campaign.find("last").number
        kind, words, size = (
            ("run", ["run", str(script)], BATCH),
            ("entry", ["adjust", "Post", "--stun", "-1"], 1),
            (
                "correction",
                ["amend", str(max(3, last - 40)), "adjust", "Post", "--stun", str(-1 - n % 7), f"--note=try {n}"],
                1,
            ),
        )[n % 3]
        if n < 0:
            started = time.perf_counter()
            subprocess.run(hero(path, *words), capture_output=True, check=True)
            usual[kind] = time.perf_counter() - started
            continue
        answered = _kill(hero(path, *words), path.with_name(path.name + "-journal"), dice, usual[kind])
        with Campaign.open(path) as campaign:
            added = campaign.journal.tip - before
            assert campaign.character("Post").stun <= FULL
        tally["kills"] += 1
        tally["partial"] += added not in (0, size)
        tally["acknowledged but lost"] += answered and added != size
        tally["after the answer" if answered else "committed, unanswered" if added else "before the commit"] += 1
    with Campaign.open(path) as campaign:
        tally["entries verified"] = audit.verify(campaign.journal).entries
    return dict(tally)


def full_disk(folder: Path, count: int) -> dict[str, int]:
    """A limit on file size stands in for the disk. It leaves from no room at all to room enough, a little at a time."""
    import resource

    path, acknowledged, tally = folder / "full.db", set(), Counter(lost=0, strayed=0)
    _start(path)
    for n in range(count):
        note, room = f"{n} {'x' * 3_900}", path.stat().st_size + n % 8 * 2_000
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
        done = subprocess.run(hero(path, "note", note), capture_output=True, text=True, preexec_fn=limit)
        if done.returncode and "is full" not in done.stderr:
            raise AssertionError(done.stderr)
        acknowledged |= set() if done.returncode else {note}
        found = notes_in(path)
        tally.update(
            refused=int(done.returncode != 0), lost=len(acknowledged - found), strayed=len(found - acknowledged)
        )
    return {"acknowledged": len(acknowledged), **tally}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=50, help="entries from each of the 8 writers")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--moves", type=int, default=10, help="of each kind")
    parser.add_argument("--full", type=int, default=80, help="entries to a disk that is nearly full")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tallies = {"8 writers": writers(Path(folder), 8, options.each), "kills": kills(Path(folder), options.kills)}
        tallies["a full disk"] = full_disk(Path(folder), options.full)
        tallies |= moves(Path(folder), options.moves)
    for trial, tally in tallies.items():
        print(f"{trial}: {tally}")
    sys.exit(any(tally.get(fault) for tally in tallies.values() for fault in FAULTS))


if __name__ == "__main__":
    main()
