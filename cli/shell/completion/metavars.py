"""The words that each metavar stands for."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ledger import names
from ledger.commands import SUBJECT_OF, command_class
from ledger.errors import HeroError
from ledger.model.state import DERIVED, MARKABLE, Character, State
from ledger.model.vocabulary import TraitKind
from ledger.rules import characters, effects, gear, locations, manoeuvres, powers, switches, travel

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
        roster = {each.name: each for each in (*self.state().bestiary.values(), *self.everyone)}
        first = names.candidates(self.owner, roster) or names.candidates(self.owner.rpartition("-")[0], roster)
        return [roster[name] for name in first] or [each for each in self.everyone if each.id == self.owner]

    def own(self, part: Callable[[Character], Iterable[str]]) -> list[str]:
        return [word for owner in self.owners for word in part(owner)]


def _people(asked: Asked) -> list[str]:
    """Setting up reaches the bestiary too. A side is offered once its name is begun."""
    if asked.command == "add":
        return []
    sets_up = asked.command in SUBJECT_OF and command_class(asked.command).sets_up
    shelved = _monsters(asked) if sets_up or asked.command == "sheet" else []
    sides = [each.sheet.side for each in asked.everyone if asked.typed]
    return [*(each.name for each in asked.everyone), *shelved, *sides]


def _monsters(asked: Asked) -> list[str]:
    return [each.name for each in asked.state().bestiary.values()]


def _skills(character: Character) -> list[str]:
    return [skill for skill, _ in character.skills]


def _items(asked: Asked) -> list[str]:
    return asked.own(gear.belongings if asked.command == "discard" else gear.items)


def _sustained(character: Character) -> list[str]:
    return [power for power, _ in character.sustained] + [piece.power for piece in character.armour if piece.power]


def _powers(asked: Asked) -> list[str]:
    if asked.command == "use":
        return asked.own(lambda owner: (each.name for each in owner.weapons if each.is_power))
    return asked.own(_sustained)


def _sustainers(asked: Asked) -> list[str]:
    return [f"{each.name}:{power}" for each in asked.everyone for power, _ in each.sustained]


def _labels(asked: Asked) -> list[str]:
    bearers = asked.owners if asked.command == "lift" else asked.everyone
    return [effect.label for each in bearers for effect in each.effects]


def _effects_of_attacks(asked: Asked) -> list[str]:
    """The special effects that this campaign already speaks of."""
    everyone = (*asked.everyone, *asked.state().bestiary.values())
    feared = [trait.text for each in everyone for trait in each.traits if trait.kind == TraitKind.VULNERABLE]
    return feared + [word for each in everyone for weapon in each.weapons for word in weapon.sfx]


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


def _spans(asked: Asked) -> list[str]:
    number = asked.typed[: len(asked.typed) - len(asked.typed.lstrip("0123456789"))]
    return [f"{number}{unit}" for unit in ("seg", "phases", "turns", "min", "h", "d")] if number else ["fight"]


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
    **dict.fromkeys(("NAME", "TARGET", "ATTACKER", "PATIENT", "HOLDER"), _people),
    **dict.fromkeys(("LOCATION", "LOCATIONS"), lambda _: locations.LOCATIONS),
    "WEAPON": lambda asked: asked.own(gear.weapons),
    "ITEM": _items,
    "SKILL": lambda asked: asked.own(_skills) + (list(characters.PRIMARY) if asked.command == "check" else []),
    "POWER": _powers,
    "NAME:POWER": _sustainers,
    "MONSTER": _monsters,
    "RESERVE": lambda asked: asked.own(lambda owner: (each.name for each in owner.reserves)),
    "LABEL": _labels,
    "CHANGE": lambda _: [*effects.TYPED_HINDRANCES, *(f"{key}{sign}" for key in effects.KEYS for sign in "+-")],
    "KEY": lambda _: powers.COSTS,
    "SPAN": _spans,
    "SFX": _effects_of_attacks,
    "TERRAIN:KM": lambda asked: (f"{terrain}:" for terrain in travel.terrains(asked.state())),
    "CALLED": lambda _: [*locations.LOCATIONS, *locations.SPECIAL_SHOTS],
    "MANOEUVRE": lambda _: manoeuvres.MANOEUVRES,
    "CONDITION": _conditions,
    "TERRAIN": lambda asked: travel.terrains(asked.state()),
    "SIDE": _sides,
    "SPECIES": _species,
    "PRESET": lambda _: switches.PRESETS,
    "SWITCH=VALUE": _switches,
    "KEY=VALUE": _keys,
    "KIND": lambda asked: TraitKind if asked.command == "trait" else SUBJECT_OF,
    "REF": _refs,
    "SAMPLE": _samples,
    "MEASURE": _measures,
}


def words(kind: str, asked: Asked) -> Iterable[str]:
    """A kind in lower case, as in `start|end`, is the word itself."""
    if kind in _WORDS:
        return _WORDS[kind](asked)
    return [kind] if kind.islower() else []
