"""What may come next on a line. Click finds which parameter is being typed, and its metavar says what to offer."""

import copy
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import click
from click.shell_completion import CompletionItem, ShellComplete

from cli import catalogue
from cli.click_ext import SETTINGS, spelling
from cli.grammar import verb_for
from cli.grammar.words import scan
from ledger import names
from ledger.commands import SUBJECT_OF, command_class
from ledger.errors import HeroError
from ledger.model.sheet import MODES, PARTY
from ledger.model.state import DERIVED, MARKABLE, Character, State
from ledger.model.vocabulary import TraitKind
from ledger.rules import characters, defence, effects, gear, locations, manoeuvres, mind, powers, switches, travel

if TYPE_CHECKING:
    from ledger.campaign import Campaign

Offers = list[Any]
"""Click's `CompletionItem`s, which are generic only in its later versions."""
_LABELS_REACH = 200


class Asked(NamedTuple):
    command: str
    owner: str  # the line's first argument, as typed: whose gear and skills are meant
    campaign: Callable[[], "Campaign"]
    typed: str = ""

    def state(self) -> State:
        """The campaign's state, or an empty one if it cannot be read."""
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


def matching(typed: str, words: Iterable[str]) -> list[str]:
    """Those that start with what was typed or, failing that, those that a command would take it to mean."""
    known = dict.fromkeys(words)
    wanted = names.key(typed) + (" " if typed.endswith(" ") else "")
    return [word for word in known if names.key(word).startswith(wanted)] or names.candidates(spelling(typed), known)


def commands(typed: str) -> Offers:
    found = matching(typed, (name for task in catalogue.TASKS.values() for name in task))
    return [CompletionItem(name, help=catalogue.find(name).get_short_help_str(60)) for name in found]


def after(words: Sequence[str], typed: str, campaign: Callable[[], "Campaign"]) -> Offers:
    """The ways to finish the word `typed`, which follows `words`. The campaign is opened only if they depend on it."""
    if not words:
        return commands(typed)
    name = catalogue.known(words[0])
    if name is None:
        return []
    command = catalogue.find(name)
    if name in ("amend", "insert"):
        for end in range(2, len(words) + 1):
            if ref := scan(command, words[1:end]).arguments:
                return _revising(name, ref[0], words[end:], typed, campaign)
    return _within(command, words[1:], typed, campaign)


def _revising(name: str, ref: str, words: Sequence[str], typed: str, campaign: Callable[[], "Campaign"]) -> Offers:
    """After REF comes a command of the story or, for `amend`, options of the entry's own."""
    if name == "insert" or not [*words, typed][0].startswith("-"):
        found = after(words, typed, campaign)
        return found if words else [offer for offer in found if offer.value in SUBJECT_OF and offer.value != "init"]
    with suppress(HeroError, KeyError):  # an entry that came from a file has no grammar
        entry = campaign().find(ref)
        command = verb_for(entry.kind).for_click()
        command.params += [click.Option([f"--{who}", f"new_{who}"], metavar="NAME") for who in ("actor", "target")]
        if typed.startswith("-") or scan(command, words).waiting:
            return _within(command, [*entry.command.people()[:1], *words], typed, campaign)
    return []


def _within(command: click.Command, words: Sequence[str], typed: str, campaign: Callable[[], "Campaign"]) -> Offers:
    arguments = scan(command, words).arguments
    asked = Asked(command.name or "", arguments[0] if arguments else "", campaign)
    params = [copy.copy(param) for param in command.params]
    positional = [param for param in params if isinstance(param, click.Argument)]
    for param in params:
        if not isinstance(param.type, click.Choice | click.Path):
            could_be: Sequence[click.Parameter] = [param]
            if param in positional and param.nargs < 0 and len(arguments) > positional.index(param):
                could_be = positional[positional.index(param) :][::-1]  # after `mark NAME`, a condition or a name
            param.type = _CompletingType([each.metavar or (each.name or "").upper() for each in could_be], asked)
    settings = SETTINGS | {"ignore_unknown_options": True}
    completer = ShellComplete(click.Command(command.name, params=params), settings, "hero", "")
    found = completer.get_completions([spelling(word) if word.startswith("--") else word for word in words], typed)
    if typed.startswith("--") and "=" in typed:  # click gives only what follows the sign
        return [CompletionItem(f"{typed.partition('=')[0]}={each.value}") for each in found if each.type == "plain"]
    return found


