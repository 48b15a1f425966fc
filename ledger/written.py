"""What a write did, and what an amendment is to do."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ledger.commands.base import Command
from ledger.engine.cup import Cup
from ledger.engine.groups import PassedOver
from ledger.entries import Entry, Marks, Row
from ledger.model.state import State

if TYPE_CHECKING:
    from ledger.story.corrections import CorrectionTarget
    from ledger.story.restating import Restated

NO_MARKS = Marks()


class Written(NamedTuple):
    """What a write did."""

    row: Row
    before: State
    after: State
    restated: Sequence["Restated"] = ()
    entries: Sequence[Entry] = ()  # for a group's line, each member's. `row` is then the last one's
    passed_over: Sequence[PassedOver] = ()

    @property
    def number(self) -> int:
        return self.row.number


class Amendment(NamedTuple):
    """What `amend` is to make of an entry."""

    command: Command | None  # None changes only the marks, so nothing is played again
    cup: Cup
    marks: Marks = NO_MARKS
    unset: tuple[str, ...] = ()  # the entry's own marks that go

    def apply(self, target: "CorrectionTarget") -> list["Restated"]:
        from ledger.story import corrections

        return corrections.amend(target, self.command, self.marks, self.cup, self.unset)
