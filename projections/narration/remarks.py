"""How things stand, in words: what a board says besides the numbers."""

from ledger.model.state import DERIVED, MARKABLE, Character, State
from ledger.model.vocabulary import TraitKind
from ledger.rules import gear, hitting, phases
from ledger.rules.current import current
from projections import board
from projections.narration import magic, phrases
from projections.narration.line import Line


def heading(state: State) -> str:
    session = f"Session {state.sessions}" if state.session_open else ""
    parts = [state.title, phrases.clock(state.hours).capitalize(), session, phrases.moment(state)]
    return " · ".join(filter(None, parts))


def remarks(character: Character, state: State) -> list[Line]:
    """All that matters about someone besides their numbers. A condition's remark has the condition as its kind."""
    said = [
        phrases.condition(each) if each in (*DERIVED, *MARKABLE) else Line(each, "mark")
        for each in character.conditions
    ]
    if not character.alive:
        return said
    aimed = state.characters.get(character.aim_at or "")
    weapons = gear.weapons(character)
    ammunition = [
        f"{name} {phrases.charges(weapons[name], left)}" for name, left in board.ammunition(character).items()
    ]
    return said + [
        Line(text, kind)
        for present, kind, text in (
            *((True, "effect", magic.in_full(effect)) for effect in character.effects),
            (state.fight_open and not character.fighting, "absent", "not in the fight"),
            (character.phase in phases.HELD, "holding", "holding"),
            (character.owes_phase, "owing", "owes a Phase"),
            (aimed, "aim", f"aim {character.aim:+} at {aimed and aimed.name}"),
            (character.feint, "feint", f"feint {character.feint:+}"),
            (character.blocking, "blocking", "blocking"),
            (character.suppress_with, "suppressing", "suppressing"),
            (character.lte_lost, "lte", f"LTE -{character.lte_lost}"),
            (character.fumbles, "fumble", "open fumble"),
            *((True, "sustaining", f"sustains {power}") for power, _ in character.sustained),
            *((True, "ammunition", left) for left in ammunition),
            *((True, "reserve", f"{reserve} {left} END") for reserve, left in gear.reserves_left(character)),
        )
        if present
    ]


def dcv(character: Character, state: State) -> str:
    value = hitting.current_dcv(character).value
    return f"{value} ({value + 10})" if state.rules.dcv_display == "plus-ten" else str(value)


def gauges(character: Character) -> tuple[tuple[int, int] | None, ...]:
    """STUN, END and BODY, each with its maximum. An automaton has neither of the first two."""
    most = current(character)
    if character.has_trait(TraitKind.NO_STUN):
        return None, None, (character.body, most.BODY)
    return (character.stun, most.STUN), (character.end, most.END), (character.body, most.BODY)
