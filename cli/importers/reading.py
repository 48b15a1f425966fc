"""What a character file comes to."""

from typing import NamedTuple

from ledger.commands.enlist import Recruit


class Reading(NamedTuple):
    """The recruits, and plain lines for the GM. Each line of `to_finish` is a reason, then `: hero ...` to paste."""

    recruits: tuple[Recruit, ...]
    notes: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    to_finish: tuple[str, ...] = ()
