"""Commands that define, ready and put away weapons, armour and Deadly Blows."""

from typing import Self

import attrs

from ledger import limits, names
from ledger.commands import matching
from ledger.commands.base import Command, not_negative
from ledger.commands.injuries import read_mark
from ledger.errors import Refused
from ledger.model.frozen import record
from ledger.model.sheet import DeadlyBlow, Weapon
from ledger.model.state import Id, State
from ledger.model.vocabulary import DeadlyForm
from ledger.rules import deadly_blow, gear, locations
from ledger.rules.dice import damage_dice


@record
class DefineWeapon(Command):
    kind = "weapon"
    actors: tuple[Id, ...]
    item: Weapon

    def normalise(self, state: State) -> Self:
        item = self.item
        not_negative(str_min=item.str_min, end=item.end, piercing=item.piercing, ammo=item.ammo, martial=item.martial)
        limits.within("--autofire", item.autofire, 0, limits.SHOTS)
        if item.hand and (item.killing or item.ranged or item.no_str or item.mental):
            raise Refused(
                "A --hand weapon adds normal dice to the fist.",
                "Leave out --hand for one that is killing, ranged or mental, or that adds no STR.",
            )
        name, damage = names.clean_name(item.name, "An item"), str(damage_dice(item.damage))
        item = attrs.evolve(item, name=name, damage=damage, inflicts=item.inflicts and read_mark(item.inflicts))
        return attrs.evolve(self, item=item)


@record
class DefineArmour(Command):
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

    def normalise(self, state: State) -> Self:
        not_negative(PD=self.pd, ED=self.ed, hardened=self.hardened)
        covered = self.locations and locations.show_coverage(locations.read_coverage(self.locations))
        power = self.power and names.clean_name(self.power, "A power")
        return attrs.evolve(self, name=names.clean_name(self.name, "An item"), locations=covered, power=power)


@record
class DefineDeadlyBlow(Command):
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
        weapon = matching.match_weapon(state.characters[self.actors[0]], blow.weapon)
        return attrs.evolve(self, item=attrs.evolve(blow, form=form, damage=str(dice), versus=versus, weapon=weapon))


@record
class OnItem(Command):
    actors: tuple[Id, ...]
    item: str

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, item=matching.match_item(state.characters[self.actors[0]], self.item))


@record
class Equip(OnItem):
    kind = "equip"


@record
class Unequip(OnItem):
    kind = "unequip"


@record
class Reload(OnItem):
    kind = "reload"


@record
class Discard(OnItem):
    """Take an item or a skill off the sheet for good."""

    kind = "discard"

    def normalise(self, state: State) -> Self:
        character = state.characters[self.actors[0]]
        known = gear.items(character) + [skill for skill, _ in character.skills]
        return attrs.evolve(self, item=names.match(self.item, known, f"item or skill of {character.name}'s"))
