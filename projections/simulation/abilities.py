"""Which of a sheet's abilities a simulation used, so that it can own up to the rest."""

from collections.abc import Collection, Iterable
from typing import Any

from ledger.model import events as ev
from ledger.model.sheet import MODES
from ledger.model.state import Character, Id
from ledger.model.vocabulary import TraitKind
from ledger.names import key

DEADLY_BLOW = "Deadly Blow"
_NAMED_BY = {
    ev.Attacked: "weapon",
    ev.FollowedUp: "weapon",
    ev.PowerUsed: "power",
    ev.Fizzled: "item",
    ev.DeadlyBlowTried: "",
}


def used_in(events: Iterable[ev.Event]) -> set[tuple[Id, str]]:
    using: list[Any] = [event for event in events if type(event) in _NAMED_BY]
    return {(each.who, getattr(each, _NAMED_BY[type(each)], DEADLY_BLOW)) for each in using}


def unused(character: Character, used: Collection[tuple[Id, str]]) -> list[str]:
    """Nobody in a simulation moves, blocks, or begins to sustain a power."""
    sustained = [key(power) for power, _ in character.sustained]
    abilities = [
        *(weapon.name for weapon in character.weapons if key(weapon.name) not in sustained),
        *[DEADLY_BLOW] * bool(character.blows),
        *(piece.name for piece in character.armour if piece.power and key(piece.power) not in sustained),
        *(mode for mode in MODES[1:] if getattr(character.sheet, mode)),
        *[str(TraitKind.DEFLECTION)] * character.has_trait(TraitKind.DEFLECTION),
    ]
    return [name for name in dict.fromkeys(abilities) if (character.id, name) not in used]
