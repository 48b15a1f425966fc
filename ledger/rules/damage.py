"""One hit, from the dice to the STUN and BODY taken."""

from fractions import Fraction
from typing import NamedTuple

from ledger.model.sheet import Weapon
from ledger.model.state import Character, Rules
from ledger.rules import defence, locations
from ledger.rules.defence import Layer
from ledger.rules.dice import Dice, Roll

MULTIPLIER_DIE = Dice(1, flat=-1)
_ONE = Fraction(1)


class Harm(NamedTuple):
    """The kind of damage, whatever its amount."""

    killing: bool = False
    energy: bool = False
    stun_only: bool = False
    no_defence: bool = False
    mental: bool = False
    general: bool = False
    piercing: int = 0
    stun_bonus: int = 0

    @classmethod
    def of(cls, weapon: Weapon) -> "Harm":
        w = weapon
        return cls(w.killing, w.energy, w.stun_only, w.no_defence, w.mental, w.area, w.piercing, w.stun_bonus)

    @property
    def does_body(self) -> bool:
        return not (self.stun_only or self.no_defence or self.mental)

    def is_located(self, rules: Rules) -> bool:
        return rules.hit_locations != "off" and not (self.general or self.no_defence or self.mental)

    def needs_normal_body(self, rules: Rules) -> bool:
        pierces = self.piercing > 0 and rules.piercing == "rolled" and not self.no_defence
        return pierces or (self.does_body and not self.killing)


class Exposure(NamedTuple):
    """How a target stands when the first hit lands."""

    doubled: bool
    lucky: bool

    @classmethod
    def of(cls, target: Character, *, ambush: bool = False, no_luck: bool = False) -> "Exposure":
        return cls(ambush or target.has("ko", "asleep"), defence.keeps_luck(target) and not (no_luck or ambush))


class Counted(NamedTuple):
    stun: int
    body: int
    normal_body: int


class Taken(NamedTuple):
    stun: int
    body: int
    pierced: int
    stun_defence: int
    body_defence: int
    stun_times: Fraction
    body_times: Fraction


def fixed_multiplier(location: int | None, rules: Rules) -> int | None:
    """A killing attack's STUN multiplier, or None if `MULTIPLIER_DIE` decides it."""
    if isinstance(rules.killing_stun, int):
        return rules.killing_stun
    if location is not None and rules.hit_locations == "on":
        return locations.BY_ROLL[location].stun_x
    return None


def with_bonus(multiplier: int, harm: Harm) -> int:
    return max(1, multiplier + harm.stun_bonus)


def count(roll: Roll, harm: Harm, multiplier: int = 1) -> Counted:
    normal_body = roll.body or 0
    stun, body = (roll.total * multiplier, roll.total) if harm.killing else (roll.total, normal_body)
    return Counted(stun, body if harm.does_body else 0, normal_body)


def layers_met(target: Character, harm: Harm, location: int | None, rules: Rules, *, lucky: bool) -> tuple[Layer, ...]:
    if harm.no_defence:
        return ()
    if harm.mental:
        return (Layer("Mental Defence", target.sheet.MD),) if target.sheet.MD else ()
    return defence.layers(target, location or locations.GENERAL, rules, energy=harm.energy, lucky=lucky)


def take(
    counted: Counted,
    harm: Harm,
    stack: tuple[Layer, ...],
    location: int | None,
    rules: Rules,
    *,
    doubled: bool,
) -> Taken:
    """`location` is None for general damage."""
    # 1. Count STUN and BODY, and double the STUN of the helpless.
    stun, body = counted.stun * (2 if doubled else 1), counted.body

    # 2. Subtract defences.
    left = defence.pierce(stack, harm.piercing, counted.normal_body, rules)
    stun_defence = body_defence = left.whole
    if harm.killing:
        body_defence = left.resistant
        stun_defence = left.whole if any(layer.resistant for layer in stack) else 0
    stun, body = max(0, stun - stun_defence), max(0, body - body_defence)

    # 3. Multiply by the location.
    stun_times = body_times = _ONE
    if location is not None and rules.hit_locations == "on":
        row = locations.BY_ROLL[location]
        stun_times, body_times = _ONE if harm.killing else row.normal_stun, row.body_x
        stun = stun * stun_times.numerator // stun_times.denominator
        body = body * body_times.numerator // body_times.denominator

    # 4. At least 1 STUN for each BODY.
    pierced = sum(layer.size for layer in stack) - left.whole
    return Taken(max(stun, body), body, pierced, stun_defence, body_defence, stun_times, body_times)


def stuns(stun_taken: int, target: Character, rules: Rules) -> bool:
    return rules.stunning and stun_taken > max(0, target.sheet.CON)


def knocked_out(stun: int) -> bool:
    return stun <= 0


def dying(body: int) -> bool:
    return body <= 0


def dead(body: int, target: Character) -> bool:
    return body <= -target.sheet.BODY
