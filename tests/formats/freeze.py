"""`python -m tests.formats.freeze` makes the folder for a new format. It never touches one that exists."""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import attrs
import click

from cli import catalogue
from cli.importers import session
from ledger import Campaign, audit
from ledger.commands import SUBJECT_OF, command_class
from ledger.entries import CORRECTIONS, MOVES, PLAY, Flag, Row, StoryState
from ledger.model import vocabulary
from ledger.model.events import KINDS, Change, Step
from ledger.rules import endurance, locations, manoeuvres, switches, travel
from ledger.store import rows, snapshots
from projections import board, readmodels, scope
from tests.games import Game

FOLDER = Path(__file__).parent


def _type_name(annotation):
    text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
    return re.sub(r"\b(\w+\.)+", "", text)


def _records_in(annotation):
    if isinstance(annotation, type) and attrs.has(annotation):
        yield annotation
    for part in getattr(annotation, "__args__", ()):
        yield from _records_in(part)


def words():
    """Every stored word with a fixed meaning: the vocabulary, and the names in the rules' own tables."""
    return {cls.__name__: list(cls) for cls in vocabulary.Word.__subclasses__()} | {
        "row": [PLAY, *CORRECTIONS, *MOVES],
        "manoeuvre": list(manoeuvres.MANOEUVRES),
        "location": [*locations.LOCATIONS, *locations.SPECIAL_SHOTS],
        "terrain": list(travel.TERRAINS),
        "preset": list(switches.PRESETS),
        "switch": [f"{switch}={value}" for switch, values in switches.SWITCHES.items() for value in values],
    }


def shapes():
    """Everything that is stored: each record's fields, with their types and defaults, and the words."""
    waiting = [(f"command {kind}", command_class(kind)) for kind in SUBJECT_OF]
    waiting += [(f"event {kind}", cls) for kind, cls in KINDS.items()]
    waiting += [("Row", Row), (f"snapshot {snapshots.SCHEMA}", StoryState)]
    found = {cls.__name__: [f"  (an array of {', '.join(cls._fields)})"] for cls in (Change, Flag)}
    found["Step"] = [f"  (an array of {', '.join(Step._fields)})"]
    found |= {f"words {name}": [f"  {word}" for word in known] for name, known in words().items()}
    while waiting:
        name, cls = waiting.pop()
        found[name] = []
        for field in attrs.fields(cls):
            default = field.default.factory() if isinstance(field.default, attrs.Factory) else field.default
            shown = "" if default is attrs.NOTHING else f" = {default!r}"
            found[name].append(f"  {field.name}: {_type_name(field.type)}{shown}")
            waiting += [(each.__name__, each) for each in _records_in(field.type) if each.__name__ not in found]
    return "".join(f"{line}\n" for name in sorted(found) for line in (name, *sorted(found[name])))


def interface():
    """Each command's options."""
    commands = (catalogue.find(name) for names in catalogue.TASKS.values() for name in names)
    return {
        command.name: sorted(flag for param in command.params if isinstance(param, click.Option) for flag in param.opts)
        for command in commands
    }


def contents(campaign):
    """Which kinds of row, command, event and flag a campaign holds."""
    record = list(campaign.journal.rows())
    entries = [entry for row in record for entry in row.entries]
    return {
        "rows": {row.kind for row in record},
        "commands": {entry.kind for entry in entries},
        "events": {event.kind for entry in entries for event in entry.events},
        "flags": {flag.kind for entry in entries for flag in entry.flags},
    }


def numbers(campaign):
    """Everyone's numbers after each entry of the story."""
    return {
        str(frame.entry.number): " | ".join(
            f"{each.name} {each.stun} {each.end} {each.body} {each.lte_lost} {','.join(each.conditions)}".strip()
            for who, each in frame.after.characters.items()
            if each != frame.before.characters.get(who)
        )
        for frame in scope.select(campaign).frames()
    }


def _play(campaign, folder):
    game = Game(folder, campaign)
    with mock.patch.object(endurance, "for_move", return_value=3):  # an older rule, for a `rules-changed` flag
        game.attempt("move Ann 2")
    game.attempt("insert 2 spend Ann --end 1")
    game.attempt(f"accept {campaign.position.story_state.flags[0]}")
    session.run(game.context, Path(shutil.copy(FOLDER / "everything.hero", folder)))


def freeze():
    folder, os.environ["HERO_USER"] = FOLDER / str(rows.FORMAT), "gm"
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch, Campaign.create(folder / "campaign.db", seed=1) as campaign:
        _play(campaign, scratch)
        readmodels.rebuild(campaign)
        expected = {
            "receipt": audit.receipt(campaign.journal.row(campaign.journal.tip)),
            "contents": {what: sorted(kinds) for what, kinds in contents(campaign).items()},
            "status": board.status(campaign.position.story_state, campaign.journal.tip),
            "numbers": numbers(campaign),
            "interface": {name: " ".join(flags) for name, flags in interface().items()},
        }
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")
    (folder / "shapes.txt").write_text(shapes(), encoding="utf-8")


if __name__ == "__main__":
    freeze()
