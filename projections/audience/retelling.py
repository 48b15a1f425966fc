"""An event as the players may hear it. Whatever is not named here is left out.

An event that may be told is made anew from its listed fields, so that a field added to it is not given away. Where
it would give away a figure, a sentence in plainer words stands for it.
"""

from typing import Any, NamedTuple, TypeVar

from ledger.entries import Entry
from ledger.model import events as ev
from ledger.model.state import Character, Id
from ledger.model.vocabulary import ASLEEP, PURPOSES, Action, Cause, ContestOf, RecoveryCause, Update
from ledger.names import listing
from ledger.numbers import decimal
from ledger.rules import gear, hitting, travel
from projections.audience.figures import accounted_for, knows_skill
from projections.audience.knowledge import Knowledge, stranger
from projections.audience.learning import GEAR, is_learned, known_item
from projections.narration import phrases

Retold = ev.Event | str | None
AnyEvent = TypeVar("AnyEvent", bound=ev.Event)


class Hearing(NamedTuple):
    """The entry that an event is part of, and what is known just before the event and just after it."""

    entry: Entry
    events: list[ev.Event]
    before: Knowledge
    after: Knowledge

    def name(self, who: Id) -> str:
        return self.after.people[who].character.name

    def was(self, who: Id) -> Character:
        return (self.before.people.get(who) or stranger(who)).character

    def owns(self, *people: Id | None) -> bool:
        return self.after.owns(*people)

    def shows_sheet(self, who: Id) -> bool:
        """Not before they come into play: an enemy whose side was forgotten starts out in the party."""
        return self.before.owns(who) and self.after.owns(who) and self.after.people[who].met

    def accounts_for(self, *kinds: type[ev.Event]) -> bool:
        """Whether the players' own sheets give the figures of all the entry's events of these kinds."""
        return all(accounted_for(each, self.after) for each in self.events if isinstance(each, kinds))

    def sees_the_dice_of(self, who: Id | None) -> bool:
        """Dice that nobody throws, as in a `hurt`, are named by the entry itself."""
        return self.owns(who) and self.accounts_for(ev.Attacked, ev.DeadlyBlowTried)


def retold(event: ev.Event, hearing: Hearing) -> Retold:
    return _of_the_campaign(event, hearing) or _of_the_roster(event, hearing) or _of_play(event, hearing)


def _only(event: AnyEvent, fields: str, **others: Any) -> AnyEvent:
    return type(event)(**{name: getattr(event, name) for name in fields.split()}, **others)


# The campaign


def _of_the_campaign(event: ev.Event, hearing: Hearing) -> Retold:
    match event:
        case ev.RulesChosen():
            return ev.RulesChosen(hearing.after.table.rules, event.old and hearing.before.table.rules, event.preset)
        case ev.SessionMarked():
            return _only(event, "number begins title date")
        case ev.FightMarked():
            return _only(event, "number begins title")
        case ev.SegmentOpened():
            return _segment(event, hearing)
        case ev.TurnEnded():
            return _only(event, "turn")
        case ev.Noted():
            return _only(event, "text")
        case ev.Rested() | ev.Waited():
            return _only(event, "hours period")
        case ev.Travelled():
            return _leg(event, hearing)
    return None


def _segment(event: ev.SegmentOpened, hearing: Hearing) -> str:
    board = hearing.after.table.characters
    parts = [phrases.segment(event.turn, event.segment, by_die=bool(event.die)) + "."]
    dealt = [who for who, _ in event.order if who not in event.out]
    for heading, people in (("In order", dealt), ("Holding", event.holding)):
        if seen := [board[who].name for who in people if who in board and board[who].fighting]:
            parts.append(f"{heading}: {phrases.group(seen)}.")
    return " ".join(parts)


def _leg(event: ev.Travelled, hearing: Hearing) -> Retold:
    if accounted_for(event, hearing.after):
        return _only(event, "km terrain km_per_mu weather mu pace hours period marchers")
    passing = f"Time passes: {phrases.duration(event.hours)}."
    party = listing(hearing.name(who) for who, *_ in event.marchers if hearing.owns(who))
    ground = f" ({event.terrain})" if event.terrain in travel.terrains(hearing.after.table) else ""
    return f"{party}: {decimal(event.km, 1)} km{ground}. {passing}" if party else passing


# The roster. Every "old" is the one that the players knew.


