"""The context needed to describe one event to the players, and whether its numbers match the sheet as they know it.

If they do not, a secret entry changed the sheet, and the numbers would give the change away.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.state import Character, Id, Rules, Term
from ledger.model.vocabulary import OPEN, PATIENT, SHEET, Cause, HitStep
from ledger.names import key
from ledger.rules import characters, defence, effects, gear, healing, hitting, travel
from ledger.rules.current import current
from projections.audience.knowledge import Knowledge, stranger

_PLAIN_STEPS = (
    HitStep.DOUBLED,
    HitStep.DEFENCE,
    HitStep.LOCATION,
    HitStep.PENETRATING,
    HitStep.RAISED_TO_BODY,
    HitStep.EXPLOSION,
    HitStep.ROLLED_WITH,
)
"""Any other step of a hit comes from something that the players may not know the target has."""


def matches_known_sheet(event: ev.Event, known: Knowledge, entry: Entry) -> bool:
    """False too if the sheet is another side's."""
    if isinstance(event, ev.Travelled):
        paces = (_own(known, who) and travel.bomr(current(known.people[who].character)) for who, *_ in event.marchers)
        same_ground = travel.terrains(known.table).get(event.terrain) == event.km_per_mu
        return same_ground and list(paces) == [bomr for _, bomr, *_ in event.marchers]
    character = _own(known, getattr(event, "who", ""))
    if character is None:
        return False
    match event:
        case ev.Attacked():
            return _attack(event, character, entry, known.table.rules)
        case ev.Struck():
            return _defences(event, character)
        case ev.Checked():
            return _check(event, character)
        case ev.Recovered():
            return event.rec == current(character).REC
        case ev.PowerUsed():
            return event.power in gear.weapons(character)
        case ev.FollowedUp():
            return event.weapon in gear.weapons(character)
        case ev.DeadlyBlowTried():
            return any((blow.form, blow.damage) == (event.form, event.dice) for blow in character.blows)
    return False


def _own(known: Knowledge, who: str) -> Character | None:
    return known.people[who].character if who and known.owns(who) else None


def _hidden_terms(working: Iterable[Term]) -> set[Term]:
    """Those that the players may see only if they could work them out themselves. Any new kind is among them."""
    return {term for term in working if term[1] and term[2] != OPEN}


def _attack(event: ev.Attacked, character: Character, entry: Entry, rules: Rules) -> bool:
    weapon = gear.weapons(character).get(event.weapon)
    if weapon is None:
        return False
    expected = gear.ocv_terms(character, weapon, rules)
    if not weapon.mental:
        strength = getattr(entry.command, "strength", None) if weapon.str_min else None  # decoding is not free
        weakness = gear.weakness_term(weapon, current(character).STR if strength is None else strength)
        seen = [term for term in event.ocv_working if term[2] == OPEN]
        for_range = sum(amount for name, amount, _ in seen if name == "range")
        expected = (*expected, weakness, gear.range_term(weapon, for_range), *seen)
        expected = hitting.with_hindrances(
            character, expected, afar=weapon.ranged or event.thrown, targets=event.targets
        )
    return _hidden_terms(event.ocv_working) == _hidden_terms(expected)


def _defences(event: ev.Struck, character: Character) -> bool:
    sheet = current(character)
    luck = (defence.LUCK_PER_LEVEL * levels for levels in (sheet.luck, min(sheet.luck, defence.LUCK_LEVELS_ALLOWED)))
    sizes = {
        sheet.PD,
        sheet.ED,
        sheet.MD,
        *luck,
        *(size for piece in character.armour for size in (piece.pd, piece.ed)),
    }
    return all(size in sizes for _, size in event.layers) and all(step.label in _PLAIN_STEPS for step in event.steps)


def _check(event: ev.Checked, character: Character) -> bool:
    rolls = {"paramedics": healing.UNSKILLED_PARAMEDICS}
    rolls |= {key(name): roll for name, roll in characters.rolls(character).items()}
    on_the_sheet = [(event.skill, rolls[key(event.skill)], SHEET)] if key(event.skill) in rolls else []
    for weapon in character.weapons:
        on_the_sheet += [("Activation", weapon.activation or 0, SHEET), (weapon.name, weapon.requires_mod, SHEET)]
    own = (term for term in event.working if term[2] != PATIENT)  # whoever calls this sees to the patient
    return _hidden_terms(own) <= set(on_the_sheet) and event.working[0] in on_the_sheet


def knows_skill(character: Character, skill: str) -> bool:
    return skill in (*characters.PRIMARY, "Paramedics") or gear.skill_roll(character, skill) is not None


Retold = ev.Event | str | None
AnyEvent = TypeVar("AnyEvent", bound=ev.Event)


def only(event: AnyEvent, fields: str, **others: Any) -> AnyEvent:
    """A new event, with only these of its fields."""
    return type(event)(**{name: getattr(event, name) for name in fields.split()}, **others)


class TellingContext(NamedTuple):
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
        """Whether changes to this sheet are told. They are not until its owner is in play."""
        return self.before.owns(who) and self.after.owns(who) and self.after.people[who].met

    def accounts_for(self, *kinds: type[ev.Event]) -> bool:
        """Whether the players' own sheets give the figures of all the entry's events of these kinds."""
        return all(matches_known_sheet(each, self.after, self.entry) for each in self.events if isinstance(each, kinds))

    def sees_the_dice_of(self, who: Id | None) -> bool:
        """Dice that nobody throws, as in a `hurt`, are named by the entry itself."""
        hurts = (each for each in self.events if isinstance(each, ev.Struck) and each.cause == Cause.EFFECT)
        return (
            self.owns(who)
            and self.accounts_for(ev.Attacked, ev.DeadlyBlowTried, ev.PowerUsed, ev.FollowedUp)
            and all(self.knows_the_effect_of(each) for each in hurts if each.who == who)
        )

    def knows_item(self, who: Id, item: str) -> bool:
        return item in gear.weapons(self.was(who))

    def knows_the_effect_of(self, hit: ev.Struck) -> bool:
        effect = effects.labelled(self.was(hit.who), hit.effect)
        return bool(effect and effect.hurts and effect.hurts.damage == hit.dice)
