"""Commands that define, ready and put away weapons, armour and Deadly Blows."""

from typing import Self

import attrs

from ledger import limits, names
from ledger.commands.base import Command, not_negative
from ledger.commands.injuries import read_mark
from ledger.engine import items
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.sheet import Armour, DeadlyBlow, Weapon
from ledger.model.state import Id, State
from ledger.rules import damage_classes, deadly_blow, gear, locations
from ledger.rules.dice import damage_dice


def _same(a: str, b: str) -> bool:
    return names.key(a) == names.key(b)


def _forget(scene: Scene, who: Id, item: str) -> None:
    """An item that is defined again, or discarded, leaves nothing behind."""
    character = scene[who]
    scene.set(
        who,
        unequipped=tuple(name for name in character.unequipped if not _same(name, item)),
        fired=tuple(count for count in character.fired if not _same(count[0], item)),
    )
    if _same(character.suppress_with or "", item):
        scene.set(who, suppress_with=None, suppress_shots=0)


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

    def decide(self, scene: Scene) -> None:
        for who in self.actors:
            character = scene[who]
            if self.item.martial > character.sheet.martial:
                raise Refused(
                    f"A slot cannot be larger than its Multipower: {self.item.name} has {self.item.martial} "
                    f"Active Points, and {character.name}'s Martial Arts have {character.sheet.martial}.",
                    f"`set {character.name} martial={self.item.martial}` enlarges it.",
                )
            old = next((weapon for weapon in character.weapons if _same(weapon.name, self.item.name)), None)
            _forget(scene, who, self.item.name)
            wielded = str(damage_classes.attack_dice(self.item, character.sheet.STR)[0])
            scene.emit(ev.WeaponDefined(who, self.item, old, wielded if wielded != self.item.damage else ""))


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

    def decide(self, scene: Scene) -> None:
        ed, covered = (
            self.pd if self.ed is None else self.ed,
            locations.read_coverage(self.locations or "all"),
        )
        new = Armour(self.name, self.pd, ed, covered, self.hardened, self.innate, self.power, self.dcv)
        for who in self.actors:
            old = next((piece for piece in scene[who].armour if _same(piece.name, self.name)), None)
            _forget(scene, who, self.name)
            scene.emit(ev.ArmourDefined(who, new, old))


@record
class DefineDeadlyBlow(Command):
    kind = "deadly-blow"
    actors: tuple[Id, ...]
    item: DeadlyBlow

    def normalise(self, state: State) -> Self:
        blow = self.item
        form, dice = (
            names.match(blow.form, deadly_blow.FORMS, "form of Deadly Blow"),
            damage_dice(blow.damage),
        )
        if dice.half or dice.flat or not dice.whole:
            raise Refused(f"A Deadly Blow adds whole dice, not {dice}.", "Give 1d6, 2d6 and so on.")
        if blow.end < 1:
            raise Refused("A Deadly Blow must cost END.", "Give --end 1 or more.")
        if form == "skill" and dice.whole > deadly_blow.SKILL_DICE:
            raise Refused("A Deadly Blow by skill adds at most 1d6.", "Give 1d6, or use the magic or anatomy form.")
        if form != "magic" and (blow.uses is not None or blow.versus):
            raise Refused(
                "Only a Deadly Blow by magic is limited by uses or species.", "Leave out --uses and --versus."
            )
        if blow.uses is not None:
            limits.within("--uses", blow.uses, 1)
        versus = tuple(names.key(names.clean_name(species, "A species")) for species in blow.versus)
        weapon = items.match_weapon(state.characters[self.actors[0]], blow.weapon)
        return attrs.evolve(self, item=attrs.evolve(blow, form=form, damage=str(dice), versus=versus, weapon=weapon))

    def decide(self, scene: Scene) -> None:
        for who in self.actors:
            weapon = self.item.weapon and items.find_weapon(scene[who], self.item.weapon).name
            old = next((blow for blow in scene[who].blows if _same(blow.weapon or "", weapon or "")), None)
            scene.set(
                who,
                blows_used=tuple(used for used in scene[who].blows_used if not _same(used[0], weapon or "")),
            )
            scene.emit(ev.DeadlyBlowDefined(who, attrs.evolve(self.item, weapon=weapon), old))


@record
class _OnItem(Command):
    actors: tuple[Id, ...]
    item: str

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, item=items.match_item(state.characters[self.actors[0]], self.item))

    def decide(self, scene: Scene) -> None:
        for who in self.actors:
            self.apply(scene, who, items.find_item(scene[who], self.item))

    def apply(self, scene: Scene, who: Id, item: str) -> None:
        raise NotImplementedError


@record
class Equip(_OnItem):
    kind = "equip"

    def apply(self, scene: Scene, who: Id, item: str) -> None:
        scene.set(who, unequipped=tuple(name for name in scene[who].unequipped if name != item))
        scene.emit(ev.Updated(who, self.kind, item))


@record
class Unequip(_OnItem):
    kind = "unequip"

    def apply(self, scene: Scene, who: Id, item: str) -> None:
        items.drop(scene, who, item)
        scene.emit(ev.Updated(who, self.kind, item))


@record
class Reload(_OnItem):
    kind = "reload"

    def apply(self, scene: Scene, who: Id, item: str) -> None:
        weapon = gear.weapons(scene[who]).get(item)
        if weapon is None or weapon.ammo is None:
            raise Refused(f"{scene[who].name}'s {item} does not count ammunition.", "`weapon --ammo N` makes it.")
        left = gear.shots_left(scene[who], weapon)
        scene.set(who, fired=tuple(count for count in scene[who].fired if count[0] != item))
        scene.emit(ev.Updated(who, self.kind, f"{item}: {left} -> {weapon.ammo} shots"))


@record
class Discard(_OnItem):
    """Take an item or a skill off the sheet for good."""

    kind = "discard"

    def normalise(self, state: State) -> Self:
        character = state.characters[self.actors[0]]
        known = gear.items(character) + [skill for skill, _ in character.skills]
        return attrs.evolve(self, item=names.match(self.item, known, f"item or skill of {character.name}'s"))

    def decide(self, scene: Scene) -> None:
        for who in self.actors:
            was = scene[who]
            item = items.find_item(was, self.item, gear.items(was) + [skill for skill, _ in was.skills])
            _forget(scene, who, item)
            for event in (
                *(ev.WeaponDefined(who, None, old) for old in was.weapons if old.name == item),
                *(ev.ArmourDefined(who, None, old) for old in was.armour if old.name == item),
                *(ev.SkillSet(who, None, old) for old in was.skills if old[0] == item),
                *(ev.DeadlyBlowDefined(who, None, old) for old in was.blows if _same(old.weapon or "", item)),
            ):
                scene.emit(event)
