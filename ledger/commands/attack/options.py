"""An attack as it is declared."""

from fractions import Fraction
from itertools import cycle
from typing import NamedTuple, Self

from ledger import limits, names, numbers
from ledger.engine import finding, moving
from ledger.engine.command import DECLARED_DAMAGE, LIMIT_ROLLS, Command, not_negative
from ledger.engine.finding import Finder
from ledger.errors import Malformed, Refused
from ledger.model.frozen import record, replace
from ledger.model.sheet import Weapon
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import KO, Purpose
from ledger.rules import gear, knockback, locations
from ledger.rules.damage_classes import MOST_PUSHED
from ledger.rules.manoeuvres import MANOEUVRES, MULTIPLE
from ledger.rules.mind import LEVELS

ROLLS_OF_A_BLOW = (
    *(Purpose.ATTACK, Purpose.HITS_DCV, Purpose.CRIT, Purpose.ROLL_WITH),
    *(Purpose.DAMAGE, Purpose.LOCATION, Purpose.MULTIPLIER, *DECLARED_DAMAGE),
)


_AT_MOST = {"shots": limits.SHOTS, "blows": limits.SHOTS, "push": MOST_PUSHED, "spread": limits.SHOTS, "weakness": 20}


class Blow(NamedTuple):
    """One roll to hit, of a line that makes several."""

    target: Id
    nth: int  # at that target
    weapon: str | None = None  # if each has its own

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
        Purpose.IMPACT,
        Purpose.ROLL_WITH,
        Purpose.ARMOUR,
        Purpose.HITS_DCV,
        Purpose.VERDICT,
        *DECLARED_DAMAGE,
        *LIMIT_ROLLS,
    )
    repeating = (Purpose.BURN, *LIMIT_ROLLS)
    distances = ("range", "velocity", "width", "moved", "at")
    takes_objects = ("targets", "behind")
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
    more_weapons: tuple[str, ...] = ()  # of a multiple attack: one for each blow after the first
    dc: int = 0
    end: int = 0
    push: int | None = None
    spread: int | None = None
    width: str | None = None
    coordinated: bool = False
    weakness: int | None = None
    at: tuple[str, ...] = ()  # each target's distance from the centre of an explosion
    behind: Id | None = None
    impact: str | None = None
    stopped: bool = False
    moved: str | None = None
    using: str | None = None
    level: int | None = None  # of a mental power
    affects_desolid: bool = False
    seen: bool = False  # whichever of them is invisible
    rolls_with: int = 0  # so many blows are rolled with, by dice still to be got. Dice that are given say so themselves

    @property
    def sweep(self) -> tuple[Blow, ...]:
        """Its blows in order, if it is one."""
        if not (self.manoeuvre and MANOEUVRES[self.manoeuvre].sweeps):
            return ()
        each = ((target, nth) for target in self.targets for nth in range(self.blows or 1))
        weapons = (self.weapon, *self.more_weapons) if self.more_weapons else (None,)
        return tuple([Blow(*blow, weapon) for blow, weapon in zip(each, cycle(weapons))])

    def blows_with(self, weapon: Weapon) -> tuple[Blow, ...]:
        """Its rolls to hit, if it makes several: a Sweep's, or one for each target of a spread or a burst."""
        if len(self.targets) > 1 and (self.spread or self.shots) and not (weapon.area or self.sweep):
            return tuple([Blow(target, 0) for target in self.targets])
        return self.sweep

    def owns_its_dice(self, state: State) -> bool:
        """Whether the dice of each hit are kept by owner, since their places on the line can shift."""
        weapon = self._weapon_of(state.characters[self.actor]) if self.spread or self.shots else None
        return bool(self.sweep or (weapon and (self.blows_with(weapon) or (weapon.then and self.shots))))

    def distance_to(self, target: Id) -> Fraction:
        """From the centre of an explosion."""
        return numbers.inches(dict(zip(self.targets, self.at, strict=False)).get(target, 0), "--at")

    def naming(self, field: str, people: tuple[Id, ...]) -> Self:
        if people == self.targets:
            return self
        distances = dict(zip(self.targets, self.at, strict=False))
        weapons = [blow.weapon for blow in self.sweep if blow.weapon and blow.target in people]
        return replace(
            self,
            targets=people,
            at=tuple(distances.get(who, "0") for who in people) if distances else (),
            weapon=weapons[0] if weapons else self.weapon,
            more_weapons=tuple(weapons[1:]),
            width=self.width if len(people) > 1 else None,
        )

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
        return (
            bool(self.sweep or self.width)
            or self.takes_newcomers(state)
            or (self.spread or 0) >= len(self.targets) - 1 > 0
        )

    def _is_area(self, attacker: Character) -> bool:
        weapon = self._weapon_of(attacker)
        return weapon is not None and weapon.area

    def _weapon_of(self, attacker: Character) -> Weapon | None:
        """As far as can be told before it is bound."""
        weapons = gear.weapons(attacker)
        default = attacker.suppress_with if self.suppression else gear.default_weapon(attacker).name
        named = names.candidates(self.weapon or default or "", weapons)
        return weapons[named[0]] if len(named) == 1 else None

    def normalise(self, state: State) -> Self:
        self._check_numbers()
        actor, typed = state.characters[self.actor], self.manoeuvre and self.manoeuvre.replace(" ", "-")
        manoeuvre = typed and names.match(typed, MANOEUVRES, "manoeuvre")
        if not manoeuvre and [art for art in actor.weapons if art.manoeuvre] and (art := self._weapon_of(actor)):
            manoeuvre = art.manoeuvre
        more = self.more_weapons if self.weapon else ()
        if more and manoeuvre != MULTIPLE:
            message = f"--with is given twice, as '{self.weapon}' and as '{more[0]}'."
            raise Malformed(message, "Give it once, or add --as multiple for a blow with each.")
        each, over = divmod(1 + len(more), len(self.targets))
        return replace(
            self,
            weapon=finding.match_weapon(actor, self.weapon),
            more_weapons=tuple(str(finding.match_weapon(actor, weapon)) for weapon in more),
            blows=self.blows or (each if each > 1 and not over else None),
            called=self.called and locations.read_called(self.called),
            manoeuvre=manoeuvre,
            anatomy=self.anatomy and names.key(names.clean_name(self.anatomy, "A species")),
            at=tuple(distance.strip() for distance in self.at),
            impact=None if self.impact is None else knockback.read_impact(self.impact),
            using=moving.read_mode(self.using),
        )

    def _check_numbers(self) -> None:
        not_negative(str=self.strength, end=self.end)
        if self.level not in (None, *LEVELS):
            raise Refused(f"--level cannot be {self.level}.", "It is 0, 10, 20 or 30.")
        limits.within("--dc", self.dc, -limits.DICE, limits.DICE)
        limits.within("The number of weapons", len(self.more_weapons), 0, limits.SHOTS)
        for field, most in _AT_MOST.items():
            if (value := getattr(self, field)) is not None:
                limits.within(f"--{field}", value, 1, most)
        distances = {
            "The range": self.range,
            "The velocity": self.velocity,
            "--width": self.width,
            "--moved": self.moved,
        }
        for what, distance in (*distances.items(), *(("--at", each) for each in self.at)):
            if distance:
                numbers.inches(distance, what)
        if self.width and not numbers.inches(self.width, "--width"):
            raise Refused("A burst across several targets cannot have a --width of 0.", "Leave it out, or give more.")
