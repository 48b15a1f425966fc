"""Entering a line from a page or a script. Each has a `CommandContext` of its own, so none can disturb another."""

from collections.abc import Sequence
from contextlib import nullcontext

from cli import catalogue
from cli.commands.writing import with_any_backup
from cli.context import CommandContext
from cli.grammar import words
from cli.grammar.lines import as_declared
from cli.results import Outcome, Question, Result
from cli.shorthand import guide, lines, passing, questions
from cli.web.console import running, staleness
from cli.web.console.desk import Desk
from cli.web.console.staleness import Stale
from cli.web.console.submission import Remedy, Reply, Submission
from ledger.entries import PLAY
from ledger.errors import Conflict, HeroError, Malformed, Refused
from projections.narration import consequences, groups

_MOST_REMARKS = 12
_WAIVERS = {"--force": "Allow it anyway", "--cascade": "Retract those too"}


def enter(desk: Desk, request: str, text: str) -> bytes:
    """From a script. Nothing is asked, and it gives what `--json` prints."""
    with desk.context_for(request, desk.new_seed(), {}) as context:
        line = _in_full(desk, context, lines.split(text), None)
        name = running.command_name(line)
        with desk.writing if name in catalogue.WRITING else nullcontext():
            return running.bytes_of(context.execute([name, "--json", *line[1:]]))


def submit(desk: Desk, request: str, submission: Submission) -> Reply:
    """From a page."""
    seed = desk.new_seed() if submission.seed is None else submission.seed
    try:
        with desk.context_for(request, seed, submission.files) as context:
            reply = _submit(desk, context, submission._replace(seed=seed))
    except HeroError as error:
        reply = Reply(submission, error=desk.with_remedy(error))
    return reply._replace(submission=reply.submission._replace(files={}))


def _submit(desk: Desk, context: CommandContext, submission: Submission) -> Reply:
    line = lines.without_hero(lines.split(submission.line))
    if submission.typed and line:
        if line[0].lower() in guide.HELP:
            return Reply(submission, output=running.text_of(guide.help_on(line[1:], context, running.NOT_HERE)))
        if line[0].lower() in guide.LEAVING:
            raise Refused("There is nothing to quit: all is saved.", "Ctrl-C, in its terminal, stops the server.")
        if line[0].lower() in guide.PASSING:
            return _pass(desk, context, submission, line[1:])
        line = _in_full(desk, context, line, [submission.up] if submission.up else [])
        is_unasked = lines.is_for_a_group(line, context.campaign.state) and not lines.says_who_rolls(line)
        submission = submission._replace(rolls_the_rest=is_unasked)
    name = running.command_name(_required(line))
    submission = submission._replace(line=words.join([name, *line[1:]]), typed=False)
    if name in catalogue.WRITING:
        with desk.writing:
            return _write(desk, context, submission)
    outcome, submission = running.converse(context, submission)
    if isinstance(outcome, Question):
        return Reply(submission, outcome)
    if name == "init":
        return Reply(submission, saved=submission.line)
    return Reply(submission, output=[*outcome.warnings, *running.text_of(outcome)])


def _in_full(desk: Desk, context: CommandContext, line: list[str], shown: list[str] | None) -> list[str]:
    return lines.in_full(_required(lines.without_hero(line)), desk.cue(context, shown)).line


def _pass(desk: Desk, context: CommandContext, submission: Submission, rest: Sequence[str]) -> Reply:
    with desk.writing:
        waiting = desk.cue(context, [submission.up] if submission.up else []).up()
        passes, said = passing.pass_over(waiting, rest, passing.open_segment(context.campaign))
        desk.passes |= passes
    return Reply(submission, remarks=[said])


def _write(desk: Desk, context: CommandContext, submission: Submission) -> Reply:
    """The checks and the line are one transaction, so another writer cannot come between them."""
    campaign, unseen = context.campaign, []
    try:
        with campaign.batch():
            now = staleness.head_of(campaign)
            unseen = staleness.unseen(campaign, submission.head, desk.remembered_from)
            outcome, answered = running.converse(context, submission)
            if isinstance(outcome, Question):  # answers belong to the story as it was when they were asked for
                return Reply(answered if submission.answers else answered._replace(head=now), outcome)
            if isinstance(outcome, Result) and outcome.written:
                staleness.require_unrelated(unseen, outcome.written)
    except (Stale, Conflict) as error:
        return _stale(context, submission, error)
    except Refused as error:
        if unseen:
            return _stale(context, submission, staleness.moved_by(unseen[-1], error.message))
        return refusal(desk, context, submission, error)
    return _written(context, answered, outcome)


def refusal(desk: Desk, context: CommandContext, submission: Submission, error: HeroError) -> Reply:
    waived = None if submission.files else running.waiver(context, submission)
    remedy = Remedy(_WAIVERS[waived[0]], waived[1]) if waived else None
    return Reply(submission, error=desk.with_remedy(error), remedy=remedy)


def _stale(context: CommandContext, submission: Submission, error: HeroError) -> Reply:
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
