"""What the roll of a power comes to: for each kind of power, and for a Presence attack."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil

from msgspec import Struct

from ledger.errors import Refused
from ledger.model.effects import Effect, EffectKind
from ledger.model.frozen import replace
from ledger.model.sheet import MODES, Payload, Weapon
from ledger.model.state import Character, Rules, Terms
from ledger.model.vocabulary import Hindrance, Impression, PayloadKind, SpanUnit, TraitKind
from ledger.numbers import number
from ledger.rules import effects, hitting
from ledger.rules.current import current, hindered
from ledger.rules.damage import DamageKind, leaves_untouched
from ledger.rules.damage_classes import str_dice
from ledger.rules.defence import DEFENCES, is_desolid, weakened
from ledger.rules.dice import Dice, Roll, parse_dice

COSTS: dict[int, dict[str, Fraction | int]] = {
    5: {
        "END": Fraction(1, 2),
        **dict.fromkeys(("STR", "INT", "PRE", "PD", "ED", "STUN"), 1),
        **dict.fromkeys(("CON", "BODY", "EGO", "REC", "running"), 2),
        "DEX": 3,
        "SPD": 10,
    },
    6: {
        "END": Fraction(2, 5),
        **dict.fromkeys(("STR", "INT", "EGO", "PRE", "STUN", "running"), 1),
        **dict.fromkeys(("DEX", "CON", "BODY", "PD", "ED", "REC"), 2),
        "OMCV": 3,
        "OCV": 5,
        "DMCV": 6,
        "DCV": 10,
        "SPD": 10,
    },
}
"""By edition, the points that change each characteristic by one: for running, by an inch or by a metre."""
KEYS = tuple(COSTS[6])
ABSORPTION = "absorption"
FADES_BY = 5
DEFAULT_FADE = "1turn"
HALVED = {5: ("PD", "ED"), 6: ()}
IMPRESSIONS = {
    Impression.COWED: (30, (Hindrance.NO_DCV, Hindrance.NO_ACTION)),
    Impression.AWED: (20, (Hindrance.HALF_DCV, Hindrance.NO_ACTION)),
    Impression.HESITANT: (10, (Hindrance.HALF_PHASE,)),
    Impression.IMPRESSED: (0, ()),
}
"""How far the roll must be above the target's PRE or EGO, and what that does to them."""


def immunity(target: Character, weapon: Weapon) -> str:
    """Why a weapon or power, other than by its damage, does nothing to someone. It is empty if it does something.

    An automaton has no mind to attack, and no STUN to raise or lower. A Flash reaches the desolid.
    """
    if target.is_object:
        return "an object" if weapon.is_power or weapon.mental or weapon.doses else ""
    if not (target.traits or target.effects):
        return ""
    is_lost_on_a_machine = (weapon.mental and weapon.is_attack) or weapon.characteristic == "STUN"
    if is_lost_on_a_machine and target.has_trait(TraitKind.NO_STUN):
        return "an automaton"
    why = leaves_untouched(DamageKind.of(weapon), target.traits, desolid=is_desolid(target) and not weapon.flash)
    return f"the {why}" if why else ""


def require_key(key: str, rules: Rules) -> None:
    if key and key not in COSTS[rules.edition]:
        raise Refused(f"Only in the 6th edition can points raise or lower {key}.", "Name DEX or EGO, or use `effect`.")


def _points(power: Payload, rolled: int, target: Character, rules: Rules) -> Terms:
    key = power.characteristic
    points = rolled // 2 if key in HALVED[rules.edition] else rolled
    over = 0
    if power.aid and not power.restores:
        aids = (each for each in target.effects if each.points > 0 and not each.label.startswith(ABSORPTION))
        held = sum(each.points for each in aids if key_of(each) == key)
        over = min(points, max(0, held + points - parse_dice(power.damage).greatest.total))
    return ((f"halved for {key}", points - rolled), ("over the most that the dice can give", -over))


def _aid_or_drain(power: Payload, amount: int, target: Character, rules: Rules) -> Effect | None:
    if power.restores:
        return None
    return with_more_points(
        target, power.name, power.characteristic, amount if power.aid else -amount, rules, power.fade
    )


def with_more_points(
    target: Character, label: str, key: str, points: int, rules: Rules, fade: str | None = None
) -> Effect:
    """One label gathers its points."""
    old = effects.labelled(target, label)
    if old and old.points * points > 0 and key_of(old) == key:
        return with_points(old, old.points + points)
    seconds = str(effects.read_span(fade or DEFAULT_FADE).length)
    fresh = Effect(label, ((key, 0),), rules.edition, unit=SpanUnit.SECONDS, left=seconds, fade=seconds)
    return with_points(fresh, points)


