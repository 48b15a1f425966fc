"""All the ways for an attack to leave one target, gathered with their chances."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from ledger.model.sheet import Weapon
from ledger.model.state import Character
from ledger.model.vocabulary import DEAD, DYING, KO, STUNNED
from ledger.rules import hitting, knockback
from ledger.rules.current import current
from ledger.rules.dice import Dice
from projections.odds.counting import throws


class Ending(NamedTuple):
    """`ko` and `dying` include `dead`."""

    stunned: bool
    ko: bool
    dying: bool
    dead: bool
    counted: int = 0  # the greatest BODY of any hit, for knockback

    @classmethod
    def of(cls, target: Character, counted: int = 0) -> "Ending":
        return cls(target.has(STUNNED), target.has(KO, DEAD), target.has(DYING, DEAD), target.has(DEAD), counted)


class Toll:
    """Its chances are for an attack that does not fizzle. Whatever `endings` lacks of 1, the target is untouched."""

    def __init__(self, target: Character) -> None:
        self.target = target
        self.endings: dict[Ending, Fraction] = defaultdict(Fraction)
        self.stun = self.body = Fraction(0)  # the mean taken

    def conditions(self, works: Fraction) -> list[Fraction]:
        """The chance to end stunned, out, dying and dead."""
        endings = [(ending, chance * works) for ending, chance in self.endings.items()]
        endings.append((Ending.of(self.target), Fraction(1) - sum(chance for _, chance in endings)))
        return [sum((chance for ending, chance in endings if ending[nth]), Fraction(0)) for nth in range(4)]

    def knockback(self, weapon: Weapon) -> tuple[Fraction, Fraction]:
        """The chance to be knocked down, and the mean inches."""
        dice, resistance = knockback.dice_against(weapon), current(self.target).KBR
        down = mean = Fraction(0)
        for ending, chance in self.endings.items():
            if not ending.dead:
                falls, inches = knocked_back(ending.counted, resistance, dice)
                down, mean = down + chance * falls, mean + chance * inches
        return down, mean


def knocked_back(body: int, resistance: int, dice: Dice) -> tuple[Fraction, Fraction]:
    """The same for one hit that counted so much BODY."""
    rolls, down, total = throws(dice), 0, 0
    for roll, ways in rolls.items():
        inches = hitting.total(knockback.working(body, resistance, dice, roll.total))
        if knockback.knocks_down(inches):
            down, total = down + ways, total + ways * inches
    return Fraction(down, sum(rolls.values())), Fraction(total, sum(rolls.values()))
