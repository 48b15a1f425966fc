"""What every command shares: a permanent name, the binding of typed names, and a function that decides it."""

from collections.abc import Callable, Collection, Mapping
from itertools import chain
from typing import Any, ClassVar, Self, TypeVar

import attrs

from ledger import limits, names
from ledger.engine.finding import Finder
from ledger.engine.scene import Scene
from ledger.errors import Malformed, Refused
from ledger.model.frozen import record, replace
from ledger.model.state import Id, Rules, State
from ledger.model.vocabulary import Purpose
from ledger.numbers import in_metres

ONE_PERSON = ("actor", "target", "helper", "behind")
SEVERAL_PEOPLE = ("actors", "targets")
"""Fields with these names hold characters: names as typed, and ids once bound."""


_PEOPLE = frozenset((*ONE_PERSON, *SEVERAL_PEOPLE))
DECLARED_DAMAGE = (Purpose.STUN, Purpose.BODY, Purpose.NORMAL_BODY)
OF_DOSES = (Purpose.DAMAGE, Purpose.MULTIPLIER, Purpose.ARMOUR)
LIMIT_ROLLS = (Purpose.ACTIVATION, Purpose.SKILL)


@record
class Command:
    kind: ClassVar[str]
    rolls: ClassVar[tuple[Purpose, ...]] = ()  # those that it can use
    repeating: ClassVar[tuple[Purpose, ...]] = ()  # those that it can use more than once, where others cannot
    distances: ClassVar[tuple[str, ...]] = ()  # the fields that hold one or more, as typed
    takes_objects: ClassVar[tuple[str, ...]] = ()  # the fields that may name a door or a wall
    sets_up: ClassVar[bool] = False  # it works on someone in the bestiary too
    takes_the_dead: ClassVar[bool] = False  # a side's name stands for its dead too
    group: ClassVar[str] = ""  # the field that may name a group, for an entry each
    shared_rolls: ClassVar[tuple[Purpose, ...]] = ()  # those of which one serves a whole group

    def bind(self, state: State) -> Self:
        """This command as it is stored: characters as ids, and the rest in its usual spelling."""
        _check_sizes(self)
        finder = Finder(state, shelved=self.sets_up, dead_too=self.takes_the_dead)
        people: dict[str, Any] = {}
        texts: dict[str, Any] = {}
        for field, typed in vars(self).items():
            if typed is None or typed is False:  # as most of an attack's are
                continue
            if field in ONE_PERSON:
                people[field] = finder.one(typed)
            elif field in SEVERAL_PEOPLE:
                people[field] = finder.several(typed)
            elif isinstance(typed, str):
                texts[field] = names.clean_text(typed)
        bound = replace(self, **people, **texts)
        nobody = [field for field, found in people.items() if not found]
        if any(attrs.fields_dict(type(self))[field].default is attrs.NOTHING for field in nobody):
            raise Malformed(f"`{self.kind}` needs a character's name.", "`hero status` lists them.")
        return bound.normalise(state)

    def in_units(self, rules: Rules) -> Self:
        """With a unit on each distance that the edition reads as metres. It is stored as it was typed."""
        if not rules.metric:
            return self
        given = {field: typed for field in self.distances if (typed := getattr(self, field))}
        return replace(
            self,
            **{
                field: in_metres(typed) if isinstance(typed, str) else tuple(map(in_metres, typed))
                for field, typed in given.items()
            },
        )

    def for_members(self, state: State, group: tuple[Id, ...]) -> list[Self]:
        """What each member of its group does."""
        return [replace(self, **{self.group: (who,) if self.group in SEVERAL_PEOPLE else who}) for who in group]

    def side_fields(self, state: State) -> list[str]:
        """Of a command as typed: the fields, other than its group's, in which a side may be named."""
        return [field for field in SEVERAL_PEOPLE if field != self.group and vars(self).get(field)]

    def reaches_whole_side(self, state: State) -> bool:
        """Whether a side's name means all its members, and not just one of them."""
        return True

    def takes_newcomers(self, state: State) -> bool:
        """Whether it can reach one more member of a side that it named, with no more dice."""
        return True

    def people(self) -> list[Id]:
        """Everyone that it names."""
        named = vars(self).get
        return [*filter(None, map(named, ONE_PERSON)), *chain(*filter(None, map(named, SEVERAL_PEOPLE)))]

    def renaming(self, new: Mapping[str, str]) -> Self:
        """The same, with other words for some of those that it names."""
        one = {field: new[typed] for field in ONE_PERSON if (typed := getattr(self, field, "")) in new}
        named = {field: getattr(self, field) for field in SEVERAL_PEOPLE if getattr(self, field, ())}
        several = {field: tuple(new.get(typed, typed) for typed in people) for field, people in named.items()}
        return replace(self, **one, **several)

    def without(self, absent: Collection[Id]) -> Self | None:
        """The same for the rest of those it names. None if it cannot do without the absent."""
        rest = replace(self, behind=None) if getattr(self, "behind", None) in absent else self
        if any(getattr(rest, field, None) in absent for field in ONE_PERSON):
            return None
        for field in SEVERAL_PEOPLE:
            if named := getattr(self, field, ()):
                if not (left := tuple(who for who in named if who not in absent)):
                    return None
                rest = rest.naming(field, left)
        return rest

    def naming(self, field: str, people: tuple[Id, ...]) -> Self:
        """The same with these in one of its fields. Whatever it says of each of them stays with them."""
        return replace(self, **{field: people})

    def normalise(self, state: State) -> Self:
        """Check and tidy whatever else was typed. Doing so twice changes nothing."""
        return self


@record
class SetUp(Command):
    sets_up = True


def _check_sizes(value: Any) -> None:
    for field, item in vars(value).items():
        if not item or isinstance(item, str | tuple):
            continue
        if isinstance(item, int):
            limits.within(field.replace("_", "-"), item)
        elif attrs.has(type(item)):
            _check_sizes(item)


def not_negative(**values: int | None) -> None:
    for name, value in values.items():
        if value is not None:
            limits.within(name.replace("_", "-"), value, 0)


C = TypeVar("C", bound=Command)
Decider = Callable[[Scene, C], None]
_DECIDERS: dict[str, Decider[Any]] = {}


def decides(cls: type[C]) -> Callable[[Decider[C]], Decider[C]]:
    """Declare the function that adds a command's events to a scene, or raises `Refused`."""

    def register(decider: Decider[C]) -> Decider[C]:
        _DECIDERS[cls.kind] = decider
        return decider

    return register


def play(scene: Scene, command: Command) -> None:
    scene.reaches_bestiary = command.sets_up
    _refuse_objects(scene.state, command)
    _DECIDERS[command.kind](scene, command.in_units(scene.rules))


def _refuse_objects(state: State, command: Command) -> None:
    fields = command.__dict__
    for field in _PEOPLE:
        if field in fields and field not in command.takes_objects and (named := fields[field]):
            for who in (named,) if isinstance(named, str) else named:
                if (thing := state.characters.get(who) or state.bestiary.get(who)) and thing.is_object:
                    raise Refused(
                        f"{thing.name} is an object, which can only be attacked, hurt, or hidden behind.",
                        f"`adjust {thing.name} --body N` mends it, and `remove {thing.name}` takes it away.",
                    )
