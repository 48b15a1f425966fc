"""Putting monsters by for later, and bringing them on."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Self

import attrs

from ledger import limits, names
from ledger.commands.base import Command, SetUp
from ledger.errors import Refused
from ledger.model.frozen import record, replace
from ledger.model.state import Id, State
from ledger.rules import characters


@record
class Shelve(SetUp):
    kind = "shelve"
    actors: tuple[Id, ...]


@record
class Spawn(SetUp):
    kind = "spawn"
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
    """Commas part several, and a colon comes before a count, unless they are part of the name."""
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
