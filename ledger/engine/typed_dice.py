"""Dice and declared results as they are typed, and whether they fit the roll that they are for."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ledger import limits, names
from ledger.errors import BadRoll, Malformed
from ledger.model.frozen import record
from ledger.model.vocabulary import PURPOSES, Purpose, Verdict
from ledger.numbers import plain_signs, whole
from ledger.rules import locations
from ledger.rules.dice import Dice, Roll

NOT_GIVEN = "auto"
"""Holds a place among repeated options: `--damage auto --damage 5` gives only the second hit's. So does `?`."""
SET_ASIDE = -1
"""The index of a die whose owner has no roll in the entry as it now stands."""
_FIGURES = {Purpose.STUN: "STUN", Purpose.BODY: "BODY", Purpose.NORMAL_BODY: "Normal BODY"}
_STUN_AND_BODY = r"(?:([+-]?[0-9]+) *s(?:tun)?)?[, ]*(?:([+-]?[0-9]+) *b(?:ody)?)?"
_VERDICTS = (Verdict.HIT, Verdict.MISS)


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
    owner: str = ""  # whom it was rolled against, and for which blow or effect, where an entry has several

    def __str__(self) -> str:
        if self.total is None:
            return self.word or ",".join(map(str, self.faces))
        return str(self.total) if self.body is None else f"{self.total}/{self.body}"


def read_die(purpose: Purpose, index: int, text: str) -> Die:
    typed = plain_signs(text).lower()
    if purpose == Purpose.CRIT:
        word = "max" if typed and "maximum".startswith(typed) else typed
        return Die(purpose, index, word=word if word == "max" else locations.read_place(word))
    if purpose in _FIGURES:
        return Die(purpose, index, total=limits.within(_FIGURES[purpose], whole(typed, _FIGURES[purpose]), 0))
    if purpose in (Purpose.HITS_DCV, Purpose.VERDICT) and typed in _VERDICTS:
        return Die(purpose, index, word=typed)
    if purpose == Purpose.HITS_DCV:
        return Die(purpose, index, total=whole(typed.removeprefix("dcv"), "The DCV hit"))
    if purpose == Purpose.VERDICT:
        raise Malformed(f"'{text}' is not a verdict.", "Give hit or miss.")
    if found := re.fullmatch(r"([+-]?[0-9]{1,9})(?: */ *([0-9]{1,9}))?", typed):
        return Die(purpose, index, total=int(found[1]), body=int(found[2]) if found[2] else None)
    if re.fullmatch(r"[0-9]{1,9}([, ]+[0-9]{1,9})+,?", typed):
        faces = tuple(map(int, typed.replace(",", " ").split()))
        limits.within("The number of dice", len(faces), 1, 3 * limits.DICE)
        return Die(purpose, index, faces)
    if purpose == Purpose.LOCATION and typed.isalpha():
        return Die(purpose, index, word=locations.named(typed).name)
    raise Malformed(f"'{text}' is not a roll.", "Type the faces, 4,5,6, or the total, 15, or total/BODY, 22/6.")


@lru_cache(maxsize=4096)
def read_answer(purpose: Purpose, index: int, text: str) -> tuple[Die, ...]:
    """A roll, or a result called out in its place: `dcv7`, `hit` or `miss` for an attack, and `15s5b` for damage."""
    typed, instead = plain_signs(text).lower(), PURPOSES[purpose].declared_by
    if Purpose.HITS_DCV in instead and (typed in _VERDICTS or typed.startswith("dcv")):
        return (read_die(Purpose.HITS_DCV, index, typed),)
    called = Purpose.STUN in instead and typed[-1:].isalpha() and re.fullmatch(_STUN_AND_BODY, typed)
    if called:
        return tuple(
            read_die(each, index, figure or "0") for each, figure in zip(instead, called.groups(), strict=True)
        )
    return (read_die(purpose, index, text),)


def as_stun_and_body(text: str, dice: Dice, *, killing: bool) -> str:
    """`27 8`, where those cannot be two faces, in the form that says so. Anything else is left as it is."""
    found = re.fullmatch(r"([0-9]{1,4}) +([0-9]{1,4})", text.strip())
    if not found or (dice.size == 2 and all(1 <= int(each) <= dice.sides for each in found.groups())):
        return text
    stun, body = map(int, found.groups())
    if killing:
        return f"{stun}s{body}b" if body and stun % body == 0 else text
    return f"{stun}/{body}" if dice.can_show(stun, body) else f"{stun}s{body}b" if stun > dice.sides else text


@lru_cache(maxsize=64)
def _purpose(typed: str) -> Purpose:
    return Purpose(names.match(typed.replace("_", "-"), Purpose, "kind of roll"))


def read_dice(typed: Mapping[str, str | int | Sequence[str | int]]) -> tuple[Die, ...]:
    """Typed rolls by purpose; a list gives one for each hit or contestant."""
    return tuple(
        die
        for purpose, texts in typed.items()
        for index, text in enumerate([texts] if isinstance(texts, str | int) else texts)
        if str(text).lower() not in (NOT_GIVEN, "?")
        for die in read_answer(_purpose(purpose), index, str(text))
    )


@lru_cache(maxsize=4096)
def fit(die: Die, dice: Dice, *, needs_body: bool = False, bare_will_do: bool = False) -> Roll:
    """What a die comes to as a throw of these dice. It is refused if it cannot be one.

    With `bare_will_do`, a total without its normal BODY passes for now, as the roll may never be used.
    """
    low, high = dice.least.total, dice.greatest.total

    def impossible(problem: str) -> BadRoll:
        wanted = f"a total from {low} to {high}"
        if dice.size > 1:
            faces = f"{dice.size} faces from 1 to {dice.sides}{', the half die last' if dice.half else ''}"
            wanted = f"{faces}, or {wanted}{' with its normal BODY, as TOTAL/BODY' if needs_body else ''}"
        if die.total is not None and (needs_body or die.body is not None):
            bodies = [body for body in range(2 * dice.size + 1) if dice.can_show(die.total, body)]
            if bodies and dice.sides == 6:
                span = " to ".join(dict.fromkeys(f"{die.total}/{body}" for body in (bodies[0], bodies[-1])))
                wanted = f"the faces, or the total with its normal BODY: for {die.total} that is {span}"
        return BadRoll(f"The {die.purpose} roll is {dice}: {problem}.", f"Give {wanted}.")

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
    if needs_body and die.body is None and dice.size and not bare_will_do:
        raise impossible(f"the total {die.total} alone does not give its normal BODY")
    return Roll(die.total, die.body)
