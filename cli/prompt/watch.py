"""Keeping up with the campaign while other terminals write to it, and when a backup takes its place."""

from collections.abc import Iterator
from contextlib import contextmanager

from cli.context import CommandContext
from cli.grammar.lines import as_declared
from ledger.campaign import Campaign, Written
from ledger.entries import PLAY, Row
from ledger.errors import HeroError
from ledger.files import identity
from ledger.model.state import Id
from projections.narration import consequences, entries

_MOST_TOLD = 3


class Watch:
    def __init__(self, context: CommandContext) -> None:
        self._context = context
        self.story_state = context.campaign.position.story_state  # as committed, never as a command has it half done
        self.seen = context.campaign.tip
        self.segment = _open_segment(context.campaign)
        self.passes: set[tuple[Id, int]] = set()  # who was passed over by `n`, and after which entry
        self.trouble = ""  # why the campaign cannot be read just now
        self._file = identity(self._context.path)
        self._busy = False

    @property
    def replaced(self) -> bool:
        """Whether the file that is open is no longer the one at the campaign's path."""
        return identity(self._context.path) != self._file

    @property
    def passed_over(self) -> set[Id]:
        """A pass lasts for its Segment, and goes with the entry before it if that is undone."""
        return {who for who, after in self.passes if after in self.segment}

    @contextmanager
    def during_command(self) -> Iterator[None]:
        self._busy = True
        try:
            yield
        finally:
            self._busy = False

    def skip_to(self, number: int) -> None:
        """Tell nothing of the entries up to this one."""
        self.seen, self.segment = number, _open_segment(self._context.campaign)
        self.passes.clear()

    def news(self, own: Written | None = None) -> list[str]:
        """Bring `story_state` up to date, and tell of each entry since the last call, other than our `own`."""
        try:
            told = self._look_aside() if self._busy else self._look(own)
        except HeroError as error:
            self.trouble = error.message
            return []
        self.trouble = ""
        return told

    def _look(self, own: Written | None) -> list[str]:
        if not self.replaced:
            return self._read(self._context.campaign, own)
        self._context.close()
        file, campaign = identity(self._context.path), self._context.campaign
        self.story_state, self.seen, self._file = campaign.position.story_state, campaign.tip, file
        self.segment = _open_segment(campaign)
        self.passes.clear()
        return [f"{self._context.path} was replaced. Play goes on from its last entry, #{self.seen}."]

    def _look_aside(self) -> list[str]:
        """A command that waits for an answer holds the context's campaign still, so another is opened to look."""
        if self.replaced or self._context.campaign.tip_on_disk() <= self.seen:
            return []
        with Campaign.open(self._context.path, read_only=True) as campaign:
            return self._read(campaign, None)

    def _read(self, campaign: Campaign, own: Written | None) -> list[str]:
        self.story_state = campaign.position.story_state
        new = range(self.seen + 1, campaign.tip + 1)
        if new:
            self.segment = _open_segment(campaign)
        ours = range(0)
        if own and own.number in new and campaign.row(own.number).hash == own.row.hash:
            ours = range(own.number + 1 - max(1, len(own.entries)), own.number + 1)  # a group's are committed together
        others = [number for number in new if number not in ours]
        rows = [campaign.row(number) for number in others[-_MOST_TOLD:]]
        self.seen = campaign.tip
        if not rows:
            return []
        many = f" {len(others):,} entries, ending with" if len(others) > _MOST_TOLD else ""
        return [f"From another terminal ({rows[-1].by}):{many}", *(line for row in rows for line in _told(row))]


def _open_segment(campaign: Campaign) -> list[int]:
    """The numbers of its entries, from the latest back to its `phase`."""
    numbers = []
    for entry in campaign.newest_first() if campaign.state.turn else ():
        numbers.append(entry.number)
        if entry.kind == "phase" and not entry.retracted:
            break
    return numbers


def _told(row: Row) -> list[str]:
    if row.kind == PLAY:
        return entries.told(row.entries[0], as_declared)
    return entries.numbered(row.number, [consequences.headline(row)])