def restored(power: Payload, points: int, target: Character, rules: Rules) -> int:
    """What an Aid that `restores` gives back."""
    key = power.characteristic
    missing: int = getattr(target.sheet, key) - getattr(target, key.lower())
    return max(0, min(missing, points // COSTS[rules.edition][key]))


def _nothing(power: Payload, amount: int, target: Character, rules: Rules) -> None:
    """Of a power whose result is not an effect of its own making."""


def _flash(power: Payload, segments: int, target: Character, rules: Rules) -> Effect | None:
    old = effects.labelled(target, power.name)
    if old and old.kind == EffectKind.FLASH and Fraction(old.left) > segments:
        return None
    return Effect(power.name, hindrances=(Hindrance.BLIND,), unit=SpanUnit.SEGMENTS, left=str(segments))


def _extra_body(power: Payload, rolled: int, target: Character, rules: Rules) -> Terms:
    return (("extra BODY", power.extra_body),)


def _entangle(power: Payload, body: int, target: Character, rules: Rules) -> Effect:
    defence = parse_dice(power.damage).whole + power.extra_def
    if first := hindered(target, Hindrance.ENTANGLED):
        return replace(first, body=max(first.body, body) + 1, defence=max(first.defence, defence))
    held = (Hindrance.ENTANGLED,)
    kinds = {"transparent": power.transparent, "affects_desolid": power.affects_desolid}
    return replace(Effect(power.name, hindrances=held, body=body, defence=defence), **kinds)


class Wounding(Struct, frozen=True):
    """Each hit is rolled by itself, and goes through `damage.take`."""

    counts_body: bool = False


class Lasting(Struct, frozen=True):
    """One roll, less the target's defence, leaves an effect."""

    effect: Callable[[Payload, int, Character, Rules], Effect | None]
    modifiers: Callable[[Payload, int, Character, Rules], Terms] | None = None
    counts_body: bool = False  # it goes by the normal BODY of its dice, and not their total
    against: str = ""  # the key of the defence that it meets

    def working(self, power: Weapon, roll: Roll, target: Character, rules: Rules, weakness: int = 0) -> Terms:
        """The terms that add up to an Aid's or a Drain's points, a Flash's Segments, or an Entangle's BODY."""
        rolled = (roll.body or 0) if self.counts_body else roll.total
        if what := immunity(target, power):
            return hitting.terms(("rolled", rolled), (f"no effect on {what}", -rolled))
        stopped = min(rolled, weakened(getattr(current(target), self.against), weakness)) if self.against else 0
        more = self.modifiers(power, rolled - stopped, target, rules) if self.modifiers else ()
        return hitting.terms(("rolled", rolled), (DEFENCES.get(self.against, ""), -stopped), *more)

    def leaves(self, power: Payload, working: Terms, target: Character, rules: Rules) -> Effect | None:
        amount = hitting.total(working)
        return self.effect(power, amount, target, rules) if amount else None


class Healing(Struct, frozen=True):
    gives: Callable[[Roll], tuple[int, int]]  # STUN and BODY
    counts_body: bool = False


class Sustained(Struct, frozen=True):
    """It has no roll and no target."""

    counts_body: bool = False


RULES: dict[PayloadKind, Wounding | Lasting | Healing | Sustained] = {
    PayloadKind.DAMAGE: Wounding(),
    PayloadKind.AID: Lasting(_aid_or_drain, _points),
    PayloadKind.DRAIN: Lasting(_aid_or_drain, _points, against="PowD"),
    PayloadKind.HEALS: Healing(lambda roll: (roll.total, roll.body or 0), counts_body=True),
    PayloadKind.HEALS_BODY: Healing(lambda roll: (0, roll.total // 2)),
    PayloadKind.FLASH: Lasting(_flash, counts_body=True, against="FlashD"),
    PayloadKind.ENTANGLE: Lasting(_entangle, _extra_body, counts_body=True),
    PayloadKind.MIND: Lasting(_nothing, against="MD"),
    PayloadKind.EFFECT_ONLY: Lasting(_nothing, against="PowD"),
    PayloadKind.GIVES: Sustained(),
}


def needs_normal_body(power: Payload) -> bool:
    return RULES[power.does].counts_body


def key_of(effect: Effect) -> str:
    """The characteristic of an Aid or a Drain."""
    return effect.changes[0][0]


def with_points(effect: Effect, points: int) -> Effect:
    key = key_of(effect)
    change: int | float = abs(points) // COSTS[effect.edition][key]
    if key in MODES and effect.edition == 6:
        change = number(Fraction(int(change), 2))
    return replace(effect, points=points, changes=((key, change if points > 0 else -change),))


def in_edition(effect: Effect, edition: int) -> Effect:
    """An Aid or a Drain keeps its size, and is worth the points that this costs in that edition, if it has a cost."""
    if not effect.changes or effect.edition == edition or (effect.points and key_of(effect) not in COSTS[edition]):
        return effect
    if not effect.points or (key := key_of(effect)) in MODES:  # an inch of running costs the same in both
        return replace(effect, edition=edition)
    points = ceil(Fraction(abs(effect.points)) * COSTS[edition][key] / COSTS[effect.edition][key])
    return replace(effect, edition=edition, points=points if effect.points > 0 else -points)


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