def _of_the_roster(event: ev.Event, hearing: Hearing) -> Retold:
    match event:
        case ev.CharacterAdded() if hearing.owns(event.character.id):
            return f"{hearing.name(event.character.id)} joins the party."
        case ev.CharacterAdded() if hearing.after.sees(event.character.id):
            return ev.Updated(event.character.id, Update.JOIN)
        case ev.CharacterRemoved() if hearing.before.sees(event.who):
            return _only(event, "who")
        case ev.SheetChanged() if hearing.before.sees(event.who):
            return _sheet(event, hearing)
        case ev.WeaponDefined() | ev.ArmourDefined() | ev.DeadlyBlowDefined() | ev.SkillSet():
            item = event.new or event.old
            old = item and known_item(hearing.was(event.who), GEAR[type(event)], item)
            if hearing.shows_sheet(event.who) and (event.new or old) and is_learned(event, hearing.was(event.who)):
                return _only(event, "who new", old=old)
        case ev.Updated() if hearing.after.sees(event.who):
            return _seen_by_all(event, hearing) or (_of_their_own(event, hearing) if hearing.owns(event.who) else None)
    return None


def _sheet(event: ev.SheetChanged, hearing: Hearing) -> Retold:
    sheet, whole = hearing.was(event.who).sheet, hearing.shows_sheet(event.who)
    values = [
        (field, getattr(sheet, field), new) for field, _, new in event.values if whole or field in ("name", "side")
    ]
    changed = tuple(value for value in values if value[1] != value[2])
    return ev.SheetChanged(event.who, changed) if changed else None


def _seen_by_all(event: ev.Updated, hearing: Hearing) -> Retold:
    was, now = hearing.was(event.who), hearing.after.table.characters[event.who]
    match event.what:
        case Update.JOIN | Update.STABILISED:
            told = True
        case Update.UNSTUNNED | Update.BLEED:  # as a Segment closes, these would name someone who joined in secret
            told = now.fighting or hearing.entry.kind != "phase"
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
    return _only(event, "who what detail") if told else None


def _of_their_own(event: ev.Updated, hearing: Hearing) -> Retold:
    was, now = hearing.was(event.who), hearing.after.people[event.who].character
    match event.what:
        case Update.ADJUST if event.changes:
            return f"{now.name}: adjusted by the GM."
        case Update.LEVELS if hearing.shows_sheet(event.who):
            return ev.Updated(event.who, event.what, f"OCV {now.ocv_levels:+}, DCV {now.dcv_levels:+}")
        case Update.RELOAD:
            item = getattr(hearing.entry.command, "item", "")
            return ev.Updated(event.who, event.what, item) if item in gear.items(now) else None
        case Update.EQUIP | Update.UNEQUIP:
            told = hearing.shows_sheet(event.who) and event.detail in gear.items(now)
        case Update.RELEASE | Update.LAPSE:
            told = was.sustained != now.sustained
        case Update.KEEP_FIRING | Update.CEASE_FIRE:
            told = was.suppress_with is not None
        case Update.FEINT:
            told = hearing.accounts_for(ev.Checked)
        case _:
            told = event.what in (Update.SPEND, Update.SUSTAIN, Update.AIM_LOST, Update.STILL_OUT)
    return _only(event, "who what detail") if told else None


# Play


def _of_play(event: ev.Event, hearing: Hearing) -> Retold:
    match event:
        case ev.Rolled() if PURPOSES[event.purpose].in_the_open or hearing.sees_the_dice_of(event.who):
            return _only(event, "purpose dice total faces body index typed who")
        case ev.Acted():
            return _action(event, hearing)
        case ev.Attacked():
            return _attack(event, hearing)
        case ev.Struck():
            return _hit(event, hearing)
        case ev.DeadlyBlowTried() if accounted_for(event, hearing.after):
            return _only(event, "who form dice failure")
        case ev.Checked():
            return _check(event, hearing)
        case ev.Contested():
            return _contest(event, hearing)
        case ev.FumbleResolved():
            dropped = event.dropped if event.dropped in gear.items(hearing.was(event.who)) else None
            unnamed = "something is dropped." if event.dropped != dropped else ""
            return _only(event, "who drawn", text=event.text or unnamed, dropped=dropped)
        case ev.Healed() if hearing.owns(event.who):
            return _only(event, "who stun body by")
        case ev.Healed():
            return f"{hearing.name(event.who)} is healed."
        case ev.EndSpent() if event.short and hearing.owns(event.who):
            return f"{hearing.name(event.who)} is short of END, and burns {event.burned} STUN."
        case ev.Recovered() if accounted_for(event, hearing.after):
            return _only(event, "who cause rec spoiled")
        case ev.Recovered(cause=RecoveryCause.ACTION):
            return f"{hearing.name(event.who)} takes a Recovery."
        case ev.RecoverySpoiled() if hearing.owns(event.who):
            return f"{hearing.name(event.who)}'s Recovery of {event.what} is spoiled."
    return None


