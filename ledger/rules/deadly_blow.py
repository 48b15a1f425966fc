"""When a Deadly Blow adds its dice."""

from ledger.model.sheet import DeadlyBlow
from ledger.model.state import Character, Rules
from ledger.names import key
from ledger.rules import defence
from ledger.rules.damage import Harm
from ledger.rules.defence import Layer
from ledger.rules.dice import Roll

FORMS = ("magic", "skill", "anatomy")
SKILL_MARGIN = 5
SKILL_DICE = 1


def for_weapon(character: Character, weapon: str) -> DeadlyBlow | None:
    blows = {key(blow.weapon or ""): blow for blow in character.blows}
    return blows.get(key(weapon)) or blows.get("")


def uses_left(character: Character, blow: DeadlyBlow) -> int | None:
    return None if blow.uses is None else max(0, blow.uses - dict(character.blows_used).get(blow.weapon or "", 0))


def gets_through(roll: Roll, harm: Harm, stack: tuple[Layer, ...], rules: Rules) -> bool:
    """Whether the attack's own dice put any BODY past resistant defence, as the anatomy form needs."""
    return harm.does_body and roll.total > defence.pierce(stack, harm.piercing, roll.body or 0, rules).resistant


def joined(own: Roll, extra: Roll) -> Roll:
    return Roll(own.total + extra.total, (own.body or 0) + (extra.body or 0))
