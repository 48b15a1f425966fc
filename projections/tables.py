"""The reference tables, worked out from the rules that are played."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from ledger.model.sheet import Weapon
from ledger.model.state import Rules, State
from ledger.rules import damage, damage_classes, hitting, knockback, locations, travel
from ledger.rules.defence import Exposure
from ledger.rules.dice import THREE_DICE, Dice
from ledger.rules.locations import Location
from projections.odds.counting import throws
from projections.odds.endings import knocked_back
from projections.odds.to_hit import chance_to_hit

DAMAGE_CLASSES = 20
KNOCKBACK_BODY = range(2, 21)
SWEEP_BLOWS = range(2, 7)
SWEEP_EDGES = (0, 2, 4, 6)
"""By how much OCV is above DCV."""


class DamageRange(NamedTuple):
    least: int
    mean: Fraction
    greatest: int

    @classmethod
    def of(cls, ways: Counter[int]) -> "DamageRange":
        return cls(min(ways), Fraction(sum(value * count for value, count in ways.items()), ways.total()), max(ways))


class DiceRow(NamedTuple):
    """Some dice, and their damage before defence and a location's N STUN and BODYx."""

    dice: Dice
    stun: DamageRange
    body: DamageRange


class DamageClass(NamedTuple):
    dc: int
    strength: int
    active_points: int
    normal: DiceRow
    killing: DiceRow


class Terrain(NamedTuple):
    name: str
    km_per_mu: Fraction
    own: bool  # the GM defined it


def damage_table(rules: Rules) -> list[DamageClass]:
    multipliers = stun_multipliers(rules)
    return [
        DamageClass(
            dc,
            dc * damage_classes.POINTS_PER_DC,
            dc * damage_classes.POINTS_PER_DC,
            _rolled(Dice(dc), damage.DamageKind(), Counter([1])),
            _rolled(damage_classes.killing_dice(dc), damage.DamageKind(killing=True), multipliers),
        )
        for dc in range(1, DAMAGE_CLASSES + 1)
    ]


def stun_multipliers(rules: Rules) -> Counter[int]:
    """The ways to get each STUN multiplier, for a killing attack that is not aimed at a location."""
    ways = Counter[int]()
    for place, here in throws(THREE_DICE).items():
        for roll, count in throws(damage.multiplier_die(rules)).items():
            ways[damage.fixed_multiplier(place.total, rules) or roll.total] += here * count
    return ways


def _rolled(dice: Dice, harm: damage.DamageKind, multipliers: Counter[int]) -> DiceRow:
    stun, body = Counter[int](), Counter[int]()
    for roll, ways in throws(dice, with_body=not harm.killing).items():
        for multiplier, times in multipliers.items():
            counted = damage.count(roll, harm, multiplier)
            stun[counted.stun] += ways * times
            body[counted.body] += ways * times
    return DiceRow(dice, DamageRange.of(stun), DamageRange.of(body))


def location_table() -> list[tuple[Location, Fraction]]:
    """Each hit location, and the chance of rolling it."""
    ways = {roll.total: count for roll, count in throws(THREE_DICE).items()}
    return [
        (location, Fraction(sum(ways[roll] for roll in location.rolls), sum(ways.values())))
        for location in locations.LOCATIONS.values()
    ]


def terrain_table(state: State) -> list[Terrain]:
    """The fastest first."""
    own = dict(state.terrains)
    terrains = (Terrain(name, Fraction(rate), name in own) for name, rate in travel.terrains(state).items())
    return sorted(terrains, key=lambda terrain: -terrain.km_per_mu)


def knockback_dice() -> dict[str, Dice]:
    kinds = {"normal": (False, 0), "killing": (True, 0), "martial": (False, 1), "martial killing": (True, 1)}
    return {
        kind: knockback.dice_against(Weapon("", "", killing=killing, martial=martial), Exposure(False, False))
        for kind, (killing, martial) in kinds.items()
    }


def knockback_table(rules: Rules) -> dict[int, dict[Dice, tuple[Fraction, Fraction]]]:
    """For each BODY past Knockback Resistance and each number of dice: the chance to fall, and the mean inches."""
    return {
        body: {dice: knocked_back(body, 0, dice, rules) for dice in knockback_dice().values()}
        for body in KNOCKBACK_BODY
    }


class Sweep(NamedTuple):
    blows: int
    ocv: int
    mean_hits: dict[int, Fraction]  # at each of `SWEEP_EDGES`, while the target's DCV stays as it is


def sweep_table(rules: Rules) -> list[Sweep]:
    """A single blow comes first, to compare with."""

    def mean_hits(blows: int, edge: int) -> Fraction:
        chance = chance_to_hit(edge + hitting.sweep_penalty(blows), 0, rules)
        return sum((chance**nth for nth in range(1, blows + 1)), Fraction(0))

    return [
        Sweep(blows, hitting.sweep_penalty(blows), {edge: mean_hits(blows, edge) for edge in SWEEP_EDGES})
        for blows in (1, *SWEEP_BLOWS)
    ]