def _action(event: ev.Acted, hearing: Hearing) -> Retold:
    name = hearing.name(event.who)
    match event.action:
        case Action.DODGE:  # its bonus may be a martial art's
            return f"{name} dodges, giving up their next Phase." if event.aborted else f"{name} dodges."
        case Action.SUPPRESS if not hearing.after.people[event.who].character.suppress_with:
            return f"{name} lays down suppression fire."
        case (
            Action.HOLD
            | Action.STAND
            | Action.MOVE
            | Action.AIM
            | Action.FEINT
            | Action.BLOCK
            | Action.SUPPRESS
            | Action.STABILISE
        ):
            return _only(event, "who action target detail aborted")
    return None


def _attack(event: ev.Attacked, hearing: Hearing) -> str:
    roll = _roll(event)
    working = f"a roll of {roll}"
    if accounted_for(event, hearing.after):
        attack, defence = ("ECV", "ECV") if event.mental else ("OCV", "DCV")
        reached = event.dcv + event.margin  # the roll and the attacker's own OCV: nothing of the target
        working = f"{roll} + {attack} {hitting.total(event.ocv)} hits {defence} {reached}"
    weapon = f" with {event.weapon}" if event.weapon in gear.weapons(hearing.was(event.who)) else ""
    manner = f" ({event.manoeuvre})" if event.manoeuvre else ""
    hits = f" {event.hits} hits." if event.hits > 1 else ""
    sides = f"{hearing.name(event.who)} attacks {listing(map(hearing.name, event.targets))}"
    return f"{sides}{weapon}{manner}: {working}. {phrases.verdict(event.verdict)}{hits}"


def _roll(event: ev.Attacked | ev.Checked) -> str:
    return f"{event.roll} low" if event.low else str(event.roll)


def _hit(event: ev.Struck, hearing: Hearing) -> Retold:
    name, where = hearing.name(event.who), f" to the {event.place}" if event.place else ""
    dice_are_open = hearing.sees_the_dice_of(event.by) and event.cause != Cause.RECOIL
    if dice_are_open and accounted_for(event, hearing.after):
        return _with_its_working(event)
    blow = {Cause.FALL: "A fall", Cause.RECOIL: "The impact"}.get(event.cause, f"A blow{where}")
    if hearing.owns(event.who):
        taken = f"takes {event.stun} STUN, {event.body} BODY" if event.stun or event.body else "is unharmed"
        return f"{blow}: {name} {taken}."
    if not dice_are_open:
        return f"{blow} for {name}."
    dice = f"{event.dice} killing" if event.killing else event.dice
    return f"{dice}{where}: {event.rolled_stun} STUN, {event.rolled_body} BODY, before {name}'s defences."


def _with_its_working(event: ev.Struck) -> ev.Struck:
    """The layers of defence go unnamed, as a secret item may be the same size as a known one."""
    resistant, rest = event.layers[: event.resistant_layers], event.layers[event.resistant_layers :]
    layers = tuple((name, hitting.total(each)) for name, each in (("armour", resistant), ("natural", rest)) if each)
    return _only(
        event,
        "who cause rolled_stun rolled_body stun body by dice killing multiplier location place maximum pierced steps",
        layers=layers,
        resistant_layers=min(1, len(resistant)),
    )


def _check(event: ev.Checked, hearing: Hearing) -> Retold:
    verdict = phrases.verdict(event.verdict)
    if event.against is not None:  # a block, which sets one side's OCV against another's
        return f"A roll of {_roll(event)}. {verdict}"
    # The roll to stabilise someone is modified by their BODY.
    tended = (each.target for each in hearing.events if isinstance(each, ev.Acted))
    if accounted_for(event, hearing.after) and hearing.owns(*tended):
        return _only(event, "who skill terms roll margin verdict")
    what = f"checks {event.skill}" if knows_skill(hearing.was(event.who), event.skill) else "makes a check"
    return f"{hearing.name(event.who)} {what}: a roll of {event.roll}. {verdict}"


def _contest(event: ev.Contested, hearing: Hearing) -> Retold:
    if event.what == ContestOf.DEX:
        return _only(event, "who winner what", scores=(0, 0))
    if event.what != ContestOf.DISARM:
        return None
    holder = event.who[1]
    if event.winner == holder or not event.item:
        return f"STR against STR: {hearing.name(holder)} loses nothing."
    item = f"the {event.item}" if event.item in gear.items(hearing.was(holder)) else "a weapon"
    return f"STR against STR: {hearing.name(holder)} loses {item}."
