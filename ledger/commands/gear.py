"""Commands that define, ready and put away weapons, armour and Deadly Blows."""

from collections.abc import Iterator
from typing import Self

import attrs

from ledger import limits, names
from ledger.commands.weapons import in_units, read_power, read_weapon
from ledger.engine import finding, items, vitals
from ledger.engine.command import SetUp, decides, not_negative
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.sheet import Armour, DeadlyBlow, Reserve, Weapon
from ledger.model.state import Character, Id, Rules, State
from ledger.model.vocabulary import DeadlyForm, Update
from ledger.rules import characters, damage_classes, deadly_blow, gear, locations, powers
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

    def in_units(self, rules: Rules) -> Self:
        return attrs.evolve(self, item=in_units(self.item, rules)) if rules.metric else self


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
    impenetrable: bool = False
    activation: int | None = None

    def normalise(self, state: State) -> Self:
        not_negative(PD=self.pd, ED=self.ed, hardened=self.hardened)
        if self.activation is not None:
            limits.within("--activation", self.activation, 3, 18)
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
        form = names.match(blow.form, DeadlyForm, "form of Deadly Blow")
        dice = damage_dice(blow.damage)
        deadly_blow.require_legal(blow, form, dice)
        if blow.uses is not None:
            limits.within("--uses", blow.uses, 1)
        versus = tuple(names.key(names.clean_name(species, "A species")) for species in blow.versus)
        weapon = finding.match_weapon(state.anyone(self.actors[0]), blow.weapon)
        return attrs.evolve(self, item=attrs.evolve(blow, form=form, damage=str(dice), versus=versus, weapon=weapon))


@record
class OnItem(SetUp):
    actors: tuple[Id, ...]
    item: str

    def normalise(self, state: State) -> Self:
        return attrs.evolve(self, item=finding.match_item(state.anyone(self.actors[0]), self.item))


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


def _same(a: str, b: str) -> bool:
    return names.key(a) == names.key(b)


def _forget(scene: Scene, who: Id, item: str) -> None:
    """An item that is defined again, or discarded, leaves nothing behind."""
    character = scene[who]
    scene.set(
        who,
        unequipped=tuple(name for name in character.unequipped if not _same(name, item)),
        fired=tuple(count for count in character.fired if not _same(count[0], item)),
        reloads=gear.with_count(character.reloads, item, 0),
    )
    if _same(character.suppress_with or "", item):
        scene.set(who, suppress_with=None, suppress_shots=0)


@decides(DefinePower)
@decides(DefineWeapon)
def _define_weapon(scene: Scene, command: DefineWeapon) -> None:
    powers.require_key(command.item.characteristic, scene.rules)
    for who in command.actors:
        character = scene[who]
        if scene.rules.martial_pool and command.item.martial > character.sheet.martial:
            raise Refused(
                f"A slot cannot be larger than its Multipower: {command.item.name} has {command.item.martial} "
                f"Active Points, and {character.name}'s Martial Arts have {character.sheet.martial}.",
                f"`set {character.name} martial={command.item.martial}` enlarges it.",
            )
        old = next((weapon for weapon in character.weapons if _same(weapon.name, command.item.name)), None)
        new = _with_its_sources(scene, character, command.item)
        if not (command.keep and old and old.name == new.name):
            _forget(scene, who, new.name)
        wielded = str(damage_classes.attack_dice(new, character.sheet.STR, scene.rules)[0])
        scene.emit(ev.WeaponDefined(who, new, old, wielded if wielded != new.damage else ""))


def _with_its_sources(scene: Scene, owner: Character, item: Weapon) -> Weapon:
    """The item, with its reserve, its ammunition's source and its follow-up spelt as the owner has them."""
    if item.then:
        others = (each.name for each in owner.weapons if not (each.is_sustained or _same(each.name, item.name)))
        what, hint = f"other weapon or power of {owner.name}'s", "Define the follow-up first."
        item = attrs.evolve(item, then=names.match(item.then, others, what, hint))
    if item.requires and names.key(item.requires) not in map(names.key, characters.rolls(owner)):
        scene.warn(f"{owner.name} has no {item.requires} yet: `skill {owner.name} {item.requires} 11` gives it.")
    if item.reserve:
        hint = f"`reserve {owner.name} {item.reserve} END REC` defines it."
        reserves = (reserve.name for reserve in owner.reserves)
        item = attrs.evolve(item, reserve=names.match(item.reserve, reserves, f"reserve of {owner.name}'s", hint))
    if item.ammo_from:
        loaded = (each.name for each in owner.weapons if each.ammo is not None and not _same(each.name, item.name))
        what, hint = f"other item of {owner.name}'s with ammunition", "Define that first, with --ammo N."
        item = attrs.evolve(item, ammo_from=names.match(item.ammo_from, loaded, what, hint))
    return item


@decides(DefineReserve)
def _define_reserve(scene: Scene, command: DefineReserve) -> None:
    for who in command.actors:
        old = next((each for each in scene[who].reserves if _same(each.name, command.item.name)), None)
        drawn = (gear.lookup(scene[who].drawn, command.item.name) or 0) if command.keep else 0
        scene.set(who, drawn=gear.with_count(scene[who].drawn, command.item.name, min(drawn, command.item.end)))
        scene.emit(ev.ReserveDefined(who, command.item, old))


