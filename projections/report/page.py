"""Gathering a report, and filling the template with it."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib import resources
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from ledger import audit
from ledger.campaign import Campaign
from ledger.errors import Refused
from ledger.progress import Track
from projections.audience.players import Audience, Players
from projections.narration import phrases
from projections.narration.entries import Declared
from projections.report import analysis, lanes
from projections.report.corrections import Corrections
from projections.report.fight import CONDITIONS, Fight
from projections.report.story import Story
from projections.scope import Frame, Stretch

MOST_ENTRIES = 20_000
"""Past this, the file is too large to post, and too slow for a phone to open."""


class Report(NamedTuple):
    players: bool
    context: str  # what stands above the title
    title: str
    dates: str
    story: Story
    analysis: analysis.Analysis
    corrections: Corrections | None
    receipt: str


def gather(
    campaign: Campaign,
    stretch: Stretch,
    session: int | None,
    fight: int | None,
    declared: Declared,
    track: Track,
    *,
    players: bool,
) -> Report:
    size, journal = len(stretch.places), campaign.journal
    if size > MOST_ENTRIES:
        raise Refused(
            f"That is {size:,} entries, and a report holds at most {MOST_ENTRIES:,}.",
            "Report a part of it with --session N or --fight N; `hero sessions` and `hero fights` list them.",
        )

    def frames(what: str) -> Iterable[Frame]:
        return track(stretch.frames(), size, what)

    audience = Players(campaign, stretch) if players else Audience()
    story = Story(audience.show(frames("Replaying")), audience, declared)
    figures = (analysis.for_the_players if players else analysis.for_the_gm)(frames("Counting"), story)
    still_open = (session is None or story.end.session_open) and (fight is None or story.end.fight_open)
    corrections = None if players else Corrections(stretch, declared, track, open_ended=still_open)
    dates = " to ".join(dict.fromkeys(phrases.when(at)[:10] for at in story.times))
    receipt = audit.receipt(journal.row(journal.tip))
    return Report(players, *_titles(story, session, fight), dates, story, figures, corrections, receipt)


def _titles(story: Story, session: int | None, fight: int | None) -> tuple[str, str]:
    """They come from the story as shown, as a title may be secret."""
    campaign = story.end.title
    if fight is not None:
        part, title = f"Fight {fight}", story.fights[0].title if story.fights else ""
    elif session is not None:
        part, title = f"Session {session}", story.sessions.get(session, "")
    else:
        titles = list(story.sessions.values()) or [each.title for each in story.fights]
        return "Campaign report", campaign or (titles[0] if len(titles) == 1 else "") or "The campaign"
    return " · ".join(filter(None, (campaign, part * bool(title)))) or "Campaign report", title or part


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath("templates", name).read_text(encoding="utf-8")


def render(report: Report, track: Track) -> Iterator[str]:
    """The page, a piece at a time."""
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters |= {"count": phrases.count, "arrows": lambda text: text.replace(" -> ", " → ")}
    environment.tests["fight"] = lambda chapter: isinstance(chapter, Fight)
    environment.globals |= {"report": report, "lanes": lanes, "CONDITIONS": CONDITIONS}
    script = _asset("replay.js")
    return environment.get_template("page.html").generate(
        chapters=track(report.story.chapters, len(report.story.chapters), "Writing"),
        styles=Markup("".join(map(_asset, ("page.css", "replay.css", "charts.css")))),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
