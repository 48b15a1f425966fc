"""What a character's sheet says. The terminal and the web page each only lay it out.

This also has the JSON of `sheet` and `healing`.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import attrs

from ledger.model.effects import Effect
from ledger.model.sheet import MENTAL_VALUES, MODES, Weapon
from ledger.model.state import Character, Rules, State
from ledger.model.vocabulary import DYING, SpanUnit, TraitKind
from ledger.numbers import distance, number
from ledger.rules import characters, damage_classes, deadly_blow, effects, gear, healing, hitting, traits, travel
from ledger.rules.current import current
from projections.board import Json, number_or_none
from projections.narration import magic, phrases

_CHARACTERISTICS = (characters.PRIMARY, ("PD", "ED", "SPD", "REC", "END", "STUN"))


class Characteristic(NamedTuple):
    name: str
    base: int
    now: int  # with the effects that are running


class SheetItem(NamedTuple):
    name: str
    words: str
    tags: tuple[str, ...] = ()
    left: int | None = None  # of a reserve's END, or of a Deadly Blow's uses
    shots: int | None = None  # also in the character's row of the board


class SheetView(NamedTuple):
    name: str
    side: str
    species: str
    characteristics: list[list[Characteristic]]  # in rows
    facts: list[str]  # movement, then each optional value that they have
    gear: dict[str, list[SheetItem]]  # by heading, as are the traits
    traits: dict[str, list[SheetItem]]
    effects: list[SheetItem]  # also in the character's row of the board
    skills: tuple[tuple[str, int], ...]


def view(character: Character, rules: Rules, *, players: bool = False) -> SheetView:
    """The players' filter does not keep the default weapon or a Deadly Blow's uses, so `players` leaves them out."""
    sheet, now, reserves = character.sheet, current(character), dict(gear.reserves_left(character))
    if character.is_object:
        values = [Characteristic(key, getattr(sheet, key), getattr(sheet, key)) for key in ("BODY", "PD", "ED", "DCV")]
        return SheetView(sheet.name, sheet.side, sheet.species, [values], [], {}, {}, [], ())
    default = gear.default_weapon(character) if len(character.weapons) > 1 and not players else None
    weapons = [
        (each.is_power, _weapon(character, each, rules, each is default)) for each in gear.weapons(character).values()
    ]
    is_split = hitting.has_split_ecv(sheet, rules) or hitting.has_split_ecv(now, rules)
    rows = (*_CHARACTERISTICS, ("OCV", "DCV", *(MENTAL_VALUES if is_split else ("ECV",)), "MD"))
    blows = [
        SheetItem(
            "Deadly Blow", phrases.deadly_blow(each), left=None if players else deadly_blow.uses_left(character, each)
        )
        for each in character.blows
    ]
    trait_items = [SheetItem(each.kind, magic.trait(each)) for each in character.traits]
    running = [
        SheetItem(each.label, "; ".join(filter(None, (magic.does(each), magic.left(each)))))
        for each in character.effects
    ]
    return SheetView(
        name=sheet.name,
        side=sheet.side,
        species=sheet.species,
        characteristics=[
            [Characteristic(key, getattr(sheet, key), getattr(now, key)) for key in keys] for keys in rows
        ],
        facts=_facts(character, rules),
        gear={
            "Attacks": [item for is_power, item in weapons if not is_power] + blows,
            "Powers": [item for is_power, item in weapons if is_power],
            "Reserves": [
                SheetItem(each.name, magic.reserve(each), left=reserves[each.name]) for each in character.reserves
            ],
            "Armour": [
                SheetItem(each.name, phrases.armour(each), _tags(character, each.name)) for each in character.armour
            ],
        },
        traits={
            "Traits": [item for item in trait_items if item.name != TraitKind.NOTE],
            "Notes": [item for item in trait_items if item.name == TraitKind.NOTE],
        },
        effects=running + [SheetItem(power, f"sustained, at {end} END a Phase") for power, end in character.sustained],
        skills=character.skills,
    )


def _facts(character: Character, rules: Rules) -> list[str]:
    sheet, ocv, dcv = character.sheet, character.ocv_levels, character.dcv_levels
    burden, far = travel.encumbrance(sheet), partial(distance, metric=rules.metric)
    pace = (
        f"Running {far(sheet.running)}, load {sheet.load} kg: move {far(travel.move(sheet))}, BOMR {travel.bomr(sheet)}"
    )
    costs = phrases.those((burden.dcv, f"{burden.dcv} DCV"), (burden.end, f"{burden.end} END a Turn"))
    return phrases.those(
        (True, ", ".join([pace, *costs])),
        *((getattr(sheet, mode), f"{mode.title()} {far(getattr(sheet, mode))}") for mode in MODES[1:]),
        (sheet.initiative, f"Initiative {sheet.initiative:+}"),
        (sheet.luck, f"Combat Luck {sheet.luck}"),
        (sheet.martial, f"Martial Arts {sheet.martial} Active Points"),
        (sheet.PowD, f"Power Defence {sheet.PowD}"),
        (sheet.FlashD, f"Flash Defence {sheet.FlashD}"),
        (sheet.KBR, f"Knockback Resistance {sheet.KBR}{' m' if rules.metric else ''}"),
        (sheet.xp, f"Experience {sheet.xp}"),
        (ocv or dcv, f"Levels {ocv:+} OCV, {dcv:+} DCV"),
    )


def _tags(character: Character, item: str, is_default: bool = False) -> tuple[str, ...]:
    return tuple(phrases.those((is_default, "default"), (item in character.unequipped, "not equipped")))


def _weapon(character: Character, weapon: Weapon, rules: Rules, is_default: bool) -> SheetItem:
    ocv, dc = gear.ocv_levels(character, weapon), gear.dc_levels(character, weapon)
    dice = str(damage_classes.attack_dice(weapon, current(character).STR, rules, levels=dc)[0])
    is_fist, reloads = weapon is damage_classes.FIST, gear.reloads_left(character, weapon)
    parts = phrases.those(
        (True, f"{dice} normal" if is_fist else phrases.weapon(weapon, reloads)),
        (ocv or dc, f"levels {ocv:+} OCV, {dc:+} DC"),
        (dice != weapon.damage and not is_fist, f"{dice} at this STR"),
        (reloads is not None, f"{phrases.count(reloads or 0, 'reload')} left"),
    )
    tags = _tags(character, weapon.name, is_default)
    return SheetItem(weapon.name, "; ".join(parts), tags, shots=gear.shots_left(character, weapon))


def as_json(character: Character) -> Json:
    def item(each: Any) -> Json:
        return attrs.asdict(each) | {"equipped": each.name not in character.unequipped}

    def attack(weapon: Weapon) -> Json:
        return item(weapon) | {
            "levels": {"ocv": gear.ocv_levels(character, weapon), "dc": gear.dc_levels(character, weapon)}
        }

    left = dict(gear.reserves_left(character))
    values = {key.lower(): value for key, value in attrs.asdict(character.sheet).items()}
    return values | {
        "load": number(character.sheet.load),
        "ecv": character.sheet.ECV,
        "running_m": number(2 * character.sheet.running),
        "levels": {"ocv": character.ocv_levels, "dcv": character.dcv_levels},
        "weapons": [attack(weapon) for weapon in character.weapons if not weapon.is_power],
        "powers": [attack(power) for power in character.weapons if power.is_power],
        "armour": [item(piece) for piece in character.armour],
        "skills": dict(character.skills),
        "deadly_blows": [attrs.asdict(blow) for blow in character.blows],
        "traits": [attrs.asdict(trait) for trait in character.traits],
        "reserves": [attrs.asdict(reserve) | {"left": left[reserve.name]} for reserve in character.reserves],
        "effects": [_effect(effect) for effect in character.effects],
    }


def _effect(effect: Effect) -> Json:
    return {
        "label": effect.label,
        "changes": [*effects.shown_changes(effect), *effect.hindrances],
        "hurts": effect.hurts and attrs.asdict(effect.hurts),
        "doses": effects.doses_left(effect) if effect.hurts else None,
        "unit": effect.unit,
        "left": number(effect.left) if effect.unit not in (None, SpanUnit.FIGHT) else None,
        "while": effect.power or None,
        "points": abs(effect.points),
        "body": effect.body,
        "def": effect.defence,
        "level": effect.level,
        "breakout": None if effect.level is None else effect.penalty + effect.steps,
    }


def forecast(state: State) -> Json:
    """The living who lack BODY or Long Term END, and how many hours each will take."""
    return {
        "hours": number(state.hours),
        "characters": [
            {
                "name": each.name,
                "body": each.body,
                "max_body": current(each).BODY,
                "dying": each.has(DYING),
                "healing_progress": number(each.body_progress),
                "hours_to_next_point": number_or_none(healing.hours_to_heal(each, state.rules, points=1)),
                "hours_to_heal": number_or_none(healing.hours_to_heal(each, state.rules)),
                "regenerates_each_turn": traits.regenerates_each_turn(each),
                "regenerates_each_hour": number(Fraction(traits.regenerates_each_hour(each))),
                "lte_lost": each.lte_lost,
                "hours_to_rest": number_or_none(healing.hours_to_rest(each)),
            }
            for each in state.characters.values()
            if is_healing(each)
        ],
    }


def is_healing(character: Character) -> bool:
    return character.alive and not character.is_object and bool(healing.wounds(character) or character.lte_lost)


def prognosis(patient: Character, state: State, bar: Callable[[int], str] = lambda _: "") -> list[str]:
    """`bar` draws a percentage."""
    now, rec = Fraction(state.hours), current(patient).REC
    lines = list(_wounds(patient, state, bar)) if healing.wounds(patient) else []
    if patient.lte_lost:
        rest = healing.hours_to_rest(patient)
        when = f"after {phrases.duration(rest)} of rest, on {phrases.clock(now + rest)}" if rest else "never, at REC 0"
        lines.append(f"LTE lost {patient.lte_lost}. Back {when}.")
    if (trait := traits.regeneration(patient)) and trait.per_hours and healing.wounds(patient):
        lines.append(f"Also {magic.trait(trait)}, which is counted.")
    if rec != patient.sheet.REC:
        lines.append(f"That is at REC {rec}, which holds only while an effect does.")
    return lines


def _wounds(patient: Character, state: State, bar: Callable[[int], str]) -> Iterator[str]:
    body, hours = f"BODY {patient.body}/{current(patient).BODY}", healing.hours_to_heal(patient, state.rules)
    if hours is None:
        why = "DYING: `stabilise` or `heal` comes first" if patient.has(DYING) else "and REC 0 never heals"
        yield f"{body}, {why}."
    elif each_turn := traits.regenerates_each_turn(patient):
        yield f"{body}, and regenerates {each_turn} a Turn."
        outside = " outside a fight, where they do not bleed" if patient.has(DYING) else ""
        yield f"Whole after {magic.seconds(hours * effects.HOUR)}{outside}."
    else:
        percent = int(Fraction(patient.body_progress) * 100)
        next_point = phrases.duration(healing.hours_to_heal(patient, state.rules, points=1) or 0)
        yield f"{body}. Next point " + bar(percent) + f"{percent}%, in {next_point}."
        yield f"Whole in {phrases.duration(hours)}, on {phrases.clock(Fraction(state.hours) + hours)}."