@decides(DefineArmour)
def _define_armour(scene: Scene, command: DefineArmour) -> None:
    ed = command.pd if command.ed is None else command.ed
    covered = locations.read_coverage(command.locations or "all")
    new = Armour(command.name, command.pd, ed, covered, command.hardened, command.innate, command.power, command.dcv)
    new = attrs.evolve(new, impenetrable=command.impenetrable, activation=command.activation)
    for who in command.actors:
        old = next((piece for piece in scene[who].armour if _same(piece.name, command.name)), None)
        if not (command.keep and old and old.name == new.name):
            _forget(scene, who, command.name)
        scene.emit(ev.ArmourDefined(who, new, old))


@decides(DefineDeadlyBlow)
def _define_deadly_blow(scene: Scene, command: DefineDeadlyBlow) -> None:
    for who in command.actors:
        weapon = command.item.weapon and items.find_weapon(scene[who], command.item.weapon).name
        old = next((blow for blow in scene[who].blows if _same(blow.weapon or "", weapon or "")), None)
        scene.set(who, blows_used=tuple(used for used in scene[who].blows_used if not _same(used[0], weapon or "")))
        scene.emit(ev.DeadlyBlowDefined(who, attrs.evolve(command.item, weapon=weapon), old))


@decides(Equip)
def _equip(scene: Scene, command: Equip) -> None:
    for who, item in _each_item(scene, command):
        scene.set(who, unequipped=tuple(name for name in scene[who].unequipped if name != item))
        if command.default:
            if not any(weapon.name == item and not weapon.is_power for weapon in scene[who].weapons):
                raise Refused(f"The {item} is not a weapon, so it cannot be the default one.", "Leave out --default.")
            if names.key(item) in gear.follow_ups(scene[who]):
                raise Refused(f"The {item} is a follow-up, so it cannot be the default weapon.", "Leave out --default.")
            scene.set(who, preferred=item)
        scene.emit(ev.Updated(who, Update.EQUIP, f"{item}, now the default weapon," if command.default else item))


@decides(Unequip)
def _unequip(scene: Scene, command: Unequip) -> None:
    for who, item in _each_item(scene, command):
        items.drop(scene, who, item)
        scene.emit(ev.Updated(who, Update.UNEQUIP, item))


@decides(Reload)
def _reload(scene: Scene, command: Reload) -> None:
    for who, item in _each_item(scene, command):
        owner, named = scene[who], gear.weapons(scene[who]).get(item)
        weapon = named and gear.magazine(owner, named)
        if weapon is None or weapon.ammo is None:
            raise Refused(f"{scene[who].name}'s {item} does not count ammunition.", "`weapon --ammo N` makes it.")
        if gear.reloads_left(owner, weapon) == 0:
            scene.waivable(
                f"{owner.name}'s {weapon.name} has no clips left.", "A night's rest, 8 hours, brings them back"
            )
        if weapon.clips:
            used = (gear.lookup(owner.reloads, weapon.name) or 0) + 1
            scene.set(who, reloads=gear.with_count(owner.reloads, weapon.name, used))
        scene.set(who, fired=tuple(count for count in owner.fired if count[0] != weapon.name))
        detail = f"{weapon.name}: {gear.shots_left(owner, weapon)} -> {weapon.ammo} shots"
        if weapon.clips:
            detail += f", and {gear.reloads_left(scene[who], weapon)} more to load"
        scene.emit(ev.Updated(who, Update.RELOAD, detail))


@decides(Discard)
def _discard(scene: Scene, command: Discard) -> None:
    for who in command.actors:
        was = scene[who]
        item = items.find_item(was, command.item, gear.belongings(was))
        if command.nth is not None:
            _discard_one_trait(scene, who, item, command.nth)
            continue
        _forget(scene, who, item)
        if any(each.is_sustained and each.name == item for each in was.weapons):
            scene.set(who, sustained=tuple(each for each in was.sustained if not _same(each[0], item)))
        scene.set(
            who, **{field: gear.with_count(getattr(was, field), item, 0) for field in ("item_ocv", "item_dc", "drawn")}
        )
        for event in (
            *(ev.WeaponDefined(who, None, old) for old in was.weapons if old.name == item),
            *(ev.ArmourDefined(who, None, old) for old in was.armour if old.name == item),
            *(ev.SkillSet(who, None, old) for old in was.skills if old[0] == item),
            *(ev.DeadlyBlowDefined(who, None, old) for old in was.blows if _same(old.weapon or "", item)),
            *(ev.ReserveDefined(who, None, old) for old in was.reserves if old.name == item),
            *(ev.TraitSet(who, None, old) for old in was.traits if old.kind == item),
        ):
            scene.emit(event)
        if scene[who].traits != was.traits:
            vitals.follow_the_sheet(scene, who)
        for weapon in scene[who].weapons:
            if item in (weapon.reserve, weapon.ammo_from, weapon.then):
                scene.warn(f"{was.name}'s {weapon.name} draws on the {item}, and cannot be used without it.")


def _discard_one_trait(scene: Scene, who: Id, kind: str, nth: int) -> None:
    alike = [trait for trait in scene[who].traits if trait.kind == kind]
    if not alike:
        raise Refused(f"--nth picks one of several traits, and the {kind} is not a trait.", "Leave it out.")
    scene.emit(ev.TraitSet(who, None, alike[limits.within("--nth", nth, 1, len(alike)) - 1]))
    vitals.follow_the_sheet(scene, who)


def _each_item(scene: Scene, command: OnItem) -> Iterator[tuple[Id, str]]:
    return ((who, items.find_item(scene[who], command.item)) for who in command.actors)
