"""From one event of an open entry to what the players then know.

An open event can hold what a secret entry put there: an old value, a copied sheet, a whole list of marks. So only what
the entry itself brought about is taken from it. The exceptions are the running totals and the clock, which are true.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import attrs

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.effects import Effect, Tie
from ledger.model.sheet import MENTAL_VALUES, Armour, DeadlyBlow, Reserve, Trait, Weapon
from ledger.model.state import BELONGINGS, DERIVED, MARKABLE, Character, Id, Rules, Terms
from ledger.model.vocabulary import (
    ASLEEP,
    BROKEN,
    KO,
    Cause,
    Due,
    EffectChange,
    HitStep,
    PhaseLeft,
    TieChange,
    TieKind,
    TraitKind,
    Update,
)
from ledger.names import key
from ledger.numbers import decimal, number
from ledger.rules import gear, phases, powers
from ledger.rules.effects import labelled
from projections.audience import knowledge
from projections.audience.draft import Draft, name_for_copy
from projections.audience.knowledge import Knowledge, Person

FOLLOWED = (
    *(ev.RulesChosen, ev.CharacterAdded, ev.CharacterRemoved, ev.SheetChanged, ev.Updated),
    *(ev.WeaponDefined, ev.ArmourDefined, ev.DeadlyBlowDefined, ev.SkillSet),
    *(ev.SessionMarked, ev.FightMarked, ev.SegmentOpened, ev.SegmentClosed, ev.TurnEnded),
    *(ev.Acted, ev.Attacked, ev.Struck, ev.DeadlyBlowTried, ev.Checked, ev.Contested, ev.FumbleResolved),
    *(ev.EndSpent, ev.Recovered, ev.RecoverySpoiled, ev.Healed, ev.Rested, ev.Waited, ev.Travelled),
    *(ev.DaysRepeated, ev.KnockedBack, ev.Shelved, ev.ReserveDefined, ev.TraitSet),
    *(ev.EffectSet, ev.PowerUsed, ev.Fizzled, ev.Affected, ev.EscapeTried, ev.Impressed),
    *(ev.Tied, ev.FollowedUp, ev.Swayed, ev.ArmourTried),
)
"""Any other kind of event teaches the players nothing, whatever it changes."""
Definition = ev.WeaponDefined | ev.ArmourDefined | ev.DeadlyBlowDefined | ev.SkillSet | ev.ReserveDefined | ev.TraitSet
GEAR = {
    ev.WeaponDefined: "weapons",
    ev.ArmourDefined: "armour",
    ev.DeadlyBlowDefined: "blows",
    ev.SkillSet: "skills",
    ev.ReserveDefined: "reserves",
    ev.TraitSet: "traits",
}
Item = Weapon | Armour | DeadlyBlow | Reserve | Trait | tuple[str, int]
_OF_THE_CAMPAIGN = ("title", "hours", "sessions", "session_open", "fights", "fight_open", "turn", "segment")
TAKEN_AS_THEY_ARE = (
    *("stun", "end", "body", "lte_lost", "body_progress", "lte_progress"),
    *("phase", "ocv_levels", "dcv_levels"),
)


def learn(known: Knowledge, event: ev.Event, entry: Entry) -> Knowledge:
    if not isinstance(event, FOLLOWED):
        return known
    draft = Draft(known)
    for who in _on_stage(event):
        draft.meet(who, entry.names[who])
    _follow_the_roster(draft, event, entry)
    _follow_the_fight(draft, event)
    for change in event.changes:
        if change.who == ev.CAMPAIGN:
            _follow_the_campaign(draft, change)
        elif not (change.field == "sustained" and _begins_a_secret_power(entry, draft.character(change.who))):
            _follow_a_character(draft, change, by_an_effect=getattr(event, "what", None) == Update.EFFECT)
    return draft.frozen()


def _begins_a_secret_power(entry: Entry, known: Character) -> bool:
    """A `sustain` that names one of its owner's items, and not just a new word."""
    if entry.kind != "sustain":
        return False
    line = vars(entry.command)
    is_an_item = line["end"] is None or any(isinstance(each, ev.EffectSet) for each in entry.events)
    return is_an_item and key(line["power"]) not in map(key, gear.weapons(known))


def known_item(character: Character, field: str, like: Item) -> Any:
    """What the character is known to have in the place of this item, or None."""
    return next((item for item in getattr(character, field) if _slot(item) == _slot(like)), None)


