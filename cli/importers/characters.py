"""Read characters from a file of any kind. The workbook and HERO Designer readers are imported only if needed."""

from pathlib import Path

from cli.importers import roster, spreadsheet
from cli.importers.reading import Reading, decode, read_bytes
from ledger import names
from ledger.errors import Malformed, Refused
from ledger.model.state import Rules

_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"


def read_characters(path: Path, rules: Rules, name: str | None = None) -> Reading:
    """A HERO Designer character or a roster, for a campaign with these rules. `name` renames its one character."""
    name = None if name is None else names.clean_name(name)
    try:
        return _read(path, rules, name)
    except Malformed as error:  # the fault is in the file, not in how the command was typed
        raise Refused(error.message, error.hint) from None


def _read(path: Path, rules: Rules, name: str | None) -> Reading:
    source = names.printable(str(path))
    data = read_bytes(path)
    if data.startswith(_ZIP):
        from cli.importers import workbook

        return roster.read(workbook.read_xlsx(data, source), name)
    if data.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise Refused(
            f"{source} is a workbook in the old .xls form, or has a password.",
            "Save it as .xlsx with no password, or as CSV, and name that file.",
        )
    content, notes = decode(data, source)
    if not content.strip():
        raise Malformed(f"{source} is empty.", "Name a HERO Designer .hdc file or a roster.")
    if content.lstrip().startswith("<") or path.suffix.lower() == ".hdc":
        from cli.importers import hdc

        reading = hdc.read(content, source, name, rules)
    else:
        reading = roster.read(spreadsheet.read_csv(content, source), name)
    return reading._replace(notes=(*notes, *reading.notes))
