"""Asking the GM for dice, as a command turns out to need them."""

from collections.abc import Callable

from cli import terminal
from ledger.engine.cup import Question
from ledger.model import events as ev

_ROLLS = {
    "phase": "Phase die",
    "attack": "To hit",
    "location": "Location",
    "multiplier": "STUN multiplier",
    "deadly": "Deadly Blow",
    "anatomy": "Anatomy check",
    "burn": "Out of END. STUN burned",
    "heal": "Healing",
    "fumble": "Fumble table",
}


class Asker:
    """Answers one command's questions. The verdict is announced before the first that follows it."""

    def __init__(self, read_line: Callable[[str], str]) -> None:
        self._read_line = read_line
        self._announced = False

    def __call__(self, question: Question) -> str | None:
        if question.problem:
            terminal.complain(question.problem)
        attack = next((event for event in question.so_far if isinstance(event, ev.Attacked)), None)
        verdict = ""
        if attack and not self._announced:
            self._announced = True
            verdict = f"{attack.hits} hits. " if attack.hits > 1 else f"{attack.verdict.title()}. "
        return self._read_line(verdict + _wording(question, attack)).strip() or None


def _wording(question: Question, attack: ev.Attacked | None) -> str:
    if question.dice is None:
        return "Maximum damage, or a location? [max]"
    what = _ROLLS.get(question.purpose, question.purpose.title())
    if question.purpose == "contest" or (attack and attack.manoeuvre == "disarm" and question.purpose == "damage"):
        what = f"{question.who}'s {'STR' if attack else 'DEX'} roll"
    elif attack and attack.hits > 1 and question.purpose in ("damage", "location", "multiplier"):
        what += f" of hit {question.nth + 1}"
    return f"{what}, {question.dice}{' (faces, or total/BODY)' * (question.needs_body and question.dice.size > 1)}?"