def is_learned(definition: ev.Event, character: Character) -> bool:
    """A Deadly Blow for a secret weapon would name it, as would a weapon that draws on or leads to a secret one."""
    if isinstance(definition, ev.WeaponDefined) and definition.new:
        return {definition.new.reserve, definition.new.ammo_from, definition.new.then} <= {
            None,
            *gear.belongings(character),
        }
    if isinstance(definition, ev.DeadlyBlowDefined) and definition.new and definition.new.weapon:
        return definition.new.weapon in gear.weapons(character)
    return True


def _slot(item: Item) -> object:
    if isinstance(item, Trait):
        return item.slot
    if isinstance(item, DeadlyBlow):
        return key(item.weapon or "")
    return key(item[0] if isinstance(item, tuple) else item.name)


def _on_stage(event: ev.Event) -> Iterable[Id]:
    """Those whom an event shows to the table, however they came to be on the roster."""
    match event:
        case ev.Attacked() | ev.PowerUsed():
            return (event.who, *event.targets)
        case ev.Struck(cause=Cause.EFFECT):
            return ()
        case ev.EscapeTried():
            return filter(None, (event.who, event.holder, event.helper))
        case ev.Struck() | ev.Healed() | ev.Impressed():
            return filter(None, (event.who, event.by))
        case ev.Acted():
            return filter(None, (event.who, event.target))
        case ev.Checked() | ev.Fizzled() | ev.FumbleResolved() | ev.Updated(what=Update.JOIN):
            return (event.who,)
        case ev.Contested():
            return event.who
    return ()


def _follow_the_roster(draft: Draft, event: ev.Event, entry: Entry) -> None:
    match event:
        case ev.RulesChosen():
            draft.campaign["rules"] = _rules_after(event, draft.known.table.rules)
        case ev.CharacterAdded() | ev.Shelved():
            _add(draft, event, entry)
        case ev.CharacterRemoved() if entry.kind == "shelve":
            draft.describe(event.who, shelved=True, met=False)
        case ev.CharacterRemoved():
            draft.changed[event.who] = None
        case ev.SheetChanged():
            was = draft.person(event.who)
            values = _values_set(event, entry, was.character)
            draft.set(event.who, sheet=attrs.evolve(was.character.sheet, **values))
            if was.has_sheet:
                most_stun, most_body = values.get("STUN", was.most_stun), values.get("BODY", was.most_body)
                draft.describe(event.who, most_stun=most_stun, most_body=most_body)
            if "side" in values:
                draft.describe(event.who, side_assumed=False)
            if was.leaves_at == entry.number:
                draft.describe(event.who, leaves_at=0)
            if draft.own(event.who):
                draft.describe(event.who, last_seen=None)
        case _ if isinstance(event, Definition):
            if not is_learned(event, draft.character(event.who)):
                return
            field, character, item = GEAR[type(event)], draft.character(event.who), event.new or event.old
            assert item is not None
            slots = {_slot(each): each for each in getattr(character, field)} | {_slot(item): event.new}
            draft.set(event.who, **{field: tuple(filter(None, slots.values()))})
        case ev.EffectSet():
            _set_effect(draft, event, entry)
        case ev.Tied():
            _set_tie(draft, event)
        case ev.Struck() if (
            event.steps and event.steps[-1].label == HitStep.OBJECT
        ):  # it may have been put there in secret
            draft.set(event.who, is_object=True, fighting=False)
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


def _values_set(event: ev.SheetChanged, entry: Entry, known: Character) -> dict[str, Any]:
    """`STR+=5` adds to the value that the players knew."""
    typed, values = getattr(entry.command, "values", {}), dict[str, Any]()
    for field, old, new in event.values:
        values[field] = new
        spellings = (field, "ECV") if field in MENTAL_VALUES else (field,)
        if field not in typed and any(f"{each}{sign}" in typed for each in spellings for sign in "+-"):
            moved = Fraction(getattr(known.sheet, field)) + Fraction(new) - Fraction(old)
            values[field] = (
                decimal(max(Fraction(0), moved)) if isinstance(new, str) else max(number(moved), min(1, new))
            )
    return values


