"""The dice of one entry: those typed, those kept from an earlier form of it, and those still to be got."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ledger import limits, names
from ledger.errors import HeroError, Malformed, Refused
from ledger.model.events import Event
from ledger.model.frozen import record
from ledger.model.vocabulary import Purpose
from ledger.numbers import plain_signs
from ledger.rules import locations
from ledger.rules.dice import Dice, Roll

NOT_GIVEN = "auto"
"""Holds a place among repeated options: `--damage auto --damage 5` gives only the second hit's. So does `?`."""


@record
class Die:
    """One roll as it was given: faces, or a total and perhaps normal BODY, or a word (a location, or `max`)."""

    purpose: Purpose
    index: int = 0
    faces: tuple[int, ...] = ()
    total: int | None = None
    body: int | None = None
    word: str | None = None
    typed: bool = True

    def __str__(self) -> str:
        if self.total is None:
            return self.word or ",".join(map(str, self.faces))
        return str(self.total) if self.body is None else f"{self.total}/{self.body}"


def read_die(purpose: Purpose, index: int, text: str) -> Die:
    typed = plain_signs(text).lower()
    if purpose == Purpose.CRIT:
        word = "max" if typed and "maximum".startswith(typed) else typed
        return Die(purpose, word=word if word == "max" else locations.read_place(word))
    if found := re.fullmatch(r"([+-]?[0-9]{1,9})(?: */ *([0-9]{1,9}))?", typed):
        return Die(purpose, index, total=int(found[1]), body=int(found[2]) if found[2] else None)
    if re.fullmatch(r"[0-9]{1,9}([, ]+[0-9]{1,9})+,?", typed):
        faces = tuple(map(int, typed.replace(",", " ").split()))
        limits.within("The number of dice", len(faces), 1, 3 * limits.DICE)
        return Die(purpose, index, faces)
    if purpose == Purpose.LOCATION and typed.isalpha():
        return Die(purpose, index, word=locations.named(typed).name)
    raise Malformed(f"'{text}' is not a roll.", "Type the faces, 4,5,6, or the total, 15, or total/BODY, 22/6.")


def read_dice(typed: Mapping[str, str | int | Sequence[str | int]]) -> tuple[Die, ...]:
    """Typed rolls by purpose; a list gives one for each hit or contestant."""
    return tuple(
        read_die(Purpose(names.match(purpose, Purpose, "kind of roll")), index, str(text))
        for purpose, texts in typed.items()
        for index, text in enumerate([texts] if isinstance(texts, str | int) else texts)
        if str(text).lower() not in (NOT_GIVEN, "?")
    )


def fit(die: Die, dice: Dice, *, needs_body: bool = False) -> Roll:
    """What a die comes to as a throw of these dice. It is refused if it cannot be one."""
    low, high = dice.least.total, dice.greatest.total

    def impossible(problem: str) -> Refused:
        wanted = f"a total from {low} to {high}"
        if dice.size > 1:
            faces = f"{dice.size} faces from 1 to {dice.sides}{', the half die last' if dice.half else ''}"
            wanted = f"{faces}, or {wanted}{' with its normal BODY, as TOTAL/BODY' if needs_body else ''}"
        return Refused(f"The {die.purpose} roll is {dice}: {problem}.", f"Give {wanted}.")

    if die.word is not None:
        rolls = [roll for roll in locations.named(die.word).rolls if low <= roll <= high]
        if not rolls:
            raise impossible(f"it cannot hit the {die.word}")
        return Roll(rolls[0])
    if die.total is None:
        if len(die.faces) != dice.size:
            raise impossible(f"{die} is {len(die.faces)} faces")
        if not all(1 <= face <= dice.sides for face in die.faces):
            raise impossible(f"no die shows {max(die.faces, key=lambda face: not 1 <= face <= dice.sides)}")
        return dice.read(die.faces)
    if not low <= die.total <= high:
        raise impossible(f"it cannot total {die.total}")
    if die.body is not None and not dice.can_show(die.total, die.body):
        raise impossible(f"it cannot total {die.total} with {die.body} normal BODY")
    if dice.size == 1:
        throws = (dice.read([face]) for face in range(dice.sides, 0, -1))
        return next(roll for roll in throws if roll.total == die.total and die.body in (None, roll.body))
    if needs_body and die.body is None and dice.size:
        raise impossible(f"the total {die.total} alone does not give its normal BODY")
    return Roll(die.total, die.body)


class Question(NamedTuple):
    """A roll that a command turns out to need. `dice` is None for a critical's choice."""

    purpose: Purpose
    nth: int
    dice: Dice | None
    needs_body: bool = False
    who: str = ""
    so_far: Sequence[Event] = ()
    problem: HeroError | None = None  # what was wrong with the last answer


Ask = Callable[[Question], str | None]
"""Answers with a typed roll, or with None to have it generated."""
Throw = Callable[[int], int]
"""One face of a die with so many sides."""


class Unrolled(Exception):
    """A roll is needed that nobody has made, and none may be generated."""

    def __init__(self, question: Question) -> None:
        super().__init__(f"{question.purpose} ({question.dice})")


class Cup:
    """A `given` die that does not fit is refused; a `kept` one counts as missing."""

    def __init__(
        self,
        given: Iterable[Die] = (),
        kept: Iterable[Die] = (),
        throw: Throw | None = None,
        ask: Ask | None = None,
    ) -> None:
        self._given = {(die.purpose, die.index): die for die in given}
        self._dice = {(die.purpose, die.index): die for die in kept} | self._given
        self._throw, self._ask = throw, ask

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(self._dice.values())

    def holds(self, purpose: Purpose) -> bool:
        return (purpose, 0) in self._dice

    def given(self, purpose: Purpose) -> list[Die]:
        return [die for die in self._given.values() if die.purpose == purpose]

    def vet(self, purpose: Purpose, dice: Dice, most: int = 1) -> None:
        """Refuse typed dice that are impossible, even if they turn out not to be needed."""
        for die in self.given(purpose):
            if die.index >= most:
                raise Refused(
                    f"There are more {purpose} rolls than this can use: at most {most}.",
                    "Give one for each hit, and `--shots N` for autofire.",
                )
            fit(die, dice)

    def roll(self, question: Question) -> tuple[Roll, bool]:
        """The roll, and whether it was typed."""
        dice, place = question.dice, (question.purpose, question.nth)
        assert dice is not None
        if place in self._dice:
            try:
                return fit(self._dice[place], dice, needs_body=question.needs_body), self._dice[place].typed
            except Refused:
                if place in self._given:
                    raise
        die = self._answer(question, lambda die: fit(die, dice, needs_body=question.needs_body))
        if die is not None:
            self._dice[place] = die
            return fit(die, dice), True
        if self._throw is None:
            raise Unrolled(question)
        faces = tuple([self._throw(dice.sides) for _ in range(dice.size)])
        self._dice[place] = Die(*place, faces=faces, typed=False)
        return dice.read(faces), False

    def critical_choice(self, question: Question) -> str:
        """`max`, the default, or a location."""
        die = self._dice.get((Purpose.CRIT, 0)) or self._answer(question, lambda die: None)
        if die is None:
            return "max"
        self._dice[Purpose.CRIT, 0] = die
        return die.word or "max"

    def _answer(self, question: Question, check: Callable[[Die], object]) -> Die | None:
        while self._ask and (text := self._ask(question)):
            try:
                die = read_die(question.purpose, question.nth, text)
                check(die)
            except HeroError as problem:
                question = question._replace(problem=problem)
            else:
                return die
        return None
