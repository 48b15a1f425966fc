"""`@record`: a frozen attrs class that is cheap to define.

Start-up is most of a command's time, and attrs compiles each method that it writes. So attrs only works out the
fields, when a class is first used: a command uses few of them. The methods are written once, here.
A field may have a default, a `Factory` and `kw_only`, but no validator or converter.
"""

from collections.abc import Callable, Iterable
from operator import itemgetter
from threading import RLock
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import attrs

__all__ = ["part", "partly", "record", "replace", "updated"]

T = TypeVar("T")
_allocate, _assign = object.__new__, object.__setattr__
_finishing = RLock()  # a class finishes its bases first


def replace(original: T, **values: Any) -> T:
    """`attrs.evolve` for a record, about ten times as fast. The names are checked only in the tests."""
    return updated(original, values)


def updated(original: T, values: dict[str, Any]) -> T:
    """The same, for one who has the values in a dictionary already."""
    copy = _allocate(type(original))
    _assign(copy, "__dict__", original.__dict__ | values)
    return copy


def partly(cls: type[T], fields: Iterable[tuple[str, Any]]) -> T:
    """A record with only these fields, so that to read any other is an error."""
    made = _allocate(cls)
    _assign(made, "__dict__", dict(fields))
    return made


def _equal(self: Any, other: Any) -> bool:
    return self is other or (type(self) is type(other) and bool(self.__dict__ == other.__dict__))


def _hash(self: Any) -> int:
    return hash((self.__class__, self._values(self.__dict__)))


def _describe(self: Any) -> str:
    values = ((field, getattr(self, field.name)) for field in attrs.fields(type(self)))
    shown = ", ".join(f"{field.name}={value!r}" for field, value in values if value != field.default)
    return f"{type(self).__name__}({shown})"


def _refuse(*_: object) -> NoReturn:
    raise attrs.exceptions.FrozenInstanceError


class _Pending:
    """Stands for something that needs a class's fields. The first use of any of them has attrs work those out."""

    def __init__(self, cls: Any, name: str) -> None:
        self._cls, self._name = cls, name

    def __get__(self, instance: object, owner: type) -> Any:
        with _finishing:
            if vars(self._cls).get(self._name) is self:
                _finish(self._cls)
        found = getattr(self._cls, self._name)
        return found.__get__(instance, owner) if self._name == "__init__" else found


class _WorkedOut(Exception):
    """Stops attrs once it has a class's fields. Left to go on, it compiles an initialiser even with `init=False`."""


def _stop(_: type, fields: Iterable[Any]) -> NoReturn:
    raise _WorkedOut(*fields)


def _finish(cls: Any) -> None:
    try:
        attrs.define(cls, field_transformer=_stop)
    except _WorkedOut as stopped:
        fields = stopped.args
    for field in fields:
        if field.name in vars(cls) and not field.inherited:
            delattr(cls, field.name)  # msgspec fills in a default only if the class has nothing of that name
    cls.__attrs_attrs__, cls.__init__ = fields, _initialiser(cls.__name__, fields)
    cls._values = staticmethod(itemgetter(*(field.name for field in fields)) if fields else len)


def _initialiser(called: str, fields: tuple[Any, ...]) -> Callable[..., None]:
    defaults = {field.name: field.default for field in fields}
    in_order = [field.name for field in fields if not field.kw_only]
    required = {name for name, default in defaults.items() if default is attrs.NOTHING}
    factories = [(name, default.factory) for name, default in defaults.items() if hasattr(default, "factory")]

    def initialise(self: object, /, *listed: Any, **given: Any) -> None:
        count = len(listed) + len(given)
        if listed:
            given.update(zip(in_order, listed, strict=False))
        values = defaults | given
        if len(given) != count:
            raise TypeError(f"{called} was given too many values, or one of them twice")
        if len(values) != len(defaults) or not given.keys() >= required:
            unknown, missing = sorted(given.keys() - defaults), sorted(required - given.keys())
            raise TypeError(f"{called} was given the wrong fields: {unknown=}, {missing=}")
        for name, factory in factories:
            if name not in given:
                values[name] = factory()
        _assign(self, "__dict__", values)

    return initialise


if TYPE_CHECKING:
    from attrs import frozen as part
    from attrs import frozen as record
else:

    def part(cls):
        """Some fields for a record to inherit. A part is never made by itself, so attrs need not work on it."""
        cls._defaults = {name: vars(cls)[name] for name in cls.__annotations__ if name in vars(cls)}
        for name in cls._defaults:
            delattr(cls, name)  # as `_finish` does
        return cls

    def record(cls):
        for base in (each for each in cls.__mro__ if "_defaults" in vars(each)):
            cls.__annotations__ = base.__annotations__ | cls.__annotations__
            for name, default in base._defaults.items():
                setattr(cls, name, default)
        for name in ("__init__", "__attrs_attrs__", "_values"):
            setattr(cls, name, _Pending(cls, name))
        cls.__eq__, cls.__hash__, cls.__repr__ = _equal, vars(cls).get("__hash__", _hash), _describe
        cls.__setattr__ = cls.__delattr__ = _refuse
        return cls
