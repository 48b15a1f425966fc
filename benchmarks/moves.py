"""A campaign's file is copied, renamed or replaced while `hero play` has it open."""

import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ledger import Campaign

THEIRS = "In the other campaign"


def _copy(path: Path, aside: Path, other: Path) -> None:
    shutil.copyfile(path, aside)


def _rename(path: Path, aside: Path, other: Path) -> None:
    path.rename(aside)


def _replace(path: Path, aside: Path, other: Path) -> None:
    path.rename(aside)
    other.rename(path)


Move = Callable[[Path, Path, Path], None]
MOVES: dict[str, Move] = {"copy": _copy}
if sys.platform != "win32":  # which lets nobody move a file that is open
    MOVES |= {"rename": _rename, "replace": _replace}


def _notes_in(path: Path) -> set[str]:
    """They are read from the file alone, without any write-ahead log beside it. It must pass `verify`."""
    if not path.exists():
        return set()
    with Campaign.open(shutil.copyfile(path, path.with_suffix(".alone"))) as campaign:
        campaign.verify()
        return {entry.command.text for entry in campaign.story() if entry.kind == "note"}


def _trial(folder: Path, move: Move, length: int) -> Counter[str]:
    """Type some notes, move the file, type one more, and quit."""
    path, aside, other = (folder / name for name in ("campaign.db", "aside.db", "other.db"))
    Campaign.create(path).close()
    with Campaign.create(other) as campaign:
        campaign.enter("note", text=THEIRS)
    before, after = {f"Before {n}" for n in range(length)}, "After"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "cli", "-f", path, "play"], text=True, **pipes) as play:
        for note in before:
            print("note", note, file=play.stdin, flush=True)
            if note not in play.stdout.readline():
                raise AssertionError(f"The note {note!r} was not acknowledged.")
        move(path, aside, other)
        answer, complaint = play.communicate(f"note {after}\nquit\n")
    if "Traceback" in complaint:
        raise AssertionError(complaint)
    set_aside, in_place = _notes_in(aside), _notes_in(path)
    tally = Counter(acknowledged=length, lost=len(before - set_aside), strayed=0)
    if after in answer:
        tally.update(acknowledged=1, lost=int(after not in in_place))
    if not other.exists():
        tally.update(lost=int(THEIRS not in in_place), strayed=len(before & in_place) + (THEIRS in set_aside))
    return tally


def moves(folder: Path, rounds: int) -> dict[str, dict[str, int]]:
    """A note is lost if a file that should have it lacks it, and has strayed if it is in the wrong campaign."""
    tallies = {name: Counter[str]() for name in MOVES}
    for name, move in MOVES.items():
        for n in range(rounds):
            place = folder / f"{name}-{n}"
            place.mkdir()
            tallies[name].update(_trial(place, move, length=2 + 4 * n))
    return {name: dict(tally) for name, tally in tallies.items()}
