"""An entry's events as the players may hear them. A kind of event that is not named here is left out."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import attrs

from ledger.model import events as ev
from ledger.model.state import Id
from ledger.names import listing
from ledger.numbers import decimal
from projections.narration import phrases, sentences

OPEN_ROLLS = ("phase", "roll", "attack", "location", "check", "block", "contest", "fumble")
"""Their dice are the same whoever throws them, so they say nothing of a sheet."""
_IN_PLAIN_SIGHT = ("join", "leave", "mark", "unmark", "inflicted", "woken", "unstunned", "stabilised", "bleed")


@attrs.frozen
class _Party:
    names: Mapping[Id, str]  # of those whom the players know of
    own: Collection[Id]  # those whose sheets they hold
    tends_another: bool  # the roll to stabilise someone is modified by their BODY

    def owns(self, *people: Id | None) -> bool:
        return all(who in self.own for who in people if who)


def on_stage(event: ev.Event) -> Iterable[Id]:
    """Those whom an open entry shows to the table, however they came to be on the roster."""
    match event:
        case ev.Attacked():
            return (event.who, *event.targets)
        case ev.Struck() | ev.Healed():
            return filter(None, (event.who, event.by))
        case ev.Acted():
            return filter(None, (event.who, event.target))
        case ev.Checked() | ev.FumbleResolved() | ev.Updated(what="join"):
            return (event.who,)
        case ev.Contested():
            return event.who
    return ()


def for_players(events: Sequence[ev.Event], names: Mapping[Id, str], own: Collection[Id]) -> list[ev.Event]:
    """Where an event would give a figure away, a note in plainer words stands for it."""
    tended = (each.target for each in events if isinstance(each, ev.Acted) and each.target)
    party, told = _Party(names, own, any(who not in own for who in tended)), list[ev.Event]()
    for event in events:
        retold = _retold(event, party)
        if retold is not None:
            kept = (c for c in event.changes if c.who == ev.CAMPAIGN or (c.who in own and c.field != "conditions"))
            told.append(attrs.evolve(ev.Noted(retold) if isinstance(retold, str) else retold, changes=tuple(kept)))
    return told if sentences.of(told, names) else []


def _retold(event: ev.Event, party: _Party) -> ev.Event | str | None:
    match event:
        case ev.RulesChosen() | ev.SessionMarked() | ev.FightMarked() | ev.TurnEnded() | ev.Noted():
            return event
        case ev.Rested() | ev.Waited() | ev.FumbleResolved():
            return event
        case ev.Rolled():
            return event if event.purpose in OPEN_ROLLS or party.owns(event.who) else None
        case ev.SegmentOpened():
            return _segment(event, party)
        case ev.Acted():
            return (
                f"{party.names[event.who]} dodges." if event.action == "dodge" and not party.owns(event.who) else event
            )
        case ev.Attacked():
            return _attack(event, party)
        case ev.Struck():
            return _hit(event, party)
        case ev.Checked():
            return _check(event, party)
        case ev.Contested():
            return event if event.what != "disarm" or party.owns(*event.who) else _disarm(event, party)
        case ev.Healed():
            return event if party.owns(event.who) else f"{party.names[event.who]} is healed."
        case ev.Travelled():
            return _leg(event, party)
        case ev.Updated() if event.what in _IN_PLAIN_SIGHT:
            return event if event.who in party.names else None
        case ev.Recovered(cause="action") if event.who in party.names and not party.owns(event.who):
            return f"{party.names[event.who]} takes a Recovery."
    return _of_the_party(event, party)


def _of_the_party(event: ev.Event, party: _Party) -> ev.Event | None:
    """What is told only of the players' own. Items and powers go unnamed where a secret entry could have given them."""
    match event:
        case ev.CharacterAdded():
            return event if party.owns(event.character.id) else None
        case ev.EndSpent():
            return attrs.evolve(event, terms=_sum("in all", event.terms)) if party.owns(event.who) else None
        case ev.WeaponDefined() | ev.ArmourDefined() | ev.DeadlyBlowDefined() | ev.SkillSet():
            return event if party.owns(event.who) else None
        case ev.SheetChanged() | ev.CharacterRemoved() | ev.DeadlyBlowTried() | ev.Recovered() | ev.RecoverySpoiled():
            return event if party.owns(event.who) else None
        case ev.Updated() if event.what != "lapse":
            return event if party.owns(event.who) else None
    return None


