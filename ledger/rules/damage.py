"""One hit, from the dice to the STUN and BODY taken."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from ledger.model.events import Step
from ledger.model.sheet import Trait, Weapon
from ledger.model.state import Character, Rules
from ledger.model.vocabulary import DamageType, HitStep, Measure, TraitKind
from ledger.rules import defence, locations, traits
from ledger.rules.current import current
from ledger.rules.defence import Defence, Layer, Protection
from ledger.rules.dice import Dice, Roll

_MULTIPLIER_DICE = {5: Dice(1, flat=-1), 6: Dice(0, half=True)}
STUN, BODY = Measure.STUN, Measure.BODY
_PROTECTING = frozenset(HitStep) - {HitStep.LOCATION, HitStep.EXPLOSION}  # these two are only where it landed


class DamageKind(NamedTuple):
    """The kind of damage, whatever its amount."""

    killing: bool = False
    energy: bool = False
    stun_only: bool = False
    no_defence: bool = False
    mental: bool = False
    piercing: int = 0
    stun_bonus: int = 0
    sfx: tuple[str, ...] = ()
    penetrating: bool = False
    does_knockback: bool = False  # by its normal BODY, though it does no BODY
    double_knockback: bool = False
    vs: str | None = None
    keeps_body: bool = False  # in spite of `vs` or `no_defence`
    reduced_penetration: bool = False
    affects_desolid: bool = False
    general: bool = False
    weakness: int = 0
    at_objects: bool = False  # and at nothing else, so that only its BODY matters

    @classmethod
    def of(cls, weapon: Weapon) -> "DamageKind":
        return cls._make((*_of_a_weapon(vars(weapon)), weapon.area or weapon.is_power, 0, False))

    @property
    def type(self) -> DamageType:
        return DamageType.MENTAL if self.mental else DamageType.ENERGY if self.energy else DamageType.PHYSICAL

    @property
    def does_body(self) -> bool:
        return not (self.stun_only or self.mental or ((self.no_defence or self.vs) and not self.keeps_body))

    @property
    def is_costly(self) -> bool:
        """Whether a die of it is two Damage Classes."""
        return self.mental or self.no_defence or self.vs is not None

    @property
    def meets_armour(self) -> bool:
        return not self.is_costly or self.vs == defence.RESISTANT

    def is_located(self, rules: Rules) -> bool:
        return rules.hit_locations != "off" and not (self.general or self.at_objects or self.is_costly)

    def needs_normal_body(self, rules: Rules) -> bool:
        pierces = self.piercing > 0 and rules.piercing == "rolled" and not self.no_defence
        knocks = self.does_knockback and bool(rules.knockback) and not self.does_body
        return pierces or knocks or self.penetrating or (self.does_body and not self.killing)


_of_a_weapon = itemgetter(
    *("killing", "energy", "stun_only", "no_defence", "mental", "piercing", "stun_bonus", "sfx", "penetrating"),
    *("does_knockback", "double_knockback", "vs", "does_body", "reduced_penetration", "affects_desolid"),
)
"""The first fields of a `DamageKind`, in order."""


class Counted(NamedTuple):
    stun: int
    body: int
    normal_body: int


def multiplier_die(rules: Rules) -> Dice:
    return _MULTIPLIER_DICE[rules.edition]


def fixed_multiplier(location: int | None, rules: Rules) -> int | None:
    """A killing attack's STUN multiplier, or None if `multiplier_die` decides it."""
    if isinstance(rules.killing_stun, int):
        return rules.killing_stun
    if location is not None and rules.hit_locations == "on":
        return locations.BY_ROLL[location].stun_x
    return None


def with_bonus(multiplier: int, harm: DamageKind) -> int:
    return max(1, multiplier + harm.stun_bonus)


def count(roll: Roll, harm: DamageKind, multiplier: int = 1) -> Counted:
    normal_body = roll.body or 0
    stun, body = (roll.total * multiplier, roll.total) if harm.killing else (roll.total, normal_body)
    return Counted(stun, body if harm.does_body else 0, normal_body)


