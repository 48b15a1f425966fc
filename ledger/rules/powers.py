"""What the roll of a power comes to: Aid, Drain, Healing, Flash and Entangle, and a Presence attack."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from ledger.model.effects import Effect, EffectKind
from ledger.model.frozen import replace
from ledger.model.sheet import Payload, Weapon
from ledger.model.state import Character, Terms
from ledger.model.vocabulary import Hindrance, Impression, PayloadKind, SpanUnit, TraitKind
from ledger.rules import effects, hitting
from ledger.rules.current import current, hindered
from ledger.rules.damage_classes import str_dice
from ledger.rules.defence import DEFENCES, weakened
from ledger.rules.dice import Dice, Roll, parse_dice

COSTS: dict[str, Fraction | int] = {
    "END": Fraction(1, 2),
    **dict.fromkeys(("STR", "INT", "PRE", "PD", "ED", "STUN"), 1),
    **dict.fromkeys(("CON", "BODY", "EGO", "REC", "running"), 2),
    "DEX": 3,
    "SPD": 10,
}
"""The points that change each characteristic by one."""
FADES_BY = 5
DEFAULT_FADE = "1turn"
HALVED = ("PD", "ED")
IMPRESSIONS = {
    Impression.COWED: (30, (Hindrance.NO_DCV, Hindrance.NO_ACTION)),
    Impression.AWED: (20, (Hindrance.HALF_DCV, Hindrance.NO_ACTION)),
    Impression.HESITANT: (10, (Hindrance.HALF_PHASE,)),
    Impression.IMPRESSED: (0, ()),
}
"""How far the roll must be above the target's PRE or EGO, and what that does to them."""


def is_immune(target: Character, weapon: Weapon) -> bool:
    """An automaton has no mind to attack, and no STUN to raise or lower. An object takes only plain damage."""
    if target.is_object:
        return weapon.is_power or weapon.mental or bool(weapon.doses)
    return target.has_trait(TraitKind.NO_STUN) and (
        (weapon.mental and weapon.is_attack) or weapon.characteristic == "STUN"
    )


def _points(power: Payload, rolled: int, target: Character) -> Terms:
    key = power.characteristic
    points = rolled // 2 if key in HALVED else rolled
    over = 0
    if power.aid:
        held = sum(effect.points for effect in target.effects if effect.points > 0 and key_of(effect) == key)
        over = min(points, max(0, held + points - parse_dice(power.damage).greatest.total))
    return (
        (f"halved for {key}", points - rolled),
        ("over the most that the dice can give", -over),
    )


def _aid_or_drain(power: Payload, amount: int, target: Character) -> Effect:
    old, key, points = effects.labelled(target, power.name), power.characteristic, amount if power.aid else -amount
    if old and old.points * points > 0 and key_of(old) == key:
        return with_points(old, old.points + points)
    fade = str(effects.read_span(power.fade or DEFAULT_FADE).length)
    return with_points(Effect(power.name, ((key, 0),), unit=SpanUnit.SECONDS, left=fade, fade=fade), points)


def _flash(power: Payload, segments: int, target: Character) -> Effect | None:
    old = effects.labelled(target, power.name)
    if old and old.kind == EffectKind.FLASH and Fraction(old.left) > segments:
        return None
    return Effect(power.name, hindrances=(Hindrance.BLIND,), unit=SpanUnit.SEGMENTS, left=str(segments))


def _extra_body(power: Payload, rolled: int, target: Character) -> Terms:
    return (("extra BODY", power.extra_body),)


def _entangle(power: Payload, body: int, target: Character) -> Effect:
    defence = parse_dice(power.damage).whole + power.extra_def
    if first := hindered(target, Hindrance.ENTANGLED):
        return replace(first, body=max(first.body, body) + 1, defence=max(first.defence, defence))
    held = (Hindrance.ENTANGLED,)
    return Effect(power.name, hindrances=held, body=body, defence=defence, transparent=power.transparent)


class Wounding(NamedTuple):
    """Each hit is rolled by itself, and goes through `damage.take`."""

    counts_body: bool = False


class Lasting(NamedTuple):
    """One roll, less the target's defence, leaves an effect."""

    effect: Callable[[Payload, int, Character], Effect | None]
    modifiers: Callable[[Payload, int, Character], Terms] | None = None
    counts_body: bool = False  # it goes by the normal BODY of its dice, and not their total
    against: str = ""  # the key of the defence that it meets

    def working(self, power: Weapon, roll: Roll, target: Character, weakness: int = 0) -> Terms:
        """The terms that add up to an Aid's or a Drain's points, a Flash's Segments, or an Entangle's BODY."""
        rolled = (roll.body or 0) if self.counts_body else roll.total
        if is_immune(target, power):
            what = "an object" if target.is_object else "an automaton"
            return hitting.terms(("rolled", rolled), (f"no effect on {what}", -rolled))
        stopped = min(rolled, weakened(getattr(current(target), self.against), weakness)) if self.against else 0
        more = self.modifiers(power, rolled - stopped, target) if self.modifiers else ()
        return hitting.terms(("rolled", rolled), (DEFENCES.get(self.against, ""), -stopped), *more)

    def leaves(self, power: Payload, working: Terms, target: Character) -> Effect | None:
        amount = hitting.total(working)
        return self.effect(power, amount, target) if amount else None


class Healing(NamedTuple):
    gives: Callable[[Roll], tuple[int, int]]  # STUN and BODY
    counts_body: bool = False


RULES: dict[PayloadKind, Wounding | Lasting | Healing] = {
    PayloadKind.DAMAGE: Wounding(),
    PayloadKind.AID: Lasting(_aid_or_drain, _points),
    PayloadKind.DRAIN: Lasting(_aid_or_drain, _points, against="PowD"),
    PayloadKind.HEALS: Healing(lambda roll: (roll.total, roll.body or 0), counts_body=True),
    PayloadKind.HEALS_BODY: Healing(lambda roll: (0, roll.total // 2)),
    PayloadKind.FLASH: Lasting(_flash, counts_body=True, against="FlashD"),
    PayloadKind.ENTANGLE: Lasting(_entangle, _extra_body, counts_body=True),
}


def needs_normal_body(power: Payload) -> bool:
    return RULES[power.does].counts_body


def key_of(effect: Effect) -> str:
    """The characteristic of an Aid or a Drain."""
    return effect.changes[0][0]


def with_points(effect: Effect, points: int) -> Effect:
    key = key_of(effect)
    change = abs(points) // COSTS[key]
    return replace(effect, points=points, changes=((key, change if points > 0 else -change),))


def faded(effect: Effect, seconds: Fraction) -> Effect | None:
    """An Aid or a Drain after some time, or None if it has gone."""
    fade = Fraction(effect.fade)
    times, since = divmod(fade - Fraction(effect.left) + seconds, fade)
    points = abs(effect.points) - FADES_BY * times
    if points <= 0:
        return None
    return replace(with_points(effect, points if effect.points > 0 else -points), left=str(fade - since))


def presence_dice(character: Character, extra: int) -> Dice:
    own = str_dice(current(character).PRE)
    return own._replace(whole=own.whole + extra) if own.whole + extra >= 1 else Dice(1)


def presence_defence(target: Character) -> int | None:
    """None for someone who cannot be impressed."""
    return None if target.has_trait(TraitKind.NO_STUN) else max(current(target).PRE, current(target).EGO)


def impression(total: int, against: int | None) -> Impression:
    reached = (word for word, (above, _) in IMPRESSIONS.items() if against is not None and total - against >= above)
    return next(reached, Impression.UNMOVED)
