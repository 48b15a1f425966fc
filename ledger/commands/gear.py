"""Commands that define, ready and put away weapons, armour and Deadly Blows."""

from typing import Self

import attrs

from ledger import limits, names
from ledger.commands import matching
from ledger.commands.base import SetUp, not_negative
from ledger.commands.weapons import read_power, read_weapon
from ledger.errors import Refused
from ledger.model.frozen import record
from ledger.model.sheet import DeadlyBlow, Reserve, Weapon
from ledger.model.state import Id, State
from ledger.model.vocabulary import DeadlyForm
from ledger.rules import deadly_blow, gear, locations
from ledger.rules.dice import damage_dice


@record
class DefineWeapon(SetUp):
    kind = "weapon"
    actors: tuple[Id, ...]
    item: Weapon
    keep: bool = False  # the shots fired, and whether it is put away

    def normalise(self, state: State) -> Self:
        if self.item.is_power or self.item.fade:
            raise Refused(f"{self.item.name} is a power, and not a weapon.", "`power` defines it.")
        return attrs.evolve(self, item=read_weapon(self.item))


@record
class DefinePower(DefineWeapon):
    kind = "power"

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, item=read_power(self.item))


@record
class DefineReserve(SetUp):
    kind = "reserve"
    actors: tuple[Id, ...]
    item: Reserve
    keep: bool = False  # the END drawn

    def normalise(self, state: State) -> Self:
        limits.within("A reserve's END", self.item.end, 1)
        not_negative(REC=self.item.rec)
        return attrs.evolve(self, item=attrs.evolve(self.item, name=names.clean_name(self.item.name, "A reserve")))


@record
class DefineArmour(SetUp):
    kind = "armour"
    actors: tuple[Id, ...]
    name: str
    pd: int
    ed: int | None = None
    locations: str | None = None
    hardened: int = 0
    innate: bool = False
    power: str | None = None
    dcv: int = 0
    keep: bool = False  # whether it is taken off

    def normalise(self, state: State) -> Self:
        not_negative(PD=self.pd, ED=self.ed, hardened=self.hardened)
        covered = self.locations and locations.show_coverage(locations.read_coverage(self.locations))
        power = self.power and names.clean_name(self.power, "A power")
        return attrs.evolve(self, name=names.clean_name(self.name, "An item"), locations=covered, power=power)


@record
class DefineDeadlyBlow(SetUp):
    kind = "deadly-blow"
    actors: tuple[Id, ...]
    item: DeadlyBlow

    def normalise(self, state: State) -> Self:
        blow = self.item
        form, dice = (
            names.match(blow.form, DeadlyForm, "form of Deadly Blow"),
            damage_dice(blow.damage),
        )
        deadly_blow.require_legal(blow, form, dice)
        if blow.uses is not None:
            limits.within("--uses", blow.uses, 1)
        versus = tuple(names.key(names.clean_name(species, "A species")) for species in blow.versus)
        weapon = matching.match_weapon(state.anyone(self.actors[0]), blow.weapon)
        return attrs.evolve(self, item=attrs.evolve(blow, form=form, damage=str(dice), versus=versus, weapon=weapon))


@record
class OnItem(SetUp):
    actors: tuple[Id, ...]
    item: str

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, item=matching.match_item(state.anyone(self.actors[0]), self.item))


@record
class Equip(OnItem):
    kind = "equip"
    default: bool = False


@record
class Unequip(OnItem):
    kind = "unequip"


@record
class Reload(OnItem):
    kind = "reload"


@record
class Discard(OnItem):
    """Take an item, a skill, a reserve or a kind of trait off the sheet for good."""

    kind = "discard"
    nth: int | None = None  # only this one of a kind of trait, counting from 1

    def normalise(self, state: State) -> Self:
        character = state.anyone(self.actors[0])
        known = gear.belongings(character)
        return attrs.evolve(self, item=names.match(self.item, known, f"item or skill of {character.name}'s"))
