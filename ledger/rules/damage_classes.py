"""The dice that an attack rolls: Damage Classes, STR and falls."""

from fractions import Fraction
from functools import lru_cache

from ledger.model.sheet import Delivery, Weapon
from ledger.model.state import Rules, Terms
from ledger.model.vocabulary import PayloadKind
from ledger.numbers import up
from ledger.rules.damage import DamageKind
from ledger.rules.dice import Dice, parse_dice
from ledger.rules.manoeuvres import STRIKE, Manoeuvre

POINTS_PER_DC = 5
"""STR and Active Points alike."""
FIST = Weapon("fist", "0", hand=True)
_exact = lru_cache(maxsize=16)(Fraction)
MOST_PUSHED = 10
_COSTLY_POWERS = (PayloadKind.AID, PayloadKind.DRAIN, PayloadKind.HEALS, PayloadKind.HEALS_BODY, PayloadKind.ENTANGLE)
_FALLS = ((15, 10), (30, 15), (50, 20), (75, 25))


def killing_dice(dc: int) -> Dice:
    whole, step = divmod(dc, 3)
    return Dice(whole, half=step == 2, flat=int(step == 1))


def killing_dc(dice: Dice) -> int:
    return 3 * dice.whole + (2 if dice.half else _pip(dice))


def _pip(dice: Dice) -> int:
    """The part of a flat addition that is a step on the killing ladder."""
    return 0 if dice.half else max(-1, min(1, dice.flat))


def str_dice(strength: int) -> Dice:
    whole, over = divmod(max(0, strength), POINTS_PER_DC)
    return Dice(whole, half=over >= 3)


def uses_str(weapon: Weapon) -> bool:
    return not (weapon.ranged or weapon.no_str or weapon.mental or weapon.doses or weapon.is_power)


def too_weak(weapon: Delivery, strength: int) -> int:
    """The OCV and DC lost by having too little STR."""
    return up(max(0, weapon.str_min - strength), POINTS_PER_DC) if weapon.str_min else 0


@lru_cache(maxsize=1024)
def attack_dice(
    weapon: Weapon, strength: int, rules: Rules, manoeuvre: Manoeuvre = STRIKE, velocity: int = 0, levels: int = 0
) -> tuple[Dice, Terms]:
    """The dice, and the Damage Classes that went into them. `levels` are Damage Classes with this weapon."""
    own = parse_dice(weapon.damage)
    if weapon.is_power:
        return own, ()
    weakness = too_weak(weapon, strength)
    force = (strength // 2 if manoeuvre.half_str else strength) if uses_str(weapon) else 0
    halved = weapon.killing and rules.edition == 5
    by_manoeuvre = 0 if manoeuvre.dc and counts_a_manoeuvre_last(weapon) else manoeuvre.dc_at(velocity, killing=halved)
    if weapon.hand or weapon.telekinesis:
        fist = str_dice(weapon.telekinesis or force)
        dc, by_str, excess = own.whole, fist.whole, 0
        own = fist._replace(whole=dc)
    else:
        dc = killing_dc(own) if weapon.killing else own.whole
        by_str = max(0, force - weapon.str_min) // _exact(weapon.str_per_dc)
        unlimited = by_manoeuvre if manoeuvre.dc_per and not weapon.killing else 0  # velocity, on normal damage
        is_limited = rules.doubling or weapon.damage == "0"  # a martial grab or block does no damage in any edition
        excess = max(0, by_str + by_manoeuvre - unlimited + max(0, levels - weakness) - dc) if is_limited else 0
    whole = dc + by_str + by_manoeuvre + levels - excess
    final = max(min(1, whole), whole - weakness)
    working = (
        (weapon.name, dc),
        ("STR", by_str),
        ("manoeuvre", by_manoeuvre),
        ("levels", levels),
        ("at most double", -excess),
        ("too weak", final - whole),
    )
    if not weapon.killing:
        dice = own._replace(whole=final)
    elif final == dc:
        dice = own
    else:
        dice = _on_the_ladder(own, final)
    return dice, tuple(term for term in working if term[1])


def _on_the_ladder(own: Dice, dc: int) -> Dice:
    """Killing dice of so many Damage Classes, with whatever flat part of their `own` is no step of the ladder."""
    dice = killing_dice(dc)
    return dice._replace(flat=dice.flat + own.flat - _pip(own))


def counts_a_manoeuvre_last(weapon: Weapon) -> bool:
    """Whether a haymaker's Damage Classes are added by `with_classes`, at half a die each."""
    return weapon.mental or weapon.vs is not None


def is_costly(weapon: Weapon) -> bool:
    """Whether a die of it is two Damage Classes."""
    return weapon.does in _COSTLY_POWERS if weapon.is_power else DamageKind.of(weapon).is_costly


def classes_in(dice: Dice, *, killing: bool, costly: bool) -> int:
    return (killing_dc(dice) if killing else dice.whole) * (2 if costly else 1) + (dice.half and not killing)


def with_classes(dice: Dice, more: int, weapon: Weapon) -> Dice:
    """After Damage Classes that are counted last, outside the doubling limit. If there was one, one remains."""
    if weapon.killing:
        was = killing_dc(dice)
        now = max(min(1, was), was + (int(more / 2) if is_costly(weapon) else more))
        return dice if now == was else _on_the_ladder(dice, now)
    if is_costly(weapon):
        was = classes_in(dice, killing=False, costly=True)
        whole, half = divmod(max(min(1, was), was + more), 2)
        return dice._replace(whole=whole, half=bool(half))
    if dice.whole + more >= 1:
        return dice._replace(whole=dice.whole + more)
    return dice._replace(whole=1, half=False) if dice.whole else dice


def falling_dice(inches: Fraction) -> Dice:
    if inches <= 10:
        return Dice(max(1, int(inches)))
    return Dice(next((dice for height, dice in _FALLS if inches <= height), 30))
