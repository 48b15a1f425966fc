"""A character's weapons and other belongings."""

from ledger.errors import Refused
from ledger.model.sheet import Delivery, Limits, Named, Weapon
from ledger.model.state import Character, Rules, Term, Terms, Working
from ledger.model.vocabulary import SHEET, TraitKind
from ledger.names import key
from ledger.rules import hitting
from ledger.rules.current import current
from ledger.rules.damage_classes import FIST, too_weak


def weapons(character: Character) -> dict[str, Weapon]:
    """Every attack by name, the fist included."""
    own = {weapon.name: weapon for weapon in character.weapons}
    return own if FIST.name in map(key, own) else own | {FIST.name: FIST}


def items(character: Character) -> list[str]:
    """The names of all that can be equipped."""
    return [weapon.name for weapon in character.weapons] + [piece.name for piece in character.armour]


def belongings(character: Character) -> list[str]:
    """The names of all that can be discarded."""
    skills, reserves = (skill for skill, _ in character.skills), (reserve.name for reserve in character.reserves)
    return [*items(character), *skills, *reserves, *dict.fromkeys(trait.kind for trait in character.traits)]


def equipped(character: Character) -> list[Weapon]:
    return [weapon for weapon in character.weapons if weapon.name not in character.unequipped]


def follow_ups(character: Character) -> list[str]:
    """The keys of those that a `then` names."""
    return [key(weapon.then) for weapon in character.weapons if weapon.then]


def _wielded(character: Character) -> list[Weapon]:
    held, following = equipped(character), follow_ups(character)
    return [each for each in held if key(each.name) not in following] if following else held


def default_weapon(character: Character) -> Weapon:
    """The one that they prefer, or else the first that is equipped, or else the fist."""
    held = [weapon for weapon in _wielded(character) if not weapon.is_power]
    preferred = (
        [weapon for weapon in held if key(weapon.name) == key(character.preferred)] if character.preferred else []
    )
    return (*preferred, *held, FIST)[0]


def in_hand(character: Character) -> tuple[Weapon, ...]:
    """The default weapon, and then all that are equipped, but for follow-ups."""
    return default_weapon(character), *_wielded(character)


def can_be_dropped(weapon: Weapon) -> bool:
    """Martial arts, powers and attacks of the mind cannot be knocked from a hand."""
    return not (
        weapon.martial or weapon.mental or weapon.telekinesis or weapon.is_power or key(weapon.name) == FIST.name
    )


def lookup(counts: Terms, name: str) -> int | None:
    for each, count in counts:
        if key(each) == key(name):
            return count
    return None


def with_count(counts: Terms, name: str, count: int) -> Terms:
    """The counts with this one in its place, or last. A count of 0 is left out."""
    by_key = {key(each): (each, held) for each, held in counts} | {key(name): (name, count)}
    return tuple(pair for pair in by_key.values() if pair[1])


def magazine(character: Character, weapon: Limits) -> Limits | None:
    """The item whose ammunition a weapon fires: itself, or the one that it shares with. None if that has gone."""
    if weapon.ammo_from is None:
        return weapon
    return next((each for each in character.weapons if key(each.name) == key(weapon.ammo_from)), None)


def shots_left(character: Character, weapon: Limits) -> int | None:
    source = magazine(character, weapon)
    if source is None:
        return 0
    return None if source.ammo is None else max(0, source.ammo - dict(character.fired).get(source.name, 0))


def reloads_left(character: Character, weapon: Limits) -> int | None:
    return None if weapon.clips is None else max(0, weapon.clips - 1 - (lookup(character.reloads, weapon.name) or 0))


def reserves_left(character: Character) -> Terms:
    return tuple((each.name, each.end - (lookup(character.drawn, each.name) or 0)) for each in character.reserves)


def skill_roll(character: Character, skill: str) -> int | None:
    return lookup(character.skills, skill)


def ocv_levels(character: Character, weapon: Named) -> int:
    """Those that count with this weapon alone."""
    return lookup(character.item_ocv, weapon.name) or 0


def ocv_terms(character: Character, weapon: Delivery, rules: Rules) -> Working:
    """What the OCV of any attack with a weapon starts from."""
    with_weapon = (f"levels with {weapon.name}", ocv_levels(character, weapon), SHEET)
    if weapon.mental:
        sheet = current(character)
        return hitting.terms(("OMCV" if hitting.has_split_ecv(sheet, rules) else "ECV", sheet.OMCV, SHEET), with_weapon)
    return hitting.terms(
        ("OCV", current(character).OCV, SHEET),
        ("levels", character.ocv_levels, SHEET),
        with_weapon,
        (weapon.name, weapon.ocv, SHEET),
    )


def weakness_term(weapon: Delivery, strength: int) -> Term:
    return "too weak", -too_weak(weapon, strength), SHEET


def range_term(weapon: Delivery, penalty: int) -> Term:
    return "against range", min(weapon.range_ocv, -penalty), SHEET


def ocv_with(character: Character, weapon: Delivery, rules: Rules) -> int:
    """The OCV of a plain attack with a weapon, which is what a block must reach."""
    weak = weakness_term(weapon, current(character).STR)
    return hitting.total(hitting.with_hindrances(character, (*ocv_terms(character, weapon, rules), weak)))


def dc_levels(character: Character, weapon: Named) -> int:
    return lookup(character.item_dc, weapon.name) or 0


def reaches_afar(weapon: Delivery) -> bool:
    """A mental attack counts as ranged, whether or not it was declared so."""
    return weapon.ranged or weapon.mental


def is_melee(weapon: Delivery) -> bool:
    return not (reaches_afar(weapon) or weapon.area)


def can_block(blocker: Character, weapon: Delivery, *, thrown: bool = False) -> bool:
    if not (reaches_afar(weapon) or thrown):
        return True
    return blocker.has_trait(TraitKind.DEFLECTION) and not (weapon.area or weapon.mental)


def required_check(character: Character, weapon: Limits) -> Working:
    """The terms of the check that a weapon needs each time, if any. It is refused without the skill."""
    if weapon.requires is None:
        return ()
    from ledger.rules import characters

    for skill, roll in characters.rolls(character).items():
        if key(skill) == key(weapon.requires):
            return hitting.terms((skill, roll, SHEET), (weapon.name, weapon.requires_mod, SHEET))
    raise Refused(
        f"The {weapon.name} needs a {weapon.requires} roll, and {character.name} has no {weapon.requires}.",
        f"`skill {character.name} {weapon.requires} 11` gives it.",
    )
