"""Turn the rows of a roster into characters. A row is one character, or several identical ones."""

import re
import unicodedata

from cli.importers.reading import Reading
from cli.importers.spreadsheet import TEXT_COLUMNS, RosterRow, RosterTable
from ledger import limits, names, numbers
from ledger.commands.recruits import Recruit
from ledger.commands.roster import numbered
from ledger.errors import HeroError, Malformed, Refused
from ledger.model.sheet import Armour, Weapon
from ledger.model.state import Rules
from ledger.rules import characters
from ledger.rules.dice import damage_dice

_TOTALS = ("total", "totals", "grand total", "subtotal", "sum")
_YES = ("yes", "y", "true", "t", "1", "x", "✓", "✔", "k", "killing")
_NO = ("no", "n", "false", "f", "0", "normal")


def read(table: RosterTable, name: str | None = None) -> Reading:
    source, unit = table.source, table.unit
    recruits: list[Recruit] = []
    guessed: list[str] = []
    left_out = list(table.left_out)
    first_seen: dict[str, int] = {}
    for row in table.rows:
        if why := _why_skipped(row, table):
            left_out.append(f"{unit.title()} {row.line}, {why}.")
            continue
        if name is not None and recruits:
            raise Refused(
                f"{source} has several characters, so --name cannot rename them.",
                "Leave out --name, and change the names in the file.",
            )
        try:
            recruit = _read_row(row.cells | ({"name": name} if name else {}))
            _require_new(recruit, row.line, unit, first_seen)
        except HeroError as error:
            raise type(error)(f"{source}, {unit} {row.line}: {error.message}", error.hint) from None
        if recruit.weapons and "killing" not in table.columns and not recruit.weapons[0].killing:
            guessed.append("There is no `killing` column, so damage with no K after it is normal.")
        if len(row.cells) == 1 < len(table.columns):
            guessed.append(f"{unit.title()} {row.line} has only a name: {recruit.name} is an ordinary person.")
        recruits.append(recruit)
    if not recruits:
        raise Malformed(f"{source} has a header and no characters.", "Put a row for each below the header.")
    return Reading(tuple(recruits), guessed=tuple(dict.fromkeys(guessed)), left_out=tuple(left_out))


def _why_skipped(row: RosterRow, table: RosterTable) -> str:
    name = row.cells.get("name", "")
    if row.cells.get("count") == "0":
        return f"{name[: limits.NAME] or 'a row'}, whose count is 0"
    if names.key(name).rstrip(":") in _TOTALS and len(table.rows) > 1:
        return "a row of totals"
    return ""


def _require_new(recruit: Recruit, line: int, unit: str, first_seen: dict[str, int]) -> None:
    for name in numbered(recruit.name, recruit.count):
        if first_seen.setdefault(names.key(names.clean_name(name)), line) != line:
            raise Refused(
                f"{name} is also on {unit} {first_seen[names.key(name)]}.",
                "Give each row its own name, or use one row with a `count`.",
            )
    limits.within("The number of characters", len(first_seen), 1, limits.ROSTER)


def _read_row(cells: dict[str, str]) -> Recruit:
    """`cells` maps each column to its text, and leaves out empty cells."""
    if "name" not in cells:
        raise Malformed("the row has no name.", "Fill in its `name`, or delete the row.")
    values = dict(
        characters.read_value(key, cell if key in TEXT_COLUMNS else _number(cell, key))
        for key, cell in cells.items()
        if key in characters.TYPED_KEYS
    )
    name = str(values.pop("name"))
    for key, value in _figured(name, values).items():
        limits.within(f"The figured {key}", value, 1 if key == "STUN" else 0)
    count = limits.within("count", numbers.whole(_number(cells.get("count", "1"), "count"), "count"), 1, limits.COUNT)
    weapons = _weapon(cells)
    armour = _armour(cells["armour"], weapons) if "armour" in cells else ()
    return Recruit(name, values, count if count > 1 else None, weapons, armour)


def _figured(name: str, values: dict[str, str | int]) -> dict[str, int]:
    sheet = characters.figure(name, values, Rules())
    return {"END": sheet.END, "STUN": sheet.STUN}


def _number(cell: str, column: str) -> str:
    """Turn a decimal comma into a point, and remove any space after a sign or before a unit."""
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
    """Read `3`, or `3/2` for PD and ED. A name may come first, as in `leather 3`."""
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
