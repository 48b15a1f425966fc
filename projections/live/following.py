"""Following a campaign as it is played, reading only the rows that are new."""

from collections.abc import Mapping
from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.entries import CORRECTIONS, MOVES, PLAY, Entry
from ledger.model.evolve import fold
from ledger.model.state import Character, Id, State
from ledger.progress import Track, untracked
from ledger.story import loading, order
from ledger.story.order import RowPassed
from projections import board_view, outcomes
from projections.audience.checkpoints import at_the_start, knowledge_before
from projections.audience.entry_view import Shown, to_the_gm
from projections.audience.knowledge import Knowledge, own_sheets
from projections.audience.players import tell
from projections.board_view import Board, BoardRow
from projections.live.corrected import Corrected
from projections.scope import Frame

LATEST = 12
"""How many entries a view shows."""
REACH = 150
"""How many entries back the follower replays by itself. Beyond that, it asks the caches in the campaign's file."""


class LiveView(NamedTuple):
    """What one audience sees at this moment. The players' view holds only what came through their filter."""

    board: Board
    latest: tuple[Shown, ...]  # oldest first
    sheets: Mapping[Id, Character]  # those that this audience may open
    corrected: Corrected = Corrected()  # empty for the players

    @property
    def state(self) -> State:
        return self.board.state

    @property
    def sides(self) -> list[list[BoardRow]]:
        """The board's rows. The players are not shown the enemies of fights long past."""
        lately = {who for shown in self.latest for who in shown.frame.entry.names}
        everyone = self.state.characters.values()
        present = (
            each for each in everyone if each.id in self.sheets or each.fighting or each.is_object or each.id in lately
        )
        return board_view.by_side(self.board.grouped(self.board.rows(present)))


class _Point(NamedTuple):
    """The story up to some row."""

    state: State
    known: Knowledge
    to_the_gm: tuple[Shown, ...] = ()
    to_the_players: tuple[Shown, ...] = ()

    def after(self, entry: Entry) -> "_Point":
        if entry.retracted:
            return self
        events = entry.events
        state, (known, heard) = fold(self.state, events), tell(self.known, entry)
        gm = (*self.to_the_gm, to_the_gm(Frame(entry, events, self.state, state)))
        players = (*self.to_the_players, heard) if heard else self.to_the_players
        return _Point(state, known, gm[-LATEST:], players[-LATEST:])


class News(NamedTuple):
    gm: LiveView
    players: LiveView
    only_added: bool  # no undo or correction, so finished fights and sessions are unchanged
    replaced: bool  # this is another log, or an earlier copy of it


class Follower:
    """It keeps no campaign open. Each call of `look` is given one."""

    def __init__(self) -> None:
        self._points: dict[str, _Point] = {}  # by the hash of their row, oldest first
        self._tip, self._hash = 0, ""
        self._start = Knowledge()
        self._corrected = Corrected()

    def look(self, campaign: Campaign, track: Track = untracked) -> News | None:
        """None if nothing has been written since the last look."""
        head, story_state, _ = campaign.position
        tip = campaign.tip
        if campaign.row(tip).hash == self._hash:
            return None
        replaced = bool(self._tip) and not campaign.has_row(self._tip, self._hash)
        new = range(self._tip + 1, tip + 1)
        only_added = not replaced and len(new) <= REACH and all(campaign.row(each).kind == PLAY for each in new)
        if replaced or not self._tip or len(new) > REACH or any(_may_change_leavers(campaign, each) for each in new):
            start, self._start = self._start, at_the_start(campaign, track)
            if start != self._start:  # whose sheets the players may see has changed, so start again
                self._points, only_added = {}, False
        point = self._reach(campaign, head, track)
        if point is None:
            return self.look(campaign, track)
        if replaced or not self._tip:
            numbers = [each for each in campaign.journal.numbers_of((*CORRECTIONS, *MOVES)) if each <= tip]
            self._corrected = Corrected().after(map(campaign.row, track(numbers, len(numbers), "Finding corrections")))
        elif not only_added:
            self._corrected = self._corrected.after(map(campaign.row, new))
        self._tip, self._hash = tip, campaign.row(tip).hash
        state, known = point.state, point.known
        return News(
            LiveView(
                board_view.for_the_gm(state, story_state.flags), point.to_the_gm, state.characters, self._corrected
            ),
            LiveView(board_view.for_the_players(known), point.to_the_players, own_sheets(known)),
            only_added,
            replaced,
        )

    def _reach(self, campaign: Campaign, head: int, track: Track) -> _Point | None:
        """None if the story moved while the caches were being asked."""
        journal, steps, passed = campaign.journal, list[RowPassed](), 0
        point = _Point(State(), self._start)
        for step in order.backward(journal, head):
            if step.untouched and (found := self._points.get(journal.row(step.row).hash)):
                point = found
                break
            steps.append(step)
            passed += len(step.places)
            if passed >= REACH:
                first = step.places[-1].number
                point = _Point(loading.split(journal, head, first)[0].state, knowledge_before(campaign, first, track))
                if journal.head != head:
                    return None
                break
        for step in reversed(steps):
            for place in reversed(step.places):
                point = point.after(order.entry_at(journal, place))
            if step.untouched:
                self._points[journal.row(step.row).hash] = point
        self._points = dict(list(self._points.items())[-2 * REACH :])
        return point


def _may_change_leavers(campaign: Campaign, number: int) -> bool:
    row = campaign.row(number)
    if row.kind == PLAY:
        return any(outcomes.leaving_the_party(entry.events) for entry in row.entries)
    return row.kind in CORRECTIONS or any(_may_change_leavers(campaign, each) for each in row.stepped)
