"""Leaving out the name of whoever is up. It goes by a command's grammar, so it serves every action alike."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from cli import catalogue
from cli.grammar import verb_for
from cli.grammar.params import ACTOR, ACTORS, Param
from cli.grammar.scanning import scan
from ledger import names
from ledger.commands import SUBJECT_OF
from ledger.commands.people import several_people
from ledger.errors import HeroError, Refused
from ledger.model.state import Character, State
from projections.narration import phrases

TOGETHER = "*"
"""As a name: whoever is up, with the like mooks who come straight after them."""
_ACTORS, _OTHERS = ("actor", "actors"), ("target", "targets")


def named(line: Sequence[str], state: State, up: Callable[[], Sequence[Character]], someone_is_up: bool) -> list[str]:
    """An action's line with who does it, and with names in full. `up` gives those who are waiting, or refuses."""
    verb = catalogue.known(line[0])
    if not (verb and is_action(verb)) or {"--help", "-h"} & {*line} or "--" in line:
        return list(line)
    arguments, options, _ = scan(catalogue.find(verb), line[1:])
    left_out = is_too_short(verb, arguments) or (someone_is_up and starts_unnamed(verb, arguments, state))
    if arguments[:1] == [TOGETHER]:
        arguments[0] = as_one_word(together(up()))
    elif left_out:
        arguments.insert(0, up()[0].name)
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


def is_someone(word: str, state: State) -> bool:
    """Whether a word could be meant for one or more characters."""
    first = names.expand_range(word.split(",")[0])[0]
    everyone = state.characters.values()
    if word == TOGETHER or names.key(first) in {names.key(each.sheet.side) for each in everyone}:
        return True
    return bool(names.candidates(first, [each.name for each in everyone]))


def is_group(word: str, state: State) -> bool:
    try:
        return word == TOGETHER or len(several_people(state, [word])) > 1
    except HeroError:  # the command will say why
        return False


def sides_of(word: str, state: State) -> set[str]:
    """The keys of the sides of those whom a word names."""
    try:
        return {names.key(state.characters[who].sheet.side) for who in several_people(state, [word])}
    except HeroError:  # the command will say why
        return set()


def kind_of(character: Character) -> tuple[str, str]:
    """Like mooks are on one side, and their names differ only in their numbers."""
    return character.sheet.side, character.name.rstrip("0123456789") or character.name


def together(waiting: Sequence[Character]) -> list[Character]:
    return list(takewhile(lambda each: kind_of(each) == kind_of(waiting[0]), waiting))


def as_one_word(characters: Sequence[Character]) -> str:
    if len(characters) == 1:
        return characters[0].name
    return phrases.group([each.name for each in characters]).replace(", ", ",")
