"""What is at each address. The players have their own list of places, and are never handed the GM's table."""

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
from cli.grammar.lines import as_declared
from cli.web.repairs import repairs
from cli.web.watch import Scene
from ledger import numbers
from ledger.campaign import Campaign
from ledger.errors import HeroError, Refused, StorageError
from ledger.rules import characters, gear
from ledger.rules.current import current
from projections import readmodels, recap, scope
from projections.audience.shown import Shown
from projections.live import contents
from projections.live.table import Table
from projections.narration import magic, phrases
from projections.readmodels.models import Models
from projections.report import cards, templating
from projections.report import page as reports

T = TypeVar("T")
_TEMPLATES = templating.environment("cli.web")
_TEMPLATES.globals |= {
    "phrases": phrases,
    "magic": magic,
    "gear": gear,
    "number": numbers.number,
    "current": current,
    "PRIMARY": characters.PRIMARY,
}
STYLES = templating.inline(_TEMPLATES, *templating.STYLES, "live.css")
SCRIPT = templating.inline(_TEMPLATES, *templating.SCRIPTS, "live.js")
_ONE_READER = threading.Lock()
_NOWHERE = "There is no such page."
_UNREADABLE = "The campaign cannot be read just now. This page will carry on when it can."


class Address(NamedTuple):
    players: bool
    root: str
    place: str
    until: str = ""
    search: str = ""
    who: str = ""

    def leaf(self, until: int) -> str:
        """The same list, from an earlier point."""
        asked = {"search": self.search, "who": self.who, "until": until}
        return f"{self.root}{self.place}?{urlencode({name: value for name, value in asked.items() if value})}"


class Page(NamedTuple):
    title: str
    content: Markup
    digest: str
    status: int
    has_ended: bool


class _Visit(NamedTuple):
    address: Address
    table: Table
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


class _Filling(NamedTuple):
    template: str
    title: str
    values: dict[str, Any]
    has_ended: bool = False  # so only an undo or a correction can change it


def _cards(shown: Iterable[Shown]) -> list[cards.Card]:
    return [cards.card(each, as_declared) for each in shown]


def _table(visit: _Visit) -> _Filling:
    table = visit.table
    return _Filling("table.html", table.state.title or "The table", {"cards": _cards(reversed(table.latest))})


def _character(visit: _Visit, number: str) -> _Filling:
    character = visit.table.sheets.get(f"#{number}")
    if character is None:
        raise Refused("There is no such character on the roster.")
    theirs = (each for each in reversed(visit.table.latest) if character.id in each.frame.entry.names)
    return _Filling("character.html", character.name, {"character": character, "cards": _cards(theirs)})


def _chapters(visit: _Visit, what: str) -> _Filling:
    leaf = visit.look_up(lambda models: contents.chapters(models, what, visit.until))
    return _Filling("chapters.html", f"{what.title()}s", {"what": what, "leaf": leaf})


def _fights_known(visit: _Visit) -> _Filling:
    leaf = visit.look_up(lambda models: contents.fights_known(models, visit.until))
    return _Filling("chapters.html", "Fights", {"what": "fight", "leaf": leaf})


def _chapter(visit: _Visit, what: str, number: str) -> _Filling:
    """The report of a fight or a session, without the receipt, which changes with every entry."""
    players = visit.table.players
    session, fight = (int(number), None) if what == "session" else (None, int(number))
    with visit.campaign() as campaign:
        stretch = scope.select(campaign, session, fight)
        report = reports.gather(campaign, stretch, session, fight, as_declared, players=players)._replace(receipt="")
    if fight and not report.chronicle.fights:
        raise Refused(_NOWHERE)
    end = report.chronicle.end
    is_open = end.fight_open if fight else end.session_open
    return _Filling("story.html", report.title, reports.context(report), not is_open)


def _recap(visit: _Visit, number: str | None) -> _Filling:
    if int(number or 0) > visit.table.state.sessions:
        raise Refused(_NOWHERE)
    with visit.campaign() as campaign:
        session, passages = recap.recap(campaign, int(number) if number else None, players=visit.table.players)
    return _Filling("recap.html", "Recap", {"passages": passages, "session": session or 0})


def _cast(visit: _Visit) -> _Filling:
    leaf = visit.look_up(lambda models: contents.departed(models, visit.until))
    return _Filling("cast.html", "Characters", {"leaf": leaf})


def _log(visit: _Visit) -> _Filling:
    words, who = visit.address.search.strip(), visit.address.who and f"#{visit.address.who}"

    def listing(models: Models) -> tuple[str, contents.Leaf[Shown]]:
        title = f"“{words}”" if words else contents.name_of(models, who) if who else "The log"
        return title, contents.entries(models, visit.until, words, who)

    title, leaf = visit.look_up(listing)
    return _Filling("log.html", title, {"leaf": leaf, "cards": _cards(leaf.items)})


_NUMBER = "([0-9]{1,9})"
_Places = dict[str, Callable[..., _Filling]]
_FOR_BOTH: _Places = {
    "": _table,
    r"character/([0-9]+\.[0-9]+)": _character,
    f"(fight)/{_NUMBER}": _chapter,
    f"recap(?:/{_NUMBER})?": _recap,
}
_FOR_THE_PLAYERS: _Places = _FOR_BOTH | {"fights": _fights_known}
_FOR_THE_GM: _Places = _FOR_BOTH | {
    "(fight|session)s": _chapters,
    f"(session)/{_NUMBER}": _chapter,
    "characters": _cast,
    "log": _log,
}


def _fill(visit: _Visit) -> _Filling:
    for pattern, fill in (_FOR_THE_PLAYERS if visit.table.players else _FOR_THE_GM).items():
        if found := re.fullmatch(pattern, visit.address.place):
            return fill(visit, *found.groups())
    raise Refused(_NOWHERE)


def make(address: Address, scene: Scene, path: Path) -> Page:
    """The part of a page that changes. An error's own words go only to the GM."""
    players, status = address.players, 200
    table = scene.players if players else scene.gm
    notice = (_UNREADABLE if scene.unreadable else "") if players else scene.notice
    try:
        filling = _fill(_Visit(address, table, path))
    except HeroError as error:
        is_fault = scene.unreadable or isinstance(error, StorageError)
        status, notice, plainly = (503, "", _UNREADABLE) if is_fault else (404, notice, _NOWHERE)
        words = plainly if players else in_full(error, path)
        filling = _Filling("nothing.html", "Nothing to show", {"words": words})

    def in_its_fight(card: cards.Card) -> str:
        return f"{address.root}fight/{card.fight}#entry-{card.number}" if card.fight else ""

    content = _TEMPLATES.get_template("content.html").render(
        filling.values,
        template=filling.template,
        title=filling.title,
        notice=notice,
        table=table,
        players=players,
        address=address,
        in_its_fight=in_its_fight,
        repairs=None if players else repairs,
    )
    digest = sha256(content.encode()).hexdigest()[:16]
    return Page(filling.title, Markup(content), digest, status, filling.has_ended)


def whole(address: Address, page: Page) -> str:
    return _TEMPLATES.get_template("frame.html").render(address=address, page=page, styles=STYLES, script=SCRIPT)
