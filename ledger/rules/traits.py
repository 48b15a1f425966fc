"""What traits do to a hit, and to healing."""

from collections.abc import Iterable
from fractions import Fraction

from ledger.model.sheet import Trait
from ledger.model.state import Character
from ledger.model.vocabulary import DamageType, Measure, TraitKind

VULNERABILITIES = ("1.5", "2")
REDUCTIONS = ("25", "50", "75")
PER_HOURS = {"h": 1, "d": 24}


def vulnerability(traits: Iterable[Trait], sfx: tuple[str, ...], measure: Measure) -> Fraction | int:
    """The greatest factor that applies."""
    fitting = (each for each in traits if each.kind == TraitKind.VULNERABLE and each.text in sfx)
    return max((Fraction(each.amount) for each in fitting if measure in each.measures), default=1)


def left_by_reduction(traits: Iterable[Trait], against: DamageType, *, killing: bool) -> Fraction | int:
    """The share of a hit that the greatest Damage Reduction leaves."""
    fitting = (each for each in traits if each.kind == TraitKind.REDUCTION and against in each.against)
    return min((1 - Fraction(each.amount) / 100 for each in fitting if each.resistant or not killing), default=1)


def regeneration(character: Character) -> Trait | None:
    return next((trait for trait in character.traits if trait.kind == TraitKind.REGENERATION), None)


def regenerates_each_turn(character: Character) -> int:
    trait = regeneration(character)
    return int(trait.amount) if trait and not trait.per_hours else 0


def regenerates_each_hour(character: Character) -> Fraction | int:
    trait = regeneration(character)
    return Fraction(trait.amount) / trait.per_hours if trait and trait.per_hours else 0
