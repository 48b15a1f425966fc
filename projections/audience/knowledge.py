"""What the players know at one moment: a plain value, which `ledger.codec` can store."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import attrs
from attrs import Factory

from ledger.model import events as ev
from ledger.model.effects import Effect, EffectKind
from ledger.model.frozen import record
from ledger.model.sheet import PARTY, Armour, Sheet, Weapon
from ledger.model.state import Character, Id, State
from ledger.model.vocabulary import BROKEN, DEAD, DYING, KO, EffectChange, Hindrance
from ledger.names import key
from ledger.numbers import Inches
from ledger.rules import characters, effects, gear, mind, phases
from ledger.rules.current import current

UNKNOWN_SIDE = "others"
BANDS = ("down", "badly hurt", "hurt", "unhurt")
"""All that the players are shown of another side's numbers."""
ON_THEIR_SHEETS = (
    *("weapons", "armour", "skills", "blows", "ocv_levels", "dcv_levels"),
    *("reserves", "drawn", "item_ocv", "item_dc", "reloads"),
    *("unequipped", "fired", "sustained", "body_progress", "lte_progress"),
)
_ZEROES: dict[str, Any] = {field.name: 0 for field in attrs.fields(Sheet) if field.type in (int, Inches)}
_BANDED: dict[str, Any] = _ZEROES | {"STUN": len(BANDS) - 1}


@record
class Person:
    """Someone as the open entries describe them. It is more than the players are shown: `on_the_board` gives that."""

    character: Character
    has_sheet: bool = False  # an open entry gave all of it
    met: bool = False  # they have been in a fight, acted, or been acted on
    shelved: bool = False  # in the bestiary, where they serve only as a model
    most_stun: int = 0  # the greatest yet seen, by which they look hurt or not
    most_body: int = 0
    in_company: bool = False  # they went with the party on its latest journey
    last_seen: Character | None = None  # how they looked, if time has passed since and they have not been met again
    side_assumed: bool = False  # they are in the party only because no side was given
    leaves_at: int = 0  # the entry that will move them out of the party before they have ever acted
    unexplained_dex: int = 0  # how far their place in the open Segment's order is from what their known DEX gives

    @property
    def is_own(self) -> bool:
        """Whether the players hold this sheet."""
        in_doubt = self.shelved or self.side_assumed or self.leaves_at
        return self.has_sheet and not in_doubt and key(self.character.sheet.side) == PARTY

    @property
    def rank(self) -> tuple[object, ...]:
        """Their place in the order of acting."""
        return phases.rank(self.character, self.unexplained_dex)


@record
class Knowledge:
    """Only `table`, `to_act` and `own_sheets` are fit to show."""

    table: State = Factory(State)
    people: dict[Id, Person] = Factory(dict)
    order: tuple[Id, ...] = ()  # those dealt a Phase in the open Segment
    waiting: frozenset[Id] = frozenset()  # those on the board who are known to have some of a Phase left
    done_in_secret: tuple[Id, ...] = ()  # those who can no longer use theirs, which nothing open has yet shown
    leavers: dict[Id, int] = Factory(dict)  # each one's `leaves_at`, looked up beforehand in the whole story
    unmet_copies: dict[Id, str] = Factory(dict)  # those spawned in secret, and what the players call their model

    def owns(self, *people: Id | None) -> bool:
        return all(who in self.people and self.people[who].is_own for who in people if who)

    def sees(self, who: Id) -> bool:
        return who in self.table.characters

    def has_lost_sight_of(self, who: Id) -> bool:
        return who in self.people and self.people[who].last_seen is not None

    @property
    def to_act(self) -> tuple[Id, ...]:
        """Those with some of this Segment's Phase left, or with a breakout roll due, in order."""
        dealt = tuple(filter(self.waiting.__contains__, self.order))
        held = [who for who in self.waiting.difference(dealt) if mind.breakouts_due(self.people[who].character)]
        return tuple(sorted((*dealt, *held), key=lambda who: self.people[who].rank)) if held else dealt


def stranger(who: Id) -> Person:
    """Someone whom no open entry added. They have no name until they are met."""
    return Person(Character(who, Sheet("", UNKNOWN_SIDE, **_ZEROES), 0, 0, 0))