def could_roll(counted: Counted, harm: DamageKind, dice: Dice, multipliers: Iterable[int], rules: Rules) -> bool:
    """Whether some throw of these dice, with one of these STUN multipliers if it is killing, counts to this."""
    totals = range(dice.least.total, dice.greatest.total + 1)
    if harm.killing:
        bodies = [counted.body] if harm.does_body else totals
        factors = [with_bonus(multiplier, harm) for multiplier in multipliers]
        fitting = (body for body in bodies if body in totals and any(body * each == counted.stun for each in factors))
        return any(not harm.needs_normal_body(rules) or dice.can_show(body, counted.normal_body) for body in fitting)
    return dice.can_show(counted.stun, counted.body) if harm.does_body else counted.stun in totals


@lru_cache(maxsize=1024)
def layers_met(protection: Protection, harm: DamageKind, location: int | None, rules: Rules) -> tuple[Layer, ...]:
    if harm.no_defence:
        return ()
    if not harm.meets_armour:
        size = getattr(protection, harm.vs or "MD")
        return (Layer(defence.DEFENCES[harm.vs or "MD"], size),) if size else ()
    layers = defence.layers(protection, location or locations.GENERAL, rules, energy=harm.energy)
    return tuple(layer for layer in layers if layer.resistant) if harm.vs else layers


def leaves_untouched(harm: DamageKind, target_traits: Iterable[Trait], *, desolid: bool) -> HitStep | None:
    """Why it does nothing at all to someone, if it does not."""
    if desolid and not (harm.mental or harm.affects_desolid):
        return HitStep.DESOLID
    return HitStep.IMMUNE if harm.sfx and traits.is_immune(target_traits, harm.sfx) else None


