"""What the retelling of one event has to go on."""

from typing import Any, NamedTuple, TypeVar

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.state import Character, Id
from ledger.model.vocabulary import Cause
from ledger.rules import effects, gear
from projections.audience.figures import accounted_for
from projections.audience.knowledge import Knowledge, stranger

Retold = ev.Event | str | None
AnyEvent = TypeVar("AnyEvent", bound=ev.Event)


def only(event: AnyEvent, fields: str, **others: Any) -> AnyEvent:
    """An event made anew from these of its fields."""
    return type(event)(**{name: getattr(event, name) for name in fields.split()}, **others)


class Hearing(NamedTuple):
    """The entry that an event is part of, and what is known just before the event and just after it."""

    entry: Entry
    events: list[ev.Event]
    before: Knowledge
    after: Knowledge

    def name(self, who: Id) -> str:
        return self.now(who).name

    def was(self, who: Id) -> Character:
        return (self.before.people.get(who) or stranger(who)).character

    def now(self, who: Id) -> Character:
        return self.after.people[who].character

    def owns(self, *people: Id | None) -> bool:
        return self.after.owns(*people)

    def shows_sheet(self, who: Id) -> bool:
        """Not before they come into play, since until then it is only setting up."""
        return self.before.owns(who) and self.after.owns(who) and self.after.people[who].met

    def accounts_for(self, *kinds: type[ev.Event]) -> bool:
        """Whether the players' own sheets give the figures of all the entry's events of these kinds."""
        return all(accounted_for(each, self.after) for each in self.events if isinstance(each, kinds))

    def sees_the_dice_of(self, who: Id | None) -> bool:
        """Dice that nobody throws, as in a `hurt`, are named by the entry itself."""
        hurts = (each for each in self.events if isinstance(each, ev.Struck) and each.cause == Cause.EFFECT)
        return (
            self.owns(who)
            and self.accounts_for(ev.Attacked, ev.DeadlyBlowTried, ev.PowerUsed)
            and all(self.knows_the_effect_of(each) for each in hurts if each.who == who)
        )

    def knows_item(self, who: Id, item: str) -> bool:
        return item in gear.weapons(self.was(who))

    def knows_the_effect_of(self, hit: ev.Struck) -> bool:
        effect = effects.labelled(self.was(hit.who), hit.effect)
        return bool(effect and effect.hurts and effect.hurts.damage == hit.dice)
