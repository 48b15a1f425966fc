"""What things cost in END, and how STUN and END come back."""

from fractions import Fraction

from ledger.model.sheet import Weapon
from ledger.model.state import Character, Rules, Terms
from ledger.model.vocabulary import KO, TraitKind
from ledger.numbers import half_down, up
from ledger.rules import damage
from ledger.rules.current import current
from ledger.rules.damage_classes import uses_str
from ledger.rules.dice import Dice

DEFENDING = 1
"""The END for a dodge or a block."""
RECOVERS_EACH_PHASE = -10
_KO_RATES = ((-20, 1), (-30, 5))
"""Down to each STUN, the Turns from one Recovery to the next."""
_DEEPLY_OUT = 300
"""The Turns for anyone below those. No fight is taken to last so long."""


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


def ko_rate(stun: int) -> tuple[int, int]:
    """For someone knocked out: the Turns between Recoveries, and the STUN at which that changes or they wake."""
    until = 1
    for least, every in _KO_RATES:
        if stun >= least:
            return every, until
        until = least
    return _DEEPLY_OUT, until


def ko_recovers_at_turn_end(stun: int, turns_out: int) -> bool:
    every, _ = ko_rate(stun)
    return every != _DEEPLY_OUT and turns_out % every == 0


def after_turns(character: Character, turns: int) -> tuple[int, int]:
    """Their STUN and END after so many Turns with nothing else to do."""
    sheet, most_end = current(character), ceiling(character)
    stun, end, rec = character.stun, character.end, max(0, sheet.REC)
    if character.has(KO):
        stun, used = _while_knocked_out(stun, rec, turns)
        if damage.knocked_out(stun):
            return stun, end
        end, turns = min(stun, sheet.STUN), turns - used
    regained = turns * (max(0, sheet.SPD) + 1) * rec
    return min(sheet.STUN, stun + regained), min(most_end, end + regained)


def _while_knocked_out(stun: int, rec: int, turns: int) -> tuple[int, int]:
    """Their STUN, and the Turn in which they woke or last recovered."""
    turn = 0
    while rec and damage.knocked_out(stun):
        every, until = ko_rate(stun)
        taken = min(up(until - stun, rec), turns // every - turn // every)
        if not taken:
            break
        stun, turn = stun + taken * rec, (turn // every + taken) * every
    return stun, turn
