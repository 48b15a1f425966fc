"""What things cost in END, and who may recover."""

from fractions import Fraction

from ledger.model.sheet import Weapon
from ledger.model.state import Character, Rules, Terms
from ledger.model.vocabulary import TraitKind
from ledger.rules.current import current
from ledger.rules.damage_classes import uses_str
from ledger.rules.dice import Dice
from ledger.rules.rounding import half_down, up

DEFENDING = 1
"""The END for a dodge or a block."""
RECOVERS_EACH_PHASE = -10
RECOVERS_EACH_TURN = -20
RECOVERS_EACH_FIFTH_TURN = -30


def ceiling(character: Character) -> int:
    return max(0, current(character).END - character.lte_lost)


def for_attack(weapon: Weapon, strength: int, shots: int, rules: Rules) -> Terms:
    """The attacker's own END, without what a reserve pays."""
    effort = for_strength(strength, rules) if uses_str(weapon) else 0
    return (("STR", effort), (weapon.name, 0 if weapon.reserve else weapon.end * shots))


def for_strength(strength: int, rules: Rules) -> int:
    return max(1, half_down(strength, rules.str_end))


def is_tireless(character: Character) -> bool:
    return character.has_trait(TraitKind.NO_STUN)


def for_move(inches: Fraction) -> int:
    return max(1, half_down(inches, 5))


def burn_dice(short: int) -> Dice:
    return Dice(up(short, 2))


def ko_recovers_at_turn_end(stun: int, turns_out: int) -> bool:
    return stun >= RECOVERS_EACH_TURN or (stun >= RECOVERS_EACH_FIFTH_TURN and turns_out % 5 == 0)
