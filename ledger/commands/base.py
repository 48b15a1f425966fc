"""What every command shares: a permanent name, and the binding of typed names."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, ClassVar, Self

import attrs

from ledger import limits, names
from ledger.errors import Malformed, Refused
from ledger.model.frozen import record, replace
from ledger.model.state import Id, State
from ledger.model.vocabulary import Purpose

ONE_PERSON = ("actor", "target")
SEVERAL_PEOPLE = ("actors", "targets")
"""Fields with these names hold characters: names as typed, and ids once bound."""


@record
class Command:
    kind: ClassVar[str]
    rolls: ClassVar[tuple[Purpose, ...]] = ()  # those that it can use

    def bind(self, state: State) -> Self:
        """This command as it is stored: characters as ids, and the rest in its usual spelling."""
        _check_sizes(self)
        people: dict[str, Any] = {}
        texts: dict[str, Any] = {}
        for field, typed in attrs.asdict(self, recurse=False).items():
            if field in ONE_PERSON and typed is not None:
                people[field] = one_person(state, typed)
            elif field in SEVERAL_PEOPLE:
                people[field] = several_people(state, typed)
            elif isinstance(typed, str):
                texts[field] = names.clean_text(typed)
        bound = attrs.evolve(self, **people, **texts)
        if not all(
            people.get(field.name, True) for field in attrs.fields(type(self)) if field.default is attrs.NOTHING
        ):
            raise Malformed(f"`{self.kind}` needs a character's name.", "`hero status` lists them.")
        return bound.normalise(state)

    def people(self) -> list[Id]:
        """Everyone that it names."""
        one = (getattr(self, field, None) for field in ONE_PERSON)
        return [*filter(None, one), *(who for field in SEVERAL_PEOPLE for who in getattr(self, field, ()))]

    def without(self, absent: Collection[Id]) -> Self | None:
        """The same for the rest of those it names. None if it cannot do without the absent."""
        if any(getattr(self, field, None) in absent for field in ONE_PERSON):
            return None
        named = {field: getattr(self, field) for field in SEVERAL_PEOPLE if getattr(self, field, ())}
        left = {field: tuple(who for who in people if who not in absent) for field, people in named.items()}
        return replace(self, **left) if all(left.values()) else None

    def normalise(self, state: State) -> Self:
        """Check and tidy whatever else was typed. Doing so twice changes nothing."""
        return self


def _check_sizes(value: Any) -> None:
    for field, item in attrs.asdict(value, recurse=False).items():
        if isinstance(item, int):
            limits.within(field.replace("_", "-"), item)
        elif attrs.has(type(item)):
            _check_sizes(item)


def one_person(state: State, typed: str) -> Id:
    found = several_people(state, (typed,))
    if len(found) != 1:
        raise Refused(f"'{typed}' must be one character here.", "Give a single name.")
    return found[0]


def several_people(state: State, typed: Iterable[str]) -> tuple[Id, ...]:
    roster = {character.name: who for who, character in state.characters.items()}
    found = (
        name if name in state.characters else roster[names.match(name, roster, "character", _if_unknown(state, name))]
        for text in typed
        for name in _split(text, set(map(names.key, roster)))
    )
    return tuple(dict.fromkeys(found))


def _if_unknown(state: State, typed: str) -> str:
    """What else may have been meant by a word that is nobody's name."""
    if not state.characters:
        return "Nobody is on the roster yet: `hero add NAME` adds someone."
    if typed.isdigit():
        return f"A roll goes after its option, as in `--roll {typed}`."
    if any(character.sheet.side == typed for character in state.characters.values()):
        return f"That is a side, which `remove --side {typed}` takes; other commands need names."
    return ""


def _split(text: str, known: set[str]) -> Iterator[str]:
    """Commas and ranges make several names, unless they are part of somebody's."""
    parts = names.clean_text(text).split(",")
    while parts:
        taken = next((n for n in range(len(parts), 0, -1) if names.key(",".join(parts[:n])) in known), 0)
        if taken:
            yield ",".join(parts[:taken])
        elif parts[0].strip():
            yield from names.expand_range(parts[0].strip())
        del parts[: taken or 1]


def not_negative(**values: int | None) -> None:
    for name, value in values.items():
        if value is not None:
            limits.within(name.replace("_", "-"), value, 0)
