"""The question that follows a fumble, and what its answer means."""

from collections.abc import Sequence

from cli import catalogue
from cli.prompt import guide, naming, short
from cli.prompt.guide import Query
from ledger.campaign import Written
from ledger.entries import MOVES
from ledger.model.state import Character, Id, State

_NOT_NOW = ("later", "l", "open", "no", "n")


def opened_by(written: Written) -> list[Id]:
    had = {who: len(each.fumbles) for who, each in written.before.characters.items()}
    more = [who for who, each in written.after.characters.items() if len(each.fumbles) > had.get(who, 0)]
    return [] if written.row.kind in MOVES else more


def question(who: Character) -> Query:
    """`fumble` settles the oldest, so that is the one to ask about."""
    which = "earlier fumble" if len(who.fumbles) > 1 else "fumble"
    return Query(f"{who.name}'s {which} ({who.fumbles[0][1]}). What happens?", guide.FUMBLING, ("fumble", who.name))


def is_put_off(answer: Sequence[str]) -> bool:
    return len(answer) == 1 and answer[0].lower() in _NOT_NOW


def is_next_line(answer: Sequence[str], state: State) -> bool:
    """Whether the GM has gone on, with `p3` or `a g2 13`, rather than told a story, like `a loose stone`."""
    if not answer:
        return False

    def fits(word: str) -> bool:
        return word[:1].isdigit() or naming.is_someone(word, state)

    if parts := short.read(answer, state):
        return parts.form.verb != "attack" or all(map(fits, parts.arguments))
    is_verb = catalogue.known(answer[0]) or answer[0].lower() in (*guide.HELP, *guide.LEAVING)
    return bool(is_verb) and all(map(fits, answer[1:2]))


def command(who: Character, answer: Sequence[str]) -> list[str]:
    """A lone roll is for the table. With no answer at all, the program rolls on it."""
    rolled = len(answer) == 1 and short.ROLL.fullmatch(answer[0])
    return ["fumble", who.name, "--auto", *(["--roll", *answer] if rolled else answer)]
