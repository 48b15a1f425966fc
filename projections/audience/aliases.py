"""What the players call someone whose real name would give away a secret."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, product
from string import ascii_uppercase

from ledger.model.state import Id
from ledger.names import key
from projections.audience.knowledge import Person

_NUMBERED = re.compile(r"(.*\D)([0-9]{1,9})")


def of_a_copy(model: str, number: int, people: Iterable[Person]) -> str:
    """Gob6 would tell of five more. So until the players have seen the one before, they get a letter: Gob A."""
    known = {key(person.character.name) for person in people}
    stem = key(model)
    numbers = (int(name[len(stem) :]) for name in known if re.fullmatch(f"{re.escape(stem)}[0-9]{{1,9}}", name))
    if number <= 1 + max(numbers, default=0) and key(f"{model}{number}") not in known:
        return f"{model}{number}"
    return next(name for letters in _letters() if key(name := f"{model} {letters}") not in known)


def of_a_stranger(who: Id, name: str, model: str, people: Iterable[Person]) -> str:
    """For someone added in secret. A number in the name counts others if they came in a batch, or from a `model`."""
    found = _NUMBERED.fullmatch(name)
    if found and (model or not who.endswith(".0")):
        return of_a_copy(model or found[1], int(found[2]), people)
    return name


def _letters() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))
