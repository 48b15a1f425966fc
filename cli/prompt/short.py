"""Short forms: each becomes a line of the ordinary grammar before anything runs. Only the prompt knows them."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, cycle, pairwise
from typing import NamedTuple

from cli import catalogue
from cli.click_ext import spelling
from cli.grammar.scanning import scan
from cli.prompt import naming
from ledger import names
from ledger.engine.typed_dice import NOT_GIVEN
from ledger.errors import Malformed
from ledger.model.state import Character, State
from ledger.rules.locations import LOCATIONS
from ledger.rules.manoeuvres import MANOEUVRES


class Form(NamedTuple):
    verb: str
    usage: str = ""
    after_name: int = 0  # how many arguments must follow NAME
    rolls: bool = False  # a bare roll is for --roll


FORMS = {
    "p": Form("phase", "[FACE]"),
    "a": Form("attack", "[NAME] TARGET [ROLL [DAMAGE [LOCATION]]]", 1, rolls=True),
    "r": Form("recover", "[NAME ...]"),
    "h": Form("hold", "[NAME ...]"),
    "s": Form("stand", "[NAME ...]"),
    "m": Form("move", "[NAME] DISTANCE", 1),
    "d": Form("dodge", "[NAME]"),
    "b": Form("block", "[NAME] ATTACKER [ROLL]", 1, rolls=True),
    "c": Form("check", "[NAME] SKILL [ROLL]", 1, rolls=True),
    "u": Form("undo"),
}
SIGNS = {"+": "--with", "@": "--called"}
"""`+spark` and `@head`, in any action that has the option."""
_MODIFIERS = ("--ocv", "--mod", "--dice")
"""`+2` and `-2` are for the first of these that the action has."""
ROLL = re.compile(r"[0-9][0-9,/]*")
_CALLED_ROLL = re.compile(r"hit|miss|dcv-?[0-9]+")
_CALLED_DAMAGE = re.compile(r"[0-9]+s(?:[0-9]+b)?|[0-9]+b")
_SHOTS = re.compile(r"x[0-9]+")
_OF_A_HIT = ("--damage", "--location")


class Parts(NamedTuple):
    form: Form
    arguments: list[str]
    options: list[str]

    @property
    def sweeps(self) -> bool:
        words = [part for word in self.options for part in word.split("=", 1)]
        named = [names.candidates(value, MANOEUVRES) for flag, value in pairwise(words) if spelling(flag) == "--as"]
        return any(MANOEUVRES[found[0]].sweeps for found in named if len(found) == 1)


def read(words: Sequence[str], state: State) -> Parts | None:
    """The parts of a short form, or None if the line is not one."""
    found = re.fullmatch(r"([pm])([0-9].*)|(.)", words[0].lower())
    form = found and FORMS.get(found[1] or found[3])
    if not (found and form):
        return None
    given, options, _ = scan(catalogue.find(form.verb), [*filter(None, [found[2]]), *words[1:]])
    if form.verb == "attack":
        arguments, extra = _attack(given, state, sweeps=Parts(form, given, options).sweeps)
    else:
        given, signed = _signs(form.verb, given, state)
        arguments = [word for word in given if not (form.rolls and ROLL.fullmatch(word))]
        extra = [each for word in given if word not in arguments for each in ("--roll", word)] + signed
    return Parts(form, arguments, extra + options)


def signs_spelt_out(line: Sequence[str], state: State) -> list[str]:
    """An action that is typed in full takes signs too: `escape +claws`, `presence g1-5 +2`."""
    verb = catalogue.known(line[0])
    if not (verb and naming.is_action(verb)) or "--" in line:
        return list(line)
    given, options, _ = scan(catalogue.find(verb), line[1:])
    arguments, signed = _signs(verb, given, state)
    return [verb, *arguments, *signed, *options] if signed else list(line)


def _signs(verb: str, given: Sequence[str], state: State) -> tuple[list[str], list[str]]:
    """The words that have no sign, and the options for those that have. A name is meant first."""
    arguments: list[str] = []
    options: list[str] = []
    for word in given:
        if (option := _by_sign(verb, word)) and not naming.is_someone(word, state):
            options += option
        else:
            arguments.append(word)
    return arguments, options


def _by_sign(verb: str, word: str) -> list[str]:
    flags = {flag for param in catalogue.find(verb).params for flag in param.opts}
    if re.fullmatch(r"[-+][0-9]+", word):
        return next(([flag, word] for flag in _MODIFIERS if flag in flags), [])
    return [SIGNS[word[0]], word[1:]] if SIGNS.get(word[:1]) in flags else []


def _attack(given: Sequence[str], state: State, *, sweeps: bool) -> tuple[list[str], list[str]]:
    """Its arguments, and the options for its other words. While there is room for a name, a name is meant first."""
    arguments: list[str] = []
    options: list[str] = []
    results: list[str] = []
    for word in given:
        typed = word.lower()
        if option := _by_sign("attack", word):
            options += option
        elif word[:1] == "!":
            options += ["--deadly", "--deadly-roll", word[1:]] if word[1:] else ["--deadly"]
        elif ROLL.fullmatch(word):
            results.append(word)
        elif len(arguments) < 2 and len(results) < 2 and naming.is_someone(word, state):
            arguments.append(word)
        elif _SHOTS.fullmatch(typed):
            options += ["--shots", word[1:]]
        elif results and re.fullmatch(r"[0-9]+s [0-9]+b", f"{results[-1]} {typed}"):
            results[-1] += typed
        elif (
            _flag_by_form(typed) != "--location" or len(results) > 1 or (results and names.candidates(word, LOCATIONS))
        ):
            results.append(typed)
        else:
            arguments.append(word)
    if len(arguments) > 1 and naming.is_group(arguments[0], state):
        return arguments, _one_each(results) + options
    if sweeps:
        return arguments, _blows(results) + options
    return arguments, _in_order(results, chain(["--roll"], cycle(_OF_A_HIT))) + options


def _one_each(words: Sequence[str]) -> list[str]:
    """Every plain roll is the roll to hit of the next member of a group, or of the next blow."""
    options: list[str] = []
    for word in words:
        flag = _flag_by_form(word)
        options += _spelt_out(flag, word) if flag and len(words) == 1 else [flag or "--roll", word]
    return options


def _blows(words: Sequence[str]) -> list[str]:
    """In a Sweep, a later number is damage only if a location's name follows it: `13 7 chest 12 9 head`."""
    rolls: list[str] = []
    hits: list[str] = []
    for at, (word, following) in enumerate(pairwise([*words, NOT_GIVEN])):
        plain = "--damage" if at and _flag_by_form(following) == "--location" else "--roll"
        (rolls if (_flag_by_form(word) or plain) == "--roll" else hits).append(word)
    return _one_each(rolls) + _in_order(hits, cycle(_OF_A_HIT))


