"""How things stand, in words: what a board says besides the numbers."""

from ledger.model.state import DERIVED, MARKABLE, Character, State
from ledger.rules import hitting, phases
from projections import board
from projections.narration import phrases


def heading(state: State) -> str:
    parts = [state.title, phrases.clock(state.hours).capitalize(), f"Session {state.sessions}" * state.session_open]
    return " · ".join(filter(None, [*parts, phrases.moment(state)]))


def remarks(character: Character, state: State) -> list[str]:
    """All that matters about someone besides their numbers."""
    said = [each.upper() if each in (*DERIVED, *MARKABLE) else each for each in character.conditions]
    if not character.alive:
        return said
    aimed = state.characters.get(character.aim_at or "")
    ammunition = board.ammunition(character)
    return said + [
        text
        for present, text in (
            (state.fight_open and not character.fighting, "not in the fight"),
            (character.phase in phases.HELD, "holding"),
            (character.owes_phase, "owes a Phase"),
            (aimed, f"aim {character.aim:+} at {aimed and aimed.name}"),
            (character.feint, f"feint {character.feint:+}"),
            (character.blocking, "blocking"),
            (character.suppress_with, "suppressing"),
            (character.lte_lost, f"LTE -{character.lte_lost}"),
            (character.fumbles, "open fumble"),
            *((True, f"sustains {power}") for power, _ in character.sustained),
            *((True, f"{weapon} {phrases.count(left, 'shot')}") for weapon, left in ammunition.items()),
        )
        if present
    ]


def dcv(character: Character, state: State) -> str:
    value = hitting.current_dcv(character).value
    return f"{value} ({value + 10})" if state.rules.dcv_display == "plus-ten" else str(value)