def _add(draft: Draft, event: ev.CharacterAdded | ev.Shelved, entry: Entry) -> None:
    """`add` gives a sheet itself. Anyone else is a copy of what is known of their model, who may be a stranger."""
    added, name, side = event.character, event.character.name, getattr(entry.command, "side", None)
    if entry.kind in ("add", "enlist", "object"):
        assumed = isinstance(event, ev.CharacterAdded) and event.side_assumed
        model = Person(
            Character(added.id, added.sheet, 0, 0, 0, is_object=added.is_object), has_sheet=True, side_assumed=assumed
        )
    else:
        model = draft.person(source := _model_of(added, entry))
        if entry.kind == "spawn":
            real = entry.names[source]
            name = name_for_copy(model.character.name or real, int(name[len(real) :]), draft.everyone())
        elif entry.kind == "shelve":
            name = model.character.name
    known = model.character.sheet
    sheet = attrs.evolve(known, name=name, side=side or known.side)
    copied = {field: getattr(model.character, field) for field in BELONGINGS}
    draft.changed[added.id] = Person(
        Character(added.id, sheet, sheet.STUN, sheet.END, sheet.BODY, fighting=added.fighting, **copied),
        model.has_sheet,
        met=added.fighting or (added.is_object and isinstance(event, ev.CharacterAdded)),
        shelved=isinstance(event, ev.Shelved),
        most_stun=sheet.STUN,
        most_body=sheet.BODY,
        side_assumed=model.side_assumed and not side,
        leaves_at=draft.known.leavers.get(added.id, 0),
    )


def _model_of(added: Character, entry: Entry) -> Id:
    """Someone spawned has their model's name and a number. Someone shelved is their own model."""
    if entry.kind == "spawn":
        called = ((who, entry.names[who]) for who in getattr(entry.command, "actors", ()))
        models = (who for who, name in called if added.name.startswith(name) and added.name[len(name) :].isdecimal())
        return max(models, key=lambda who: len(entry.names[who]), default="")
    return getattr(entry.command, "actor", "") if entry.kind == "copy" else added.id


def _set_effect(draft: Draft, event: ev.EffectSet, entry: Entry) -> None:
    """An effect from a secret power is secret too, since it has the power's name."""
    if event.why == EffectChange.BEGUN and entry.kind not in ("effect", "presence"):
        named = (name for who in entry.names for name in gear.weapons(draft.character(who)))
        if not (event.label in named or labelled(draft.character(event.who), event.label) or _absorbs(draft, event)):
            return
    character = draft.character(event.who)
    known = {key(each.label): each for each in character.effects}
    effect = knowledge.effect_after(event, draft.own, character)
    if effect and effect.hurts and event.why == EffectChange.BEGUN and entry.kind != "effect":
        own = (weapon for who in entry.names if (owner := draft.own(who)) for weapon in owner.weapons)
        if not any((weapon.name, weapon.damage) == (effect.hurts.name, effect.hurts.damage) for weapon in own):
            effect = Effect(effect.label)  # its dice and doses are those of a sheet that the players do not hold
    now = known | {key(event.label): effect}
    draft.set(event.who, effects=tuple(filter(None, now.values())))


def _absorbs(draft: Draft, event: ev.EffectSet) -> bool:
    """Whether it is the plain Absorption of one of the party, into what they are known to absorb into."""
    owner, new = draft.own(event.who), event.new
    if not (owner and new and new.points and new.label == powers.ABSORPTION):
        return False
    return any((each.kind, each.text) == (TraitKind.ABSORBS, powers.key_of(new)) for each in owner.traits)


def _set_tie(draft: Draft, event: ev.Tied) -> None:
    """One that was begun in secret stays unknown. Its weapon is never kept."""
    tie, known = event.tie, draft.character(event.who).ties
    others = tuple(
        each for each in known if each.kind != tie.kind or (tie.kind == TieKind.HOLDS and each.other != tie.other)
    )
    is_known = event.why == TieChange.BEGUN or any((each.kind, each.other) == (tie.kind, tie.other) for each in known)
    draft.set(
        event.who, ties=(*others, Tie(tie.kind, tie.other, ready=tie.ready)) if event.new and is_known else others
    )


def _mark(draft: Draft, who: Id, mark: str) -> None:
    character = draft.character(who)
    if character.alive and not character.has(mark):
        draft.set(who, conditions=(*character.conditions, mark))


