"""Dice: how they are written, and what a throw of them comes to."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ledger import limits
from ledger.errors import Malformed
from ledger.numbers import plain_signs


class Roll(NamedTuple):
    total: int
    body: int | None = None  # normal BODY, where it is known
    faces: tuple[int, ...] = ()


class Dice(NamedTuple):
    whole: int
    half: bool = False
    flat: int = 0
    sides: int = 6

    def __str__(self) -> str:
        return _written(self)

    @property
    def size(self) -> int:
        """How many dice are thrown."""
        return self.whole + self.half

    @property
    def least(self) -> Roll:
        return self.read([1] * self.size)

    @property
    def greatest(self) -> Roll:
        return self.read([self.sides] * self.size)

    def read(self, faces: Sequence[int]) -> Roll:
        """What these faces come to. A half die's raw face is the last."""
        whole = faces[: self.whole]
        total, body = sum(whole), len(whole) - whole.count(1) + whole.count(6)
        if self.half:
            total += (faces[-1] + 1) // 2
            body += faces[-1] >= 4
        return Roll(self.floor(total + self.flat), body, tuple(faces))

    def floor(self, total: int) -> int:
        """A total of one or more dice is at least 1."""
        return max(1, total) if self.size else total

    def can_show(self, total: int, body: int) -> bool:
        """Whether some throw gives both this total and this normal BODY."""
        halves = {Dice(0, half=True).read([face])[:2] for face in range(1, 7)} if self.half else {(0, 0)}
        for pips, half_body in halves:
            for ones in range(self.whole + 1):
                sixes = body - (half_body or 0) - self.whole + ones
                middling = self.whole - ones - sixes
                if sixes < 0 or middling < 0:
                    continue
                fixed = pips + ones + 6 * sixes + self.flat
                if self.floor(fixed + 2 * middling) <= total <= self.floor(fixed + 5 * middling):
                    return True
        return False


THREE_DICE = Dice(3)


@lru_cache(maxsize=512)
def _written(dice: Dice) -> str:
    if not dice.size:
        return str(dice.flat)
    count = f"{dice.whole or ''}{'½' if dice.half else ''}"
    return f"{count}d{dice.sides}{dice.flat:+}" if dice.flat else f"{count}d{dice.sides}"


@lru_cache(maxsize=512)
def parse_dice(text: str, most: int = limits.DICE) -> Dice:
    typed = plain_signs(text).lower()
    if re.fullmatch(r"[0-9]{1,9}", typed):
        return Dice(0, flat=limits.within("Flat damage", int(typed), 0))
    found = re.fullmatch(r"([0-9]{0,9}?) *(½|[.,]5|(?<![0-9])1/2)? *d *([0-9]{1,9})(?: *([+-]) *([0-9]{1,9}))?", typed)
    if not found or (found[2] and found[3] != "6"):
        hint = "Write 6d6, 1d6+1, 2d6-1, 1.5d6, 0.5d6, 1 or 0."
        killing = re.search(r"(k|hka|rka|killing)$", typed)
        raise Malformed(
            f"'{text}' is not a number of dice.", f"{hint} For killing damage, add --killing." if killing else hint
        )
    whole = limits.within("The number of dice", int(found[1] or (0 if found[2] else 1)), 0, most)
    flat = limits.within("The flat part", int(found[4] + found[5])) if found[4] else 0
    if not whole and not found[2]:
        flat = max(0, flat)
    return Dice(whole, bool(found[2]), flat, limits.within("A die's sides", int(found[3]), 2, 1000))


def dice_rolled(text: str) -> Dice:
    """Those of a stored roll, which may be more than anyone can type."""
    return parse_dice(text, limits.NUMBER)


def damage_dice(text: str) -> Dice:
    dice = parse_dice(text)
    if dice.sides != 6:
        raise Malformed(f"Damage is rolled on six-sided dice, not {text}.", "Write it like 2d6 or 1d6+1.")
    return dice
