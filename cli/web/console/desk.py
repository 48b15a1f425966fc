"""What the console's pages share: the campaign that they are for, who was passed over, and what is under way."""

import random
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from cli import terminal
from cli.backing_up import hint_for
from cli.context import CommandContext, as_hero_errors
from cli.importers.reading import only_uploads
from cli.shorthand import lines, passing
from cli.web.console import sample
from cli.web.console.progress import Progress, RightOfWay
from ledger.campaign import Campaign
from ledger.errors import HeroError, NoCampaign
from ledger.model.state import State
from projections import board_view
from projections.board_view import Board

_COLUMNS = 96


class Desk:
    def __init__(self, path: Path, seed: int | None = None) -> None:
        self.path = self._own_path = path
        self.on_move: Callable[[Path], None] = lambda _: None
        self.right_of_way = RightOfWay()
        self.passes: frozenset[passing.Pass] = frozenset()
        self.players_link = ""
        self.under_way: dict[str, Progress] = {}  # by the id of its request
        self._seeds = random.SystemRandom() if seed is None else random.Random(seed)
        self.writing = threading.Lock()
        self._sample: tempfile.TemporaryDirectory[str] | None = None
        self.remembered_from = 0  # the last row from before this server started
        with suppress(NoCampaign), Campaign.open(path) as campaign:
            self.remembered_from = campaign.tip

    @property
    def is_sample(self) -> bool:
        return self._sample is not None

    def play_sample(self) -> None:
        """It is kept in a temporary folder, so that it leaves nothing behind."""
        with self.writing:
            if not self._sample:
                self._sample = tempfile.TemporaryDirectory(prefix="hero-sample-", ignore_cleanup_errors=True)
                self._move_to(sample.make(Path(self._sample.name)))

    def leave_sample(self) -> None:
        with self.writing:
            if self._sample:
                self._move_to(self._own_path)
                self._sample.cleanup()
                self._sample = None

    def close(self) -> None:
        """It stops any slow command, and waits for a line that is being written."""
        for progress in list(self.under_way.values()):
            progress.stopped = True
        self.leave_sample()

    def _move_to(self, path: Path) -> None:
        self.path, self.passes = path, frozenset()
        self.on_move(path)

    @contextmanager
    def context(self, seed: int | None = None) -> Iterator[CommandContext]:
        with closing(CommandContext(self.path, seed)) as context, terminal.laid_out_for(_COLUMNS), as_hero_errors():
            context.attended = False
            yield context

    @contextmanager
    def context_for(self, request: str, seed: int, files: Mapping[str, bytes]) -> Iterator[CommandContext]:
        progress = self.under_way[request] = Progress()
        try:
            with self.context(seed) as context, only_uploads(files):
                context.track = progress.track
                yield context
        finally:
            self.under_way.pop(request, None)

    def board(self, campaign: Campaign) -> Board:
        story_state = campaign.position.story_state
        passed = passing.passed_over(self.passes, passing.open_segment(campaign)) if self.passes else ()
        return board_view.for_the_gm(story_state.state, story_state.flags, passed)

    def with_remedy(self, error: HeroError) -> HeroError:
        return HeroError(error.message, hint_for(error, self.path))

    def cue(self, context: CommandContext, shown: list[str] | None) -> lines.Cue:
        board = self.board(context.campaign) if self.path.exists() else Board(State(), ())
        context.passed_over = board.passed
        return lines.Cue(board.state, board.waiting, shown, "Enter it again if it is meant for them.")

    def new_seed(self) -> int:
        return self._seeds.getrandbits(64)
