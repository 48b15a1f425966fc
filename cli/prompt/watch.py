"""Keeping up with the campaign while other terminals write to it, and when a backup takes its place."""

from collections.abc import Iterator
from contextlib import contextmanager

from cli.context import CommandContext
from cli.grammar.lines import as_declared
from cli.shorthand import passing
from ledger.campaign import Campaign, Written
from ledger.entries import PLAY, Row
from ledger.errors import HeroError, Replaced, Restorable
from ledger.model.state import Id
from projections.narration import consequences, entries

_MOST_TOLD = 3


class PromptWatch:
    def __init__(self, context: CommandContext) -> None:
        self._context = context
        self.story_state = context.campaign.position.story_state  # as last committed
        self.seen = context.campaign.tip
        self._seen_hash = context.campaign.row(self.seen).hash
        self.segment = passing.open_segment(context.campaign)
        self.passes: set[passing.Pass] = set()
        self.trouble = ""  # why the campaign cannot be read just now
        self._busy = False

    @property
    def passed_over(self) -> set[Id]:
        return passing.passed_over(self.passes, self.segment)

    @contextmanager
    def during_command(self) -> Iterator[None]:
        self._busy = True
        try:
            yield
        finally:
            self._busy = False

    def skip_to(self, number: int) -> None:
        """Mark the entries up to this one as seen, without reporting them."""
        campaign = self._context.campaign
        self.seen, self._seen_hash, self.segment = number, campaign.row(number).hash, passing.open_segment(campaign)
        self.passes.clear()

    def news(self, own: Written | None = None) -> list[str]:
        """Bring `story_state` up to date, and describe each entry since the last call, other than our `own`."""
        try:
            told = self._look_aside() if self._busy else self._look(own)
        except HeroError as error:
            self.trouble = error.message + (" `restore` lists the backups." if isinstance(error, Restorable) else "")
            return []
        self.trouble = ""
        return told

    def _look(self, own: Written | None) -> list[str]:
        try:
            story_state = self._context.campaign.position.story_state
        except Replaced:
            self._context.close()
            story_state = self._context.campaign.position.story_state
        campaign = self._context.campaign
        if campaign.has_row(self.seen, self._seen_hash):
            return self._read(campaign, own)
        self.story_state = story_state
        self.skip_to(campaign.tip)
        return [f"{self._context.path} was replaced. Play goes on from its last entry, #{self.seen}."]

    def _look_aside(self) -> list[str]:
        """A command that is waiting for an answer is using the context's campaign, so this opens a second one."""
        if self._context.campaign.tip_on_disk() <= self.seen:
            return []
        with Campaign.open(self._context.path, read_only=True) as campaign:
            return self._read(campaign, None)

    def _read(self, campaign: Campaign, own: Written | None) -> list[str]:
        self.story_state = campaign.position.story_state
        new = range(self.seen + 1, campaign.tip + 1)
        if new:
            self.segment = passing.open_segment(campaign)
        ours = range(0)
        if own and own.number in new and campaign.has_row(own.number, own.row.hash):
            ours = range(own.number + 1 - max(1, len(own.entries)), own.number + 1)  # a group's are committed together
        others = [number for number in new if number not in ours]
        rows = [campaign.row(number) for number in others[-_MOST_TOLD:]]
        self.seen, self._seen_hash = campaign.tip, campaign.row(campaign.tip).hash
        if not rows:
            return []
        many = f" {len(others):,} entries, ending with" if len(others) > _MOST_TOLD else ""
        return [f"From another terminal ({rows[-1].by}):{many}", *(line for row in rows for line in _told(row))]


def _told(row: Row) -> list[str]:
    if row.kind == PLAY:
        return entries.told(row.entries[0], as_declared)
    return entries.numbered(row.number, [consequences.headline(row)])
