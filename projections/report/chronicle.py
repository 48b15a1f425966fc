"""The story in chapters (each fight, and what came between them), and the running counts that go with it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from ledger.model import events as ev
from ledger.model.state import Character, Id, State, changed_between
from ledger.model.vocabulary import PURPOSES
from projections.audience.entry_view import AttackMade, HitTaken, Shown
from projections.audience.knowledge import band
from projections.narration import phrases
from projections.narration.entries import Declared
from projections.report import cards
from projections.report.cards import Card
from projections.report.charts import HealingHistory
from projections.report.fight import FightReplay
from projections.stats.fairness import Fairness


class Scores:
    """Counts that use only what the report shows, so they are safe for the players."""

    def __init__(self) -> None:
        self.cast: dict[Id, Character] = {}  # as last seen
        self.withheld: set[Id] = set()  # those whose numbers were at any time not shown
        self.took_part: set[Id] = set()
        self.attacks: dict[Id, list[AttackMade]] = defaultdict(list)
        self.hits: list[HitTaken] = []
        self.highlights = Counter[tuple[Id, str]]()
        self.open_dice = Fairness()  # without the rolls whose number of dice would give away a sheet
        self._last = State()

    def see(self, shown: Shown) -> None:
        entry, events, before, after = shown.frame
        for state in (before, after):
            changed = {
                who: state.characters[who] for who in changed_between(self._last, state) if who in state.characters
            }
            self.cast |= changed
            self.withheld.update(who for who, each in changed.items() if band(each))
            self._last = state
        for attack in shown.attacks:
            self.attacks[attack.who].append(attack)
        self.hits += shown.hits
        self.highlights.update(shown.highlights)
        self.took_part.update(shown.to_act, (attack.who for attack in shown.attacks))
        self.took_part.update(who for who, _ in shown.highlights)
        self.took_part.update(who for hit in shown.hits for who in (hit.by, hit.to) if who)
        for event in events:
            if isinstance(event, ev.Rolled) and PURPOSES[event.purpose].in_the_open:
                self.open_dice.see(entry, event)


class Interlude(NamedTuple):
    session: int | None  # the game session that it opens, if any
    cards: list[Card]

    @property
    def runs(self) -> list[tuple[bool, list[Card]]]:
        """Its entries, with those that only set things up gathered together."""
        return [(sets_up, list(run)) for sets_up, run in groupby(self.cards, lambda card: card.sets_up)]


class Chronicle:
    """It holds only what its audience was shown."""

    def __init__(self, view: Iterable[Shown], declared: Declared, *, players: bool) -> None:
        self.chapters: list[FightReplay | Interlude] = []
        self.cards: dict[int, Card] = {}
        self.sessions: dict[int, str] = {}  # the title of each session that begins in it
        self.dates: list[str] = []  # the first day of play, and the latest
        self._date = ""  # the open session's, if it was given one
        self.end = State()
        self.days, self.scores = HealingHistory(), Scores()
        self._players = players
        for shown in view:
            self._add(shown, cards.card(shown, declared))

    @property
    def fights(self) -> list[FightReplay]:
        return [chapter for chapter in self.chapters if isinstance(chapter, FightReplay)]

    @property
    def fight_titles(self) -> dict[int, str]:
        return {fight.number: fight.title for fight in self.fights}

    def _add(self, shown: Shown, card: Card) -> None:
        entry, events, _, self.end = shown.frame
        self.cards[entry.number] = card
        marks = [each for each in events if isinstance(each, ev.SessionMarked)]
        if marks and marks[-1].begins:
            self._date = marks[-1].date
        day = self._date or phrases.when(entry.at)[:10]
        if marks and not marks[-1].begins:
            self._date = ""
        self.dates = [min([*self.dates, day]), max([*self.dates, day])]
        self.days.see(shown.frame)
        self.scores.see(shown)
        opened = next((each for each in marks if each.begins), None)
        if opened:
            self.sessions[opened.number] = opened.title
        last = self.chapters[-1] if self.chapters else None
        if card.fight:
            if not (isinstance(last, FightReplay) and last.number == card.fight):
                self.chapters.append(last := FightReplay(card.fight, players=self._players))
            last.add(shown, card)
        elif not isinstance(last, Interlude):
            self.chapters.append(Interlude(opened.number if opened else None, [card]))
        elif opened and last.session is None and not self.fights and all(each.sets_up for each in last.cards):
            self.chapters[-1] = Interlude(opened.number, [*last.cards, card])
        elif opened:
            self.chapters.append(Interlude(opened.number, [card]))
        else:
            last.cards.append(card)
