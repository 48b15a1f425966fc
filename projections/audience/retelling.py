"""An event as it is told to the players. Whatever is not named here or in `actions` is left out.

An event that may be told is rebuilt from its listed fields, so that a field added to it is not given away. Where
it would give away a figure, a sentence in plainer words stands for it.
"""

from ledger.model import events as ev
from ledger.model.state import Character
from ledger.model.vocabulary import ASLEEP, Due, TraitKind, Update
from ledger.names import listing
from ledger.numbers import decimal
from ledger.rules import gear, mind, ties, travel
from projections.audience import actions
from projections.audience.context import Retold, TellingContext, matches_known_sheet, only
from projections.audience.knowledge import as_shown
from projections.audience.learning import GEAR, Definition, is_learned, known_item
from projections.narration import phrases


def retold(event: ev.Event, context: TellingContext) -> Retold:
    if isinstance(event, ev.Updated | ev.EffectSet | ev.Struck) and context.after.has_lost_sight_of(event.who):
        return None
    subjects = (_of_the_campaign, _of_the_roster, actions.retold)
    return next(filter(None, (subject(event, context) for subject in subjects)), None)


# The campaign


def _of_the_campaign(event: ev.Event, context: TellingContext) -> Retold:
    match event:
        case ev.RulesChosen():
            return ev.RulesChosen(context.after.table.rules, event.old and context.before.table.rules, event.preset)
        case ev.SessionMarked():
            return only(event, "number begins title date")
        case ev.FightMarked():
            sides = {each.sheet.side for each in context.after.table.characters.values()}
            return only(event, "number begins title", won=event.won if event.won in sides else None)
        case ev.SegmentOpened():
            return _segment(event, context)
        case ev.TurnEnded():
            return only(event, "turn")
        case ev.Noted():
            return only(event, "text")
        case ev.Rested() | ev.Waited():
            return only(event, "hours period")
        case ev.Travelled():
            return _leg(event, context)
        case ev.TimeStopped() if fallen := tuple(filter(context.owns, event.fallen)):
            return only(event, "hours", fallen=fallen)
        case ev.DaysRepeated():
            return only(event, "days km")
    return None


def _segment(event: ev.SegmentOpened, context: TellingContext) -> str:
    board = context.after.table.characters
    parts = [phrases.segment(event.turn, event.segment, by_die=bool(event.die)) + "."]
    dealt = [who for who, _ in event.order if who not in event.out]
    for heading, people in (("In order", dealt), ("Holding", event.holding)):
        if seen := [board[who].name for who in people if who in board and board[who].fighting]:
            parts.append(f"{heading}: {phrases.group(seen)}.")
    if due := [
        (board[who].name, what) for who, what in event.due if who in board and _is_known(what, context.now(who))
    ]:
        parts.append(f"Due: {phrases.due(due)}.")
    return " ".join(parts)


def _is_known(due: str, known: Character) -> bool:
    return bool(mind.breakouts_due(known) if due == Due.BREAKOUT else ties.windup(known))


def _leg(event: ev.Travelled, context: TellingContext) -> Retold:
    if matches_known_sheet(event, context.after, context.entry):
        return only(event, "km terrain km_per_mu weather mu pace hours period marchers")
    passing = f"Time passes: {phrases.duration(event.hours)}."
    party = listing(context.name(who) for who, *_ in event.marchers if context.owns(who))
    ground = f" ({event.terrain})" if event.terrain in travel.terrains(context.after.table) else ""
    return f"{party}: {decimal(event.km, 1)} km{ground}. {passing}" if party else passing


# The roster. Every "old" is the one that the players knew.


