"""Gathering a report, and filling the template with it."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ledger import audit
from ledger.campaign import Campaign
from ledger.errors import Refused
from ledger.progress import Track, untracked
from projections.audience.views import view
from projections.narration.entries import Declared
from projections.report import analysis, templating
from projections.report.chronicle import Chronicle
from projections.report.corrections import Corrections
from projections.scope import Stretch

if TYPE_CHECKING:
    from projections.simulation.chances import WinningChances

MOST_ENTRIES = 20_000
"""Past this, the file is too large to post, and too slow for a phone to open."""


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
    """They come from the story as shown, as a title may be secret."""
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
    templates = templating.environment()
    styles, script = (templating.inline(templates, *names) for names in (templating.STYLES, templating.SCRIPTS))
    return templates.get_template("page.html").generate(context(report, track), styles=styles, script=script)
