"""Seeing beforehand that a fight can only be a draw, which would otherwise take all its Turns to find."""

from ledger.model.state import Character
from ledger.model.vocabulary import DYING, PowerKind
from ledger.rules import gear
from projections.simulation.appraisal import Forms, blows
from projections.simulation.encounter import Encounter
from projections.simulation.tactics import PLAIN

_CAN_FELL = {
    **dict.fromkeys((PowerKind.DAMAGE, PowerKind.DRAIN), True),
    **dict.fromkeys((PowerKind.AID, PowerKind.HEALS, PowerKind.HEALS_BODY, PowerKind.FLASH, PowerKind.ENTANGLE), False),
}


def is_stalemate(encounter: Encounter) -> bool:
    """Whether nobody is bleeding or under an effect, and no attack that would be made can get through."""
    state, forms = encounter.start, Forms()
    living = [each for each in state.characters.values() if each.alive]

    def can_hurt(actor: Character, foe: Character) -> bool:
        ways = blows(forms.of(actor).usual, forms.of(foe).usual, state.rules)
        if encounter.tactics[actor.sheet.side] == PLAIN:
            return any(blow.is_plain and blow.weapon == gear.default_weapon(actor) for blow in ways)
        return any(each.characteristic for each in actor.weapons) or any(_CAN_FELL[blow.weapon.does] for blow in ways)

    pairs = ((actor, foe) for actor in living for foe in living if actor.sheet.side != foe.sheet.side)
    return not (any(each.has(DYING) or each.effects for each in living) or any(can_hurt(*pair) for pair in pairs))