def _sum(name: str, terms: Iterable[tuple[str, int]]) -> tuple[tuple[str, int]]:
    return ((name, sum(size for _, size in terms)),)


def _segment(event: ev.SegmentOpened, party: _Party) -> str:
    order, holding = (
        phrases.group([party.names[who] for who in people if who in party.names])
        for people in ([who for who, _ in event.order if who not in event.out], event.holding)
    )
    opening = phrases.segment(event.turn, event.segment, by_die=bool(event.die)) + "."
    return opening + f" In order: {order}." * bool(order) + f" Holding: {holding}." * bool(holding)


def _attack(event: ev.Attacked, party: _Party) -> ev.Event | str:
    if party.owns(event.who, *event.targets):
        return attrs.evolve(event, dcv_terms=_sum("DCV", event.dcv_terms))
    roll, cv = f"{event.roll}{' low' * event.low}", "ECV" if event.mental else "OCV"
    sum_ = f"a roll of {roll}"
    if party.owns(event.who):
        reached = event.dcv + event.margin  # the roll and the attacker's own OCV: nothing of the target
        sum_ = f"{roll} + {cv} {sum(term for _, term in event.ocv)} hits {cv.replace('OCV', 'DCV')} {reached}"
    how = f" ({event.manoeuvre})" * bool(event.manoeuvre)
    targets = listing(party.names[who] for who in event.targets)
    verdict = phrases.verdict(event.verdict) + f" {event.hits} hits." * (event.hits > 1)
    return f"{party.names[event.who]} attacks {targets} with {event.weapon}{how}: {sum_}. {verdict}"


def _hit(event: ev.Struck, party: _Party) -> ev.Event | str:
    who, where = party.names[event.who], f" to the {event.place}" * bool(event.place)
    if party.owns(event.who, event.by) and event.cause != "recoil":
        resistant, rest = event.layers[: event.resistant_layers], event.layers[event.resistant_layers :]
        layers = _sum("armour", resistant) * bool(resistant) + _sum("natural", rest) * bool(rest)
        return attrs.evolve(event, layers=layers, resistant_layers=min(1, len(resistant)))
    blow = {"fall": "A fall", "recoil": "The impact"}.get(event.cause, f"A blow{where}")
    if party.owns(event.who):
        return f"{blow}: {who} " + (f"takes {event.stun} STUN, {event.body} BODY." if event.stun else "is unharmed.")
    if event.cause == "recoil" or not party.owns(event.by):
        return f"{blow} for {who}."
    dice = f"{event.dice}{' killing' * event.killing}{where}"
    return f"{dice}: {event.rolled_stun} STUN, {event.rolled_body} BODY, before {who}'s defences."


def _check(event: ev.Checked, party: _Party) -> ev.Event | str:
    if event.against is not None:  # a block, which sets one side's OCV against another's
        return f"A roll of {event.roll}{' low' * event.low}. {phrases.verdict(event.verdict)}"
    if party.owns(event.who) and not party.tends_another:
        return event
    return f"{party.names[event.who]} checks {event.skill}: a roll of {event.roll}. {phrases.verdict(event.verdict)}"


def _disarm(event: ev.Contested, party: _Party) -> str:
    holder = party.names[event.who[1]]
    kept = event.winner == event.who[1] or not event.item
    return f"STR against STR: {holder} " + ("loses nothing." if kept else f"loses the {event.item}.")


def _leg(event: ev.Travelled, party: _Party) -> ev.Event | str:
    marchers = [who for who, *_ in event.marchers]
    if party.owns(*marchers):
        return event
    known = listing(party.names[who] for who in marchers if who in party.own)
    journey = f"{known}: {decimal(event.km, 1)} km ({event.terrain}). " * bool(known)
    return f"{journey}Time passes: {phrases.duration(event.hours)}."
