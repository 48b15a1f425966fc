"""How everyone stands: the figures behind `status`, `sheet` and `healing`, by today's rules."""

from fractions import Fraction
from typing import Any

import attrs

from ledger.entries import StoryState
from ledger.model.state import Character, State
from ledger.model.vocabulary import DYING
from ledger.numbers import number
from ledger.rules import endurance, gear, healing, hitting, phases, travel

Json = dict[str, Any]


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
    return "held" if character.phase in phases.HELD else "full" if character.phase == "dealt" else character.phase


def ammunition(character: Character) -> dict[str, int]:
    counts = ((weapon.name, gear.shots_left(character, weapon)) for weapon in character.weapons)
    return {name: left for name, left in counts if left is not None}


def character_status(character: Character, state: State) -> Json:
    sheet = character.sheet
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
    }


def sheet(character: Character) -> Json:
    def item(each: Any) -> Json:
        return attrs.asdict(each) | {"equipped": each.name not in character.unequipped}

    values = {key.lower(): value for key, value in attrs.asdict(character.sheet).items()}
    return values | {
        "load": number(character.sheet.load),
        "levels": {"ocv": character.ocv_levels, "dcv": character.dcv_levels},
        "weapons": [item(weapon) for weapon in character.weapons],
        "armour": [item(piece) for piece in character.armour],
        "skills": dict(character.skills),
        "deadly_blows": [attrs.asdict(blow) for blow in character.blows],
    }


def forecast(state: State) -> Json:
    """The living who lack BODY or Long Term END, and how many hours each will take."""
    return {
        "hours": number(state.hours),
        "characters": [
            {
                "name": each.name,
                "body": each.body,
                "max_body": each.sheet.BODY,
                "dying": each.has(DYING),
                "healing_progress": number(each.body_progress),
                "hours_to_next_point": _or_none(healing.hours_to_heal(each, state.rules, points=1)),
                "hours_to_heal": _or_none(healing.hours_to_heal(each, state.rules)),
                "lte_lost": each.lte_lost,
                "hours_to_rest": _or_none(healing.hours_to_rest(each)),
            }
            for each in state.characters.values()
            if each.alive and (each.body < each.sheet.BODY or each.lte_lost)
        ],
    }


def _or_none(hours: Fraction | None) -> int | float | None:
    return None if hours is None else number(hours)
