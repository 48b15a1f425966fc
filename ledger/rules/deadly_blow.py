"""When a Deadly Blow adds its dice."""

from ledger.errors import Refused
from ledger.model.sheet import DeadlyBlow
from ledger.model.state import Character, Rules
from ledger.model.vocabulary import DeadlyForm
from ledger.names import key
from ledger.rules.damage import DamageKind, defence_left
from ledger.rules.defence import Layer
from ledger.rules.dice import Dice, Roll

SKILL_MARGIN = 5
SKILL_DICE = 1


def for_weapon(character: Character, weapon: str) -> DeadlyBlow | None:
    blows = {key(blow.weapon or ""): blow for blow in character.blows}
    return blows.get(key(weapon)) or blows.get("")


def uses_left(character: Character, blow: DeadlyBlow) -> int | None:
    return None if blow.uses is None else max(0, blow.uses - dict(character.blows_used).get(blow.weapon or "", 0))


def gets_through(roll: Roll, harm: DamageKind, stack: tuple[Layer, ...], rules: Rules) -> bool:
    """Whether the attack's own dice put any BODY past resistant defence, as the anatomy form needs."""
    return harm.does_body and roll.total > defence_left(stack, harm, roll.body or 0, rules).resistant


def joined(own: Roll, extra: Roll) -> Roll:
    return Roll(own.total + extra.total, (own.body or 0) + (extra.body or 0))


def require_legal(blow: DeadlyBlow, form: str, dice: Dice) -> None:
    if dice.half or dice.flat or not dice.whole:
        raise Refused(f"A Deadly Blow adds whole dice, not {dice}.", "Give 1d6, 2d6 and so on.")
    if blow.end < 1:
        raise Refused("A Deadly Blow must cost END.", "Give --end 1 or more.")
    if form == DeadlyForm.SKILL and dice.whole > SKILL_DICE:
        raise Refused("A Deadly Blow by skill adds at most 1d6.", "Give 1d6, or use the magic or anatomy form.")
    if form != DeadlyForm.MAGIC and (blow.uses is not None or blow.versus):
        raise Refused("Only a Deadly Blow by magic is limited by uses or species.", "Leave out --uses and --versus.")
