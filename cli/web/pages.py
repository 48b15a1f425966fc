"""What each page holds. A visit with the players' key is given only the players' view."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

from markupsafe import Markup

from cli.backing_up import in_full
from cli.grammar import words
from cli.grammar.lines import as_declared
from cli.web.watch import LiveState
from ledger import numbers
from ledger.campaign import Campaign
from ledger.entries import Entry
from ledger.errors import HeroError, Refused, StorageError
from projections import readmodels, recap, scope, sheet_view
from projections.audience.entry_view import Shown
from projections.live import board_columns, contents
from projections.live.following import LiveView
from projections.narration import phrases
from projections.readmodels.models import Models
from projections.report import cards
from projections.report import page as reports
from projections.sheet_view import prognosis

T = TypeVar("T")
TEMPLATES = reports.environment("cli.web")
TEMPLATES.globals |= {"phrases": phrases, "number": numbers.number}
STYLES = reports.inline(TEMPLATES, *reports.STYLES, "live.css")
SCRIPT = reports.inline(TEMPLATES, *reports.SCRIPTS, "connection.js", "live.js")
_ONE_READER = threading.Lock()
_NOWHERE = "There is no such page."
_UNREADABLE = "The campaign cannot be read just now. This page will carry on when it can."
_PLAIN = re.compile(r"[\w.,:/=+-]+")
_UNQUOTABLE = re.compile(r'[$`\\!%"“”„‟]')
"""Characters that a shell or the prompt treats as special even within double quotes."""


class Address(NamedTuple):
    players: bool
    root: str
    place: str
    until: str = ""
    search: str = ""
    who: str = ""
    console: bool = False  # this audience has one, at its root

    def earlier(self, until: int) -> str:
        """The same list, from an earlier point."""
        asked = {"search": self.search, "who": self.who, "until": until}
        return f"{self.root}{self.place}?{urlencode({name: value for name, value in asked.items() if value})}"


class Page(NamedTuple):
    title: str
    content: Markup
    digest: str
    status: int
    has_ended: bool


class Visit(NamedTuple):
    address: Address
    view: LiveView
    path: Path

    @property
    def until(self) -> int | None:
        return int(self.address.until) if re.fullmatch("[0-9]{1,15}", self.address.until) else None

    @contextmanager
    def campaign(self) -> Iterator[Campaign]:
        with _ONE_READER, Campaign.open(self.path) as campaign:
            yield campaign

    def look_up(self, question: Callable[[Models], T]) -> T:
        with self.campaign() as campaign:
            return readmodels.read(campaign, question)


class Content(NamedTuple):
    template: str
    title: str
    values: dict[str, Any]
    has_ended: bool = False  # so only an undo or a correction can change it


Source = Callable[[Visit], Content]


def _cards(shown: Iterable[Shown]) -> list[cards.Card]:
    return [cards.card(each, as_declared) for each in shown]


def table(visit: Visit) -> Content:
    view = visit.view
    values = {"cards": _cards(reversed(view.latest)), "columns": board_columns.columns(view.sides)}
    return Content("table.html", view.state.title or "The table", values)


def character(visit: Visit, who: str) -> Content:
    character = visit.view.sheets.get(f"#{who}")
    if character is None:
        raise Refused("There is no such character on the roster.")
    theirs = (each for each in reversed(visit.view.latest) if character.id in each.frame.entry.names)
    values = {
        "character": character,
        "sheet": sheet_view.view(character, visit.view.state.rules, players=visit.address.players),
        "healing": prognosis(character, visit.view.state) if sheet_view.is_healing(character) else [],
        "cards": _cards(theirs),
    }
    return Content("character.html", character.name, values)


def chapters(visit: Visit, what: str) -> Content:
    listing = visit.look_up(lambda models: contents.chapters(models, what, visit.until))
    return Content("chapters.html", f"{what.title()}s", {"what": what, "listing": listing})


def fights_known(visit: Visit) -> Content:
    listing = visit.look_up(lambda models: contents.fights_known(models, visit.until))
    return Content("chapters.html", "Fights", {"what": "fight", "listing": listing})


def chapter(visit: Visit, session: int | None = None, fight: int | None = None) -> Content:
    """The report of a fight or a session, without the receipt, which changes with every entry."""
    players = visit.address.players
    with visit.campaign() as campaign:
        stretch = scope.select(campaign, session, fight)
        report = reports.gather(campaign, stretch, session, fight, as_declared, players=players)._replace(receipt="")
    if fight and not report.chronicle.fights:
        raise Refused(_NOWHERE)
    end = report.chronicle.end
    is_open = end.fight_open if fight else end.session_open
    return Content("story.html", report.title, reports.context(report), not is_open)


def recap_of(visit: Visit, number: int | None = None) -> Content:
    if (number or 0) > visit.view.state.sessions:
        raise Refused(_NOWHERE)
    with visit.campaign() as campaign:
        session, passages = recap.recap(campaign, number, players=visit.address.players)
    return Content("recap.html", "Recap", {"passages": passages, "session": session or 0})


def cast(visit: Visit) -> Content:
    listing = visit.look_up(lambda models: contents.departed(models, visit.until))
    return Content("cast.html", "Characters", {"listing": listing})


def log(visit: Visit) -> Content:
    search, who = visit.address.search.strip(), visit.address.who and f"#{visit.address.who}"

    corrected = visit.view.corrected
    wanted = contents.entry_asked_for(search, corrected)

    def find(models: Models) -> tuple[str, contents.Listing[Shown]]:
        if wanted is not None:
            return "The log", contents.back_from(models, visit.until or wanted)
        if search:
            return f"“{search}”", contents.matching(models, visit.until, search, corrected)
        return contents.name_of(models, who) if who else "The log", contents.entries(models, visit.until, who)

    title, listing = visit.look_up(find)
    return Content("log.html", title, {"listing": listing, "cards": _cards(listing.items), "wanted": wanted})


def nowhere(_: Visit) -> Content:
    raise Refused(_NOWHERE)


def make(address: Address, source: Source, scene: LiveState, path: Path) -> Page:
    """The part of a page that changes. An error's own words go only to the GM."""
    players, status = address.players, 200
    view = scene.players if players else scene.gm
    notice = (_UNREADABLE if scene.unreadable else "") if players else scene.notice
    try:
        found = source(Visit(address, view, path))
    except HeroError as error:
        is_fault = scene.unreadable or isinstance(error, StorageError)
        status, notice, plainly = (503, "", _UNREADABLE) if is_fault else (404, notice, _NOWHERE)
        message = plainly if players else in_full(error, path)
        found = Content("nothing.html", "Nothing to show", {"words": message})

    def in_its_fight(card: cards.Card) -> str:
        is_replayed = card.fight and not card.entry.retracted
        return f"{address.root}fight/{card.fight}#entry-{card.number}" if is_replayed else ""

    content = TEMPLATES.get_template("content.html").render(
        found.values,
        template=found.template,
        title=found.title,
        notice=notice,
        view=view,
        players=players,
        address=address,
        in_its_fight=in_its_fight,
        repairs=None if players else _correcting_lines,
        console=address.root if address.console else "",
    )
    digest = sha256(content.encode()).hexdigest()[:16]
    return Page(found.title, Markup(content), digest, status, found.has_ended)


def whole(address: Address, page: Page, styles: reports.Inline = STYLES, script: reports.Inline = SCRIPT) -> str:
    return TEMPLATES.get_template("frame.html").render(address=address, page=page, styles=styles, script=script)


def _correcting_lines(entry: Entry) -> list[str]:
    """The `amend` and `retract` lines for the GM to copy.

    `amend` includes the entry's command only if it can be quoted to mean the same in a shell and at the prompt.
    """
    if entry.kind == "init":
        return []
    if entry.retracted:
        return [f"hero reinstate {entry.number}"]
    amend, given = f"hero amend {entry.number}", words.split_with_comment(as_declared(entry), 1 << 30)[0]
    if entry.kind != "enlist" and not _UNQUOTABLE.search("".join(given)):
        given = [*given, "--force"] if entry.force else given  # a whole command keeps every other mark
        amend = " ".join([amend, *(word if _PLAIN.fullmatch(word) else f'"{word}"' for word in given)])
    return [amend, f"hero retract {entry.number}"]
