"""Finding a character's weapons and armour, and firing them."""

from ledger import names
from ledger.engine.scene import Scene
from ledger.errors import Missing, Refused
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Id
from ledger.rules import gear


def find_item(character: Character, name: str, among: list[str] | None = None) -> str:
    """An item that a stored command names, as it is spelled now."""
    known = gear.items(character) if among is None else among
    for item in known:
        if names.key(item) == names.key(name):
            return item
    raise Missing(f"{character.name} has no {name}.", names.suggest(name, known), character.id)


def find_weapon(character: Character, name: str) -> Weapon:
    weapons = gear.weapons(character)
    return weapons[find_item(character, name, list(weapons))]


def require_equipped(scene: Scene, who: Id, item: str) -> None:
    name = scene[who].name
    if item in scene[who].unequipped:
        scene.waivable(f"{name}'s {item} is not equipped.", f"`equip {name} {item}` readies it")


def check_burst(weapon: Weapon, shots: int) -> None:
    if shots > max(1, weapon.autofire):
        most = f"at most {weapon.autofire} shots" if weapon.autofire > 1 else "one shot"
        raise Refused(f"The {weapon.name} fires {most} at a time, not {shots}.", "`weapon --autofire N` sets that.")


def fire(scene: Scene, who: Id, weapon: Weapon, shots: int) -> None:
    """Use up ammunition, if the weapon counts it."""
    character = scene[who]
    left = gear.shots_left(character, weapon)
    if left is None:
        return
    if shots > left:
        held = f"has only {left} of the {shots} shots needed" if left else "is empty"
        scene.waivable(f"{character.name}'s {weapon.name} {held}.", f"`reload {character.name} {weapon.name}` fills it")
    fired = dict(character.fired)
    scene.set(who, fired=tuple((fired | {weapon.name: fired.get(weapon.name, 0) + min(shots, left)}).items()))


def drop(scene: Scene, who: Id, item: str) -> None:
    scene.set(who, unequipped=tuple(sorted({*scene[who].unequipped, item})))
