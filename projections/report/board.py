"""One character's row of the board on a page."""

from collections.abc import Sequence
from typing import NamedTuple

from ledger.model.state import DERIVED, MARKABLE, Character, Id, State
from ledger.model.vocabulary import DEAD, KO
from projections.audience.knowledge import band
from projections.narration.remarks import dcv, gauges, remarks

_CONDITIONS = (*DERIVED, *MARKABLE)
NO_GAUGE = (0, -1)
"""An automaton has no STUN or END. The templates and the script know this by its maximum."""


class BoardRow(NamedTuple):
    """The page's script reads these fields by position."""

    name: str
    gauges: tuple[tuple[int, int], ...]  # STUN, END and BODY, each with its maximum; or just a place in `BANDS`
    band: str  # in words, where it stands for the numbers
    dcv: str
    conditions: list[str]  # those of the rules, which are short enough to stand under the name
    remarks: list[str]
    acting: str  # "next" for the first of those with a Phase to use, "waiting" for the rest
    out: bool  # knocked out or dead
    side: str


def board_row(
    character: Character, state: State, to_act: Sequence[Id], *, players: bool, without: Sequence[str] = ()
) -> BoardRow:
    """`without` names kinds of remark to leave out."""
    sheet, looks = character.sheet, band(character)
    readings = tuple(gauge or NO_GAUGE for gauge in gauges(character))
    said = remarks(character, state)
    return BoardRow(
        sheet.name,
        readings[:1] if looks else readings,
        looks,
        "" if players else dcv(character, state),
        [str(remark) for remark in said if remark.kind in _CONDITIONS],
        [str(remark) for remark in said if remark.kind not in (*_CONDITIONS, *without)],
        "next" if character.id in to_act[:1] else "waiting" if character.phase else "",
        character.has(KO, DEAD),
        sheet.side,
    )
