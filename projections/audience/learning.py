"""From one event of an open entry to what the players then know.

An open event can hold what a secret entry put there: an old value, a copied sheet, a whole list of marks. So only what
the entry itself brought about is taken from it. The exceptions are the running totals and the clock, which are true.
"""

from collections.abc import Iterable
from typing import Any

import attrs

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.sheet import Armour, DeadlyBlow, Weapon
from ledger.model.state import DERIVED, MARKABLE, Character, Id, Rules
from ledger.model.vocabulary import PhaseLeft, Update
from ledger.names import key
from ledger.rules import gear
from projections.audience.knowledge import Knowledge, Person, on_the_board, stranger

FOLLOWED = (
    *(ev.RulesChosen, ev.CharacterAdded, ev.CharacterRemoved, ev.SheetChanged, ev.Updated),
    *(ev.WeaponDefined, ev.ArmourDefined, ev.DeadlyBlowDefined, ev.SkillSet),
    *(ev.SessionMarked, ev.FightMarked, ev.SegmentOpened, ev.SegmentClosed, ev.TurnEnded),
    *(ev.Acted, ev.Attacked, ev.Struck, ev.DeadlyBlowTried, ev.Checked, ev.Contested, ev.FumbleResolved),
    *(ev.EndSpent, ev.Recovered, ev.RecoverySpoiled, ev.Healed, ev.Rested, ev.Waited, ev.Travelled),
)
"""Any other kind of event teaches the players nothing, whatever it changes."""
GEAR = {ev.WeaponDefined: "weapons", ev.ArmourDefined: "armour", ev.DeadlyBlowDefined: "blows", ev.SkillSet: "skills"}
Item = Weapon | Armour | DeadlyBlow | tuple[str, int]
_OF_THE_CAMPAIGN = ("title", "hours", "sessions", "session_open", "fights", "fight_open", "turn", "segment")
_OF_A_CHARACTER = (
    *("stun", "end", "body", "lte_lost", "body_progress", "lte_progress"),
    *("phase", "ocv_levels", "dcv_levels"),
)


def learn(known: Knowledge, event: ev.Event, entry: Entry) -> Knowledge:
    if not isinstance(event, FOLLOWED):
        return known
    draft = _Draft(known)
    for who in _on_stage(event):
        draft.meet(who, entry.names[who])
    _follow_the_roster(draft, event, entry)
    _follow_the_fight(draft, event)
    for change in event.changes:
        if change.who == ev.CAMPAIGN:
            _follow_the_campaign(draft, change)
        else:
            _follow_a_character(draft, change)
    return draft.frozen()


def known_item(character: Character, field: str, like: Item) -> Any:
    """What the character is known to have in the place of this weapon, armour, Deadly Blow or skill, or None."""
    return next((item for item in getattr(character, field) if _slot(item) == _slot(like)), None)


def is_learned(definition: ev.Event, character: Character) -> bool:
    """A Deadly Blow for a secret weapon would name it."""
    if isinstance(definition, ev.DeadlyBlowDefined) and definition.new and definition.new.weapon:
        return definition.new.weapon in gear.weapons(character)
    return True


def _slot(item: Item) -> str:
    if isinstance(item, DeadlyBlow):
        return key(item.weapon or "")
    return key(item[0] if isinstance(item, tuple) else item.name)


