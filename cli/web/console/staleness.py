"""Whether the story has moved, since a page showed it, so that the page's line would mean something else."""

from cli.grammar.lines import as_declared
from ledger.campaign import Campaign, Written
from ledger.entries import PLAY, Row, number_in
from ledger.errors import Refused
from projections.narration import consequences

_MOST_UNSEEN = 50
_ABOUT_EVERYONE = frozenset(("phase", "fight", "session", "rules", "rest", "wait", "travel"))


class Stale(Refused):
    def __init__(self, reason: str) -> None:
        super().__init__(f"Nothing was written. {reason}", "Look at the latest entries before you enter it again.")


def head_of(campaign: Campaign) -> str:
    tip = campaign.position and campaign.tip  # `position` notices other writers' rows
    return f"{tip}-{campaign.row(tip).hash}"


def unseen(campaign: Campaign, head: str, remembered_from: int) -> list[Row]:
    """The rows after a page's head. The server knows which request wrote each row after `remembered_from`."""
    typed, _, digest = head.partition("-")
    number = number_in(typed)
    if not (number and campaign.has_row(number, digest)):
        raise Stale("The campaign is not the one that this page showed.")
    if campaign.tip - number > _MOST_UNSEEN:
        raise Stale(f"There have been {campaign.tip - number:,} entries since this page showed the story.")
    rows = [campaign.row(each) for each in range(number + 1, campaign.tip + 1)]
    if rows and number < remembered_from:
        raise Stale(f"The server has restarted, and this may have been saved before it did. {_gist(rows[0])}")
    return rows


def require_unrelated(rows: list[Row], written: Written) -> None:
    """A line goes on past ordinary entries that are about other people, and past nothing else."""
    for row in reversed(rows):
        if _bears_on(row, written):
            raise moved_by(row)


def moved_by(row: Row, besides: str = "") -> Stale:
    return Stale(f"The story moved on before this was entered. {_gist(row)} {besides}".strip())


def _bears_on(row: Row, written: Written) -> bool:
    if row.kind != PLAY or written.row.kind != PLAY:
        return True
    theirs, ours = row.entries[0], written.entries or written.row.entries
    if theirs.kind in _ABOUT_EVERYONE or (ours[0].kind in _ABOUT_EVERYONE and theirs.kind != "note"):
        return True
    repeats_it = (theirs.kind, theirs.args) == (ours[0].kind, ours[0].args)
    return repeats_it or any(theirs.names.keys() & entry.names.keys() for entry in ours)


def _gist(row: Row) -> str:
    said = consequences.gist(row.entries[0], as_declared) if row.kind == PLAY else consequences.headline(row)
    return f"#{row.number}: {said}"
