"""What people do to a campaign's file while `hero play` is open: copy, rename, link, replace and restore it."""

import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ledger import Campaign

THEIRS, ELSEWHERE, AFTER = "In the other campaign", "From another terminal", "After"


class Files(NamedTuple):
    path: Path  # the campaign
    early: Path  # a copy of it from before the evening
    other: Path  # another campaign
    aside: Path  # a name that is free
    notes: set[str]  # those acknowledged this evening


Expected = dict[Path, set[str]]
"""The notes that each file should end with, apart from one more at the prompt."""


def hero(path: Path, *words: object) -> list[str]:
    return [sys.executable, "-m", "cli", "-f", str(path), *map(str, words)]


def _move_aside(files: Files) -> None:
    """Windows refuses while the prompt is reading the file, as it does for a moment after each entry."""
    for _ in range(40):
        with suppress(PermissionError):
            files.path.rename(files.aside)
            return
        time.sleep(0.05)
    raise AssertionError("The prompt keeps the file open.")


def _copy(files: Files) -> Expected:
    shutil.copyfile(files.path, files.aside)
    return {files.path: files.notes, files.aside: files.notes}


def _copy_over(files: Files) -> Expected:
    shutil.copyfile(files.path, files.aside)
    shutil.copyfile(files.early, files.path)
    return {files.path: set(), files.aside: files.notes}


def _copy_twin_over(files: Files) -> Expected:
    """The same campaign, played elsewhere for just as many entries, so only a hash tells the two apart."""
    theirs = {f"{ELSEWHERE} {n}" for n in range(len(files.notes))}
    with Campaign.open(files.early) as twin:
        for note in theirs:
            twin.enter("note", text=note)
    return _copy_over(files) | {files.path: theirs}


def _rename(files: Files) -> Expected:
    _move_aside(files)
    return {files.aside: files.notes}


def _rename_and_back(files: Files) -> Expected:
    _move_aside(files)
    subprocess.run(hero(files.aside, "note", ELSEWHERE), capture_output=True, check=True)
    files.aside.rename(files.path)
    return {files.path: files.notes | {ELSEWHERE}}


def _hard_link(files: Files) -> Expected:
    os.link(files.path, files.aside)
    subprocess.run(hero(files.aside, "note", ELSEWHERE), capture_output=True, check=True)
    return {files.path: files.notes | {ELSEWHERE}}


def _replace(files: Files) -> Expected:
    _move_aside(files)
    files.other.rename(files.path)
    return {files.path: {THEIRS}, files.aside: files.notes}


def _restore(files: Files) -> Expected:
    subprocess.run(hero(files.path, "restore", files.early), capture_output=True, check=True)
    return {files.path: set(), files.path.with_name("campaign.replaced-1.db"): files.notes}


MOVES: dict[str, Callable[[Files], Expected]] = {
    "copy": _copy,
    "copy over": _copy_over,
    "copy a twin over": _copy_twin_over,
    "rename": _rename,
    "rename and back": _rename_and_back,
    "hard link": _hard_link,
    "replace": _replace,
    "restore": _restore,
}


def notes_in(path: Path) -> set[str]:
    """They are read from a copy of the file alone, without any journal beside it. It must pass `verify`."""
    with Campaign.open(shutil.copyfile(path, path.with_suffix(".alone"))) as campaign:
        campaign.verify()
        return {entry.command.text for entry in campaign.story() if entry.kind == "note"}


def _trial(folder: Path, move: Callable[[Files], Expected], length: int) -> Counter[str]:
    """Type some notes, move the file, type one more, and quit."""
    paths = (folder / f"{name}.db" for name in ("campaign", "early", "other", "aside"))
    files = Files(*paths, {f"Before {n}" for n in range(length)})
    Campaign.create(files.path).close()
    shutil.copyfile(files.path, files.early)
    with Campaign.create(files.other) as campaign:
        campaign.enter("note", text=THEIRS)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(hero(files.path, "play"), text=True, **pipes) as play:
        for note in files.notes:
            print("note", note, file=play.stdin, flush=True)
            if note not in play.stdout.readline():
                raise AssertionError(f"The note {note!r} was not acknowledged.")
        expected = move(files)
        answer, complaint = play.communicate(f"note {AFTER}\nquit\n")
    if "Traceback" in complaint or "fault in the program" in complaint:
        raise AssertionError(complaint)
    if AFTER in answer:
        expected[files.path] = expected.get(files.path, set()) | {AFTER}
    found = {path: notes_in(path) for path in expected}
    return Counter(
        acknowledged=length + (AFTER in answer),
        lost=sum(len(expected[path] - found[path]) for path in expected),
        strayed=sum(len(found[path] - expected[path]) for path in expected),
    )


def moves(folder: Path, rounds: int) -> dict[str, dict[str, int]]:
    """A note is lost if a file that should have it lacks it, and has strayed if it is in the wrong campaign."""
    tallies = {name: Counter[str]() for name in MOVES}
    for name, move in MOVES.items():
        for n in range(rounds):
            place = folder / f"{name}-{n}"
            place.mkdir()
            tallies[name].update(_trial(place, move, length=2 + 4 * n))
    return {name: dict(tally) for name, tally in tallies.items()}
