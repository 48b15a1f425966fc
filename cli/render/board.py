"""The board: everyone's STUN, END and BODY at a glance, and who is still to act."""

from collections.abc import Sequence

from cli import terminal
from cli.render import phrases
from ledger.rules import hitting, phases
from ledger.state import DERIVED, MARKABLE, Character, State
from projections import board as figures

_PHASES = {"half": " (half)", "held-half": " (half)"}


def bar(value: int, most: int, size: int = 6) -> str:
    """Any loss shows, and so does anything left."""
    filled = 0 if value <= 0 else size if value >= most else min(size - 1, max(1, round(size * value / most)))
    return "█" * filled + "░" * (size - filled)


def heading(state: State) -> str:
    parts = [state.title, phrases.clock(state.hours).capitalize(), f"Session {state.sessions}" * state.session_open]
    return " · ".join(filter(None, [*parts, phrases.moment(state)]))


def to_act(state: State) -> list[Character]:
    """Those with some of this Segment's Phase left, in order. The Segment's close sees to those who are out."""
    awake = (each for each in state.characters.values() if not each.has("ko", "asleep"))
    return [each for each in phases.in_order(awake) if each.phase and each.phase not in phases.HELD]


def holding(state: State) -> list[Character]:
    return [each for each in phases.in_order(state.characters.values()) if each.phase in phases.HELD]


def turn_line(state: State) -> str:
    up, held = (
        phrases.group([each.name + _PHASES.get(each.phase or "", "") for each in them])
        for them in (to_act(state), holding(state))
    )
    return (f"To act: {up}." if up else "Nobody is left to act: `phase` is next.") + f" Holding: {held}." * bool(held)


def remarks(character: Character, state: State) -> list[str]:
    """All that matters about someone besides their numbers."""
    said = [each.upper() if each in (*DERIVED, *MARKABLE) else each for each in character.conditions]
    if not character.alive:
        return said
    aimed = state.characters.get(character.aim_at or "")
    ammunition = figures.ammunition(character)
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


def table(state: State, shown: Sequence[Character]) -> list[str]:
    """A row a character, by side. Remarks that do not fit go on a line of their own."""
    first = next(iter(to_act(state)), None)
    rows: list[tuple[list[str], str]] = []
    for side in dict.fromkeys(character.sheet.side for character in shown):
        rows.append(([side.upper(), "STUN", "", "END", "", "BODY", "", "DCV"], ""))
        for each in (character for character in shown if character.sheet.side == side):
            gauges = ((each.stun, each.sheet.STUN), (each.end, each.sheet.END), (each.body, each.sheet.BODY))
            cells = [cell for value, most in gauges for cell in (bar(value, most), f"{value}/{most}")]
            pointer = ">" if each is first else "*" if each.phase else " "
            name = each.name if terminal.cells(each.name) <= 20 else each.name[:16] + "..."
            rows.append(([f"{pointer} {name}", *cells, dcv(each, state)], ", ".join(remarks(each, state))))
    aligned = phrases.columns((cells for cells, _ in rows), right=(2, 4, 6, 7), gaps=(2, 1, 2, 1, 2, 1, 2))
    lines = []
    for line, (_, said) in zip(aligned, rows, strict=True):
        fits = terminal.cells(f"{line}  {said}") <= terminal.width()
        lines += [f"{line}  {said}".rstrip()] if fits or not said else [line, f"      {said}"]
    return lines


def board(state: State, flags: Sequence[int] = (), only: Sequence[Character] | None = None) -> list[str]:
    everyone = list(state.characters.values())
    lines = [heading(state), *[turn_line(state)] * bool(state.turn)]
    lines += table(state, everyone if only is None else only) or [
        "Nobody is on the roster: `hero add NAME` adds someone."
    ]
    if fumbled := [f"{each.name} ({what})" for each in everyone for _, what in each.fumbles]:
        lines.append(f"Open fumbles: {', '.join(fumbled)}. `fumble NAME` says what came of one.")
    if flags:
        lines.append(
            f"Flagged: {', '.join(f'#{number}' for number in flags[:12])}{'...' * (len(flags) > 12)}. See `flags`."
        )
    return lines