class _CompletingType(click.ParamType):  # type: ignore[type-arg]  # generic only in later versions of click
    """Replaces a parameter's type during completion, and offers the words for its metavars."""

    name = "word"

    def __init__(self, shown: list[str], asked: Asked) -> None:
        self._metavars, self._asked = [metavar.strip("[].").partition("[")[0] for metavar in shown], asked

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> Offers:
        offers, asked = [], self._asked._replace(typed=incomplete)
        for metavar in self._metavars:
            is_list = metavar.endswith(",") or metavar == "LOCATIONS"
            head = incomplete[: incomplete.rfind(",") + 1] if is_list else ""
            words = (word for kind in metavar.rstrip(",").split("|") for word in _words_for(kind, asked))
            offers += [CompletionItem(head + word) for word in matching(incomplete[len(head) :], words)]
        return offers


def _people(asked: Asked) -> list[str]:
    """Set-up commands also take monsters from the bestiary. Sides are offered once a letter has been typed."""
    if asked.command == "add":
        return []
    sets_up = asked.command in SUBJECT_OF and command_class(asked.command).sets_up
    shelved = _monsters(asked) if sets_up or asked.command == "sheet" else []
    sides = [each.sheet.side for each in asked.state().people if asked.typed]
    takes_objects = sets_up or asked.command not in SUBJECT_OF or bool(command_class(asked.command).takes_objects)
    is_the_attacker = asked.command == "attack" and not asked.owner
    named = asked.everyone if takes_objects and not is_the_attacker else asked.state().people
    return [*(each.name for each in named), *shelved, *sides]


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
        return asked.own(lambda owner: (each.name for each in owner.weapons if each.is_power and not each.is_sustained))
    giving = asked.own(lambda owner: (each.name for each in owner.weapons if each.is_sustained))
    return asked.own(_sustained) + (giving if asked.command == "sustain" else [])


def _sustainers(asked: Asked) -> list[str]:
    return [f"{each.name}:{power}" for each in asked.everyone for power, _ in each.sustained]


def _labels(asked: Asked) -> list[str]:
    if asked.command == "breakout":
        return asked.own(lambda owner: (effect.label for effect in mind.holds_on(owner)))
    bearers = asked.owners if asked.command == "lift" else asked.everyone
    return [effect.label for each in bearers for effect in each.effects]


def _effects_of_attacks(asked: Asked) -> list[str]:
    """The special effects already used in this campaign."""
    everyone = (*asked.everyone, *asked.state().bestiary.values())
    kinds = (TraitKind.VULNERABLE, TraitKind.IMMUNE)
    feared = [trait.text for each in everyone for trait in each.traits if trait.kind in kinds]
    return feared + [word for each in everyone for weapon in each.weapons for word in weapon.sfx]


def _conditions(asked: Asked) -> list[str]:
    held = asked.owners if asked.command == "unmark" else asked.everyone
    marked = [condition for each in held for condition in each.conditions if condition not in DERIVED]
    return marked if asked.command == "unmark" and marked else [*MARKABLE, *marked]


def _sides(asked: Asked) -> list[str]:
    return [PARTY, *(each.sheet.side for each in asked.state().people)]


def _species(asked: Asked) -> list[str]:
    return ["human", *(each.sheet.species for each in asked.everyone)]


def _pairs(asked: Asked, keys: Iterable[str], values: Callable[[str], Iterable[str]]) -> list[str]:
    key, sign, _ = asked.typed.partition("=")
    return [f"{key}={value}" for value in values(key.lower())] if sign else [f"{each}=" for each in keys]


def _keys(asked: Asked) -> list[str]:
    keys = [key for key in characters.TYPED_KEYS if asked.command != "add" or key not in ("name", "side")]
    return _pairs(asked, keys, lambda key: _words_for(key.upper(), asked) if key in ("side", "species") else ())


def _switches(asked: Asked) -> list[str]:
    return [*switches.PRESETS, *_pairs(asked, switches.SWITCHES, lambda switch: switches.SWITCHES.get(switch, ()))]


def _spans(asked: Asked) -> list[str]:
    number = asked.typed[: len(asked.typed) - len(asked.typed.lstrip("0123456789"))]
    if not number:
        return ["1turn", "1min", "1h", "1d", *["fight"] * (asked.command == "effect")]
    return [f"{number}{unit}" for unit in ("seg", "phases", "turns", "min", "h", "d")]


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
    **dict.fromkeys(("NAME", "TARGET", "ATTACKER", "PATIENT", "HOLDER", "VICTIM"), _people),
    "OBJECT": lambda asked: (each.name for each in asked.everyone if each.is_object),
    "MODE": lambda _: MODES,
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
    "KEY": lambda asked: powers.COSTS[asked.state().rules.edition],
    "DEFENCE": lambda _: [*defence.DEFENCES, defence.RESISTANT],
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


def _words_for(kind: str, asked: Asked) -> Iterable[str]:
    """The words that a metavar stands for. One in lower case, as in `start|end`, stands for itself."""
    if kind in _WORDS:
        return _WORDS[kind](asked)
    return [kind] if kind.islower() or kind.isdecimal() else []
