"""A roster: a row for each character, or for each band of the same."""

from cli.importers.reading import Reading
from cli.importers.roster_rows import read_row
from cli.importers.roster_table import Row, Table
from ledger import limits, names
from ledger.commands.enlist import Recruit
from ledger.commands.roster import numbered
from ledger.errors import HeroError, Malformed, Refused

_TOTALS = ("total", "totals", "grand total", "subtotal", "sum")


def read(table: Table, name: str | None = None) -> Reading:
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
            recruit = read_row(row.cells | ({"name": name} if name else {}))
            _require_new(recruit, row.line, unit, first_seen)
        except HeroError as error:
            raise type(error)(f"{source}, {unit} {row.line}: {error.message}", error.hint) from None
        if recruit.weapons and "killing" not in table.columns and not recruit.weapons[0].killing:
            guessed.append("There is no `killing` column, so weapons do normal damage.")
        if len(row.cells) == 1 < len(table.columns):
            guessed.append(f"{unit.title()} {row.line} has only a name: {recruit.name} is an ordinary person.")
        recruits.append(recruit)
    if not recruits:
        raise Malformed(f"{source} has a header and no characters.", "Put a row for each below the header.")
    return Reading(tuple(recruits), guessed=tuple(dict.fromkeys(guessed)), left_out=tuple(left_out))


def _why_skipped(row: Row, table: Table) -> str:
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
