"""Building a command from plain Python values, for programs."""

from collections.abc import Mapping
from typing import Any, get_args

import attrs
import msgspec

from ledger import names
from ledger.commands import SUBJECT_OF, command_class
from ledger.engine.command import Command
from ledger.engine.typed_dice import Die, read_dice
from ledger.errors import Malformed
from ledger.model.vocabulary import PURPOSES


def build(kind: str, fields: Mapping[str, Any]) -> Command:
    if kind not in SUBJECT_OF:
        raise Malformed(f"There is no command called '{kind}'.", names.suggest(kind, SUBJECT_OF))
    cls = command_class(kind)
    types = {field.name: field.type for field in attrs.fields(cls)}
    _require_known(kind, cls, fields)
    # Distances and amounts are stored as they were typed, so a number will do for them.
    as_text = {
        name for name, value in fields.items() if isinstance(value, int | float) and types[name] in (str, str | None)
    }
    try:
        return msgspec.convert({name: str(value) if name in as_text else value for name, value in fields.items()}, cls)
    except msgspec.ValidationError as error:
        raise Malformed(f"`{kind}` cannot be built: {error}.", f"Its fields are {', '.join(types)}.") from None


def _require_known(kind: str, annotation: Any, value: Any) -> None:
    """msgspec would pass over a misspelt field in silence."""
    if attrs.has(annotation) and isinstance(value, Mapping):
        types = {field.name: field.type for field in attrs.fields(annotation)}
        for name, item in value.items():
            if name not in types:
                raise Malformed(f"`{kind}` has no field '{name}'.", names.suggest(str(name), types))
            _require_known(kind, types[name], item)
    elif isinstance(value, list | tuple) and (parts := get_args(annotation)):
        for item in value:
            _require_known(kind, parts[0], item)


def dice_for(kind: str, rolls: Mapping[str, Any]) -> tuple[Die, ...]:
    """A roll that could never be used is refused, or the program would roll in its place unnoticed."""
    hint = 'Give a total, 15, or the faces as text, "4,5,6". A list has one of those for each hit or contestant.'
    try:
        dice = read_dice(msgspec.convert(rolls, dict[str, str | int | list[str | int]]))
    except msgspec.ValidationError as error:
        raise Malformed(f"The rolls cannot be read: {error}.", hint) from None
    for die in dice:
        usable = command_class(kind).rolls
        if die.purpose not in usable:
            raise Malformed(
                f"`{kind}` has no use for '{die.purpose}'.", f"It takes {names.listing(usable) or 'no dice'}."
            )
        if die.index and not (PURPOSES[die.purpose].repeats or command_class(kind).group):
            raise Malformed(f"`{kind}` takes only one '{die.purpose}'.", hint)
    return dice