class _Draft:
    def __init__(self, known: Knowledge) -> None:
        self.known, self.order = known, known.order
        self.campaign: dict[str, Any] = {}
        self.changed: dict[Id, Person | None] = {}  # None for someone removed

    def person(self, who: Id) -> Person:
        return self.changed.get(who) or self.known.people.get(who) or stranger(who)

    def character(self, who: Id) -> Character:
        return self.person(who).character

    def describe(self, who: Id, **fields: Any) -> None:
        self.changed[who] = attrs.evolve(self.person(who), **fields)

    def set(self, who: Id, **fields: Any) -> None:
        self.describe(who, character=attrs.evolve(self.character(who), **fields))

    def meet(self, who: Id, name: str) -> None:
        if not self.character(who).name:
            self.set(who, sheet=attrs.evolve(self.character(who).sheet, name=name))
        if not self.person(who).met:
            self.describe(who, met=True)

    def bring_into_the_fight(self, who: Id) -> None:
        if not self.character(who).fighting:
            self.set(who, fighting=True)
            self.describe(who, met=True)

    def end_the_fight(self) -> None:
        self.campaign |= {"fight_open": False, "turn": None, "segment": None}
        self.order = ()
        for who, person in self.known.people.items():
            if person.character.fighting:
                self.set(who, fighting=False, phase=None)

    def frozen(self) -> Knowledge:
        people, board = dict(self.known.people), dict(self.known.table.characters)
        for who, person in self.changed.items():
            if person:
                people[who] = person
            else:
                people.pop(who, None)
            if shown := person and on_the_board(person):
                board[who] = shown
            else:
                board.pop(who, None)
        return Knowledge(attrs.evolve(self.known.table, characters=board, **self.campaign), people, self.order)


def _on_stage(event: ev.Event) -> Iterable[Id]:
    """Those whom an event shows to the table, however they came to be on the roster."""
    match event:
        case ev.Attacked():
            return (event.who, *event.targets)
        case ev.Struck() | ev.Healed():
            return filter(None, (event.who, event.by))
        case ev.Acted():
            return filter(None, (event.who, event.target))
        case ev.Checked() | ev.FumbleResolved() | ev.Updated(what=Update.JOIN):
            return (event.who,)
        case ev.Contested():
            return event.who
    return ()


def _follow_the_roster(draft: _Draft, event: ev.Event, entry: Entry) -> None:
    match event:
        case ev.RulesChosen():
            draft.campaign["rules"] = _rules_after(event, draft.known.table.rules)
        case ev.CharacterAdded():
            _add(draft, event.character, entry)
        case ev.CharacterRemoved():
            draft.changed[event.who] = None
        case ev.SheetChanged():
            values: dict[str, Any] = {field: new for field, _, new in event.values}
            was = draft.person(event.who)
            draft.set(event.who, sheet=attrs.evolve(was.character.sheet, **values))
            if was.has_sheet:
                most_stun, most_body = values.get("STUN", was.most_stun), values.get("BODY", was.most_body)
                draft.describe(event.who, most_stun=most_stun, most_body=most_body)
        case ev.WeaponDefined() | ev.ArmourDefined() | ev.DeadlyBlowDefined() | ev.SkillSet():
            if not is_learned(event, draft.character(event.who)):
                return
            field, character, item = GEAR[type(event)], draft.character(event.who), event.new or event.old
            replaced = item and known_item(character, field, item)
            kept = [each for each in getattr(character, field) if each != replaced]
            draft.set(event.who, **{field: (*kept, event.new) if event.new else tuple(kept)})
        case ev.Updated(what=Update.MARK):
            _mark(draft, event.who, event.detail)
        case ev.Updated(what=Update.INFLICTED):
            weapons = (weapon for who in entry.names for weapon in draft.character(who).weapons)
            if any(weapon.inflicts == event.detail for weapon in weapons):
                _mark(draft, event.who, event.detail)


def _rules_after(event: ev.RulesChosen, known: Rules) -> Rules:
    if event.preset or event.old is None:
        return event.new
    old, new = attrs.asdict(event.old), attrs.asdict(event.new)
    return attrs.evolve(known, **{switch: value for switch, value in new.items() if value != old[switch]})


