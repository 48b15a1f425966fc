"""Whom a word at the table names, and the one word for several characters."""

from collections.abc import Sequence
from itertools import takewhile

from ledger import names
from ledger.engine.finding import Finder, several_people
from ledger.errors import HeroError
from ledger.model.state import Character, State
from projections.board_view import mook_name
from projections.narration import phrases

TOGETHER = "*"
"""As a name: whoever is up, and the identical mooks who act straight after them."""


def is_someone(word: str, state: State) -> bool:
    """Whether a word could be meant for one or more characters."""
    first = names.expand_range(word.split(",")[0])[0]
    everyone = state.characters.values()
    if word == TOGETHER or names.key(first) in {names.key(each.sheet.side) for each in everyone}:
        return True
    return bool(names.candidates(first, [each.name for each in everyone]))


def is_group(word: str, state: State) -> bool:
    return word == TOGETHER or len(named_by(word, state)) > 1


def named_by(word: str, state: State) -> list[Character]:
    try:
        return [state.characters[who] for who in several_people(state, [word])]
    except HeroError:  # the command will say why
        return []


def named_one_by_one(word: str, state: State) -> bool:
    return not Finder(state).is_side(word)


def _kind_of(character: Character) -> tuple[str, str]:
    return character.sheet.side, mook_name(character.name)


def together(waiting: Sequence[Character]) -> list[Character]:
    """Those whom `TOGETHER` names."""
    return list(takewhile(lambda each: _kind_of(each) == _kind_of(waiting[0]), waiting))


def as_one_word(characters: Sequence[Character]) -> str:
    if len(characters) == 1:
        return characters[0].name
    return phrases.group([each.name for each in characters]).replace(", ", ",")
