"""The board that stays under the prompt, fitted to the room that there is. It is plain text, never wider than asked."""

import re
from collections.abc import Sequence

from cli.prompt.folding import folded
from cli.render.board import bar, gauge_cells
from ledger.engine.turn_order import holding
from ledger.entries import StoryState
from ledger.model.state import Character, State
from projections.narration import layout, magic, phrases
from projections.narration.layout import cells, pad, printable, trimmed
from projections.narration.line import Line, Tone, joined, reworded, stressed
from projections.narration.remarks import dcv, gauges, heading, remarks

_LEFT_TO_READ = 11  # rows kept for the line being typed, its hint, and what the last command said
_WIDE, _NARROW = 72, 38  # the least columns for a full row, and for a compact one
# Both of these go by the kind of a remark.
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
    state = "stunned" if character.has("stunned") else "half" if character.phase in ("half", "held-half") else ""
    return f"{_name(character, 20)} ({state})" if state else _name(character, 20)


def draw(
    story_state: StoryState, waiting: Sequence[Character], columns: int, height: int, trouble: str = ""
) -> list[str]:
    state, columns = story_state.state, columns - 1  # a full line makes some terminals wrap
    title = clip(f"── {_title(state, waiting)} ", columns)
    notices = [f"Out of date: {trouble}"] if trouble else _notices(story_state)
    lines = [title + "─" * (columns - cells(title))]
    lines += _grid(state, waiting, columns, height - 1 - len(notices)) + notices
    return [clip(trimmed(printable(line)), columns) for line in lines[:height]]


def _title(state: State, waiting: Sequence[Character]) -> str:
    if not state.turn:
        return heading(state)
    held = holding(state)
    parts = [
        phrases.open_segment(state),
        f"Up: {with_phase(waiting[0])}" if waiting else "Nobody is up: `p` is next",
        f"then {phrases.group([each.name for each in waiting[1:]])}" if waiting[1:] else "",
        f"holding: {phrases.group([each.name for each in held])}" if held else "",
    ]
    return " · ".join(filter(None, parts))


def _notices(story_state: StoryState) -> list[str]:
    said: list[str] = []
    if flags := story_state.flags:
        listed = ", ".join(f"#{number}" for number in flags[:3]) + (", …" if len(flags) > 3 else "")
        said.append(stressed("Flagged:", Tone.CAUTION) + f" {listed} (see `flags`)")
    if fumbled := [each.name for each in story_state.state.characters.values() if each.fumbles]:
        said.append(f"Open fumbles: {', '.join(fumbled)}")
    return [joined(" · ", said)] if said else []


