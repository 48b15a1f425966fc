"""Asking the GM for dice, as a command turns out to need them."""

from collections.abc import Callable, Generator
from typing import TYPE_CHECKING

from cli.results import Question, Wanted
from ledger import names
from ledger.engine import cup
from ledger.engine.typed_dice import NOT_GIVEN
from ledger.model import events as ev
from ledger.model.vocabulary import PURPOSES, Purpose
from ledger.rules.locations import LOCATIONS

if TYPE_CHECKING:
    from ledger.campaign import Written

ROLL_THE_REST = "*"
"""An answer that lets the program roll this and all that the command has still to ask for."""


class _Unanswered(Exception):
    def __init__(self, needed: cup.DiceWanted) -> None:
        self.needed = needed


class Asker:
    """The answers that one command has had. Give it to the cup, and make the write `through` it."""

    def __init__(self) -> None:
        self._answers: dict[tuple[str, str, int], str] = {}
        self.about_everything = False  # the routine rolls too
        self._ahead: list[str] = []  # answers that were typed before their questions

    @property
    def warnings(self) -> list[str]:
        spare = "; ".join(filter(None, self._ahead))
        return [f"Nothing more was asked, so this was not used: {spare}."] if spare else []

    def __call__(self, needed: cup.DiceWanted) -> str | None:
        if needed.routine and not self.about_everything:
            return None
        otherwise = "" if ROLL_THE_REST in self._answers.values() else None
        answer = self._answers.get((needed.member, needed.purpose, needed.nth), otherwise)
        if answer is None or needed.problem:
            raise _Unanswered(needed)
        return None if answer.lower() in ("", "?", NOT_GIVEN, ROLL_THE_REST) else answer

    def through(self, write: Callable[[], "Written"]) -> Generator[Question, str, "Written"]:
        """Try the write again after each answer. The cup keeps every die so far, those that it rolled included."""
        announced: tuple[str, int] | None = None
        while True:
            try:
                return write()
            except _Unanswered as stop:
                needed = stop.needed
            attacks = [event for event in needed.so_far if isinstance(event, ev.Attacked)]
            attack = attacks[-1] if attacks else None
            text = _wording(needed, attack)
            if attack and announced != (needed.member, len(attacks)):
                announced, text = (needed.member, len(attacks)), f"{_verdict(needed, attack)} {text}"
            if needed.member:
                text = f"{needed.member}: {text}"
            wanted = Wanted.CHOICE if needed.dice is None else Wanted.ROLL
            if needed.purpose == Purpose.DAMAGE:  # if it is being asked for again, so must this be
                self._answers.pop((needed.member, Purpose.NORMAL_BODY, needed.nth), None)
            if needed.problem or not self._ahead:
                self._ahead = _several((yield Question(text, wanted, needed.purpose, problem=needed.problem)))
            self._answers[needed.member, needed.purpose, needed.nth] = self._ahead.pop(0)


def _several(line: str) -> list[str]:
    """One line's answers. Semicolons separate them, but a location may follow its damage: `7 chest; 15s5b head`."""
    answers = []
    for part in line.split(";"):
        damage, _, last = part.strip().rpartition(" ")
        is_both = damage[:1].isdigit() and len(last) > 1 and last.isalpha() and names.candidates(last, LOCATIONS)
        answers += [damage.strip(), last] if is_both else [part.strip()]
    return answers


def _verdict(needed: cup.DiceWanted, attack: ev.Attacked) -> str:
    """It names who was hit where one line makes several attacks."""
    verdict = f"{attack.hits} hits" if attack.hits > 1 else attack.verdict.title()
    if attack.hits and needed.state and (needed.member or attack.manoeuvre in ("sweep", "multiple") or attack.one_off):
        verdict += f" on {names.listing(needed.state.characters[who].name for who in attack.targets)}"
    return f"{verdict}."


def _is_with_a_power(needed: cup.DiceWanted, attack: ev.Attacked) -> bool:
    weapons = needed.state.characters[attack.who].weapons if needed.state else ()
    return any(each.is_power for each in weapons if each.name == attack.weapon)


def _wording(needed: cup.DiceWanted, attack: ev.Attacked | None) -> str:
    about = PURPOSES[Purpose(needed.purpose)]
    what = about.asked_as
    if needed.dice is None:
        return f"{what}? [max]" if needed.purpose == Purpose.CRIT else f"{what}?"
    disarming = attack and attack.manoeuvre == "disarm"
    latest = next((event for event in reversed(needed.so_far) if isinstance(event, ev.FollowedUp | ev.Attacked)), None)
    if isinstance(latest, ev.FollowedUp) and about.per_hit:
        what += f" of the {latest.weapon}"
    elif needed.purpose == Purpose.CONTEST or (disarming and needed.purpose == Purpose.DAMAGE):
        what = f"{needed.who}'s {'STR' if attack else 'DEX'} roll"
    elif needed.purpose == Purpose.ATTACK and needed.nth:
        what += f" with blow {needed.nth + 1}"
    elif needed.effect:
        what += f" for {needed.who} from {needed.effect}"
    elif needed.purpose in (Purpose.KNOCKBACK, Purpose.IMPACT, Purpose.ROLL_WITH, Purpose.ARMOUR):
        what += f" for {needed.who}"
    elif attack and needed.purpose == Purpose.DAMAGE and _is_with_a_power(needed, attack):
        what = f"Effect of the {attack.weapon}" + (f", hit {needed.nth + 1}" if attack.hits > 1 else "")
    elif attack and attack.hits > 1 and about.per_hit:
        what += f" of hit {needed.nth + 1}"
    form = " (faces, or total/BODY)" if needed.needs_body and needed.dice.size > 1 else ""
    return f"{what}, {needed.dice}{form}?"