def past_defence(body: int, defence: int, harm: DamageKind) -> int:
    """With Reduced Penetration, the BODY meets it as two halves."""
    parts = (body - body // 2, body // 2) if harm.reduced_penetration else (body,)
    return sum(max(0, part - defence) for part in parts)


def defence_left(layers: tuple[Layer, ...], harm: DamageKind, normal_body: int, rules: Rules) -> Defence:
    """After piercing, and then any weakness."""
    left = defence.pierce(layers, harm.piercing, normal_body, rules)
    if not harm.weakness:
        return left
    resistant, whole = (defence.weakened(each, harm.weakness) for each in (left.resistant, left.whole))
    return Defence(resistant, whole, left.pierced)


class Taken:
    """A hit on its way from what was counted to what is taken, with each step that it has been through."""

    def __init__(self, counted: Counted, layers: tuple[Layer, ...]) -> None:
        self.amounts = {STUN: counted.stun, BODY: counted.body}
        self.layers, self.pierced = layers, 0
        self.steps: list[Step] = []

    @property
    def stun(self) -> int:
        return self.amounts[STUN]

    @property
    def body(self) -> int:
        return self.amounts[BODY]

    def subtract(self, label: HitStep, measure: Measure, amount: int) -> None:
        self.step(label, measure, max(0, self.amounts[measure] - amount), str(amount))

    def multiply(self, label: HitStep, measure: Measure, factor: Fraction | int) -> None:
        """It rounds down."""
        if factor.numerator != factor.denominator:
            self.step(label, measure, self.amounts[measure] * factor.numerator // factor.denominator, str(factor))

    def raise_to(self, label: HitStep, measure: Measure, least: int) -> None:
        if self.amounts[measure] < least:
            self.step(label, measure, least)

    def step(self, label: HitStep, measure: Measure, result: int, by: str = "") -> None:
        self.amounts[measure] = result
        self.steps.append(Step(label, measure, result, by))


def _stop_penetrating(layers: Iterable[Layer], rules: Rules) -> bool:
    return any(layer.impenetrable or (layer.hardened and rules.edition == 5) for layer in layers)


def take(counted: Counted, harm: DamageKind, protection: Protection, location: int | None, rules: Rules) -> Taken:
    """One hit, in the order of the rules. `location` is None for general damage."""
    layers = layers_met(protection, harm, location, rules)
    hit = Taken(counted, layers)

    has_powers = protection.traits or protection.desolid
    if has_powers and (why := leaves_untouched(harm, protection.traits, desolid=protection.desolid)):
        for measure in (STUN, BODY):
            hit.step(why, measure, 0)
        return hit

    # Double the STUN of the helpless.
    if protection.doubled:
        hit.multiply(HitStep.DOUBLED, STUN, 2)

    # Multiply for a Vulnerability.
    if protection.traits:
        for measure in (STUN, BODY):
            hit.multiply(HitStep.VULNERABILITY, measure, traits.vulnerability(protection.traits, harm.sfx, measure))

    # Subtract defences. In the 5th edition, a killing attack's STUN meets none unless some of it is resistant.
    left = defence_left(layers, harm, counted.normal_body, rules)
    hit.pierced = left.pierced
    stops_stun = not harm.killing or rules.edition == 6 or any(layer.resistant for layer in layers)
    hit.subtract(HitStep.DEFENCE, STUN, left.whole if stops_stun else 0)
    against_body = left.resistant if harm.killing else left.whole
    if harm.reduced_penetration:
        hit.step(HitStep.REDUCED_PENETRATION, BODY, past_defence(hit.body, against_body, harm), str(against_body))
    else:
        hit.subtract(HitStep.DEFENCE, BODY, against_body)

    # Multiply by the location.
    if location is not None and rules.hit_locations == "on":
        row = locations.BY_ROLL[location]
        if not harm.killing:
            hit.multiply(HitStep.LOCATION, STUN, row.normal_stun)
        hit.multiply(HitStep.LOCATION, BODY, row.body_x)

    # Take off Damage Reduction.
    if protection.traits:
        for measure in (STUN, BODY):
            share = traits.left_by_reduction(protection.traits, harm.type, measure, killing=harm.killing)
            hit.multiply(HitStep.DAMAGE_REDUCTION, measure, share)

    # Halve it for someone who has rolled with it.
    if protection.rolled_with:
        for measure in (STUN, BODY):
            hit.multiply(HitStep.ROLLED_WITH, measure, Fraction(1, 2))

    # A Penetrating attack does at least its normal BODY, unless it meets something that is proof against it.
    if harm.penetrating and (harm.does_body or not harm.killing) and not _stop_penetrating(layers, rules):
        hit.raise_to(HitStep.PENETRATING, BODY if harm.killing else STUN, counted.normal_body)

    # At least 1 STUN for each BODY, but none for an automaton.
    if protection.traits and any(trait.kind == TraitKind.NO_STUN for trait in protection.traits):
        hit.multiply(HitStep.NO_STUN, STUN, 0)
    else:
        hit.raise_to(HitStep.RAISED_TO_BODY, STUN, hit.body)
    return hit


def stopped(counted: int, steps: Iterable[Step], measure: Measure, by: Collection[HitStep] = _PROTECTING) -> int:
    """How much of a hit's STUN or BODY these steps took off. An automaton has no STUN to protect."""
    total, before = 0, counted
    for step in steps:
        if step.measure == measure:
            if step.label == HitStep.NO_STUN:
                return 0
            if step.label in by:
                total += max(0, before - step.result)
            before = step.result
    return total


def reduced(counted: int, steps: Iterable[Step], measure: Measure) -> int:
    return stopped(counted, steps, measure, [HitStep.DAMAGE_REDUCTION])


def stuns(stun_taken: int, target: Character, rules: Rules) -> bool:
    return rules.stunning and stun_taken > max(0, current(target).CON) and not target.has_trait(TraitKind.UNSTUNNABLE)


def knocked_out(stun: int) -> bool:
    return stun <= 0


def dying(body: int) -> bool:
    return body <= 0


def bleeds(target: Character) -> bool:
    """Whether they can be dying. Otherwise they are stable wherever another would be."""
    return not target.has_trait(TraitKind.NO_BLEEDING)


def fatal_body(target: Character) -> int:
    """The BODY at which someone dies. It goes by the sheet's own, whatever an Aid or a Drain has made of it."""
    return 0 if target.has_trait(TraitKind.NO_STUN) else -target.sheet.BODY
