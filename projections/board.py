"""How everyone stands: the figures behind `status`, `sheet` and `healing`, by today's rules."""

from fractions import Fraction
from typing import Any

import attrs

from ledger.entries import StoryState
from ledger.model.effects import Effect
from ledger.model.sheet import Weapon
from ledger.model.state import Character, State
from ledger.model.vocabulary import DYING, SpanUnit
from ledger.numbers import number
from ledger.rules import effects, endurance, gear, healing, hitting, phases, traits, travel
from ledger.rules.current import current

Json = dict[str, Any]
_CURRENT = ("STR", "DEX", "CON", "INT", "EGO", "PRE", "PD", "ED", "SPD", "REC", "ECV", "running")


def status(story_state: StoryState, entries: int, only: list[Character] | None = None) -> Json:
    state = story_state.state
    everyone = list(state.characters.values())
    return {
        "campaign": {
            "title": state.title,
            "entries": entries,
            "hours": number(state.hours),
            "session": state.sessions if state.session_open else None,
            "fight": state.fights if state.fight_open else None,
            "turn": state.turn,
            "segment": state.segment,
            "open_fumbles": sum(len(character.fumbles) for character in everyone),
            "flags": len(story_state.flags),
        },
        "characters": [character_status(character, state) for character in (everyone if only is None else only)],
    }


def action(character: Character) -> str | None:
    return "held" if character.phase in phases.HELD else phases.left(character)


def ammunition(character: Character) -> dict[str, int]:
    counts = ((weapon.name, gear.shots_left(character, weapon)) for weapon in character.weapons if not weapon.ammo_from)
    return {name: left for name, left in counts if left is not None}


def character_status(character: Character, state: State) -> Json:
    sheet = current(character)
    return {
        "name": sheet.name,
        "side": sheet.side,
        "stun": character.stun,
        "end": character.end,
        "body": character.body,
        "lte_lost": character.lte_lost,
        "max_stun": sheet.STUN,
        "max_end": sheet.END,
        "max_body": sheet.BODY,
        "end_ceiling": endurance.ceiling(character),
        "ocv": hitting.current_ocv(character),
        "dcv": hitting.current_dcv(character).value,
        "action": action(character),
        "aim": character.aim,
        "bomr": travel.bomr(sheet),
        "hours_to_heal": _or_none(healing.hours_to_heal(character, state.rules)),
        "healing_progress": number(character.body_progress),
        "conditions": list(character.conditions),
        "in_fight": character.fighting,
        "owes_phase": character.owes_phase,
        "sustained": [power for power, _ in character.sustained],
        "suppressing": character.suppress_with,
        "ammunition": ammunition(character),
        "open_fumbles": len(character.fumbles),
        "effects": [effect.label for effect in character.effects],
        "reserves": dict(gear.reserves_left(character)),
        **{key.lower(): getattr(sheet, key) for key in _CURRENT},
    }


def sheet(character: Character) -> Json:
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
        "changes": [*map(effects.show_change, effect.changes), *effect.hindrances],
        "hurts": effect.hurts and attrs.asdict(effect.hurts),
        "unit": effect.unit,
        "left": number(effect.left) if effect.unit not in (None, SpanUnit.FIGHT) else None,
        "while": effect.power or None,
        "points": abs(effect.points),
        "body": effect.body,
        "def": effect.defence,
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
                "hours_to_next_point": _or_none(healing.hours_to_heal(each, state.rules, points=1)),
                "hours_to_heal": _or_none(healing.hours_to_heal(each, state.rules)),
                "regenerates_each_turn": traits.regenerates_each_turn(each),
                "regenerates_each_hour": number(Fraction(traits.regenerates_each_hour(each))),
                "lte_lost": each.lte_lost,
                "hours_to_rest": _or_none(healing.hours_to_rest(each)),
            }
            for each in state.characters.values()
            if is_mending(each)
        ],
    }


def is_mending(character: Character) -> bool:
    return character.alive and bool(healing.wounds(character) or character.lte_lost)


def _or_none(hours: Fraction | None) -> int | float | None:
    return None if hours is None else number(hours)
