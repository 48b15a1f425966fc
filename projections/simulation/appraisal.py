"""What one fighter's attacks would do to another. It is worked out once for each pair of forms."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from ledger.commands.attack.options import Attack
from ledger.commands.attack.planning import Plan, plan
from ledger.engine import items
from ledger.errors import Refused
from ledger.model.effects import Effect
from ledger.model.frozen import replace
from ledger.model.sheet import Weapon
from ledger.model.state import BELONGINGS, Character, Rules, State
from ledger.names import key
from ledger.numbers import up
from ledger.rules import damage, damage_classes, deadly_blow, endurance, gear, hitting, traits
from ledger.rules.current import current
from ledger.rules.damage import DamageKind
from ledger.rules.defence import Exposure
from ledger.rules.dice import THREE_DICE, Dice, parse_dice
from projections.odds import to_hit
from projections.odds.counting import throws
from projections.odds.hit import HitDice, hit_on
from projections.odds.to_hit import ROLLS, attack_rolls, hit_dice


class Estimate(NamedTuple):
    """All per roll to hit, which is counted exactly."""

    hit: float
    mean_stun: float
    mean_body: float
    stunned: float
    plan: Plan


def estimate(state: State, attack: Attack) -> Estimate:
    (target,) = (state.characters[who] for who in attack.targets)
    planned = plan(attack, state.characters[attack.actor], [target], state.rules)
    lands = stun = body = stuns = 0.0
    dice = _past_negation(planned, target)
    for landing in attack_rolls(planned, state.rules).landings:
        chance = sum(landing.hits.values()) / ROLLS
        lands += chance
        if planned.weapon.is_power or not planned.does_damage:  # a weapon with doses counts as one of them
            continue
        later = sum((hits - 1) * ways for hits, ways in landing.hits.items()) / ROLLS
        kinds = ((chance, hit_dice(planned, landing)), (later, hit_dice(planned)))
        for (often, kind), (share, exposure) in product(kinds, _exposures(target, planned) if dice.size else ()):
            hit, times = hit_on(target, kind._replace(rough=True, dice=dice), exposure, state.rules), often * share
            stunning = sum(
                ways for (taken, *_), ways in hit.outcomes.items() if damage.stuns(taken, target, state.rules)
            )
            stun += times * hit.stun / hit.ways
            body += times * hit.body / hit.ways
            stuns += times * stunning / hit.ways
    if planned.weapon.then and (body or not planned.weapon.if_body):
        more = _of_the_follow_up(state, attack, planned)
        share = min(lands, body) if planned.weapon.if_body else lands
        stun, body = stun + share * more[0], body + share * more[1]
    return Estimate(lands, stun, body, min(lands, stuns), planned)


def _past_negation(planned: Plan, target: Character) -> Dice:
    """The dice that are left, near enough."""
    harm, dice = planned.harm, planned.dice
    if not (negation := traits.negation(target.traits, harm.type)):
        return dice
    left = damage_classes.classes_in(dice, killing=harm.killing, costly=harm.is_costly) - negation
    if left <= 0:
        return Dice(0)
    return damage_classes.killing_dice(left) if harm.killing else Dice(up(left, 2) if harm.is_costly else left)


def _exposures(target: Character, planned: Plan) -> list[tuple[float, Exposure]]:
    """Each with its chance. The pieces of armour that must activate are taken to work or fail together."""
    exposure, unsure = planned.exposures[0], tuple(piece for piece in target.armour if piece.activation)
    if not unsure:
        return [(1, exposure)]
    works = sum(
        ways for roll, ways in throws(THREE_DICE).items() if hitting.activates(roll.total, unsure[0].activation or 0)
    )
    return [(works / ROLLS, exposure), (1 - works / ROLLS, exposure._replace(failed=unsure))]


def _of_the_follow_up(state: State, attack: Attack, planned: Plan) -> tuple[float, float]:
    """Its mean STUN and BODY."""
    other = items.find_weapon(state.characters[attack.actor], planned.weapon.then or "")
    if other.is_power:
        return 0, 0
    rolling = HitDice(
        DamageKind.of(other)._replace(general=True), parse_dice(other.damage), None, THREE_DICE, rough=True
    )
    hit = hit_on(state.characters[attack.targets[0]], rolling, planned.exposures[0], state.rules)
    return hit.stun / hit.ways, hit.body / hit.ways


_ACTOR, _TARGET = "actor", "target"
_CALLED = ("high", "head-shot", "head")
_PASSING = ("conditions", "lingering", "swept", "unequipped", "sustained", "effects")
WEIGHED = (*BELONGINGS, *_PASSING)
"""With the sheet, all that the odds of an attack depend on. Only `_PASSING` changes during a fight."""
_passing = attrgetter(*_PASSING)


class Form:
    """Someone with no name and no wounds. Identical fighters share one object, which makes a cheap dictionary key."""

    def __init__(self, character: Character) -> None:
        self.character, self.sheet = character, current(character)
        self.dcv = hitting.current_dcv(character).value
        self.spare_body = -damage.fatal_body(character)  # between 0 and death

    @cached_property
    def at_ease(self) -> "Form":
        """Without what only leaves them open to attack for a moment."""
        return _form(replace(self.character, conditions=(), lingering=0, swept=False))

    @cached_property
    def usual(self) -> "Form":
        """At ease, and under no effect."""
        return _form(replace(self.at_ease.character, effects=()))


_form = lru_cache(maxsize=4096)(Form)


class Forms:
    """The forms of those in one encounter."""

    def __init__(self) -> None:
        self._known: dict[object, Form] = {}

    def of(self, character: Character) -> Form:
        now = (character.id, _passing(character))
        form = self._known.get(now)
        if form is None:
            sheet = replace(character.sheet, name="")
            kept = {field: getattr(character, field) for field in WEIGHED}
            kept["effects"] = tuple(
                Effect("", each.changes, each.edition, each.hindrances) for each in character.effects
            )
            form = self._known[now] = _form(Character("", sheet, sheet.STUN, sheet.END, sheet.BODY, **kept))
        return form


class Appraised(NamedTuple):
    """One way to attack. `stun` and `body` are the means when it lands."""

    attack: Attack  # still to be given its actor and targets
    way: str  # the same for the same attack on any target
    weapon: Weapon
    lands: float
    stun: float
    body: float
    stuns: float  # the chance that it then stuns
    end: int
    dcv: int  # what it leaves the attacker with, until their next Phase
    last_resort: bool

    @property
    def is_plain(self) -> bool:
        return self.attack == Attack(_ACTOR, (_TARGET,), self.weapon.name)


@lru_cache(maxsize=16384)
def attacks_on(actor: Form, target: Form, rules: Rules) -> tuple[Appraised, ...]:
    """Each weapon's plain attack, and any other way to use it that would do more. The useless are left out."""
    pair = {_ACTOR: actor.character, _TARGET: target.character}
    state = State(rules=rules, characters={who: replace(character, id=who) for who, character in pair.items()})
    found: list[Appraised] = []
    for weapon in ready_weapons(actor.character):
        if weapon.is_attack:
            plain, *others = (_appraise(state, attack) for attack in _ways(actor.character, weapon, rules))
            if plain:
                found += [plain, *(other for other in others if other and _harm(other) > _harm(plain))]
    return tuple(option for option in found if _harm(option) or option.weapon.inflicts or option.weapon.is_power)


