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


def match_sustained(character: Character, typed: str) -> str:
    """A power that they sustain, or else the word itself, for the rules to refuse."""
    found = names.candidates(typed, dict(character.sustained))
    return found[0] if len(found) == 1 else names.clean_name(typed, "A power")
