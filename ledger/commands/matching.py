"""Finding which of a character's things a typed name means."""

from ledger import names
from ledger.model.state import Character
from ledger.rules import gear


def match_weapon(character: Character, typed: str | None) -> str | None:
    if typed is None:
        return None
    return names.match(typed, gear.weapons(character), f"weapon of {character.name}'s")


def match_item(character: Character, typed: str) -> str:
    return names.match(typed, gear.items(character), f"item of {character.name}'s", "`weapon` or `armour` defines one.")
