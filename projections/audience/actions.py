"""Actions, rolls, hits, effects and powers, as they are told to the players."""

from collections.abc import Iterator
from fractions import Fraction

from ledger.model import events as ev
from ledger.model.effects import Tie
from ledger.model.vocabulary import PURPOSES, Action, Cause, ContestOf, EffectChange, Purpose, RecoveryCause
from ledger.names import listing
from ledger.numbers import distance
from ledger.rules import effects, gear, hitting
from projections.audience.context import Retold, TellingContext, knows_skill, matches_known_sheet, only
from projections.narration import phrases, setbacks


def retold(event: ev.Event, context: TellingContext) -> Retold:
    match event:
        case ev.Rolled(purpose=Purpose.ARMOUR):
            return None
        case ev.ArmourTried() if context.owns(event.who) and _knows_the_armour(event, context):
            return only(event, "who item roll needs works")
        case ev.Rolled() if PURPOSES[event.purpose].in_the_open or context.sees_the_dice_of(event.who):
            return only(event, "purpose dice total faces body index typed who")
        case ev.Acted():
            return _action(event, context)
        case ev.Attacked():
            return _attack(event, context)
        case ev.Scattered():
            far = _far(Fraction(event.inches), context)
            return f"It scatters {far}." if context.sees_the_dice_of(event.who) else "It scatters."
        case ev.KnockedBack() if event.inches >= 0:
            return f"{context.name(event.who)} is knocked back {_far(event.inches, context)}."
        case ev.Struck(cause=Cause.EFFECT):
            return _harm_of_an_effect(event, context)
        case ev.Struck():
            return _hit(event, context)
        case ev.FollowedUp() if context.knows_item(event.who, event.weapon):
            return only(event, "who weapon target")
        case ev.Tied() if context.was(event.who).ties != context.now(event.who).ties:
            return _tie(event, context)
        case ev.DeadlyBlowTried() if matches_known_sheet(event, context.after, context.entry):
            return only(event, "who form dice failure")
        case ev.Checked():
            return _check(event, context)
        case ev.Contested():
            return _contest(event, context)
        case ev.FumbleResolved():
            dropped = event.dropped if event.dropped in gear.items(context.was(event.who)) else None
            unnamed = "something is dropped." if event.dropped != dropped else ""
            return only(event, "who drawn", text=event.text or unnamed, dropped=dropped)
        case ev.Healed() if context.owns(event.who):
            return only(event, "who stun body by")
        case ev.Healed():
            return f"{context.name(event.who)} is healed."
        case ev.EndSpent() if event.short and context.owns(event.who):
            return f"{context.name(event.who)} is short of END, and burns {event.burned} STUN."
        case ev.Recovered() if matches_known_sheet(event, context.after, context.entry):
            return only(event, "who cause rec spoiled")
        case ev.Recovered(cause=RecoveryCause.ACTION):
            return f"{context.name(event.who)} takes a Recovery."
        case ev.RecoverySpoiled() if context.owns(event.who):
            return f"{context.name(event.who)}'s Recovery of {event.what} is spoiled."
        case ev.EffectSet() if context.before.sees(event.who):
            return _effect(event, context)
        case ev.PowerUsed():
            power = event.power if context.knows_item(event.who, event.power) else "a power"
            return f"{context.name(event.who)} uses {power} on {listing(map(context.name, event.targets))}."
        case ev.Fizzled():
            return only(event, "who", item=event.item if context.knows_item(event.who, event.item) else "attempt")
        case ev.Affected() if context.owns(event.who) and not context.knows_item(event.by, event.power):
            return f"{context.name(event.who)}: an unknown {phrases.PAYLOADS[event.does].noun}."
        case ev.Swayed(held=False) if context.knows_item(event.by, event.power):
            return f"{context.name(event.who)} resists."
        case ev.EscapeTried():
            return _escape(event, context)
        case ev.Impressed():
            return only(event, "who by outcome", total=0, against=None)
    return None


def _far(inches: Fraction, context: TellingContext) -> str:
    return distance(inches, metric=context.after.table.rules.metric)


def _knows_the_armour(event: ev.ArmourTried, context: TellingContext) -> bool:
    return any((piece.name, piece.activation) == (event.item, event.needs) for piece in context.was(event.who).armour)


def _action(event: ev.Acted, context: TellingContext) -> Retold:
    name = context.name(event.who)
    match event.action:
        case Action.DODGE:  # its bonus may be a martial art's
            return f"{name} dodges, giving up their next Phase." if event.aborted else f"{name} dodges."
        case Action.SUPPRESS if not context.now(event.who).suppress_with:
            return f"{name} lays down suppression fire."
        case (
            Action.ACT
            | Action.HOLD
            | Action.STAND
            | Action.MOVE
            | Action.AIM
            | Action.FEINT
            | Action.BLOCK
            | Action.SUPPRESS
            | Action.STABILISE
            | Action.WINDUP
            | Action.DIVE
            | Action.ROLL_WITH
        ):
            return only(event, "who action target detail aborted")
    return None


def _attack(event: ev.Attacked, context: TellingContext) -> str:
    weapon = f" with {event.weapon}" if context.knows_item(event.who, event.weapon) else ""
    how = ", ".join(phrases.those((event.manoeuvre, event.manoeuvre or ""), (event.thrown, "thrown")))
    manner = f" ({how})" if how else ""
    hits = f" {event.hits} hits." if event.hits > 1 else ""
    sides = f"{context.name(event.who)} attacks {listing(map(context.name, event.targets))}"
    return f"{sides}{weapon}{manner}{_to_hit(event, context)}. {phrases.verdict(event.verdict)}{hits}"


