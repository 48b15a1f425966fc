"""Keeping monsters in the bestiary, and bringing them into play."""

import itertools
import re
from collections import Counter
from collections.abc import Collection
from typing import Self

import attrs

from ledger import limits, names
from ledger.commands import roster
from ledger.engine import cautions, ties
from ledger.engine.command import Command, SetUp, decides
from ledger.engine.scene import Scene
from ledger.errors import Missing, Refused
from ledger.model import events as ev
from ledger.model.frozen import record, replace
from ledger.model.state import Id, State
from ledger.rules import characters


@record
class Shelve(SetUp):
    kind = "shelve"
    takes_objects = ("actors",)
    actors: tuple[Id, ...]


@record
class Spawn(SetUp):
    kind = "spawn"
    takes_objects = ("actors",)
    actors: tuple[Id, ...]  # typed as NAME or NAME:COUNT
    counts: tuple[int, ...] = ()  # one for each; 1 if left out
    side: str | None = None

    def bind(self, state: State) -> Self:
        wanted: Counter[Id] = Counter()
        for index, typed in enumerate(self.actors):
            for who, count in _read(state, typed):
                count = (self.counts[index : index + 1] or (1,))[0] if count is None else count
                wanted[who] += limits.within("The count", count, 1, limits.COUNT)
        if not wanted:
            raise Refused("`spawn` needs a name from the bestiary.", "`hero bestiary` lists them.")
        limits.within("The number to spawn", wanted.total(), 1, limits.ROSTER)
        side = self.side and str(characters.read_value("side", self.side)[1])
        return attrs.evolve(self, actors=tuple(wanted), counts=tuple(wanted.values()), side=side)

    def side_fields(self, state: State) -> list[str]:
        return []

    def without(self, absent: Collection[Id]) -> Self | None:
        rest = Command.without(self, absent)
        counts = (count for who, count in zip(self.actors, self.counts, strict=False) if who not in absent)
        return rest and replace(rest, counts=tuple(counts))


def _read(state: State, typed: str) -> list[tuple[Id, int | None]]:
    """Commas separate several, and a colon comes before a count, unless they are part of the name."""
    shelf = {character.name: who for who, character in state.bestiary.items()}
    exact = {names.key(name): who for name, who in shelf.items()} | {who: who for who in state.bestiary}
    if names.key(typed) in exact:
        return [(exact[names.key(typed)], None)]
    counted = re.fullmatch(r"(.+): *([+-]?[0-9]{1,9})", typed.strip())
    name, count = (counted[1], int(counted[2])) if counted else (typed, None)
    if "," in name and names.key(name) not in exact:
        return [each for part in typed.split(",") if part.strip() for each in _read(state, part)]
    if not names.candidates(name, shelf):
        if name.isdigit():
            raise Refused(
                f"'{name}' is no monster's name.", f"A count follows the name and a colon, as in Goblin:{name}."
            )
        on_board = names.candidates(name, (character.name for character in state.characters.values()))
        if len(on_board) == 1:
            raise Refused(f"{on_board[0]} is not in the bestiary.", "`shelve` puts them there, and `copy` makes more.")
    hint = "" if shelf else "It is empty: `add NAME ... --shelve` puts someone in it."
    return [(shelf[names.match(name, shelf, "monster in the bestiary", hint)], count)]


@decides(Shelve)
def _shelve(scene: Scene, command: Shelve) -> None:
    leaving = [scene[who] for who in command.actors]
    for character in leaving:
        if character.id in scene.state.bestiary:
            raise Refused(f"{character.name} is in the bestiary already.", f"`spawn {character.name}` brings one on.")
    roster.require_room(scene, len(leaving), shelved=True)
    ties.take_off(scene, command.actors)
    for character in leaving:
        scene.emit(ev.Shelved(roster.unhurt(character, character.id, character.sheet)))


@decides(Spawn)
def _spawn(scene: Scene, command: Spawn) -> None:
    shelved = {names.key(each.name) for each in scene.state.bestiary.values()}
    for who, count in zip(command.actors, command.counts, strict=True):
        model = scene[who]
        if who not in scene.state.bestiary:
            raise Missing(f"{model.name} is not in the bestiary.", "`shelve` puts them there.", who)
        if command.side and not model.is_object:
            model = replace(model, sheet=replace(model.sheet, side=command.side))
        numbered = (
            names.clean_name(f"{model.name}{n}") for n in itertools.count(_highest_number(scene, model.name) + 1)
        )
        free = (name for name in numbered if names.key(name) not in shelved)
        roster.enrol(scene, model, list(itertools.islice(free, count)))
        cautions.warn_of_speed(scene, model)


def _highest_number(scene: Scene, name: str) -> int:
    numbered = re.compile(re.escape(names.key(name)) + "([0-9]{1,9})")
    found = (numbered.fullmatch(names.key(character.name)) for character in scene.state.characters.values())
    return max((int(each[1]) for each in found if each), default=0)
