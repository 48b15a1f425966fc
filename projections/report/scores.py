"""What can be counted by anyone who follows the report itself."""

from collections import Counter, defaultdict

from ledger.model import events as ev
from ledger.model.state import Character, Id, State, changed_between
from ledger.model.vocabulary import PURPOSES
from projections.audience.knowledge import band
from projections.audience.shown import AttackMade, HitTaken, Shown
from projections.stats.fairness import Fairness


class Scores:
    def __init__(self) -> None:
        self.cast: dict[Id, Character] = {}  # as last seen
        self.withheld: set[Id] = set()  # those whose numbers were at any time not shown
        self.took_part: set[Id] = set()
        self.attacks: dict[Id, list[AttackMade]] = defaultdict(list)
        self.hits: list[HitTaken] = []
        self.highlights = Counter[tuple[Id, str]]()
        self.open_dice = Fairness()  # leaving out those whose number tells of a sheet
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
