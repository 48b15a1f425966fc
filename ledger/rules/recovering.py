"""STUN and END coming back over many Turns outside a fight, worked out without stepping through them."""

from ledger.model.state import Character
from ledger.model.vocabulary import KO
from ledger.rules import damage, endurance
from ledger.rules.current import current
from ledger.rules.rounding import up


def after_turns(character: Character, turns: int) -> tuple[int, int]:
    """Their STUN and END after so many Turns with nothing else to do."""
    sheet, ceiling = current(character), endurance.ceiling(character)
    stun, end, rec = character.stun, character.end, max(0, sheet.REC)
    if character.has(KO):
        stun, used = _while_knocked_out(stun, rec, turns)
        if damage.knocked_out(stun):
            return stun, end
        end, turns = min(stun, sheet.STUN), turns - used
    regained = turns * (max(0, sheet.SPD) + 1) * rec
    return min(sheet.STUN, stun + regained), min(ceiling, end + regained)


def _while_knocked_out(stun: int, rec: int, turns: int) -> tuple[int, int]:
    """Their STUN, and the Turn in which they woke or last recovered."""
    turn = 0
    while rec and damage.knocked_out(stun):
        every, until = endurance.ko_rate(stun)
        taken = min(up(until - stun, rec), turns // every - turn // every)
        if not taken:
            break
        stun, turn = stun + taken * rec, (turn // every + taken) * every
    return stun, turn
