"""The board at the terminal, for the GM and for the players."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain

from cli import terminal
from ledger.model.state import Character, Id, State
from projections import board_view
from projections.board_view import GAUGES, Board, BoardRow
from projections.narration import layout, phrases
from projections.narration.line import Line, Tone, joined, stressed

POINTERS = {"next": ">", "waiting": "*", "": " "}


def bar(value: int, most: int, size: int = 6) -> Line:
    """It is full only at the maximum, and empty only at zero or below."""
    filled = 0 if value <= 0 else size if value >= most else min(size - 1, max(1, round(size * value / most)))
    tone = Tone.GOOD if filled > 0.6 * size else Tone.CAUTION if filled > 0.3 * size else Tone.BAD
    return stressed("█" * filled + "░" * (size - filled), tone)


def aligned(
    sides: Iterable[tuple[str, Sequence[BoardRow]]], label: Callable[[BoardRow], str], bar_size: int, gap: int
) -> Iterator[tuple[str, BoardRow | None]]:
    """The GM's table without its remarks: each line, and its row unless it is a side's heading."""
    table: list[tuple[list[str], BoardRow | None]] = []
    for title, rows in sides:
        table.append(([title, *(cell for name in GAUGES for cell in (name, "")), "DCV"], None))
        for row in rows:
            pairs = ((bar(*gauge, bar_size), "{}/{}".format(*gauge)) if gauge else ("", "-") for gauge in row.gauges)
            table.append(([label(row), *chain(*pairs), row.dcv], row))
    lines = layout.columns((cells for cells, _ in table), right=(2, 4, 6, 7), gaps=(gap, 1, 2, 1, 2, 1, gap))
    return zip(lines, (row for _, row in table), strict=True)


def board(
    state: State, flags: Sequence[int] = (), only: Sequence[Character] | None = None, passed: Collection[Id] = ()
) -> list[str]:
    """The GM's board."""
    view = board_view.for_the_gm(state, flags, passed)
    lines = [view.heading, _turn_line(view)] if state.turn else [view.heading]
    lines += table(view, only) or ["Nobody is on the roster: `hero add NAME` adds someone."]
    if due := view.due:
        lines.append(stressed("Due:", Tone.CAUTION) + f" {phrases.due(due)}.")
    if fumbled := [f"{name} ({what})" for name, what in view.fumbles]:
        lines.append(f"Open fumbles: {', '.join(fumbled)}. `fumble NAME` says what came of one.")
    if flags:
        listed = ", ".join(f"#{number}" for number in flags[:12]) + ("..." if len(flags) > 12 else "")
        lines.append(stressed("Flagged:", Tone.CAUTION) + f" {listed}. See `flags`.")
    return lines


def players_board(view: Board) -> list[str]:
    up = phrases.group([each.name for each in view.waiting])
    return [view.heading, *phrases.those((up, f"To act: {up}.")), *table(view)]


def _turn_line(view: Board) -> str:
    up, skipped, held = (
        phrases.group([each.name + (" (half)" if board_view.has_half_a_phase(each) else "") for each in them])
        for them in (view.waiting, view.passed_over, view.holding)
    )
    acting = f"To act: {up}." if up else "Nobody is left to act: `phase` is next."
    return " ".join([acting, *phrases.those((skipped, f"Passed over: {skipped}."), (held, f"Holding: {held}."))])


def table(view: Board, only: Iterable[Character] | None = None) -> list[str]:
    """One row for each character, by side."""
    sides = board_view.by_side(view.rows(only))
    return _players_table(sides) if view.players else _gm_table(sides)


def _gm_table(sides: list[list[BoardRow]]) -> list[str]:
    """Remarks that do not fit go on a line of their own."""

    def label(row: BoardRow) -> str:
        return f"{POINTERS[row.acting]} {row.name if layout.cells(row.name) <= 20 else row.name[:16] + '...'}"

    lines = []
    for line, row in aligned(((side[0].side.upper(), side) for side in sides), label, bar_size=6, gap=2):
        said = joined(", ", row.remarks if row else ())
        fits = layout.cells(f"{line}  {said}") <= terminal.width()
        lines += [layout.trimmed(line + "  " + said)] if fits or not said else [line, "      " + said]
    return lines


def _players_table(sides: list[list[BoardRow]]) -> list[str]:
    def gauges(row: BoardRow) -> list[str]:
        if row.band:
            return [row.band, "", ""]
        named = zip(GAUGES, row.gauges, strict=True)
        return [f"{name} {bar(*gauge)} {gauge[0]}/{gauge[1]}" if gauge else "" for name, gauge in named]

    lines = []
    for side in sides:
        lines.append(side[0].side.upper())
        lines += layout.columns([f"  {row.name}", *gauges(row), ", ".join(row.remarks)] for row in side)
    return lines
