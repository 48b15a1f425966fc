"""Short forms, and lines that leave out the name of whoever is up. Each is expanded to the ordinary grammar."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, cycle, pairwise
from typing import NamedTuple

from cli import catalogue
from cli.click_ext import spelling
from cli.grammar import verb_for
from cli.grammar.params import ACTOR, ACTORS, Param
from cli.grammar.words import scan
from cli.shorthand.naming import TOGETHER, as_one_word, is_group, is_someone, named_by, named_one_by_one, together
from ledger import names
from ledger.commands import SUBJECT_OF
from ledger.engine.typed_dice import NOT_GIVEN
from ledger.errors import Malformed, Refused
from ledger.model.state import Character, State
from ledger.model.vocabulary import STUNNED
from ledger.rules.locations import LOCATIONS
from ledger.rules.manoeuvres import MANOEUVRES

_ACTORS, _OTHERS = ("actor", "actors"), ("target", "targets")


class ShortForm(NamedTuple):
    verb: str
    usage: str = ""
    after_name: int = 0  # how many arguments must follow NAME
    rolls: bool = False  # a bare roll is for --roll


FORMS = {
    "p": ShortForm("phase", "[FACE]"),
    "a": ShortForm("attack", "[NAME] TARGET [ROLL [DAMAGE [LOCATION]]]", 1, rolls=True),
    "r": ShortForm("recover", "[NAME ...]"),
    "h": ShortForm("hold", "[NAME ...]"),
    "s": ShortForm("stand", "[NAME ...]"),
    "m": ShortForm("move", "[NAME] DISTANCE", 1),
    "d": ShortForm("dodge", "[NAME]"),
    "b": ShortForm("block", "[NAME] ATTACKER [ROLL]", 1, rolls=True),
    "c": ShortForm("check", "[NAME] SKILL [ROLL]", 1, rolls=True),
    "u": ShortForm("undo"),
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
    form: ShortForm
    arguments: list[str]
    options: list[str]

    @property
    def manoeuvre(self) -> str | None:
        words = [part for word in self.options for part in word.split("=", 1)]
        named = (names.candidates(value, MANOEUVRES) for flag, value in pairwise(words) if spelling(flag) == "--as")
        return next((found[0] for found in named if len(found) == 1), None)

    @property
    def sweeps(self) -> bool:
        return self.manoeuvre is not None and MANOEUVRES[self.manoeuvre].sweeps

    @property
    def is_across(self) -> bool:
        """Whether it may have a roll to hit for each of several targets."""
        return self.sweeps or self.has("--shots") or self.has("--spread")

    def has(self, flag: str) -> bool:
        return any(spelling(word.partition("=")[0]) == flag for word in self.options)


def read(words: Sequence[str], state: State, *, free: bool = False) -> Parts | None:
    """The parts of a short form, or None if the line is not one. An attack that is `free` has no roll to hit."""
    found = re.fullmatch(r"([pm])([0-9].*)|(.)", words[0].lower())
    form = found and FORMS.get(found[1] or found[3])
    if not (found and form):
        return None
    given, options, _ = scan(catalogue.find(form.verb), [*filter(None, [found[2]]), *words[1:]])
    if form.verb == "attack":
        arguments, extra = _attack(Parts(form, given, options), state, free=free)
    else:
        given, signed = _signs(form.verb, given, state)
        arguments = [word for word in given if not (form.rolls and ROLL.fullmatch(word))]
        extra = [each for word in given if word not in arguments for each in ("--roll", word)] + signed
    return Parts(form, arguments, extra + options)


def signs_spelt_out(line: Sequence[str], state: State) -> list[str]:
    """An action that is typed in full takes signs and a roll too: `escape +claws`, `presence g1-5 +2`, `dive 2 9`."""
    verb = catalogue.known(line[0])
    if not (verb and is_action(verb)) or "--" in line:
        return list(line)
    given, options, _ = scan(catalogue.find(verb), line[1:])
    arguments, signed = _signs(verb, given, state)
    if _ends_in_a_roll(verb, arguments, state):
        signed += ["--roll", arguments.pop()]
    return [verb, *arguments, *signed, *options] if signed else list(line)


def _ends_in_a_roll(verb: str, arguments: Sequence[str], state: State) -> bool:
    params = _arguments(verb)
    if not any(param.flag == "--roll" for param in verb_for(verb).params) or params[-1].shape == "words":
        return False
    numbers = [word for word in arguments if word[:1].isdigit() and not is_someone(word, state)]
    is_spare = len(numbers) > sum(param.metavar == "DISTANCE" for param in params)
    return is_spare and arguments[-1] is numbers[-1] and bool(ROLL.fullmatch(arguments[-1]))


def _signs(verb: str, given: Sequence[str], state: State) -> tuple[list[str], list[str]]:
    """Separate the plain words from the signed ones, which become options. A word that is a name stays a name."""
    arguments: list[str] = []
    options: list[str] = []
    for word in given:
        if (option := _by_sign(verb, word)) and not is_someone(word, state):
            options += option
        else:
            arguments.append(word)
    return arguments, options


def _by_sign(verb: str, word: str) -> list[str]:
    flags = {flag for param in catalogue.find(verb).params for flag in param.opts}
    if re.fullmatch(r"[-+][0-9]+", word):
        return next(([flag, word] for flag in _MODIFIERS if flag in flags), [])
    return [SIGNS[word[0]], word[1:]] if SIGNS.get(word[:1]) in flags else []


def _attack(parts: Parts, state: State, *, free: bool) -> tuple[list[str], list[str]]:
    """Split an attack's words into names and options. Until there are two names, an ambiguous word is a name."""
    arguments: list[str] = []
    options: list[str] = []
    results: list[str] = []
    for word in _as_called(parts.arguments):
        typed = word.lower()
        if option := _by_sign("attack", word):
            options += option
        elif word[:1] == "!":
            options += ["--deadly", "--deadly-roll", word[1:]] if word[1:] else ["--deadly"]
        elif ROLL.fullmatch(word):
            results.append(word)
        elif len(arguments) < 2 and len(results) < 2 and is_someone(word, state):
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
    if len(arguments) > 1 and is_group(arguments[0], state):
        return arguments, _one_each(results) + options
    if parts.sweeps or (("--shots" in options or parts.is_across) and _has_several_targets(arguments, state)):
        return arguments, _sweep_options(results) + options
    return arguments, _in_order(results, chain([] if free else ["--roll"], cycle(_OF_A_HIT))) + options


