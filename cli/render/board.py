"""The board: everyone's STUN, END and BODY at a glance, and who is still to act."""

from collections.abc import Collection, Sequence

from cli import terminal
from ledger.engine.turn_order import holding, to_act
from ledger.model.state import Character, Id, State
from projections.narration import layout, phrases
from projections.narration.line import Line, Tone, joined, stressed
from projections.narration.remarks import dcv, gauges, heading, remarks

_PHASES = {"half": " (half)", "held-half": " (half)"}


def bar(value: int, most: int, size: int = 6) -> Line:
    """Any loss shows, and so does anything left."""
    filled = 0 if value <= 0 else size if value >= most else min(size - 1, max(1, round(size * value / most)))
    tone = Tone.GOOD if filled > 0.6 * size else Tone.CAUTION if filled > 0.3 * size else Tone.BAD
    return stressed("█" * filled + "░" * (size - filled), tone)


def gauge_cells(character: Character, size: int) -> list[str]:
    """A bar and its figures, for each of STUN, END and BODY."""
    cells: list[str] = []
    for gauge in gauges(character):
        cells += (bar(*gauge, size), "{}/{}".format(*gauge)) if gauge else ("", "-")
    return cells


def waiting(state: State, passed: Collection[Id] = ()) -> list[Character]:
    """Those who can still use this Segment and were not passed over, in order. The first is up."""
    return [each for each in to_act(state) if each.id not in passed]


def turn_line(state: State, passed: Collection[Id] = ()) -> str:
    up, skipped, held = (
        phrases.group([each.name + _PHASES.get(each.phase or "", "") for each in them])
        for them in (waiting(state, passed), [each for each in to_act(state) if each.id in passed], holding(state))
    )
    acting = f"To act: {up}." if up else "Nobody is left to act: `phase` is next."
    return " ".join([acting, *phrases.those((skipped, f"Passed over: {skipped}."), (held, f"Holding: {held}."))])


def table(state: State, shown: Sequence[Character], passed: Collection[Id] = ()) -> list[str]:
    """A row a character, by side. Remarks that do not fit go on a line of their own."""
    first = next(iter(waiting(state, passed)), None)
    rows: list[tuple[list[str], str]] = []
    for side in dict.fromkeys(character.sheet.side for character in shown):
        rows.append(([side.upper(), "STUN", "", "END", "", "BODY", "", "DCV"], ""))
        for each in (character for character in shown if character.sheet.side == side):
            cells = gauge_cells(each, 6)
            pointer = ">" if each is first else "*" if each.phase else " "
            name = each.name if layout.cells(each.name) <= 20 else each.name[:16] + "..."
            rows.append(([f"{pointer} {name}", *cells, dcv(each, state)], joined(", ", remarks(each, state))))
    aligned = layout.columns((cells for cells, _ in rows), right=(2, 4, 6, 7), gaps=(2, 1, 2, 1, 2, 1, 2))
    lines = []
    for line, (_, said) in zip(aligned, rows, strict=True):
        fits = layout.cells(f"{line}  {said}") <= terminal.width()
        lines += [layout.trimmed(line + "  " + said)] if fits or not said else [line, "      " + said]
    return lines


def board(
    state: State, flags: Sequence[int] = (), only: Sequence[Character] | None = None, passed: Collection[Id] = ()
) -> list[str]:
    everyone = list(state.characters.values())
    lines = [heading(state), turn_line(state, passed)] if state.turn else [heading(state)]
    lines += table(state, everyone if only is None else only, passed) or [
        "Nobody is on the roster: `hero add NAME` adds someone."
    ]
    if fumbled := [f"{each.name} ({what})" for each in everyone for _, what in each.fumbles]:
        lines.append(f"Open fumbles: {', '.join(fumbled)}. `fumble NAME` says what came of one.")
    if flags:
        listed = ", ".join(f"#{number}" for number in flags[:12]) + ("..." if len(flags) > 12 else "")
        lines.append(stressed("Flagged:", Tone.CAUTION) + f" {listed}. See `flags`.")
    return lines