def _add(draft: _Draft, added: Character, entry: Entry) -> None:
    """`add` gives a sheet itself. A copy is of what is known of its model, and anyone else is a stranger."""
    if entry.kind in ("add", "enlist"):
        model, has_sheet = Character(added.id, added.sheet, 0, 0, 0), True
    elif entry.kind == "copy":
        original = draft.person(getattr(entry.command, "actor", ""))
        model, has_sheet = original.character, original.has_sheet
    else:
        return
    sheet = attrs.evolve(model.sheet, name=added.name)
    copied = {field: getattr(model, field) for field in (*GEAR.values(), "unequipped", "ocv_levels", "dcv_levels")}
    character = Character(added.id, sheet, sheet.STUN, sheet.END, sheet.BODY, fighting=added.fighting, **copied)
    draft.changed[added.id] = Person(character, has_sheet, added.fighting, sheet.STUN, sheet.BODY)


def _mark(draft: _Draft, who: Id, mark: str) -> None:
    character = draft.character(who)
    if character.alive and not character.has(mark):
        draft.set(who, conditions=(*character.conditions, mark))


def _follow_the_fight(draft: _Draft, event: ev.Event) -> None:
    """A fight may have been begun, joined or ended in secret. Open play then shows as much."""
    table = draft.known.table
    match event:
        case ev.FightMarked() | ev.Rested() | ev.Waited() | ev.Travelled() if table.fight_open:
            draft.end_the_fight()
        case ev.SegmentOpened():
            is_first = any(change.field == "turn" and change.old is None for change in event.changes)
            if not table.fight_open or (is_first and table.turn):
                draft.end_the_fight()
                draft.campaign |= {"fight_open": True, "fights": table.fights + 1}
            draft.campaign |= {"turn": event.turn, "segment": event.segment}
            draft.order = tuple(who for who, _ in event.order)
            for who in filter(draft.known.owns, draft.order):
                draft.bring_into_the_fight(who)
        case ev.SegmentClosed():
            for who in filter(draft.known.sees, draft.order):
                if who not in event.unused and draft.character(who).phase == PhaseLeft.DEALT:  # they used it in secret
                    draft.set(who, phase=None)
        case ev.Acted() | ev.Attacked() if table.fight_open:
            for who in _on_stage(event) if isinstance(event, ev.Attacked) else (event.who,):
                draft.bring_into_the_fight(who)


def _follow_the_campaign(draft: _Draft, change: ev.Change) -> None:
    if change.field in _OF_THE_CAMPAIGN:
        draft.campaign[change.field] = change.new
    elif change.field == "terrains":
        draft.campaign["terrains"] = tuple(dict(_still_known(change, draft.known.table.terrains)).items())


def _follow_a_character(draft: _Draft, change: ev.Change) -> None:
    who, field, old, new = change
    person = draft.person(who)
    character = person.character
    if field in ("stun", "body") and isinstance(old, int) and isinstance(new, int):
        draft.describe(who, **{f"most_{field}": max(getattr(person, f"most_{field}"), old, new)})
    if field in _OF_A_CHARACTER:
        draft.set(who, **{field: new})
    elif field == "conditions" and isinstance(old, tuple) and isinstance(new, tuple):
        in_sight = (*DERIVED, *character.conditions, *(mark for mark in MARKABLE if mark not in old))
        draft.set(who, conditions=tuple(each for each in new if each in in_sight))
    elif field == "sustained":
        draft.set(who, sustained=_still_known(change, character.sustained))
    elif field == "fired" and isinstance(new, tuple):
        draft.set(who, fired=tuple(count for count in new if count[0] in gear.items(character)))
    elif field == "unequipped":
        items = _still_known(change, character.unequipped)
        draft.set(who, unequipped=tuple(item for item in items if item in gear.items(character)))
    elif field == "suppress_with":
        draft.set(who, suppress_with=new if new in gear.weapons(character) else None)
    elif field == "fighting" and not new:
        draft.set(who, fighting=False)
    elif field == "fighting" and character.name:  # `fight start` takes in strangers too, who stay out of sight
        draft.bring_into_the_fight(who)


def _still_known(change: Any, known: tuple[Any, ...]) -> tuple[Any, ...]:
    """Of a list's new items, those that were known before and those that this change adds."""
    return tuple(item for item in change.new if item in known or item not in change.old)