def _has_several_targets(arguments: Sequence[str], state: State) -> bool:
    is_a_list = bool(arguments) and is_group(arguments[-1], state) and named_one_by_one(arguments[-1], state)
    return is_a_list or bool(_side_of_both(arguments[-2:], state))


def _side_of_both(words: Sequence[str], state: State) -> set[str]:
    sides = [{names.key(each.sheet.side) for each in named_by(word, state)} for word in words]
    return sides[0] & sides[1] if len(sides) == 2 else set()


def _as_called(words: Sequence[str]) -> list[str]:
    """`dcv 8` is `dcv8`, `38 stun 11 body` is `38s 11b`, and `misses` is `miss`."""
    joined: list[str] = []
    for word in words:
        last, typed = joined[-1].lower() if joined else "", word.lower()
        if last == "dcv" and re.fullmatch(r"-?[0-9]+", word):
            joined[-1] += word
        elif last.isdecimal() and typed in ("stun", "body"):
            joined[-1] += typed[0]
        else:
            joined.append({"misses": "miss", "missed": "miss", "hits": "hit"}.get(typed, word) if joined else word)
    return joined


def _one_each(words: Sequence[str]) -> list[str]:
    """Every plain roll is the roll to hit of the next member of a group, or of the next blow."""
    options: list[str] = []
    for word in words:
        flag = _flag_by_form(word)
        options += _spelt_out(flag, word) if flag and len(words) == 1 else [flag or "--roll", word]
    return options