def share_taken(option: Appraised, target: Form) -> float:
    """How much of someone unhurt one attack removes, on average."""
    return option.lands * min(
        1, max(option.stun / target.sheet.STUN, option.body / (target.sheet.BODY + target.spare_body))
    )


def ready_weapons(character: Character) -> list[Weapon]:
    """A follow-up is not used by itself."""
    out_of_hand = {*map(key, character.unequipped), *gear.follow_ups(character)}
    return [weapon for weapon in gear.weapons(character).values() if key(weapon.name) not in out_of_hand]


def chance_it_works(character: Character, weapon: Weapon) -> float:
    """That it passes its activation roll and its skill roll, if it has them."""
    try:
        return float(to_hit.chance_it_works(character, weapon))
    except Refused:
        return 0


def _is_last_resort(character: Character, weapon: Weapon) -> bool:
    """The armed do not punch, even where that would do more STUN."""
    return weapon is damage_classes.FIST and gear.default_weapon(character) is not weapon


def _harm(option: Appraised) -> float:
    return option.lands * (option.stun + option.body)


def _ways(actor: Character, weapon: Weapon, rules: Rules) -> Iterator[Attack]:
    """The plain attack comes first."""
    plain = Attack(_ACTOR, (_TARGET,), weapon.name)
    yield plain
    if weapon.is_power or _is_last_resort(actor, weapon):
        return
    if weapon.autofire > 1:
        yield replace(plain, shots=weapon.autofire)
    if deadly_blow.for_weapon(actor, weapon.name):
        yield replace(plain, deadly=True)
    if damage_classes.uses_str(weapon):
        yield replace(plain, manoeuvre="haymaker")
    if DamageKind.of(weapon).is_located(rules):
        yield from (replace(plain, called=place) for place in _CALLED)


def _appraise(state: State, attack: Attack) -> Appraised | None:
    try:
        hit, stun, body, stuns, planned = estimate(state, attack)
    except Refused:
        return None
    if not hit:
        return None
    actor, weapon = state.characters[_ACTOR], planned.weapon
    return Appraised(
        attack,
        f"{weapon.name} {attack.shots} {attack.deadly} {attack.manoeuvre} {attack.called}",
        weapon,
        hit * chance_it_works(actor, weapon),
        stun / hit,
        body / hit,
        stuns / hit,
        end=0 if endurance.is_tireless(actor) else hitting.total(planned.end),
        dcv=weapon.dcv + planned.manoeuvre.dcv,
        last_resort=_is_last_resort(actor, weapon),
    )
