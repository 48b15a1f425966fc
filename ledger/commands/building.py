"""Building a command from plain Python values, for programs."""

from collections.abc import Mapping
from typing import Any

import attrs
import msgspec

from ledger import names
from ledger.commands import SUBJECT_OF, command_class
from ledger.commands.base import Command
from ledger.errors import Malformed


def build(kind: str, fields: Mapping[str, Any]) -> Command:
    if kind not in SUBJECT_OF:
        raise Malformed(f"There is no command called '{kind}'.", names.suggest(kind, SUBJECT_OF))
    cls = command_class(kind)
    types = {field.name: field.type for field in attrs.fields(cls)}
    for name in fields.keys() - types.keys():
        raise Malformed(f"`{kind}` has no field '{name}'.", names.suggest(name, types))
    # Distances and amounts are stored as they were typed, so a number will do for them.
    as_text = {
        name for name, value in fields.items() if isinstance(value, int | float) and types[name] in (str, str | None)
    }
    try:
        return msgspec.convert({name: str(value) if name in as_text else value for name, value in fields.items()}, cls)
    except msgspec.ValidationError as error:
        raise Malformed(f"`{kind}` cannot be built: {error}.", f"Its fields are {', '.join(types)}.") from None
