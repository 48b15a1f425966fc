"""What the cells of one roster row mean."""

import re
import unicodedata

from ledger import limits, names, numbers
from ledger.commands.enlist import Recruit
from ledger.errors import Malformed
from ledger.model.sheet import Armour, Weapon
from ledger.rules import characters
from ledger.rules.dice import damage_dice

_YES = ("yes", "y", "true", "t", "1", "x", "✓", "✔", "k", "killing")
_NO = ("no", "n", "false", "f", "0", "normal")
_WORDS = ("name", "side", "species")


def read_row(cells: dict[str, str]) -> Recruit:
    """`cells` has only those that are filled in, by column."""
    if "name" not in cells:
        raise Malformed("the row has no name.", "Fill in its `name`, or delete the row.")
    values = dict(
        characters.read_value(key, cell if key in _WORDS else _number(cell, key))
        for key, cell in cells.items()
        if key in characters.KEYS
    )
    name = str(values.pop("name"))
    for key, value in _figured(name, values).items():
        limits.within(f"The figured {key}", value, 1 if key == "STUN" else 0)
    count = limits.within("count", numbers.whole(_number(cells.get("count", "1"), "count"), "count"), 1, limits.COUNT)
    weapons = _weapon(cells)
    armour = _armour(cells["armour"], weapons) if "armour" in cells else ()
    return Recruit(name, values, count if count > 1 else None, weapons, armour)


def _figured(name: str, values: dict[str, str | int]) -> dict[str, int]:
    sheet = characters.figure(name, values)
    return {"END": sheet.END, "STUN": sheet.STUN}


def _number(cell: str, column: str) -> str:
    """With a decimal point for a decimal comma, and no space after a sign or before a unit."""
    text = re.sub(r"^([+-]) | (?=[^0-9]+$)", r"\1", numbers.plain_signs(unicodedata.normalize("NFKC", cell)))
    grouped = re.fullmatch(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}[^0-9]*", text)
    if grouped and (grouped[1] == "," or column != "load"):
        raise Malformed(
            f"{column} '{cell}' could have thousands or decimals.",
            "Write it with no thousands separator and at most two decimals.",
        )
    return re.sub(r"^([+-]?[0-9]*),([0-9]+[^0-9,.]*)$", r"\1.\2", text)


def _weapon(cells: dict[str, str]) -> tuple[Weapon, ...]:
    if "damage" not in cells:
        if names.key(cells.get("weapon", "none")) in ("none", "fist", "fists", "unarmed"):
            return ()
        raise Malformed(f"the weapon '{cells['weapon']}' has no damage.", "Give its dice under `damage`, like 1d6+1.")
    marked = re.fullmatch(r"(.*[0-9]) ?(k|killing|hka|n|normal)", cells["damage"].lower())
    said = [marked[2] not in _NO] if marked else []
    if "killing" in cells:
        said.append(_yes(cells["killing"]))
    if len(set(said)) > 1:
        raise Malformed(
            f"damage '{cells['damage']}' and killing '{cells['killing']}' disagree.", "Give only the dice as damage."
        )
    dice = damage_dice(marked[1] if marked else cells["damage"])
    least = limits.within("str-min", numbers.whole(_number(cells.get("str-min", "0"), "str-min"), "str-min"), 0)
    name = names.clean_name(cells.get("weapon", "weapon"), "A weapon")
    return (Weapon(name, str(dice), killing=any(said), str_min=least),)


def _yes(cell: str) -> bool:
    word = re.sub(r"[.,]0+$", "", cell.lower())
    if word not in _YES + _NO:
        raise Malformed(f"killing must be yes or no, not '{cell}'.", "Write yes, or leave it empty for normal damage.")
    return word in _YES


def _armour(cell: str, weapons: tuple[Weapon, ...]) -> tuple[Armour, ...]:
    """`3`, `3/2` for PD and ED, or either after a name."""
    if cell.lower() in ("none", "no"):
        return ()
    found = re.fullmatch(r"(?:([^\W\d_][^0-9]*?)[ :(]+)?\+?([0-9]{1,9})(?:[.,]0{1,2})?(?: ?/ ?([0-9]{1,9}))?\)?", cell)
    if not found:
        raise Malformed(
            f"armour must be a whole number, not '{cell}'.", "Write it like 3, or 3/2 for PD and ED, or leather 3."
        )
    pd, ed = numbers.whole(found[2], "armour"), numbers.whole(found[3] or found[2], "armour")
    name = names.clean_name(found[1] or "armour", "Armour")
    if any(names.key(weapon.name) == names.key(name) for weapon in weapons):
        raise Malformed(f"the weapon and the armour are both called '{name}'.", "Rename one of them.")
    return (Armour(name, pd, ed),) if pd or ed else ()
