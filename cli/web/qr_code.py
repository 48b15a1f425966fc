"""A link as a QR code in the terminal. A camera needs it dark on light, whatever the terminal's own colours are."""

from itertools import zip_longest

import click
import segno

_BORDER = 2
_BLACK, _WHITE = 16, 231  # a terminal's theme may change the first sixteen colours, but not these
_BLOCKS = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}


def lines(link: str, *, in_colour: bool) -> list[str]:
    """Without colour the background is unknown, so the code is drawn both ways."""
    dark = [[bool(module) for module in row] for row in segno.make_qr(link).matrix_iter(border=_BORDER)]
    if in_colour:
        return [click.style(line, fg=_BLACK, bg=_WHITE) for line in _drawn(dark)]
    light = [[not module for module in row] for row in dark]
    both = (f"{left}  {right}" for left, right in zip(_drawn(light), _drawn(dark), strict=True))
    return [*both, "Scan the left one on a dark screen, and the right one on a light screen."]


def _drawn(inked: list[list[bool]]) -> list[str]:
    """Two rows to a line."""
    pairs = zip_longest(inked[::2], inked[1::2], fillvalue=[False] * len(inked))
    return ["".join(_BLOCKS[halves] for halves in zip(upper, lower, strict=True)) for upper, lower in pairs]
