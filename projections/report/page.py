"""Gathering a report and rendering it. The live view uses the same templates, styles and script."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import TYPE_CHECKING, Any, NamedTuple

import jinja2
from markupsafe import Markup, escape

from ledger import audit
from ledger.campaign import Campaign
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.progress import Track, untracked
from projections.audience.views import view
from projections.narration import phrases
from projections.narration.entries import Declared
from projections.narration.line import Line
from projections.report import analysis, charts
from projections.report.chronicle import Chronicle
from projections.report.corrections import Corrections
from projections.report.fight import FightReplay, readings
from projections.scope import Stretch
from projections.simulation import wording

if TYPE_CHECKING:
    from projections.simulation.chances import WinningChances

MOST_ENTRIES = 20_000
"""Past this, the file is too large to post, and too slow for a phone to open."""
STYLES = ("page.css", "replay.css", "charts.css")
SCRIPTS = ("places.js", "replay.js")
_COMMAND = re.compile(r"(?<!\w)`(\S.*?)`(?!\w)")
_USERS_OWN = (ev.Noted.kind, "remark")
"""The kinds of line that are shown exactly as they were typed."""


class Report(NamedTuple):
    players: bool
    context: str  # what stands above the title
    title: str
    dates: str
    chronicle: Chronicle
    analysis: analysis.Analysis
    corrections: Corrections | None
    receipt: str
    chances: Mapping[int, "WinningChances"] = {}  # by fight


def gather(
    campaign: Campaign,
    stretch: Stretch,
    session: int | None,
    fight: int | None,
    declared: Declared,
    track: Track = untracked,
    *,
    players: bool,
) -> Report:
    size = len(stretch.places)
    if size > MOST_ENTRIES:
        raise Refused(
            f"That is {size:,} entries, and a report holds at most {MOST_ENTRIES:,}.",
            "Report a part of it with --session N or --fight N; `hero sessions` and `hero fights` list them.",
        )
    chronicle = Chronicle(view(campaign, stretch, track, players=players), declared, players=players)
    if players:
        figures, corrections = analysis.for_the_players(chronicle), None
    else:
        end = chronicle.end
        still_open = (session is None or end.session_open) and (fight is None or end.fight_open)
        figures = analysis.for_the_gm(track(stretch.frames(), size, "Counting"), chronicle)
        corrections = Corrections(stretch, declared, track, open_ended=still_open)
    dates = " to ".join(dict.fromkeys(chronicle.dates))
    receipt = audit.receipt(campaign.row(campaign.tip))
    return Report(players, *_titles(chronicle, session, fight), dates, chronicle, figures, corrections, receipt)


def _titles(chronicle: Chronicle, session: int | None, fight: int | None) -> tuple[str, str]:
    """The context and the title. They come from the story as shown, because a title may be secret."""
    campaign = chronicle.end.title
    if fight is not None:
        part, title = f"Fight {fight}", chronicle.fights[0].title if chronicle.fights else ""
    elif session is not None:
        part, title = f"Session {session}", chronicle.sessions.get(session, "")
    else:
        titles = list(chronicle.sessions.values()) or [each.title for each in chronicle.fights]
        return "Campaign report", campaign or (titles[0] if len(titles) == 1 else "") or "The campaign"
    context = (campaign, part) if title else (campaign,)
    return " · ".join(filter(None, context)) or "Campaign report", title or part


def context(report: Report, track: Track = untracked) -> dict[str, Any]:
    """What `story.html` is filled with."""
    chapters = report.chronicle.chapters
    return {
        "report": report,
        "players": report.players,
        "corrected": report.corrections.latest if report.corrections else {},
        "chances": report.chances,
        "chapters": track(chapters, len(chapters), "Writing"),
    }


def render(report: Report, track: Track = untracked) -> Iterator[str]:
    """The page, a piece at a time."""
    templates = environment()
    styles, script = (inline(templates, *names) for names in (STYLES, SCRIPTS))
    return templates.get_template("page.html").generate(context(report, track), styles=styles, script=script)


class Inline(NamedTuple):
    text: Markup
    source: Markup  # its hash, for a content security policy


def _arrows(text: str) -> str:
    return text.replace(" -> ", " → ")


def _prose(line: str) -> Markup:
    """A line that was written for the terminal, with its arrows drawn and each `command` set as code."""
    if isinstance(line, Line) and line.kind in _USERS_OWN:
        return escape(line)
    return Markup(_COMMAND.sub(r"<code>\1</code>", str(escape(_arrows(line)))))


def environment(*packages: str) -> jinja2.Environment:
    """It finds the report's templates, and those in the `templates` folders of these packages."""
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(each) for each in (*packages, "projections.report")]),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    made.filters |= {"count": phrases.count, "arrows": _arrows, "prose": _prose}
    made.tests["fight"] = lambda chapter: isinstance(chapter, FightReplay)
    made.globals |= {"charts": charts, "readings": readings, "chance_words": wording}
    made.globals |= {"chances": {}, "corrected": {}, "repairs": None, "console": ""}
    return made


def inline(templates: jinja2.Environment, *names: str) -> Inline:
    """Styles or scripts, joined for embedding in a page."""
    assert templates.loader is not None
    text = "".join(templates.loader.get_source(templates, name)[0] for name in names)
    return Inline(Markup(text), Markup(f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"))
