"""The board that stays under the prompt, fitted to the room that there is. It is plain text, never wider than asked."""

import re
from collections.abc import Sequence

from cli.render.board import POINTERS, aligned, bar
from ledger.model.sheet import PARTY
from ledger.model.state import Character
from ledger.names import gathered
from ledger.rules import phases
from projections.board_view import Board, BoardRow, by_side, has_half_a_phase
from projections.narration import phrases
from projections.narration.layout import cells, pad, printable, trimmed
from projections.narration.line import Line, Tone, joined, reworded, stressed

_LEFT_TO_READ = 11  # rows kept for the line being typed, its hint, and what the last command said
_WIDE, _NARROW = 72, 38  # the fewest columns for a full row, and for a compact one
# Kinds of remark: those that come first, and their abbreviations.
_FIRST = ("dead", "dying", "ko", "stunned", "stable", "asleep", "prone", "grabbed", "restrained", "surprised")
_BRIEFLY = {
    "stunned": "STND",
    "prone": "PRN",
    "recovering": "RCVR",
    "surprised": "SURP",
    "grabbed": "GRAB",
    "restrained": "RSTR",
    "holding": "held",
    "fumble": "fumble",
    "owing": "owes",
    "absent": "out",
}


def room(rows: int) -> int:
    """How many of a window's rows the board may take."""
    return max(1, rows // 3, min(rows - _LEFT_TO_READ, rows * 2 // 3))


def clip(text: str, columns: int) -> str:
    if cells(text) <= columns:
        return text
    kept = text[: 2 * columns]
    while kept and cells(kept) >= columns:
        kept = kept[:-1]
    return reworded(text, kept) + "…" if columns > 0 else ""


def with_phase(character: Character) -> str:
    name = _name(character.name, 20)
    state = "stunned" if character.has("stunned") else "half" if has_half_a_phase(character) else ""
    state = ", ".join(phases.due(character)) or state
    return f"{name} ({state})" if state else name


def draw(view: Board, columns: int, height: int, trouble: str = "") -> list[str]:
    columns -= 1  # a full line makes some terminals wrap
    title = clip(f"── {_title(view)} ", columns)
    notices = [f"Out of date: {trouble}"] if trouble else _notices(view)
    lines = [title + "─" * (columns - cells(title))]
    lines += _grid(view, columns, height - 1 - len(notices)) + notices
    return [clip(trimmed(printable(line)), columns) for line in lines[:height]]


def _title(view: Board) -> str:
    if not view.state.turn:
        return view.heading
    waiting, held = view.waiting, view.holding
    parts = [
        phrases.open_segment(view.state),
        f"Up: {with_phase(waiting[0])}" if waiting else "Nobody is up: `p` is next",
        f"then {phrases.group([each.name for each in waiting[1:]])}" if waiting[1:] else "",
        f"holding: {phrases.group([each.name for each in held])}" if held else "",
    ]
    return " · ".join(filter(None, parts))


def _notices(view: Board) -> list[str]:
    said: list[str] = []
    if flags := view.flags:
        listed = ", ".join(f"#{number}" for number in flags[:3]) + (", …" if len(flags) > 3 else "")
        said.append(stressed("Flagged:", Tone.CAUTION) + f" {listed} (see `flags`)")
    if fumbled := dict(view.fumbles):
        said.append(f"Open fumbles: {', '.join(fumbled)}")
    return [joined(" · ", said)] if said else []


def _grid(view: Board, columns: int, height: int) -> list[str]:
    """As room runs short, identical mooks share a row, then rows become compact, and finally some are left out."""
    if height < 2:
        return []
    if not view.state.characters:
        return ["Nobody is on the roster: `add NAME` or `add --file FILE` brings someone in."]
    sides = gathered(view.state.characters.values(), lambda each: each.sheet.side)
    people = [each for side in sides for each in side]
    if view.state.fight_open and len(people) >= height:
        people = [each for each in people if each.fighting or not each.alive] or people
    shown = view.rows(people) if len(people) < height else view.grouped(view.rows(people))
    if columns >= _WIDE and len(shown) < height:
        return _full(shown, columns, name_sides=len(shown) + len(sides) <= height)
    across = max(1, (columns + 1) // (_NARROW + 1))
    hidden = 0
    if len(shown) > across * (height - 1):
        kept = {row.who for row in sorted(shown, key=lambda row: _rank(row, view))[: across * (height - 1) - 1]}
        hidden, shown = len(shown) - len(kept), [row for row in shown if row.who in kept]
    across = min(across, -(-(len(shown) + bool(hidden)) // (height - 1)))
    width = (columns + 1) // across - 1
    head, *rows = _compact(shown, width)
    if hidden:
        rows.append(f" and {hidden} more: see `status`")
    down = -(-len(rows) // across)
    grid = [[head] * across] + [rows[at::down] for at in range(down)]
    return [joined("│", (pad(clip(cell, width), width) for cell in row)) for row in grid]


def _rank(row: BoardRow, view: Board) -> tuple[int, ...]:
    """Whoever is up comes first, then the party, then the rest who are still to act; the fallen come last."""
    place = view.to_act.index(row.who) if row.who in view.to_act else len(view.to_act)
    return row.acting != "next", row.has("dead"), row.side != PARTY, row.has("ko"), place


def _name(name: str, columns: int) -> str:
    """A long name keeps its number and last word, which are what tell mooks apart: G.Archer3."""
    found = re.search(r"( x|[0-9]{1,3}-)?[0-9]{0,3}$", name)
    number = found[0] if found else ""
    stem = name.removesuffix(number)
    if number and cells(name) > columns:
        stem = re.sub(r"(\S)\S* (?=\S)", r"\1.", stem)
    return clip(stem, columns - len(number)) + number


def _remarks(row: BoardRow, columns: int) -> str:
    """The most serious come first. If they do not fit they are abbreviated, and then the last are replaced by `+`."""
    for remarks in (row.remarks, row.short_remarks):
        said = sorted(remarks, key=_seriousness)
        if cells(text := joined(", ", said)) <= columns:
            return text
    if row.out:
        said = [remark for remark in said if remark.kind != "prone"]
    words = said if cells(" ".join(said)) <= columns else [_briefly(remark) for remark in said]
    for kept in range(len(words), 0, -1):
        if cells(text := joined(" ", words[:kept]) + ("+" if kept < len(words) else "")) <= columns:
            return text
    return clip(joined(" ", words), columns)


def _seriousness(remark: Line) -> int:
    return _FIRST.index(remark.kind) if remark.kind in _FIRST else len(_FIRST)


def _briefly(remark: Line) -> str:
    return reworded(remark, _BRIEFLY[remark.kind]) if remark.kind in _BRIEFLY else remark


def _pointer(row: BoardRow) -> str:
    """Unlike `status`, the prompt marks only those whom it will cue."""
    return POINTERS[row.acting] if row.to_act else " "


def _full(shown: Sequence[BoardRow], columns: int, name_sides: bool) -> list[str]:
    sides = [(clip(side[0].side.upper(), 14), side) for side in by_side(shown)] if name_sides else [("", list(shown))]
    table = aligned(sides, lambda row: f"{_pointer(row)} {_name(row.name, max(12, columns - 68))}", bar_size=5, gap=1)
    return [line + "  " + _remarks(row, columns - cells(line) - 2) if row else line for line, row in table]


def _compact(shown: Sequence[BoardRow], width: int) -> list[str]:
    """The heading, then a line for each row. The only bar is for STUN."""
    longest = min(max((cells(row.name) for row in shown), default=4), max(6, min(20, width - 30)))
    lines = [f" {'':{longest}}     STUN END BODY"]
    for row in shown:
        stun, end, body = (gauge[0] if gauge else "-" for gauge in row.gauges)
        figures = (bar(*row.gauges[0], 4) if row.gauges[0] else " " * 4) + f" {stun:>3} {end:>3} {body:>4}"
        line = f"{_pointer(row)}{pad(_name(row.name, longest), longest)} " + figures + " "
        lines.append(line + _remarks(row, width - cells(line)))
    return lines