def _follow_the_fight(draft: Draft, event: ev.Event) -> None:
    """If a fight was begun, joined or ended in secret, the players work that out from the next open entry."""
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
            due = [who for who, what in event.due if what == Due.HAYMAKER]
            draft.order, draft.done_in_secret = tuple(dict.fromkeys((*(who for who, _ in event.order), *due))), ()
            draft.forget_windups(but=due)
            for who, dex in event.order:
                if (unexplained := dex - phases.acting_dex(draft.character(who))) != draft.person(who).unexplained_dex:
                    draft.describe(who, unexplained_dex=unexplained)
            for who in filter(draft.known.owns, dict(event.order)):
                draft.bring_into_the_fight(who)
        case ev.SegmentClosed():
            for who in filter(draft.known.sees, draft.order):
                if who not in event.unused and draft.character(who).phase == PhaseLeft.DEALT:  # they used it in secret
                    draft.set(who, phase=None)
        case ev.Acted() | ev.Attacked() if table.fight_open:
            for who in _on_stage(event) if isinstance(event, ev.Attacked) else (event.who,):
                draft.bring_into_the_fight(who)
            for who in filter(draft.known.sees, draft.done_in_secret):  # play has plainly gone on without them
                draft.set(who, phase=None)
            draft.done_in_secret = ()


def note_in_secret(known: Knowledge, entry: Entry) -> Knowledge:
    """All that is taken from a secret entry: whose Phase it ended, and what to call those whom it spawned.

    Neither shows until someone openly acts.
    """
    done = dict.fromkeys(known.done_in_secret)
    copies = {who: model for who, model in known.unmet_copies.items() if not known.sees(who)}
    for event in entry.events:
        if isinstance(event, ev.CharacterAdded) and entry.kind == "spawn":
            source = _model_of(event.character, entry)
            model = known.people.get(source)
            copies[event.character.id] = (model and model.character.name) or entry.names[source]
        if isinstance(event, ev.CharacterRemoved):
            done[event.who] = None
            copies.pop(event.who, None)
        for who, field, _, new in event.changes:
            is_out = field == "conditions" and isinstance(new, tuple) and (KO in new or ASLEEP in new)
            if is_out or (field == "phase" and (new is None or new in phases.HELD)):
                done[who] = None
    return attrs.evolve(known, done_in_secret=tuple(who for who in done if who in known.order), unmet_copies=copies)


def _follow_the_campaign(draft: Draft, change: ev.Change) -> None:
    if change.field in _OF_THE_CAMPAIGN:
        draft.campaign[change.field] = change.new
    elif change.field == "terrains":
        draft.campaign["terrains"] = tuple(dict(_still_known(change, draft.known.table.terrains)).items())


def _follow_a_character(draft: Draft, change: ev.Change, *, by_an_effect: bool) -> None:
    who, field, old, new = change
    person = draft.person(who)
    character = person.character
    is_moved = any(field.upper() in dict(effect.changes) for effect in character.effects)  # by an Aid, for a while
    if field in ("stun", "body") and isinstance(old, int) and isinstance(new, int) and not (is_moved or by_an_effect):
        draft.describe(who, **{f"most_{field}": max(getattr(person, f"most_{field}"), old, new)})
    if field in TAKEN_AS_THEY_ARE:
        draft.set(who, **{field: new})
    elif field == "conditions" and isinstance(old, tuple) and isinstance(new, tuple):
        in_sight = (
            *DERIVED,
            *[BROKEN] * character.is_object,
            *character.conditions,
            *(mark for mark in MARKABLE if mark not in old),
        )
        draft.set(who, conditions=tuple(each for each in new if each in in_sight))
    elif field == "sustained":
        draft.set(who, sustained=_still_known(change, character.sustained))
    elif field in ("fired", "reloads") and isinstance(new, tuple):
        draft.set(who, **{field: tuple(count for count in new if count[0] in gear.items(character))})
    elif field in ("item_ocv", "item_dc"):
        levels = _still_known(change, getattr(character, field))
        draft.set(who, **{field: tuple(each for each in levels if each[0] in gear.weapons(character))})
    elif field == "drawn":
        draft.set(who, drawn=_drawn(new, character))
    elif field == "unequipped":
        items = _still_known(change, character.unequipped)
        draft.set(who, unequipped=tuple(item for item in items if item in gear.items(character)))
    elif field == "suppress_with":
        draft.set(who, suppress_with=new if new in gear.weapons(character) else None)
    elif field == "fighting" and not new:
        draft.set(who, fighting=False)
    elif field == "fighting" and character.name:  # `fight start` takes in strangers too, who stay out of sight
        draft.bring_into_the_fight(who)


def _drawn(counts: Any, known: Character) -> Terms:
    """No more than a known reserve holds."""
    return tuple((each.name, min(each.end, end)) for each in known.reserves if (end := gear.lookup(counts, each.name)))


def _still_known(change: Any, known: tuple[Any, ...]) -> tuple[Any, ...]:
    """Of a list's new items, those that were known before and those that this change adds."""
    return tuple(item for item in change.new if item in known or item not in change.old)