def _of_the_roster(event: ev.Event, context: TellingContext) -> Retold:
    match event:
        case ev.CharacterAdded() if context.owns(event.character.id):
            return f"{context.name(event.character.id)} joins the party."
        case ev.CharacterAdded() if event.character.is_object:
            return f"{context.name(event.character.id)} is there."
        case ev.CharacterAdded() if context.after.sees(event.character.id):
            return ev.Updated(event.character.id, Update.JOIN)
        case ev.CharacterRemoved() if context.before.sees(event.who):
            return only(event, "who")
        case ev.SheetChanged() if context.owns(event.who) and not context.before.sees(event.who):
            return f"{context.name(event.who)} joins the party."
        case ev.SheetChanged() if context.before.sees(event.who):
            return _sheet(event, context)
        case _ if isinstance(event, Definition):
            item = event.new or event.old
            old = item and known_item(context.was(event.who), GEAR[type(event)], item)
            if context.shows_sheet(event.who) and (event.new or old) and is_learned(event, context.was(event.who)):
                owner = context.was(event.who)
                return only(event, "who", new=as_shown(event.new, owner), old=as_shown(old, owner))
        case ev.Updated() if context.after.sees(event.who):
            return _seen_by_all(event, context) or (_of_their_own(event, context) if context.owns(event.who) else None)
    return None


def _sheet(event: ev.SheetChanged, context: TellingContext) -> Retold:
    was, now, whole = context.was(event.who).sheet, context.now(event.who).sheet, context.shows_sheet(event.who)
    fields = (field for field, _, _ in event.values if whole or field in ("name", "side"))
    values = [(field, getattr(was, field), getattr(now, field)) for field in fields]
    changed = tuple(value for value in values if value[1] != value[2])
    return ev.SheetChanged(event.who, changed, context.after.table.rules.metric) if changed else None


def _seen_by_all(event: ev.Updated, context: TellingContext) -> Retold:
    was, now = context.was(event.who), context.after.table.characters[event.who]
    match event.what:
        case Update.SHOVED:  # how far would give the STR
            return f"{now.name} is shoved back."
        case Update.JOIN | Update.STABILISED | Update.BLOCKED | Update.IN_THE_WAY:
            told = True
        case Update.UNSTUNNED | Update.BLEED:  # as a Segment closes, these would name someone who joined in secret
            told = now.fighting or context.entry.kind != "phase"
        case Update.LEAVE:
            told = was.fighting
        case Update.MARK | Update.INFLICTED:
            told = now.has(event.detail)
        case Update.UNMARK:
            told = was.has(event.detail)
        case Update.WOKEN:
            told = was.has(ASLEEP)
        case _:
            told = False
    return only(event, "who what detail") if told else None


def _of_their_own(event: ev.Updated, context: TellingContext) -> Retold:
    was, now = context.was(event.who), context.now(event.who)
    match event.what:
        case Update.ADJUST if event.changes:
            return f"{now.name}: adjusted by the GM."
        case Update.LEVELS if context.shows_sheet(event.who):
            return _levels(event, context)
        case Update.REGENERATE:
            told = now.has_trait(TraitKind.REGENERATION)
        case Update.RELOAD:
            item = getattr(context.entry.command, "item", "")
            return ev.Updated(event.who, event.what, item) if item in gear.items(now) else None
        case Update.EQUIP | Update.UNEQUIP:
            told = context.shows_sheet(event.who) and event.detail in gear.items(now)
        case Update.SUSTAIN | Update.RELEASE | Update.LAPSE:
            told = was.sustained != now.sustained
        case Update.KEEP_FIRING | Update.CEASE_FIRE:
            told = was.suppress_with is not None
        case Update.FEINT:
            told = context.accounts_for(ev.Checked)
        case _:
            told = event.what in (Update.SPEND, Update.AIM_LOST, Update.STILL_OUT)
    return only(event, "who what detail") if told else None


def _levels(event: ev.Updated, context: TellingContext) -> Retold:
    now, item = context.now(event.who), getattr(context.entry.command, "weapon", None)
    if item is None:
        return ev.Updated(event.who, event.what, f"OCV {now.ocv_levels:+}, DCV {now.dcv_levels:+}")
    if weapon := gear.weapons(now).get(item):
        levels = f"OCV {gear.ocv_levels(now, weapon):+}, DC {gear.dc_levels(now, weapon):+}"
        return ev.Updated(event.who, event.what, f"{levels}, with {item}")
    return None
