"""A campaign to look round in: the sample ambush, stopped in the middle of its fight."""

from contextlib import closing
from pathlib import Path

from cli.context import CommandContext
from cli.importers.session import samples

_SEGMENTS = 3
_BESTIARY = ("copy Goblin1 Goblin --shelve", "copy Grusk Troll --shelve")


def make(folder: Path) -> Path:
    lines = samples()["ambush"].read_text(encoding="utf-8").splitlines()
    phases = [at for at, line in enumerate(lines) if line.startswith("phase")]
    fight = next(at for at, line in enumerate(lines) if line.startswith("fight start"))
    played = [*lines[:fight], *_BESTIARY, *lines[fight : phases[_SEGMENTS - 1] + 1]]
    script, path = folder / "sample.hero", folder / "sample.db"
    script.write_text("\n".join(played), encoding="utf-8")
    with closing(CommandContext(path)) as context:
        context.execute(["init", "--title", "A sample campaign"])
        context.execute(["run", str(script)])
    return path