def _to_hit(event: ev.Attacked, context: TellingContext) -> str:
    attack, defence = phrases.combat_values(mental=event.mental, split=context.after.table.rules.edition == 6)
    reached = event.dcv + event.margin  # the roll and the attacker's own OCV: nothing of the target
    if event.declared == Purpose.HITS_DCV and context.owns(event.who):
        return f": declared to hit {defence} {reached - event.added}"
    if event.declared:
        return ""
    if matches_known_sheet(event, context.after, context.entry):
        roll = phrases.roll_with(event.roll, f"{attack} {hitting.total(event.ocv)}", low=event.low)
        return f": {roll} hits {defence} {reached}"
    return f": a roll of {event.roll}"


def _hit(event: ev.Struck, context: TellingContext) -> Retold:
    name, where = context.name(event.who), f" to the {event.place}" if event.place else ""
    is_an_impact = event.cause in (Cause.RECOIL, Cause.IMPACT)
    dice_are_open = context.sees_the_dice_of(event.by) and not is_an_impact
    if dice_are_open and matches_known_sheet(event, context.after, context.entry):
        return _with_its_working(event)
    blow = "The impact" if is_an_impact else "A fall" if event.cause == Cause.FALL else f"A blow{where}"
    if context.owns(event.who):
        return f"{blow}: {name} {_taken(event)}."
    if not dice_are_open:
        return f"{name} takes the impact." if is_an_impact else f"{blow} for {name}."
    dice = "Declared damage" if event.declared else f"{event.dice} killing" if event.killing else event.dice
    return f"{dice}{where}: {event.rolled_stun} STUN, {event.rolled_body} BODY, before {name}'s defences."


def _taken(event: ev.Struck) -> str:
    return f"takes {event.stun} STUN, {event.body} BODY" if event.stun or event.body else "is unharmed"


def _harm_of_an_effect(event: ev.Struck, context: TellingContext) -> Retold:
    is_known = context.knows_the_effect_of(event)
    if context.owns(event.who):
        cause = f"suffers {event.effect}, and " if is_known else ""
        return f"{context.name(event.who)} {cause}{_taken(event)}."
    return f"{context.name(event.who)} suffers {event.effect}." if is_known and context.after.sees(event.who) else None


def _with_its_working(event: ev.Struck) -> ev.Struck:
    """The layers of defence go unnamed, as a secret item may be the same size as a known one."""
    resistant, rest = event.layers[: event.resistant_layers], event.layers[event.resistant_layers :]
    layers = tuple((name, hitting.total(each)) for name, each in (("armour", resistant), ("natural", rest)) if each)
    return only(
        event,
        "who cause rolled_stun rolled_body stun body by dice killing multiplier location place maximum pierced steps",
        declared=event.declared,
        weakness=event.weakness,
        layers=layers,
        resistant_layers=min(1, len(resistant)),
    )


def _tie(event: ev.Tied, context: TellingContext) -> Retold:
    seen = Tie(event.tie.kind, event.tie.other, ready=event.tie.ready)
    if not (context.before.sees(event.who) and context.before.sees(seen.other)):
        return None
    return only(event, "who why", new=event.new and seen, old=event.old and seen)


def _check(event: ev.Checked, context: TellingContext) -> Retold:
    verdict = phrases.verdict(event.verdict)
    if event.against is not None:  # a block, which sets one side's OCV against another's
        return f"A roll of {event.roll}. {verdict}"
    # The roll to stabilise someone has a term for their BODY.
    tended = (each.target for each in context.events if isinstance(each, ev.Acted))
    if context.owns(*tended) and matches_known_sheet(event, context.after, context.entry):
        return only(event, "who skill working roll margin verdict")
    what = f"checks {event.skill}" if knows_skill(context.was(event.who), event.skill) else "makes a check"
    return f"{context.name(event.who)} {what}: a roll of {event.roll}. {verdict}"


def _contest(event: ev.Contested, context: TellingContext) -> Retold:
    if event.what == ContestOf.DEX:
        return only(event, "who winner what", scores=(0, 0))
    if event.what != ContestOf.DISARM:
        return None
    holder = event.who[1]
    if event.winner == holder or not event.item:
        return f"STR against STR: {context.name(holder)} loses nothing."
    item = f"the {event.item}" if event.item in gear.items(context.was(holder)) else "a weapon"
    return f"STR against STR: {context.name(holder)} loses {item}."


def powers_dropped(event: ev.Event, context: TellingContext) -> Iterator[str]:
    """Those that one of the party was known to be sustaining."""
    for who, cause in setbacks.suffered(event):
        if context.owns(who) and context.was(who).sustained and not context.now(who).sustained:
            yield setbacks.dropped(context.name(who), context.was(who).sustained, cause)


def _effect(event: ev.EffectSet, context: TellingContext) -> Retold:
    """It is told as it stands on the players' board, and only if that shows a change."""
    boards = (known.table.characters[event.who] for known in (context.before, context.after))
    was, now = (effects.labelled(each, event.label) for each in boards)
    begins = now and event.why == EffectChange.BEGUN
    if event.why in (EffectChange.COUNTED, EffectChange.DIED) or (was == now and not begins):
        return None
    return only(event, "who label why", new=now)


def _escape(event: ev.EscapeTried, context: TellingContext) -> str:
    name, verdict = context.name(event.who), phrases.verdict(event.verdict)
    if event.holder:
        return f"{name} struggles with {context.name(event.holder)}. {verdict}"
    bonds = event.entangle if effects.labelled(context.was(event.who), event.entangle) else "Entangle"
    if event.helper:
        return f"{context.name(event.helper)} attacks the {bonds} on {name}. {verdict}"
    return f"{name} attacks the {bonds}. {verdict}"
