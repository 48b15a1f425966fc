"""Commands that define, ready and put away weapons, armour and Deadly Blows."""

from collections.abc import Iterator

import attrs

from ledger import names
from ledger.commands.gear import DefineArmour, DefineDeadlyBlow, DefineWeapon, Discard, Equip, OnItem, Reload, Unequip
from ledger.engine import items
from ledger.engine.deciders import decides
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.sheet import Armour
from ledger.model.state import Id
from ledger.model.vocabulary import Update
from ledger.rules import damage_classes, gear, locations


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


@decides(DefineWeapon)
def _define_weapon(scene: Scene, command: DefineWeapon) -> None:
    for who in command.actors:
        character = scene[who]
        if command.item.martial > character.sheet.martial:
            raise Refused(
                f"A slot cannot be larger than its Multipower: {command.item.name} has {command.item.martial} "
                f"Active Points, and {character.name}'s Martial Arts have {character.sheet.martial}.",
                f"`set {character.name} martial={command.item.martial}` enlarges it.",
            )
        old = next((weapon for weapon in character.weapons if _same(weapon.name, command.item.name)), None)
        _forget(scene, who, command.item.name)
        wielded = str(damage_classes.attack_dice(command.item, character.sheet.STR)[0])
        scene.emit(ev.WeaponDefined(who, command.item, old, wielded if wielded != command.item.damage else ""))


@decides(DefineArmour)
def _define_armour(scene: Scene, command: DefineArmour) -> None:
    ed, covered = (
        command.pd if command.ed is None else command.ed,
        locations.read_coverage(command.locations or "all"),
    )
    new = Armour(command.name, command.pd, ed, covered, command.hardened, command.innate, command.power, command.dcv)
    for who in command.actors:
        old = next((piece for piece in scene[who].armour if _same(piece.name, command.name)), None)
        _forget(scene, who, command.name)
        scene.emit(ev.ArmourDefined(who, new, old))


@decides(DefineDeadlyBlow)
def _define_deadly_blow(scene: Scene, command: DefineDeadlyBlow) -> None:
    for who in command.actors:
        weapon = command.item.weapon and items.find_weapon(scene[who], command.item.weapon).name
        old = next((blow for blow in scene[who].blows if _same(blow.weapon or "", weapon or "")), None)
        scene.set(
            who,
            blows_used=tuple(used for used in scene[who].blows_used if not _same(used[0], weapon or "")),
        )
        scene.emit(ev.DeadlyBlowDefined(who, attrs.evolve(command.item, weapon=weapon), old))


@decides(Equip)
def _equip(scene: Scene, command: Equip) -> None:
    for who, item in _each_item(scene, command):
        scene.set(who, unequipped=tuple(name for name in scene[who].unequipped if name != item))
        scene.emit(ev.Updated(who, Update.EQUIP, item))


@decides(Unequip)
def _unequip(scene: Scene, command: Unequip) -> None:
    for who, item in _each_item(scene, command):
        items.drop(scene, who, item)
        scene.emit(ev.Updated(who, Update.UNEQUIP, item))


@decides(Reload)
def _reload(scene: Scene, command: Reload) -> None:
    for who, item in _each_item(scene, command):
        weapon = gear.weapons(scene[who]).get(item)
        if weapon is None or weapon.ammo is None:
            raise Refused(f"{scene[who].name}'s {item} does not count ammunition.", "`weapon --ammo N` makes it.")
        left = gear.shots_left(scene[who], weapon)
        scene.set(who, fired=tuple(count for count in scene[who].fired if count[0] != item))
        scene.emit(ev.Updated(who, Update.RELOAD, f"{item}: {left} -> {weapon.ammo} shots"))


@decides(Discard)
def _discard(scene: Scene, command: Discard) -> None:
    for who in command.actors:
        was = scene[who]
        item = items.find_item(was, command.item, gear.items(was) + [skill for skill, _ in was.skills])
        _forget(scene, who, item)
        for event in (
            *(ev.WeaponDefined(who, None, old) for old in was.weapons if old.name == item),
            *(ev.ArmourDefined(who, None, old) for old in was.armour if old.name == item),
            *(ev.SkillSet(who, None, old) for old in was.skills if old[0] == item),
            *(ev.DeadlyBlowDefined(who, None, old) for old in was.blows if _same(old.weapon or "", item)),
        ):
            scene.emit(event)


def _each_item(scene: Scene, command: OnItem) -> Iterator[tuple[Id, str]]:
    return ((who, items.find_item(scene[who], command.item)) for who in command.actors)
