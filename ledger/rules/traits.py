"""What traits do to a hit, and to healing."""

from collections.abc import Iterable
from fractions import Fraction

from ledger.model.sheet import Trait
from ledger.model.state import Character
from ledger.model.vocabulary import DamageType, Measure, TraitKind

VULNERABILITIES = ("1.5", "2")
REDUCTIONS = ("25", "50", "75")
PER_HOURS = {"h": 1, "d": 24, "w": 168}


def vulnerability(traits: Iterable[Trait], sfx: tuple[str, ...], measure: Measure) -> Fraction | int:
    """The greatest factor that applies."""
    fitting = (each for each in traits if each.kind == TraitKind.VULNERABLE and each.text in sfx)
    return max((Fraction(each.amount) for each in fitting if measure in each.measures), default=1)


def left_by_reduction(
    traits: Iterable[Trait], against: DamageType, measure: Measure, *, killing: bool
) -> Fraction | int:
    """The share of a hit that the greatest Damage Reduction leaves."""
    fitting = (each for each in traits if each.kind == TraitKind.REDUCTION and against in each.against)
    counting = (each for each in fitting if (each.resistant or not killing) and each.measures in ((), (measure,)))
    return min((1 - Fraction(each.amount) / 100 for each in counting), default=1)


def negation(traits: Iterable[Trait], against: DamageType) -> int:
    return sum(int(each.amount) for each in traits if each.kind == TraitKind.NEGATION and against in each.against)


def is_immune(traits: Iterable[Trait], sfx: tuple[str, ...]) -> bool:
    return any(each.kind == TraitKind.IMMUNE and each.text in sfx for each in traits)


def absorptions(traits: Iterable[Trait], against: DamageType) -> list[Trait]:
    return [each for each in traits if each.kind == TraitKind.ABSORBS and against in each.against]


def levels_held(character: Character) -> int:
    return sum(int(each.amount) for each in character.traits if each.kind == TraitKind.LEVELS)


def regeneration(character: Character) -> Trait | None:
    return next((trait for trait in character.traits if trait.kind == TraitKind.REGENERATION), None)


def regenerates_each_turn(character: Character) -> int:
    trait = regeneration(character)
    return int(trait.amount) if trait and not trait.per_hours else 0


def regenerates_each_hour(character: Character) -> Fraction | int:
    trait = regeneration(character)
    return Fraction(trait.amount) / trait.per_hours if trait and trait.per_hours else 0