def _grid(state: State, waiting: Sequence[Character], columns: int, height: int) -> list[str]:
    """As room runs short, like mooks share a row, then rows are compact, and at last only some are shown."""
    if height < 2:
        return []
    if not state.characters:
        return ["Nobody is on the roster: `add NAME` or `add --file FILE` brings someone in."]
    sides = list(dict.fromkeys(each.sheet.side for each in state.characters.values()))
    shown = sorted(state.characters.values(), key=lambda each: sides.index(each.sheet.side))
    if state.fight_open and len(shown) >= height:
        shown = [each for each in shown if each.fighting or not each.alive] or shown
    if len(shown) >= height:
        shown = folded(state, shown, waiting)
    pointers = {each.id: "*" if at else ">" for at, each in enumerate(waiting)}
    if columns >= _WIDE and len(shown) < height:
        return _full(state, shown, pointers, columns, by_side=len(shown) + len(sides) <= height)
    across = max(1, (columns + 1) // (_NARROW + 1))
    hidden = 0
    if len(shown) > across * (height - 1):
        kept = {each.id for each in sorted(shown, key=lambda each: _rank(each, waiting))[: across * (height - 1) - 1]}
        hidden, shown = len(shown) - len(kept), [each for each in shown if each.id in kept]
    across = min(across, -(-(len(shown) + bool(hidden)) // (height - 1)))
    width = (columns + 1) // across - 1
    head, *rows = _compact(state, shown, pointers, width)
    if hidden:
        rows.append(f" and {hidden} more: see `status`")
    down = -(-len(rows) // across)
    grid = [[head] * across] + [rows[at::down] for at in range(down)]
    return [joined("│", (pad(clip(cell, width), width) for cell in row)) for row in grid]


def _rank(character: Character, waiting: Sequence[Character]) -> tuple[int, ...]:
    """Whoever is up comes first, then the party, then the rest who are still to act; the fallen come last."""
    place = next((at for at, each in enumerate(waiting) if each.id == character.id), len(waiting))
    party = character.sheet.side == "party"
    return place > 0 or not waiting, not character.alive, not party, character.has("ko"), place


def _name(character: Character, columns: int) -> str:
    """A long name keeps its number and last word, which are what tell mooks apart: G.Archer3."""
    found = re.search(r"( x|[0-9]{1,3}-)?[0-9]{0,3}$", character.name)
    number = found[0] if found else ""
    stem = character.name.removesuffix(number)
    if number and cells(character.name) > columns:
        stem = re.sub(r"(\S)\S* (?=\S)", r"\1.", stem)
    return clip(stem, columns - len(number)) + number


def _remarks(character: Character, state: State, columns: int) -> str:
    """The gravest first. What does not fit is abbreviated, effects and powers first, and then counted as a `+`."""
    said: Sequence[Line] = sorted(remarks(character, state), key=_gravity)
    if cells(text := joined(", ", said)) <= columns:
        return text
    briefs = {"effect": map(magic.in_brief, character.effects), "sustaining": iter(dict(character.sustained))}
    said = [Line(next(briefs[each.kind]), each.kind) if each.kind in briefs else each for each in said]
    if cells(text := joined(", ", said)) <= columns:
        return text
    if character.has("ko", "dead"):
        said = [remark for remark in said if remark.kind != "prone"]
    words = said if cells(" ".join(said)) <= columns else [_briefly(remark) for remark in said]
    for kept in range(len(words), 0, -1):
        if cells(text := joined(" ", words[:kept]) + ("+" if kept < len(words) else "")) <= columns:
            return text
    return clip(joined(" ", words), columns)


def _gravity(remark: Line) -> int:
    return _FIRST.index(remark.kind) if remark.kind in _FIRST else len(_FIRST)


def _briefly(remark: Line) -> str:
    return reworded(remark, _BRIEFLY[remark.kind]) if remark.kind in _BRIEFLY else remark


def _full(state: State, shown: Sequence[Character], pointers: dict[str, str], columns: int, by_side: bool) -> list[str]:
    rows: list[tuple[list[str], Character | None]] = []
    for at, each in enumerate(shown):
        if not at or (by_side and each.sheet.side != shown[at - 1].sheet.side):
            side = clip(each.sheet.side.upper(), 14) if by_side else ""
            rows.append(([side, "STUN", "", "END", "", "BODY", "", "DCV"], None))
        name = _name(each, max(12, columns - 68))
        rows.append(([f"{pointers.get(each.id, ' ')} {name}", *gauge_cells(each, 5), dcv(each, state)], each))
    aligned = layout.columns((row for row, _ in rows), right=(2, 4, 6, 7), gaps=(1, 1, 2, 1, 2, 1, 1))
    return [
        line + "  " + _remarks(each, state, columns - cells(line) - 2) if each else line
        for line, (_, each) in zip(aligned, rows, strict=True)
    ]


def _compact(state: State, shown: Sequence[Character], pointers: dict[str, str], width: int) -> list[str]:
    """The heading, then a row for each. The bar is STUN's."""
    longest = min(max((cells(each.name) for each in shown), default=4), max(6, min(20, width - 30)))
    rows = [f" {'':{longest}}     STUN END BODY"]
    for each in shown:
        stun = gauges(each)[0]
        figures = (bar(*stun, 4) + f" {each.stun:3} {each.end:3}" if stun else f"{'-':>8}   -") + f" {each.body:4}"
        row = f"{pointers.get(each.id, ' ')}{pad(_name(each, longest), longest)} " + figures + " "
        rows.append(row + _remarks(each, state, width - cells(row)))
    return rows
