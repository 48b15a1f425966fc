"""What the console's pages share: the campaign that they are for, who was passed over, and the entering of lines.

Each line has a `CommandContext` of its own, so no page can disturb another's question.
"""

import random
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from cli import catalogue, terminal
from cli.backing_up import hint_for
from cli.commands.writing import with_any_backup
from cli.context import CommandContext, as_hero_errors
from cli.grammar import words
from cli.grammar.lines import as_declared
from cli.importers.reading import only_uploads
from cli.results import Outcome, Question, Result
from cli.shorthand import guide, lines, passing, questions
from cli.web.console import running, sample, staleness
from cli.web.console.progress import Progress
from cli.web.console.staleness import Stale
from cli.web.console.submission import Remedy, Reply, Submission
from ledger.campaign import Campaign
from ledger.entries import PLAY
from ledger.errors import Conflict, HeroError, Malformed, NoCampaign, Refused
from ledger.model.state import State
from projections import board_view
from projections.board_view import Board
from projections.narration import consequences, groups

_COLUMNS = 96
_MOST_REMARKS = 12
_WAIVERS = {"--force": "Allow it anyway", "--cascade": "Retract those too"}


class Desk:
    def __init__(self, path: Path, seed: int | None, on_move: Callable[[Path], None]) -> None:
        self.path = self._own_path = path
        self._on_move = on_move
        self.passes: frozenset[passing.Pass] = frozenset()
        self.players_link = ""
        self.under_way: dict[str, Progress] = {}  # by the id of its request
        self._seeds = random.SystemRandom() if seed is None else random.Random(seed)
        self._writing = threading.Lock()
        self._sample: tempfile.TemporaryDirectory[str] | None = None
        self._remembered_from = 0
        with suppress(NoCampaign), Campaign.open(path) as campaign:
            self._remembered_from = campaign.tip

    # Which campaign

    @property
    def is_sample(self) -> bool:
        return self._sample is not None

    def play_sample(self) -> None:
        """It is kept in a temporary folder, so that it leaves nothing behind."""
        with self._writing:
            if not self._sample:
                self._sample = tempfile.TemporaryDirectory(prefix="hero-sample-", ignore_cleanup_errors=True)
                self._move_to(sample.make(Path(self._sample.name)))

    def leave_sample(self) -> None:
        with self._writing:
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
        self._on_move(path)

    @contextmanager
    def context(self, seed: int | None = None) -> Iterator[CommandContext]:
        with closing(CommandContext(self.path, seed)) as context, terminal.laid_out_for(_COLUMNS), as_hero_errors():
            context.attended = False
            yield context

    @contextmanager
    def _context_for(self, request: str, seed: int, files: Mapping[str, bytes]) -> Iterator[CommandContext]:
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

    # From a script

    def enter(self, request: str, text: str) -> bytes:
        """Nothing is asked. It gives what `--json` prints."""
        with self._context_for(request, self._seeds.getrandbits(64), {}) as context:
            line = self._in_full(context, lines.split(text), None)
            name = running.command_name(line)
            with self._writing if name in catalogue.WRITING else nullcontext():
                return running.bytes_of(context.execute([name, "--json", *line[1:]]))

    # From a page

    def submit(self, request: str, submission: Submission) -> Reply:
        seed = self._seeds.getrandbits(64) if submission.seed is None else submission.seed
        try:
            with self._context_for(request, seed, submission.files) as context:
                reply = self._submit(context, submission._replace(seed=seed))
        except HeroError as error:
            reply = Reply(submission, error=self.with_remedy(error))
        return reply._replace(submission=reply.submission._replace(files={}))

    def _submit(self, context: CommandContext, submission: Submission) -> Reply:
        line = lines.without_hero(lines.split(submission.line))
        if submission.typed and line:
            if line[0].lower() in guide.HELP:
                return Reply(submission, output=running.text_of(guide.help_on(line[1:], context, running.NOT_HERE)))
            if line[0].lower() in guide.LEAVING:
                raise Refused("There is nothing to quit: all is saved.", "Ctrl-C, in its terminal, stops the server.")
            if line[0].lower() in guide.PASSING:
                return self._pass(context, submission, line[1:])
            line = self._in_full(context, line, [submission.up] if submission.up else [])
            is_unasked = lines.is_for_a_group(line, context.campaign.state) and not lines.says_who_rolls(line)
            submission = submission._replace(rolls_the_rest=is_unasked)
        name = running.command_name(_required(line))
        submission = submission._replace(line=words.join([name, *line[1:]]), typed=False)
        if name in catalogue.WRITING:
            with self._writing:
                return self._write(context, submission)
        outcome, submission = running.converse(context, submission)
        if isinstance(outcome, Question):
            return Reply(submission, outcome)
        if name == "init":
            return Reply(submission, saved=submission.line)
        return Reply(submission, output=[*outcome.warnings, *running.text_of(outcome)])

    def cue(self, context: CommandContext, shown: list[str] | None) -> lines.Cue:
        board = self.board(context.campaign) if self.path.exists() else Board(State(), ())
        context.passed_over = board.passed
        return lines.Cue(board.state, board.waiting, shown, "Enter it again if it is meant for them.")

    def _in_full(self, context: CommandContext, line: list[str], shown: list[str] | None) -> list[str]:
        return lines.in_full(_required(lines.without_hero(line)), self.cue(context, shown)).line

    def _pass(self, context: CommandContext, submission: Submission, rest: Sequence[str]) -> Reply:
        with self._writing:
            waiting = self.cue(context, [submission.up] if submission.up else []).up()
            passes, said = passing.pass_over(waiting, rest, passing.open_segment(context.campaign))
            self.passes |= passes
        return Reply(submission, remarks=[said])

    def _write(self, context: CommandContext, submission: Submission) -> Reply:
        """The checks and the line are one transaction, so another writer cannot come between them."""
        campaign, unseen = context.campaign, []
        try:
            with campaign.batch():
                now = staleness.head_of(campaign)
                unseen = staleness.unseen(campaign, submission.head, self._remembered_from)
                outcome, answered = running.converse(context, submission)
                if isinstance(outcome, Question):  # answers belong to the story as it was when they were asked for
                    return Reply(answered if submission.answers else answered._replace(head=now), outcome)
                if isinstance(outcome, Result) and outcome.written:
                    staleness.require_unrelated(unseen, outcome.written)
        except (Stale, Conflict) as error:
            return self._stale(context, submission, error)
        except Refused as error:
            if unseen:
                return self._stale(context, submission, staleness.moved_by(unseen[-1], error.message))
            return self.refusal(context, submission, error)
        return _written(context, answered, outcome)

    def refusal(self, context: CommandContext, submission: Submission, error: HeroError) -> Reply:
        waived = None if submission.files else running.waiver(context, submission)
        remedy = Remedy(_WAIVERS[waived[0]], waived[1]) if waived else None
        return Reply(submission, error=self.with_remedy(error), remedy=remedy)

    def _stale(self, context: CommandContext, submission: Submission, error: HeroError) -> Reply:
        """The dice that were typed are kept. A correction must be previewed again."""
        again = submission._replace(head=staleness.head_of(context.campaign))
        if words.split(again.line)[0] in catalogue.TASKS["Fixing mistakes"]:
            again = again._replace(answers=())
        return Reply(submission, error=error, remedy=None if again.files else Remedy("Enter it now", again))


