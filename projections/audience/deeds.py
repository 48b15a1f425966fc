"""Actions, rolls and hits, as the players may hear them."""

from ledger.model import events as ev
from ledger.model.vocabulary import (
    PURPOSES,
    Action,
    Cause,
    ContestOf,
    Purpose,
    RecoveryCause,
)
from ledger.names import listing
from ledger.numbers import decimal
from ledger.rules import gear, hitting
from projections.audience.figures import accounted_for, knows_skill
from projections.audience.hearing import Hearing, Retold, only
from projections.narration import phrases


def retold(event: ev.Event, hearing: Hearing) -> Retold:
    match event:
        case ev.Rolled() if PURPOSES[event.purpose].in_the_open or hearing.sees_the_dice_of(event.who):
            return only(event, "purpose dice total faces body index typed who")
        case ev.Acted():
            return _action(event, hearing)
        case ev.Attacked():
            return _attack(event, hearing)
        case ev.Scattered():
            return f'It scatters {decimal(event.inches)}".' if hearing.sees_the_dice_of(event.who) else "It scatters."
        case ev.KnockedBack() if (inches := hitting.total(event.terms)) >= 0:
            return f'{hearing.name(event.who)} is knocked back {inches}".'
        case ev.Struck(cause=Cause.EFFECT):
            return _harm_of_an_effect(event, hearing)
        case ev.Struck():
            return _hit(event, hearing)
        case ev.DeadlyBlowTried() if accounted_for(event, hearing.after):
            return only(event, "who form dice failure")
        case ev.Checked():
            return _check(event, hearing)
        case ev.Contested():
            return _contest(event, hearing)
        case ev.FumbleResolved():
            dropped = event.dropped if event.dropped in gear.items(hearing.was(event.who)) else None
            unnamed = "something is dropped." if event.dropped != dropped else ""
            return only(event, "who drawn", text=event.text or unnamed, dropped=dropped)
        case ev.Healed() if hearing.owns(event.who):
            return only(event, "who stun body by")
        case ev.Healed():
            return f"{hearing.name(event.who)} is healed."
        case ev.EndSpent() if event.short and hearing.owns(event.who):
            return f"{hearing.name(event.who)} is short of END, and burns {event.burned} STUN."
        case ev.Recovered() if accounted_for(event, hearing.after):
            return only(event, "who cause rec spoiled")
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
        case Action.SUPPRESS if not hearing.now(event.who).suppress_with:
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
        ):
            return only(event, "who action target detail aborted")
    return None


def _attack(event: ev.Attacked, hearing: Hearing) -> str:
    weapon = f" with {event.weapon}" if hearing.knows_item(event.who, event.weapon) else ""
    how = ", ".join(phrases.those((event.manoeuvre, event.manoeuvre or ""), (event.thrown, "thrown")))
    manner = f" ({how})" if how else ""
    hits = f" {event.hits} hits." if event.hits > 1 else ""
    sides = f"{hearing.name(event.who)} attacks {listing(map(hearing.name, event.targets))}"
    return f"{sides}{weapon}{manner}{_to_hit(event, hearing)}. {phrases.verdict(event.verdict)}{hits}"


def _to_hit(event: ev.Attacked, hearing: Hearing) -> str:
    attack, defence = ("ECV", "ECV") if event.mental else ("OCV", "DCV")
    reached = event.dcv + event.margin  # the roll and the attacker's own OCV: nothing of the target
    if event.declared == Purpose.HITS_DCV and hearing.owns(event.who):
        return f": declared to hit {defence} {reached - event.added}"
    if event.declared:
        return ""
    if accounted_for(event, hearing.after):
        return f": {_roll(event)} + {attack} {hitting.total(event.ocv)} hits {defence} {reached}"
    return f": a roll of {_roll(event)}"


def _roll(event: ev.Attacked | ev.Checked) -> str:
    return f"{event.roll} low" if event.low else str(event.roll)


def _hit(event: ev.Struck, hearing: Hearing) -> Retold:
    name, where = hearing.name(event.who), f" to the {event.place}" if event.place else ""
    dice_are_open = hearing.sees_the_dice_of(event.by) and event.cause != Cause.RECOIL
    if dice_are_open and accounted_for(event, hearing.after):
        return _with_its_working(event)
    blow = {Cause.FALL: "A fall", Cause.RECOIL: "The impact"}.get(event.cause, f"A blow{where}")
    if hearing.owns(event.who):
        return f"{blow}: {name} {_taken(event)}."
    if not dice_are_open:
        return f"{blow} for {name}."
    dice = "Declared damage" if event.declared else f"{event.dice} killing" if event.killing else event.dice
    return f"{dice}{where}: {event.rolled_stun} STUN, {event.rolled_body} BODY, before {name}'s defences."


def _taken(event: ev.Struck) -> str:
    return f"takes {event.stun} STUN, {event.body} BODY" if event.stun or event.body else "is unharmed"


def _harm_of_an_effect(event: ev.Struck, hearing: Hearing) -> Retold:
    is_known = hearing.knows_the_effect_of(event)
    if hearing.owns(event.who):
        cause = f"suffers {event.effect}, and " if is_known else ""
        return f"{hearing.name(event.who)} {cause}{_taken(event)}."
    return f"{hearing.name(event.who)} suffers {event.effect}." if is_known and hearing.after.sees(event.who) else None


def _with_its_working(event: ev.Struck) -> ev.Struck:
    """The layers of defence go unnamed, as a secret item may be the same size as a known one."""
    resistant, rest = event.layers[: event.resistant_layers], event.layers[event.resistant_layers :]
    layers = tuple((name, hitting.total(each)) for name, each in (("armour", resistant), ("natural", rest)) if each)
    return only(
        event,
        "who cause rolled_stun rolled_body stun body by dice killing multiplier location place maximum pierced steps",
        declared=event.declared,
        layers=layers,
        resistant_layers=min(1, len(resistant)),
    )


def _check(event: ev.Checked, hearing: Hearing) -> Retold:
    verdict = phrases.verdict(event.verdict)
    if event.against is not None:  # a block, which sets one side's OCV against another's
        return f"A roll of {_roll(event)}. {verdict}"
    # The roll to stabilise someone has a term for their BODY.
    tended = (each.target for each in hearing.events if isinstance(each, ev.Acted))
    if hearing.owns(*tended) and accounted_for(event, hearing.after):
        return only(event, "who skill working roll margin verdict")
    what = f"checks {event.skill}" if knows_skill(hearing.was(event.who), event.skill) else "makes a check"
    return f"{hearing.name(event.who)} {what}: a roll of {event.roll}. {verdict}"


def _contest(event: ev.Contested, hearing: Hearing) -> Retold:
    if event.what == ContestOf.DEX:
        return only(event, "who winner what", scores=(0, 0))
    if event.what != ContestOf.DISARM:
        return None
    holder = event.who[1]
    if event.winner == holder or not event.item:
        return f"STR against STR: {hearing.name(holder)} loses nothing."
    item = f"the {event.item}" if event.item in gear.items(hearing.was(holder)) else "a weapon"
    return f"STR against STR: {hearing.name(holder)} loses {item}."
