"""The JSON of `status`, worked out by today's rules. `board_view` has the board as it is drawn."""

from fractions import Fraction
from typing import Any

from ledger.entries import StoryState
from ledger.model.sheet import MODES
from ledger.model.state import Character, State
from ledger.numbers import number
from ledger.rules import endurance, gear, hitting, phases, ties, travel
from ledger.rules.current import current

Json = dict[str, Any]
_CURRENT = ("STR", "DEX", "CON", "INT", "EGO", "PRE", "PD", "ED", "SPD", "REC", "OMCV", *MODES)


def status(story_state: StoryState, entries: int, only: list[Character] | None = None) -> Json:
    state = story_state.state
    everyone = list(state.characters.values())
    shown = everyone if only is None else only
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
        "characters": [character_status(character, state) for character in shown if not character.is_object],
        "objects": [character_status(thing, state) for thing in shown if thing.is_object],
    }


def ammunition(character: Character) -> dict[str, int]:
    counts = ((weapon.name, gear.shots_left(character, weapon)) for weapon in character.weapons if not weapon.ammo_from)
    return {name: left for name, left in counts if left is not None}


def character_status(character: Character, state: State) -> Json:
    from ledger.rules import healing  # here, so that the drawn board starts without it

    sheet = current(character)
    if character.is_object:
        defences = {"pd": sheet.PD, "ed": sheet.ED, "dcv": sheet.DCV}
        state_of_it = {"body": character.body, "max_body": sheet.BODY, "conditions": list(character.conditions)}
        return {"name": sheet.name, **state_of_it, **defences}
    holder, dmcv = ties.holder(character), hitting.current_dmcv(character, state.rules).value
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
        "action": "held" if character.phase in phases.HELD else phases.left(character),
        "aim": character.aim,
        "bomr": travel.bomr(sheet),
        "hours_to_heal": number_or_none(healing.hours_to_heal(character, state.rules)),
        "healing_progress": number(character.body_progress),
        "conditions": list(character.conditions),
        "in_fight": character.fighting,
        "owes_phase": character.owes_phase,
        "sustained": [power for power, _ in character.sustained],
        "suppressing": character.suppress_with,
        "ammunition": ammunition(character),
        "open_fumbles": len(character.fumbles),
        "effects": [effect.label for effect in character.effects],
        "due": phases.due(character),
        "held_by": holder and state.characters[holder].name,
        "holding": [state.characters[who].name for who in ties.victims(character)],
        "reserves": dict(gear.reserves_left(character)),
        **{key.lower(): getattr(sheet, key) for key in _CURRENT},
        "dmcv": dmcv,
        "ecv": dmcv,
        "running_m": number(2 * sheet.running),
    }


def number_or_none(hours: Fraction | None) -> int | float | None:
    return None if hours is None else number(hours)
