"""An attack as it is declared."""

from itertools import cycle
from typing import NamedTuple, Self

from ledger import limits, names, numbers
from ledger.engine import finding
from ledger.engine.command import DECLARED_DAMAGE, LIMIT_ROLLS, Command, not_negative
from ledger.engine.finding import Finder
from ledger.model.frozen import record, replace
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import KO, Purpose
from ledger.rules import gear, locations
from ledger.rules.manoeuvres import MANOEUVRES

ROLLS_OF_A_BLOW = (
    *(Purpose.ATTACK, Purpose.HITS_DCV, Purpose.CRIT),
    *(Purpose.DAMAGE, Purpose.LOCATION, Purpose.MULTIPLIER, *DECLARED_DAMAGE),
)


class Blow(NamedTuple):
    """One roll to hit of a Sweep."""

    target: Id
    nth: int  # at that target

    @property
    def owner(self) -> str:
        """Of its dice."""
        return f"{self.target} {self.nth}"


@record
class Attack(Command):
    kind = "attack"
    group = "actor"
    rolls = (
        Purpose.ATTACK,
        Purpose.CRIT,
        Purpose.DAMAGE,
        Purpose.LOCATION,
        Purpose.MULTIPLIER,
        Purpose.DEADLY,
        Purpose.ANATOMY,
        Purpose.BURN,
        Purpose.KNOCKBACK,
        Purpose.HITS_DCV,
        Purpose.VERDICT,
        *DECLARED_DAMAGE,
        *LIMIT_ROLLS,
    )
    actor: Id
    targets: tuple[Id, ...]
    weapon: str | None = None
    called: str | None = None
    range: str | None = None
    ocv: int = 0
    dcv: int = 0
    target_dcv: int = 0
    strength: int | None = None
    surprise: bool = False
    ambush: bool = False
    no_luck: bool = False
    manoeuvre: str | None = None
    velocity: str | None = None
    suppression: bool = False
    shots: int | None = None
    deadly: bool = False
    anatomy: str | None = None
    anatomy_mod: int = 0
    thrown: bool = False
    blows: int | None = None

    @property
    def sweep(self) -> tuple[Blow, ...]:
        """Its blows in order, if it is one."""
        if not (self.manoeuvre and MANOEUVRES[self.manoeuvre].sweeps):
            return ()
        return tuple([Blow(target, nth) for target in self.targets for nth in range(self.blows or 1)])

    def bind(self, state: State) -> Self:
        """A lone attacker is dealt the first of a side who is in the fight and still up."""
        bound = Command.bind(self, state)
        if len(bound.targets) < 2 or bound.reaches_whole_side(state):
            return bound
        if not Finder(state).sides_and_others(self.targets)[0]:
            return bound
        targets = (state.characters[who] for who in bound.targets)
        first = min(targets, key=lambda each: (state.fight_open and not each.fighting, each.has(KO)))
        return replace(bound, targets=(first.id,))

    def for_members(self, state: State, group: tuple[Id, ...]) -> list[Self]:
        """Targets are dealt round, but an area weapon takes them all."""
        finder = Finder(state)
        targets, (sides, others) = tuple(finder.each(self.targets)), finder.sides_and_others(self.targets)
        area = self.targets if sides and not others else targets
        return [
            replace(self, actor=who, targets=area if self._is_area(state.characters[who]) else (target,))
            for who, target in zip(group, cycle(targets or ("",)), strict=False)
        ]

    def takes_newcomers(self, state: State) -> bool:
        return self.actor in state.characters and self._is_area(state.characters[self.actor])

    def reaches_whole_side(self, state: State) -> bool:
        return bool(self.sweep) or self.takes_newcomers(state)

    def _is_area(self, attacker: Character) -> bool:
        weapons = gear.weapons(attacker)
        default = attacker.suppress_with if self.suppression else gear.default_weapon(attacker).name
        named = names.candidates(self.weapon or default or "", weapons)
        return len(named) == 1 and weapons[named[0]].area

    def normalise(self, state: State) -> Self:
        not_negative(str=self.strength)
        if self.shots is not None:
            limits.within("--shots", self.shots, 1, limits.SHOTS)
        if self.blows is not None:
            limits.within("--blows", self.blows, 1, limits.SHOTS)
        for what, distance in (("The range", self.range), ("The velocity", self.velocity)):
            if distance:
                numbers.inches(distance, what)
        manoeuvre = self.manoeuvre and self.manoeuvre.replace(" ", "-")
        return replace(
            self,
            weapon=finding.match_weapon(state.characters[self.actor], self.weapon),
            called=self.called and locations.read_called(self.called),
            manoeuvre=manoeuvre and names.match(manoeuvre, MANOEUVRES, "manoeuvre"),
            anatomy=self.anatomy and names.key(names.clean_name(self.anatomy, "A species")),
        )
