"""The questions that come before and after a command, and how to tell an answer from the GM's next command."""

from collections.abc import Sequence
from typing import NamedTuple

from cli import catalogue
from cli.results import Question, Wanted
from cli.shorthand import guide, meaning, naming, short
from ledger import names
from ledger.campaign import Written
from ledger.entries import MOVES
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import Purpose
from ledger.rules.locations import LOCATIONS

COMPLETED_AS: dict[str, tuple[str, ...]] = {
    Purpose.CRIT: ("attack", "--crit"),
    Purpose.LOCATION: ("attack", "--location"),
}
"""The questions that a location answers, and the words that it would follow on a line."""
_FUMBLING = "Tell it (--prone, --drop ITEM) · Enter or 2d6: table · `later` leaves it open"
_NOT_NOW = ("later", "l", "open", "no", "n")


class Query(NamedTuple):
    """A question as the prompt puts it."""

    text: str
    hint: str = ""
    follows: Sequence[str] = ()  # the words that the answer would follow on a line, so that it can be completed


def is_command(typed: Sequence[str], asked: Question, state: State) -> bool:
    """A word that could be either is an answer: `h` may be the head, `n` may be no, and `?` lets the program roll."""
    if not typed:
        return False
    first = typed[0].lower()
    if len(typed) == 1:
        is_location = asked.purpose in COMPLETED_AS and names.candidates(first, [*LOCATIONS, "max"])
        if (
            is_location
            or first == "?"
            or (asked.wanted is Wanted.WORD and not any(first in each for each in catalogue.TASKS.values()))
            or (first == "n" and asked.wanted is Wanted.CHOICE)
        ):
            return False
    if parts := short.read(typed, state):
        return len(parts.arguments) >= parts.form.after_name
    return bool(catalogue.known(first) or first in ("hero", *guide.HELP, *guide.PASSING))


def about_friends(line: Sequence[str], state: State) -> Question | None:
    """An attack on one's own side is as likely to be a slip as to be meant."""
    friends = meaning.friends_attacked(line, state)
    return Question(f"{friends} Attack all the same? [y/N]", Wanted.CHOICE) if friends else None


def new_fumbles(written: Written) -> list[Id]:
    """Those who fumbled in what was just written."""
    had = {who: len(each.fumbles) for who, each in written.before.characters.items()}
    more = [who for who, each in written.after.characters.items() if len(each.fumbles) > had.get(who, 0)]
    return [] if written.row.kind in MOVES else more


def about_fumble(who: Character) -> Query:
    """`fumble` settles the oldest, so that is the one to ask about."""
    which = "earlier fumble" if len(who.fumbles) > 1 else "fumble"
    return Query(f"{who.name}'s {which} ({who.fumbles[0][1]}). What happens?", _FUMBLING, ("fumble", who.name))


def is_put_off(answer: Sequence[str]) -> bool:
    return len(answer) == 1 and answer[0].lower() in _NOT_NOW


def is_next_line(answer: Sequence[str], state: State) -> bool:
    """Whether the answer about a fumble is a new command (`a g2 13`) and not a description (`a loose stone`)."""
    if not answer:
        return False

    def fits(word: str) -> bool:
        return word[:1].isdigit() or naming.is_someone(word, state)

    if parts := short.read(answer, state):
        return parts.form.verb != "attack" or all(map(fits, parts.arguments))
    is_verb = catalogue.known(answer[0]) or answer[0].lower() in (*guide.HELP, *guide.LEAVING)
    return bool(is_verb) and all(map(fits, answer[1:2]))


def fumble_command(who: Character, answer: Sequence[str]) -> list[str]:
    """A roll alone is a roll on the fumble table. With no answer, the program makes that roll."""
    rolled = len(answer) == 1 and short.ROLL.fullmatch(answer[0])
    return ["fumble", who.name, "--auto", *(["--roll", *answer] if rolled else answer)]