def on_the_board(person: Person) -> Character | None:
    """Built up from what may be shown, so that a field added to `Character` is not given away."""
    known = person.character
    phase = known.phase if known.fighting else None
    seen_by_all: dict[str, Any] = {"conditions": known.conditions, "fighting": known.fighting, "phase": phase}
    seen_by_all |= {"ties": known.ties, "is_object": known.is_object}
    if person.is_own:
        most = current(known)  # a total above its known maximum would tell of a secret one
        stun, end, body = min(known.stun, most.STUN), min(known.end, most.END), min(known.body, most.BODY)
        own: dict[str, Any] = {"lte_lost": known.lte_lost, "effects": known.effects, "traits": known.traits}
        return Character(known.id, known.sheet, stun, end, body, **own, **seen_by_all)
    if person.met:
        sheet, effects = Sheet(known.name, known.sheet.side, **_BANDED), tuple(map(from_outside, known.effects))
        if person.last_seen:
            return attrs.evolve(person.last_seen, sheet=sheet, fighting=known.fighting, phase=phase)
        return Character(known.id, sheet, _place_in_bands(person), 0, 0, effects=effects, **seen_by_all)
    return None


def own_sheets(known: Knowledge) -> dict[Id, Character]:
    """The players' own characters: as on the board, and with the gear and healing that open entries gave them."""
    own = (person.character for person in known.people.values() if person.is_own)
    return {each.id: _with_gear(known.table.characters[each.id], each) for each in own}


def _with_gear(shown: Character, known: Character) -> Character:
    gear = {field: getattr(known, field) for field in ON_THEIR_SHEETS}
    gear |= {field: tuple(as_shown(item, known) for item in gear[field]) for field in ("weapons", "armour")}
    return attrs.evolve(shown, **gear)


def as_shown(item: Any, owner: Character) -> Any:
    """An item without the name of a skill or a power that it needs, until an open entry has named that too."""
    if isinstance(item, Weapon) and item.requires and key(item.requires) not in map(key, characters.rolls(owner)):
        return attrs.evolve(item, requires="a skill")
    if isinstance(item, Armour) and item.power and key(item.power) not in map(key, (item.name, *dict(owner.sustained))):
        return attrs.evolve(item, power="a power")
    return item


def band(shown: Character) -> str:
    """How someone on a board looks, if their numbers are withheld; otherwise empty. Every real sheet has BODY."""
    return "" if shown.sheet.BODY else BANDS[shown.stun]


def _place_in_bands(person: Person) -> int:
    known = person.character
    if known.has(KO, DEAD) or (known.is_object and known.has(BROKEN)):
        return BANDS.index("down")
    if known.has(DYING):
        return BANDS.index("badly hurt")
    gauges = ((known.stun, person.most_stun), (known.body, person.most_body))
    left = min((value / most for value, most in gauges if most), default=1)
    return BANDS.index("unhurt" if left >= 1 else "hurt" if left > 0.5 else "badly hurt")


_SPAN_IS_SEEN = {
    **dict.fromkeys((EffectKind.SPAN, EffectKind.ENTANGLE), True),
    **dict.fromkeys((EffectKind.FLASH, EffectKind.POINTS, EffectKind.MIND), False),
}
_IN_PLAIN_SIGHT = (Hindrance.BLIND, Hindrance.ENTANGLED, Hindrance.DESOLID, Hindrance.INVISIBLE)


def effect_after(event: ev.EffectSet, own: Callable[[Id], Character | None], has: Character) -> Effect | None:
    """What is then known of this effect on `has`. `own` gives one of the players' own, or None."""
    known, new = effects.labelled(has, event.label), event.new
    if new is None:
        return None
    sustainer = own(new.sustained_by or "")
    if sustainer is None or gear.lookup(sustainer.sustained, new.power) is None:
        new = attrs.evolve(new, sustained_by=None, power="")
    if event.why == EffectChange.BEGUN:
        return new
    return new if known and _follows_from(new, known) else known


def _follows_from(new: Effect, known: Effect) -> bool:
    """Whether it is the known one, worn down. If not, a secret entry has put another in its place."""
    worn = attrs.evolve(known, left=new.left, body=min(known.body, new.body), edition=new.edition)
    if known.kind == EffectKind.MIND:
        return new == attrs.evolve(worn, unit=new.unit, steps=max(known.steps, new.steps), due=new.due)
    if known.points and abs(new.points) <= abs(known.points) and dict(new.changes).keys() == dict(known.changes).keys():
        return new == attrs.evolve(worn, points=new.points, changes=new.changes)
    return new == worn and Fraction(new.left) <= Fraction(known.left)


def from_outside(effect: Effect) -> Effect:
    """What is seen of an effect on another side. The time left on a power's would give away their defence."""
    seen = Effect(effect.label, hindrances=tuple(each for each in effect.hindrances if each in _IN_PLAIN_SIGHT))
    return attrs.evolve(seen, unit=effect.unit, left=effect.left) if _SPAN_IS_SEEN[effect.kind] else seen