def _required(line: list[str]) -> list[str]:
    if not line:
        raise Malformed("The line is empty.", "Give a command, such as `status`.")
    return line


def _written(context: CommandContext, submission: Submission, outcome: Outcome) -> Reply:
    """The latest entries show an ordinary one, so the reply has only what they leave out."""
    written = outcome.written if isinstance(outcome, Result) else None
    if not (isinstance(outcome, Result) and written and written.number == context.campaign.last_committed):
        return Reply(submission, output=running.text_of(outcome))
    entry = written.row.entries[0] if written.row.kind == PLAY else None
    saved, said = submission.line, running.text_of(outcome) if not entry or entry.kind == "enlist" else []
    if entry and written.entries:
        said = [*groups.passed_over(written.passed_over), *consequences.totals(written.before, written.after)]
    elif entry and any(submission.answers):
        saved = f"{as_declared(entry)}{' --force' if entry.force else ''}"
    backed_up = with_any_backup(context, outcome._replace(as_json=False, lines=list))
    said = [*backed_up.warnings, *said, *running.text_of(backed_up)]
    is_long = bool(submission.files) or (len(said) > _MOST_REMARKS and not written.entries)
    return Reply(
        submission,
        saved=saved,
        remarks=() if is_long else said,
        output=said if is_long else (),
        fumbled=next(iter(questions.new_fumbles(written)), ""),
    )
