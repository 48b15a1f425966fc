"""The ways for an attack to leave its targets, with their chances.

The engine itself moves the game on, so whatever follows in play follows here.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from ledger.engine import effects
from ledger.engine.cup import Cup
from ledger.engine.scene import Scene
from ledger.model import events as ev
from ledger.model.frozen import replace
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Id, Rules, State
from ledger.model.vocabulary import DEAD, DYING, KO, STUNNED
from ledger.rules import hitting, knockback
from ledger.rules.current import current
from ledger.rules.defence import Exposure
from ledger.rules.dice import Dice
from projections.odds.counting import throws

_Known = dict[tuple[Character, ...], "Situation"]


class Situation:
    """The game part way through an attack. Equal situations are one object, which makes a cheap dictionary key."""

    def __init__(self, state: State, people: Sequence[Id], known: _Known | None = None) -> None:
        self.state, self._people = state, people
        self._known = {self._key(state): self} if known is None else known

    def __getitem__(self, who: Id) -> Character:
        return self.state.characters[who]

    def after(self, happening: Callable[[Scene], object]) -> "Situation":
        return self._of(played(self.state, happening).state)

    def with_character(self, character: Character) -> "Situation":
        return self._of(replace(self.state, characters=self.state.characters | {character.id: character}))

    def _key(self, state: State) -> tuple[Character, ...]:
        return tuple([state.characters[who] for who in self._people])

    def _of(self, state: State) -> "Situation":
        return self._known.setdefault(self._key(state), Situation(state, self._people, self._known))


def played(state: State, happening: Callable[[Scene], object]) -> Scene:
    """The scene after something that needs no dice, with any effects that it ends gone."""
    scene = Scene(state, Cup(), 0, effects.end_unsupported)
    happening(scene)
    scene.emit_if_changed(ev.Noted(""))
    return scene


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


class Endings:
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

    def knockback(self, weapon: Weapon, rules: Rules) -> tuple[Fraction, Fraction]:
        """The chance to be knocked down, and the mean inches."""
        dice, resistance = knockback.dice_against(weapon, Exposure.of(self.target)), current(self.target).KBR
        down = mean = Fraction(0)
        for ending, chance in self.endings.items():
            if not ending.dead:
                falls, inches = knocked_back(ending.counted, resistance, dice, rules)
                down, mean = down + chance * falls, mean + chance * inches
        return down, mean


def knocked_back(body: int, resistance: int, dice: Dice, rules: Rules) -> tuple[Fraction, Fraction]:
    """The same for one hit that counted so much BODY."""
    rolls, down, total = throws(dice), 0, 0
    for roll, ways in rolls.items():
        far = hitting.total(knockback.working(body, resistance, dice, roll.total, rules))
        if knockback.knocks_down(far):
            down, total = down + ways, total + ways * far
    return Fraction(down, sum(rolls.values())), Fraction(total, sum(rolls.values()) * (2 if rules.metric else 1))
