"""Layers of defence, Combat Luck and Armour Piercing."""

from typing import NamedTuple

from msgspec import Struct

from ledger.model.sheet import Armour, Trait
from ledger.model.state import Character, Rules
from ledger.model.vocabulary import ASLEEP, FLYING, GRABBED, KO, RESTRAINED, SURPRISED, Hindrance
from ledger.names import key
from ledger.numbers import up
from ledger.rules.current import current, hindered

LUCK_PER_LEVEL = 3
LUCK_LEVELS_ALLOWED = 2
DEFENCES = {"MD": "Mental Defence", "PowD": "Power Defence", "FlashD": "Flash Defence"}
"""Those on a sheet other than PD and ED."""
RESISTANT = "resistant"
"""With those, what `--vs` may name."""
_UNLUCKY = (SURPRISED, KO, ASLEEP, RESTRAINED, GRABBED)


class Layer(NamedTuple):
    name: str
    size: int
    resistant: bool = True
    hardened: int = 0
    impenetrable: bool = False


class Defence(Struct, frozen=True):
    """What is left of some layers after piercing."""

    resistant: int
    whole: int
    pierced: int


def in_use(character: Character) -> list[Armour]:
    """The armour and shields that count just now."""
    if not character.armour:
        return []
    powers = [key(power) for power, _ in character.sustained] if character.sustained else []
    return [
        piece
        for piece in character.armour
        if piece.name not in character.unequipped and (piece.power is None or key(piece.power) in powers)
    ]


def is_desolid(character: Character) -> bool:
    return bool(character.effects) and hindered(character, Hindrance.DESOLID) is not None


def covers(piece: Armour, location: int) -> bool:
    return not piece.locations or location in piece.locations


def keeps_luck(character: Character) -> bool:
    return not (character.has(*_UNLUCKY) or hindered(character, Hindrance.ENTANGLED))


class Exposure(NamedTuple):
    """How a target stands when an attack's first hit lands."""

    doubled: bool
    lucky: bool
    flying: bool = False
    rolling: bool = False  # with the blow
    rolled_with: bool = False  # and did so well
    coordinated: bool = False
    spared: int = 0  # the Damage Classes that an explosion loses on its way to them
    failed: tuple[Armour, ...] = ()  # armour that has not activated

    @classmethod
    def of(cls, target: Character, *, ambush: bool = False, no_luck: bool = False) -> "Exposure":
        return cls(ambush or target.has(KO, ASLEEP), keeps_luck(target) and not (no_luck or ambush), target.has(FLYING))


class Protection(Struct, frozen=True):
    """All that a hit can know of its target. So whatever counts in play counts in the odds, which are keyed on it."""

    PD: int
    ED: int
    MD: int
    armour: tuple[Armour, ...]  # in use
    luck: int  # levels of Combat Luck that are not lost
    doubled: bool
    traits: tuple[Trait, ...] = ()
    rolled_with: bool = False
    desolid: bool = False
    PowD: int = 0
    FlashD: int = 0

    @classmethod
    def of(cls, target: Character, exposure: Exposure) -> "Protection":
        sheet = current(target)
        luck, armour = sheet.luck if exposure.lucky else 0, in_use(target)
        return cls(
            sheet.PD,
            sheet.ED,
            sheet.MD,
            tuple([piece for piece in armour if piece not in exposure.failed] if exposure.failed else armour),
            luck,
            exposure.doubled,
            target.traits,
            exposure.rolled_with,
            is_desolid(target),
            sheet.PowD,
            sheet.FlashD,
        )


def layers(protection: Protection, location: int, rules: Rules, *, energy: bool) -> tuple[Layer, ...]:
    """The layers at a location, in the order in which they are pierced."""

    def layer(piece: Armour) -> Layer:
        return Layer(
            piece.name, piece.ed if energy else piece.pd, hardened=piece.hardened, impenetrable=piece.impenetrable
        )

    covering = [piece for piece in protection.armour if covers(piece, location)]
    pieces = (piece for piece in covering if not piece.innate)
    best = max(pieces, key=lambda piece: (layer(piece).size, piece.hardened), default=None)
    worn = [layer(best)] if best else []
    levels = min(protection.luck, LUCK_LEVELS_ALLOWED) if rules.luck_limits else protection.luck
    luck = [Layer("Combat Luck", LUCK_PER_LEVEL * levels, hardened=1, impenetrable=True)] if levels else []
    stacked = worn + luck
    if rules.luck_limits and best and best.pd > 1:
        stacked = [max(stacked, key=lambda each: each.size)]
    resistant = stacked + [layer(piece) for piece in covering if piece.innate]
    natural = Layer("ED", protection.ED, False) if energy else Layer("PD", protection.PD, False)
    ordered = (*sorted(resistant, key=lambda each: -each.hardened), natural)
    return tuple(each for each in ordered if each.size)


def pierce(stack: tuple[Layer, ...], levels: int, normal_body: int, rules: Rules) -> Defence:
    if rules.piercing == "half":
        whole = _halve(list(stack), levels)
        resistant = _halve([layer for layer in stack if layer.resistant], levels)
        return Defence(resistant, whole, sum(layer.size for layer in stack) - whole)
    resistant = whole = spent = 0
    for layer in stack:
        allowance = normal_body * (levels - layer.hardened)
        taken = max(0, min(layer.size, allowance - spent))
        spent += taken
        whole += layer.size - taken
        resistant += layer.size - taken if layer.resistant else 0
    return Defence(resistant, whole, spent)


def weakened(defence: int, times: int) -> int:
    """For Find Weakness."""
    return up(defence, 1 << times) if times else defence


def _halve(stack: list[Layer], levels: int) -> int:
    soft = sum(layer.size for layer in stack if layer.hardened < levels)
    return sum(layer.size for layer in stack) - soft + up(soft, 2)
