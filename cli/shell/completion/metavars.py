"""The words that each metavar stands for."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ledger import names
from ledger.commands import SUBJECT_OF
from ledger.errors import HeroError
from ledger.model.state import DERIVED, MARKABLE, Character, State
from ledger.rules import characters, gear, locations, manoeuvres, switches, travel

if TYPE_CHECKING:
    from ledger.campaign import Campaign

_LABELS_REACH = 200


class Asked(NamedTuple):
    command: str
    owner: str  # the line's first argument, as typed: whose gear and skills are meant
    campaign: Callable[[], "Campaign"]
    typed: str = ""

    def state(self) -> State:
        """A campaign that cannot be read offers nothing of its own."""
        with suppress(HeroError):
            return self.campaign().state
        return State()

    @property
    def everyone(self) -> list[Character]:
        return list(self.state().characters.values())

    @property
    def owners(self) -> list[Character]:
        roster = {each.name: each for each in self.everyone}
        first = names.candidates(self.owner, roster) or names.candidates(self.owner.rpartition("-")[0], roster)
        return [roster[name] for name in first] or [each for each in self.everyone if each.id == self.owner]

    def own(self, part: Callable[[Character], Iterable[str]]) -> list[str]:
        return [word for owner in self.owners for word in part(owner)]


def _people(asked: Asked) -> list[str]:
    return [] if asked.command == "add" else [each.name for each in asked.everyone]


def _skills(character: Character) -> list[str]:
    return [skill for skill, _ in character.skills]


def _items(asked: Asked) -> list[str]:
    return asked.own(gear.items) + (asked.own(_skills) if asked.command == "discard" else [])


def _powers(character: Character) -> list[str]:
    return [power for power, _ in character.sustained] + [piece.power for piece in character.armour if piece.power]


def _conditions(asked: Asked) -> list[str]:
    held = asked.owners if asked.command == "unmark" else asked.everyone
    marked = [condition for each in held for condition in each.conditions if condition not in DERIVED]
    return marked if asked.command == "unmark" and marked else [*MARKABLE, *marked]


def _sides(asked: Asked) -> list[str]:
    return ["party", *(each.sheet.side for each in asked.everyone)]


def _species(asked: Asked) -> list[str]:
    return ["human", *(each.sheet.species for each in asked.everyone)]


def _pairs(asked: Asked, keys: Iterable[str], values: Callable[[str], Iterable[str]]) -> list[str]:
    key, sign, _ = asked.typed.partition("=")
    return [f"{key}={value}" for value in values(key.lower())] if sign else [f"{each}=" for each in keys]


def _keys(asked: Asked) -> list[str]:
    keys = [key for key in characters.KEYS if asked.command != "add" or key not in ("name", "side")]
    return _pairs(asked, keys, lambda key: words(key.upper(), asked) if key in ("side", "species") else ())


def _switches(asked: Asked) -> list[str]:
    return [*switches.PRESETS, *_pairs(asked, switches.SWITCHES, lambda switch: switches.SWITCHES.get(switch, ()))]


def _refs(asked: Asked) -> list[str]:
    with suppress(HeroError):
        recent = islice(asked.campaign().newest_first(), _LABELS_REACH)
        return ["last", *(entry.label for entry in recent if entry.label)]
    return ["last"]


def _samples(asked: Asked) -> Iterable[str]:
    from cli.importers.session import samples

    return samples()


def _measures(asked: Asked) -> Iterable[str]:
    from projections.odds.compare import MEASURES

    return MEASURES


_WORDS: dict[str, Callable[[Asked], Iterable[str]]] = {
    **dict.fromkeys(("NAME", "TARGET", "ATTACKER", "PATIENT"), _people),
    **dict.fromkeys(("LOCATION", "LOCATIONS"), lambda _: locations.LOCATIONS),
    "WEAPON": lambda asked: asked.own(gear.weapons),
    "ITEM": _items,
    "SKILL": lambda asked: asked.own(_skills) + (list(characters.PRIMARY) if asked.command == "check" else []),
    "POWER": lambda asked: asked.own(_powers),
    "CALLED": lambda _: [*locations.LOCATIONS, *locations.SPECIAL_SHOTS],
    "MANOEUVRE": lambda _: manoeuvres.MANOEUVRES,
    "CONDITION": _conditions,
    "TERRAIN": lambda asked: travel.terrains(asked.state()),
    "SIDE": _sides,
    "SPECIES": _species,
    "PRESET": lambda _: switches.PRESETS,
    "SWITCH=VALUE": _switches,
    "KEY=VALUE": _keys,
    "KIND": lambda _: SUBJECT_OF,
    "REF": _refs,
    "SAMPLE": _samples,
    "MEASURE": _measures,
}


def words(kind: str, asked: Asked) -> Iterable[str]:
    """A kind in lower case, as in `start|end`, is the word itself."""
    if kind in _WORDS:
        return _WORDS[kind](asked)
    return [kind] if kind.islower() else []
