"""Passing over whoever is up. It writes nothing, so each face remembers its own passes."""

from collections.abc import Collection, Sequence

from cli.shorthand import naming
from ledger.campaign import Campaign
from ledger.model.state import Character, Id

Pass = tuple[Id, int]
"""Who was passed over, and after which entry."""


def open_segment(campaign: Campaign) -> list[int]:
    """The numbers of the open Segment's entries, from the latest back to its `phase`."""
    numbers = []
    for entry in campaign.newest_first() if campaign.state.turn else ():
        numbers.append(entry.number)
        if entry.kind == "phase" and not entry.retracted:
            break
    return numbers


def pass_over(waiting: Sequence[Character], words: Sequence[str], segment: Sequence[int]) -> tuple[set[Pass], str]:
    """The new passes, and what to tell the GM. `words` are those that followed `next`."""
    them = naming.together(waiting) if list(words) == [naming.TOGETHER] else waiting[:1]
    said = f"Passed over {naming.as_one_word(them)}, who can still act by name in this Segment. Nothing was written."
    return {(each.id, segment[0]) for each in them}, said


def passed_over(passes: Collection[Pass], segment: Collection[int]) -> set[Id]:
    """A pass ends with its Segment, or when the entry before it is undone."""
    return {who for who, after in passes if after in segment}
