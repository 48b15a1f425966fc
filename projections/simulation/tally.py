"""What many trials came to. Only whole numbers are summed, so their order makes no difference."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ledger.model.state import Character, Id
from ledger.model.vocabulary import DEAD, DYING, KO, STABLE
from projections.simulation import abilities
from projections.simulation.encounter import Encounter
from projections.simulation.trial import TrialResult

CONFIDENCE = 1.96
"""Standard errors that hold the true chance 19 times in 20."""


class Chance(NamedTuple):
    times: int
    trials: int

    @property
    def value(self) -> float:
        return self.times / self.trials

    @property
    def bounds(self) -> tuple[float, float]:
        """Wilson's interval, which stays honest when something happened always or never."""
        weight = CONFIDENCE**2
        centre = (self.times + weight / 2) / (self.trials + weight)
        reach = CONFIDENCE * (self.times * (1 - self.value) + weight / 4) ** 0.5 / (self.trials + weight)
        return max(0.0, centre - reach), min(1.0, centre + reach)

    @property
    def margin(self) -> float:
        """How far the further bound is."""
        return max(abs(bound - self.value) for bound in self.bounds)

    def differs_from(self, other: "Chance", errors: float = CONFIDENCE) -> bool:
        """Whether the gap between two chances is more than so many of its standard errors."""
        pooled = (self.times + other.times) / (self.trials + other.trials)
        variance = pooled * (1 - pooled) * (1 / self.trials + 1 / other.trials)
        return (self.value - other.value) ** 2 > errors**2 * variance


class Prospects(NamedTuple):
    """How someone ends. As in the odds of an attack, `ko` and `dying` include `dead`. The rest are means."""

    character: Character  # as they began
    ko: float
    dying: float
    dead: float
    stun: float
    body: float
    end: float


class Tally:
    def __init__(self, encounter: Encounter) -> None:
        self.encounter, self.trials = encounter, 0
        self._winners = Counter[str | None]()
        self._turns = Counter[int]()
        self._used: set[tuple[Id, str]] = set()
        self._sums = [[0] * 6 for _ in encounter.start.characters]

    def add(self, ending: TrialResult) -> None:
        self.trials += 1
        self._used |= ending.used
        self._winners[ending.winner] += 1
        self._turns[ending.turns] += 1
        for sums, (stun, body, end, conditions) in zip(self._sums, ending.left, strict=True):
            dead = DEAD in conditions
            fates = (dead or KO in conditions, dead or DYING in conditions or STABLE in conditions, dead)
            left = (0, 0, 0) if dead else (max(0, stun), max(0, body), end)
            for index, amount in enumerate((*fates, *left)):
                sums[index] += amount

    def wins(self, side: str) -> Chance:
        return Chance(self._winners[side], self.trials)

    @property
    def draws(self) -> Chance:
        return Chance(self._winners[None], self.trials)

    @property
    def mean_turns(self) -> float:
        return sum(turns * times for turns, times in self._turns.items()) / self.trials

    @property
    def usual_turns(self) -> tuple[int, int]:
        """The least and the most, leaving out the shortest and the longest twentieth."""
        lengths, tail = sorted(self._turns.elements()), self.trials // 20
        return lengths[tail], lengths[-1 - tail]

    def unused(self, character: Character) -> list[str]:
        """Their abilities that no trial used."""
        return abilities.unused(character, self._used)

    def prospects(self) -> Iterator[Prospects]:
        for character, sums in zip(self.encounter.start.characters.values(), self._sums, strict=True):
            yield Prospects(character, *(total / self.trials for total in sums))