def _in_order(words: Sequence[str], slots: Iterator[str]) -> list[str]:
    """Each word is for the next of the options in `slots`. One whose form says what it is may skip some."""
    options: list[str] = []
    for word in words:
        flag = _flag_by_form(word)
        if flag == "--roll" and options:
            raise Malformed(f"'{word}' comes too late.", "The roll comes first, then the damage and the location.")
        for slot in slots:
            if flag in (None, slot):
                options += _spelt_out(slot, word)
                break
            if slot != "--roll":
                options += [slot, NOT_GIVEN]
    return options


def _flag_by_form(word: str) -> str | None:
    if _CALLED_ROLL.fullmatch(word):
        return "--roll"
    if _CALLED_DAMAGE.fullmatch(word):
        return "--damage"
    return None if ROLL.fullmatch(word) or word in (NOT_GIVEN, "?") else "--location"


def _spelt_out(flag: str, word: str) -> list[str]:
    if word in ("hit", "miss"):
        return [f"--{word}"]
    return ["--hits-dcv", word.removeprefix("dcv")] if word.startswith("dcv") else [flag, word]


def names_only_targets(parts: Parts, state: State, up: Character) -> bool:
    """As in `a sk1 sk2 --as sweep`: the first two names are of one side, and whoever is up is of another."""
    sides = [naming.sides_of(word, state) for word in parts.arguments[:2]]
    return parts.sweeps and len(sides) > 1 and bool(sides[0] & sides[1]) and names.key(up.sheet.side) not in sides[0]


def expand(parts: Parts) -> list[str]:
    """The ordinary line, which may yet lack its NAME."""
    form, arguments, options = parts
    fits = not form.after_name or len(arguments) in (form.after_name, form.after_name + 1)
    fits = fits or (parts.sweeps and bool(arguments))
    if not (fits or {"--help", "-h"} & {*options, *arguments}):
        key = next(key for key, each in FORMS.items() if each is form)
        hint = "`help short` lists the short forms."
        if form.verb == "attack" and len(arguments) > 2:
            hint += " Join several targets with commas: g1,g3."
        raise Malformed(f"`{key}` goes like `{key} {form.usage}`.", hint)
    return [form.verb, *arguments, *options]
