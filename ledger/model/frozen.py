"""`@record`: a frozen attrs class that is cheap to define.

Start-up is most of a command's time, and attrs compiles each method that it writes. Sharing one
`__eq__`, `__hash__` and `__repr__` between all records makes a class less than half as dear.
"""

from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

import attrs

__all__ = ["record", "replace"]

T = TypeVar("T")


def replace(original: T, **values: Any) -> T:
    """`attrs.evolve` for a record, about ten times as fast. It trusts the names that it is given."""
    copy = object.__new__(type(original))
    fields = copy.__dict__
    fields.update(original.__dict__)
    fields.update(values)
    return copy


def _equal(self: Any, other: Any) -> bool:
    return type(self) is type(other) and bool(self._values(self) == self._values(other))


def _hash(self: Any) -> int:
    return hash(self._values(self))


def _describe(self: Any) -> str:
    values = ((field, getattr(self, field.name)) for field in attrs.fields(type(self)))
    shown = ", ".join(f"{field.name}={value!r}" for field, value in values if value != field.default)
    return f"{type(self).__name__}({shown})"


if TYPE_CHECKING:
    from attrs import frozen as record
else:

    def record(cls):
        cls = attrs.frozen(cls, slots=False, eq=False, repr=False, match_args=False)
        cls._values = staticmethod(attrgetter("__class__", *(field.name for field in attrs.fields(cls))))
        cls.__eq__, cls.__hash__, cls.__repr__ = _equal, _hash, _describe
        return cls
