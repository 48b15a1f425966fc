"""What a character has to hand."""

from ledger.model.sheet import Weapon
from ledger.model.state import Character
from ledger.names import key
from ledger.rules.damage_classes import FIST


def weapons(character: Character) -> dict[str, Weapon]:
    """Every attack by name, the fist included."""
    own = {weapon.name: weapon for weapon in character.weapons}
    return own if FIST.name in map(key, own) else own | {FIST.name: FIST}


def items(character: Character) -> list[str]:
    """The names of all that can be equipped."""
    return [weapon.name for weapon in character.weapons] + [piece.name for piece in character.armour]


def equipped(character: Character) -> list[Weapon]:
    return [weapon for weapon in character.weapons if weapon.name not in character.unequipped]


def default_weapon(character: Character) -> Weapon:
    return next(iter(equipped(character)), FIST)


def can_be_dropped(weapon: Weapon) -> bool:
    """Martial arts and powers of the mind cannot be knocked from a hand."""
    return not (weapon.martial or weapon.mental or key(weapon.name) == FIST.name)


def shots_left(character: Character, weapon: Weapon) -> int | None:
    return None if weapon.ammo is None else max(0, weapon.ammo - dict(character.fired).get(weapon.name, 0))


def skill_roll(character: Character, skill: str) -> int | None:
    return next((roll for name, roll in character.skills if key(name) == key(skill)), None)


def reaches_afar(weapon: Weapon) -> bool:
    """A mental attack counts as ranged, whether or not it was declared so."""
    return weapon.ranged or weapon.mental
