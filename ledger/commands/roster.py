"""Commands that make, change and remove characters."""

from collections.abc import Mapping
from typing import Self

import attrs
from attrs import Factory

from ledger import limits, names
from ledger.commands import matching
from ledger.commands.base import Command, SetUp, not_negative
from ledger.commands.people import match_side
from ledger.errors import Malformed, Refused
from ledger.model.frozen import record
from ledger.model.sheet import FOES
from ledger.model.state import Id, State
from ledger.rules import characters

Values = dict[str, str | int]


def read_values(typed: Mapping[str, str | int]) -> Values:
    return dict(characters.read_value(key, value) for key, value in typed.items())


def numbered(name: str, count: int | None) -> list[str]:
    """The names that `add` or `copy` makes."""
    if count is None:
        return names.expand_range(name)
    return [f"{name}{n}" for n in range(1, limits.within("--count", count, 1, limits.COUNT) + 1)]


@record
class Add(Command):
    kind = "add"
    name: str
    values: Values = Factory(dict)
    side: str | None = None
    count: int | None = None
    shelve: bool = False

    def normalise(self, state: State) -> Self:
        values = read_values(self.values)
        if "name" in values:
            raise Malformed("The name comes first, without `name=`.", "Try `add Zosia STR=18`.")
        side = self.side and str(characters.read_value("side", self.side)[1])
        if self.shelve and not (side or "side" in values):
            side = FOES
        return attrs.evolve(self, name=names.clean_name(self.name), values=values, side=side)

    @property
    def names_a_side(self) -> bool:
        return bool(self.side) or "side" in self.values


@record
class Copy(SetUp):
    kind = "copy"
    actor: Id
    name: str
    count: int | None = None
    shelve: bool = False

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, name=names.clean_name(self.name))


@record
class Set(SetUp):
    kind = "set"
    actors: tuple[Id, ...]
    values: Values = Factory(dict)
    side: str | None = None  # as typed; it is stored among the values
    refigure: bool = False

    def normalise(self, state: State) -> Self:
        values = self.values | ({"side": self.side} if self.side else {})
        if not values:
            raise Malformed("`set` needs at least one KEY=VALUE.", "Try `set Zosia load=30`.")
        return attrs.evolve(self, values=dict(characters.read_change(*pair) for pair in values.items()), side=None)


@record
class Remove(SetUp):
    kind = "remove"
    takes_the_dead = True
    actors: tuple[Id, ...] = ()
    side: str | None = None

    def normalise(self, state: State) -> Self:
        if not self.actors and not self.side:
            raise Malformed("`remove` needs names, or --side SIDE.", "Try `remove Goblin1-6`.")
        return attrs.evolve(self, side=self.side and match_side(state, self.side))


@record
class Levels(SetUp):
    kind = "levels"
    actors: tuple[Id, ...]
    ocv: int = 0
    dcv: int = 0
    weapon: str | None = None
    dc: int = 0

    def normalise(self, state: State) -> Self:
        not_negative(dc=self.dc)
        if self.weapon and self.dcv:
            raise Refused("Levels with one weapon go on its OCV or its damage.", "Give --dcv in a `levels` of its own.")
        if self.dc and not self.weapon:
            raise Refused("--dc adds to the damage of one weapon, and none is named.", "Add --with WEAPON.")
        return attrs.evolve(self, weapon=matching.match_weapon(state.anyone(self.actors[0]), self.weapon))


@record
class Skill(SetUp):
    kind = "skill"
    actors: tuple[Id, ...]
    skill: str
    roll: int

    def normalise(self, state: State) -> Self:
        skill = ":".join(part.strip() for part in names.clean_name(self.skill, "A skill").split(":"))
        return attrs.evolve(self, skill=skill)
