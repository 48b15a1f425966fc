"""What one fighter's attacks would do to another. It is worked out once for each pair of forms."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

from ledger.commands.attack import Attack
from ledger.errors import Refused
from ledger.model.effects import Effect
from ledger.model.frozen import replace
from ledger.model.sheet import Weapon
from ledger.model.state import BELONGINGS, Character, Rules, State
from ledger.rules import damage, damage_classes, deadly_blow, endurance, gear, hitting
from ledger.rules.current import current
from ledger.rules.damage import Harm
from projections.odds import to_hit
from projections.odds.estimate import estimate

_ACTOR, _TARGET = "actor", "target"
_CALLED = ("high", "head-shot", "head")
_PASSING = ("conditions", "lingering", "swept", "unequipped", "sustained", "effects")
WEIGHED = (*BELONGINGS, *_PASSING)
"""With the sheet, all that the odds of an attack depend on. Only `_PASSING` changes during a fight."""
_passing = attrgetter(*_PASSING)


class Form:
    """Someone with no name and no wounds. Those who are alike have the very same one, so it is a cheap key."""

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
        key = (character.id, _passing(character))
        form = self._known.get(key)
        if form is None:
            sheet = replace(character.sheet, name="")
            kept = {field: getattr(character, field) for field in WEIGHED}
            kept["effects"] = tuple(Effect("", effect.changes, effect.hindrances) for effect in character.effects)
            form = self._known[key] = _form(Character("", sheet, sheet.STUN, sheet.END, sheet.BODY, **kept))
        return form


class Blow(NamedTuple):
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
def blows(actor: Form, target: Form, rules: Rules) -> tuple[Blow, ...]:
    """Each weapon's plain attack, and any other way to use it that would do more. The useless are left out."""
    pair = {_ACTOR: actor.character, _TARGET: target.character}
    state = State(rules=rules, characters={who: replace(character, id=who) for who, character in pair.items()})
    found: list[Blow] = []
    for weapon in to_hand(actor.character):
        if weapon.is_attack:
            plain, *others = (_appraise(state, attack) for attack in _ways(actor.character, weapon, rules))
            if plain:
                found += [plain, *(other for other in others if other and _harm(other) > _harm(plain))]
    return tuple(blow for blow in found if _harm(blow) or blow.weapon.inflicts or blow.weapon.is_power)


def share_taken(blow: Blow, target: Form) -> float:
    """How much of someone unhurt one attack removes, on average."""
    return blow.lands * min(1, max(blow.stun / target.sheet.STUN, blow.body / (target.sheet.BODY + target.spare_body)))


def to_hand(character: Character) -> list[Weapon]:
    return [weapon for weapon in gear.weapons(character).values() if weapon.name not in character.unequipped]


def chance_it_works(character: Character, weapon: Weapon) -> float:
    """That it passes its activation roll and its skill roll, if it has them."""
    try:
        return float(to_hit.chance_it_works(character, weapon))
    except Refused:
        return 0


def _is_last_resort(character: Character, weapon: Weapon) -> bool:
    """The armed do not punch, even where that would do more STUN."""
    return weapon is damage_classes.FIST and gear.default_weapon(character) is not weapon


def _harm(blow: Blow) -> float:
    return blow.lands * (blow.stun + blow.body)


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
    if Harm.of(weapon).is_located(rules):
        yield from (replace(plain, called=place) for place in _CALLED)


def _appraise(state: State, attack: Attack) -> Blow | None:
    try:
        hit, stun, body, stuns, planned = estimate(state, attack)
    except Refused:
        return None
    if not hit:
        return None
    actor, weapon = state.characters[_ACTOR], planned.weapon
    return Blow(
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
