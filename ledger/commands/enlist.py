"""`add --file`: whole sheets from outside, stored whole and played as the commands that they amount to."""

from typing import Self

import attrs
from attrs import Factory

from ledger import limits, names
from ledger.commands import roster
from ledger.commands.base import Command
from ledger.model.frozen import record
from ledger.model.sheet import Armour, Reserve, Trait, Weapon
from ledger.model.state import State, Terms


@record
class Recruit:
    """`values` has the keys of `add`, with `side`; those left out are figured."""

    name: str
    values: roster.Values = Factory(dict)
    count: int | None = None
    weapons: tuple[Weapon, ...] = ()
    armour: tuple[Armour, ...] = ()
    skills: Terms = ()
    unequipped: tuple[str, ...] = ()
    traits: tuple[Trait, ...] = ()
    reserves: tuple[Reserve, ...] = ()
    item_ocv: Terms = ()
    item_dc: Terms = ()


@record
class Former:
    """What a file brought these characters the last time. They go by their present names."""

    names: tuple[str, ...]
    recruit: Recruit


@record
class Enlist(Command):
    """An update with `former` takes only what has changed in the file since. Without, it replaces the whole sheet."""

    kind = "enlist"
    recruits: tuple[Recruit, ...]
    update: bool = False
    source: str = ""  # the files' names
    shelve: bool = False
    former: tuple[Former, ...] | None = None

    def normalise(self, state: State) -> Self:
        limits.within("The number of characters", len(self.recruits), 1, limits.ROSTER)
        recruits = tuple(
            attrs.evolve(each, name=names.clean_name(each.name), values=roster.read_values(each.values))
            for each in self.recruits
        )
        return attrs.evolve(self, recruits=recruits)