def _sweep_options(words: Sequence[str]) -> list[str]:
    """In a Sweep, a later number is damage only if a location's name follows it: `13 7 chest 12 9 head`."""
    rolls: list[str] = []
    hits: list[str] = []
    for at, (word, following) in enumerate(pairwise([*words, NOT_GIVEN])):
        plain = "--damage" if at and _flag_by_form(following) == "--location" else "--roll"
        (rolls if (_flag_by_form(word) or plain) == "--roll" else hits).append(word)
    return _one_each(rolls) + _in_order(hits, cycle(_OF_A_HIT))


def _in_order(words: Sequence[str], slots: Iterator[str]) -> list[str]:
    """Give each word to the next option in `slots`. A word such as `15s5b` skips ahead to the option that it fits."""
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
    sides = _side_of_both(parts.arguments[:2], state)
    return parts.is_across and bool(sides) and names.key(up.sheet.side) not in sides


def expand(parts: Parts) -> list[str]:
    """The ordinary line, which may still lack its NAME."""
    form, arguments, options = parts
    fits = not form.after_name or len(arguments) in (form.after_name, form.after_name + 1)
    fits = fits or (parts.is_across and bool(arguments))
    if not (fits or {"--help", "-h"} & {*options, *arguments}):
        key = next(key for key, each in FORMS.items() if each is form)
        hint = "`help short` lists the short forms."
        if form.verb == "attack" and len(arguments) > 2:
            hint += " Join several targets with commas: g1,g3."
        raise Malformed(f"`{key}` goes like `{key} {form.usage}`.", hint)
    return [form.verb, *arguments, *options]


def named(line: Sequence[str], state: State, up: Callable[[], Sequence[Character]], someone_is_up: bool) -> list[str]:
    """Add the actor's name to an action, and spell names in full. `up` gives those who are waiting, or refuses."""
    verb = catalogue.known(line[0])
    if not (verb and is_action(verb)) or {"--help", "-h"} & {*line} or "--" in line:
        return list(line)
    arguments, options, _ = scan(catalogue.find(verb), line[1:])
    left_out = is_too_short(verb, arguments) or (someone_is_up and starts_unnamed(verb, arguments, state))
    if arguments[:1] == [TOGETHER]:
        arguments[0] = as_one_word(together(up()))
    elif left_out:
        arguments.insert(0, up()[0].name)
        if verb == "attack" and up()[0].has(STUNNED) and "--force" not in options:
            raise Refused(
                f"{arguments[0]} is up, and is stunned.", "`r` clears their head, and `n` passes to the next."
            )
    params, roster = _arguments(verb), [each.name for each in state.characters.values()]
    for at, word in enumerate(arguments):
        is_a_name = params[min(at, len(params) - 1)].field in (*_ACTORS, *_OTHERS)
        if is_a_name and len(found := names.candidates(word, roster)) == 1:
            arguments[at] = found[0]
    if left_out and verb in ("attack", "block") and arguments[1:] == arguments[:1]:
        raise Refused(
            f"{arguments[0]} is up, and cannot {verb} themselves.",
            f"For someone else, give both names: `{verb[0]} NAME {arguments[0]}`.",
        )
    return [verb, *arguments, *options]


def _arguments(verb: str) -> list[Param]:
    return [param for param in verb_for(verb).params if not param.flag]


def is_action(verb: str | None) -> bool:
    """A command of play that starts with the name of who does it."""
    if verb not in SUBJECT_OF or verb in catalogue.TASKS["Setting up"]:
        return False
    return _arguments(verb)[:1] in ([ACTOR], [ACTORS])


def is_too_short(verb: str, arguments: Sequence[str]) -> bool:
    return len(arguments) < sum(param.required for param in _arguments(verb))


def starts_unnamed(verb: str, arguments: Sequence[str], state: State) -> bool:
    """As in `act kicks the door`: the first word is nobody's name, and there is room for it further on."""
    later = _arguments(verb)[1:]
    if not (arguments and later) or later[0].field in _OTHERS or is_someone(arguments[0], state):
        return False
    return len(arguments) <= len(later) or later[-1].shape in ("names", "words")
