"""The console's screen, drawn from the end of the log alone, so that it never waits for a cache."""

from itertools import islice
from typing import Any, NamedTuple

from markupsafe import Markup

from cli.context import CommandContext
from cli.dice_prompts import ROLL_THE_REST
from cli.grammar import words
from cli.grammar.lines import as_declared
from cli.importers.reading import only_uploads
from cli.results import Question, Wanted
from cli.shorthand import naming
from cli.web import pages
from cli.web.console import entering, entry_form, offers, running, staleness
from cli.web.console.desk import Desk
from cli.web.console.selection import Selection
from cli.web.console.submission import Reply, Submission
from cli.web.console.targeting import Targeting
from ledger import numbers
from ledger.campaign import Campaign
from ledger.entries import Entry
from ledger.errors import HeroError, NoCampaign
from ledger.model import events as ev
from ledger.model.sheet import FOES, MODES, PARTY
from ledger.model.vocabulary import PURPOSES, Purpose
from ledger.rules import gear, locations, mind, switches, travel
from ledger.rules.current import current
from projections import board_view, fights
from projections.live.corrected import Corrected, CorrectionNote
from projections.narration import entries, line, working
from projections.report import cards
from projections.report import page as reports

STYLES = reports.inline(pages.TEMPLATES, *reports.STYLES, "live.css", "console/console.css")
SCRIPT = reports.inline(
    pages.TEMPLATES, "console/drawing.js", "connection.js", "console/sending.js", "console/taps.js", "console/box.js"
)
_LATEST = 15
_MOST_ROWS_FOR_NOTES = 200
_OF_ONE_CHARACTER = ("options", "distance", "hurt", "heal", "fumble")
_OF_THE_CAMPAIGN = ("more", "characters", "bestiary", "rest", "travel", "note", "experience", "report")
_FOR_TEMPLATES = {
    "Selection": Selection,
    "ROLL_THE_REST": ROLL_THE_REST,
    "Wanted": Wanted,
    "Purpose": Purpose,
    "PURPOSES": PURPOSES,
    "LABELS": offers.LABELS,
    "PARTY": PARTY,
    "FOES": FOES,
    "MODES": MODES,
    "LEVELS": mind.LEVELS,
    "PRESETS": switches.ABOUT_PRESETS,
    "board_view": board_view,
    "fights": fights,
    "gear": gear,
    "locations": locations,
    "travel": travel,
    "as_one_word": naming.as_one_word,
    "join": words.join,
    "pieces": line.pieces,
    "speed": lambda who, mode, rules: numbers.distance(travel.move(current(who), mode), metric=rules.metric),
    "shortened": running.shortened,
}


class Told(NamedTuple):
    """An entry, as far as it can be told without the state before it."""

    entry: Entry
    said: list[line.Line]
    throws: list[cards.Throw]
    changes: list[tuple[str, list[str]]]
    marks: list[str]
    notes: list[CorrectionNote]


def version(desk: Desk) -> str:
    """It changes whenever the screen would."""
    try:
        with desk.context() as context:
            return _version(desk, staleness.head_of(context.campaign))
    except HeroError as error:
        return _version(desk, type(error).__name__)


def _version(desk: Desk, head: str) -> str:
    return f"{head}-{len(desk.passes)}"


def draw(desk: Desk, root: str, selection: Selection, reply: Reply | None = None) -> tuple[Markup, str]:
    """The screen's markup, and its version."""
    if reply and not (reply.question or reply.error):
        selection = Selection("fumble", (reply.fumbled,)) if reply.fumbled else Selection()
    values: dict[str, Any] = {"desk": desk, "root": root, "reply": reply, "selection": selection}
    try:
        with desk.context() as context:
            values |= _at_the_table(desk, context, selection, reply)
        template, now = "console/screen.html", _version(desk, values["head"])
    except HeroError as error:
        trouble, is_missing = desk.with_remedy(error), isinstance(error, NoCampaign)
        values |= {"trouble": trouble, "is_missing": is_missing, "has_a_backup": trouble.hint != error.hint}
        template, now = "console/welcome.html", _version(desk, type(error).__name__)
    return Markup(pages.TEMPLATES.get_template(template).render(_FOR_TEMPLATES | values, version=now)), now


def _at_the_table(desk: Desk, context: CommandContext, selection: Selection, reply: Reply | None) -> dict[str, Any]:
    campaign = context.campaign
    with running.rehearsal(context):  # which also holds the story still
        board, head = desk.board(campaign), staleness.head_of(campaign)
        aim = Targeting(board, selection)
        values = {
            "board": board,
            "state": board.state,
            "head": head,
            "aim": aim,
            "due": offers.due(board),
            "latest": _told(campaign, list(islice(campaign.newest_first(), _LATEST))),
            "can_redo": bool(campaign.row(campaign.tip).redo),
        }
        if reply and (reply.question or reply.output):
            return values | {"pane": "question" if reply.question else "output"}
        if selection.pane == "entry":
            return values | _about_an_entry(campaign, selection.entry)
        if selection.pane in _OF_THE_CAMPAIGN or (selection.pane in _OF_ONE_CHARACTER and aim.actors):
            return values | {"pane": selection.pane}
        if aim.line:
            return values | {"pane": "action", "next": _rehearsed(desk, context, Submission(aim.line, head))}
        return values | {"pane": "actor" if aim.actors else "between" if board.state.fight_open else "more"}


def _rehearsed(desk: Desk, context: CommandContext, submission: Submission) -> Reply:
    """The line's first question, or its refusal."""
    try:
        with running.rehearsal(context), only_uploads({}):
            outcome, _ = running.converse(context, submission)
    except HeroError as error:
        return entering.refusal(desk, context, submission, error)
    return Reply(submission, outcome if isinstance(outcome, Question) else None)


def _about_an_entry(campaign: Campaign, ref: str) -> dict[str, Any]:
    try:
        entry = campaign.find(ref)
    except HeroError as error:
        return {"pane": "missing", "missing": error}
    return {
        "pane": "entry",
        "told": _told(campaign, [entry])[0],
        "declared": as_declared(entry),
        "working": working.working([each for each in entry.events if not isinstance(each, ev.Rolled)], entry.names),
        "form": entry_form.form_for(entry, campaign.state),
    }


def _told(campaign: Campaign, shown: list[Entry]) -> list[Told]:
    first = max(min(entry.number for entry in shown), campaign.tip - _MOST_ROWS_FOR_NOTES)
    corrected = Corrected().after(map(campaign.row, range(first, campaign.tip + 1)))

    def told(entry: Entry) -> Told:
        events = entry.events
        said, changes = entries.words(entry, events, as_declared), cards.changes(entry, events)
        return Told(entry, said, cards.throws(events), changes, entries.marks(entry), corrected.notes(entry.number))

    return [told(entry) for entry in shown]
