"""A sentence for each kind of event. To tell a new kind, add a function here."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

import attrs

from ledger.model import events as ev
from ledger.model.state import Id
from ledger.names import listing
from ledger.numbers import decimal
from projections.narration import phrases
from projections.narration.line import Line


class Telling(NamedTuple):
    names: Mapping[Id, str]
    events: Sequence[ev.Event]


class About(NamedTuple):
    """Said of one character. When the same is said of several in a row, it is said once."""

    name: str
    text: str


Said = str | About | None
_TELLERS: dict[str, Callable[[Any, Telling], Said]] = {}


def _tells(*kinds: type[ev.Event]) -> Callable[[Callable[[Any, Telling], Said]], None]:
    return lambda teller: _TELLERS.update({kind.kind: teller for kind in kinds})


def of(events: Sequence[ev.Event], names: Mapping[Id, str]) -> list[Line]:
    telling = Telling(names, events)
    told = (
        (event.kind, said) for event in _with_rests_joined(events) if (said := _TELLERS[event.kind](event, telling))
    )
    lines: list[Line] = []
    for text, run in groupby(told, lambda pair: pair[1].text if isinstance(pair[1], About) else None):
        items = list(run)
        if subjects := [said.name for _, said in items if isinstance(said, About)]:
            lines.append(Line(f"{phrases.group(subjects)}: {text}", items[0][0]))
        else:
            lines += [Line(str(said), kind) for kind, said in items]
    return lines


def _with_rests_joined(events: Sequence[ev.Event]) -> list[ev.Event]:
    joined: list[ev.Event] = []
    for event in events:
        if isinstance(event, ev.Rested) and joined and isinstance(last := joined[-1], ev.Rested):
            joined[-1] = attrs.evolve(event, hours=str(Fraction(last.hours) + Fraction(event.hours)))
        else:
            joined.append(event)
    return joined


def _change(event: ev.Event, field: str) -> Any:
    return next((change.new for change in event.changes if change.field == field), None)


# Setting up


@_tells(ev.RulesChosen)
def _rules(event: ev.RulesChosen, t: Telling) -> Said:
    from ledger.rules.switches import settings

    if event.old is None:
        title = _change(event, "title")
        return f"A new campaign{f', {title},' if title else ''} under the {event.preset} rules."
    old = settings(event.old)
    changes = [f"{switch} {old[switch]} -> {new}" for switch, new in settings(event.new).items() if new != old[switch]]
    return f"Rules{f' ({event.preset})' if event.preset else ''}: {', '.join(changes) or 'no change'}."


@_tells(ev.CharacterAdded)
def _added(event: ev.CharacterAdded, t: Telling) -> Said:
    sheet = event.character.sheet
    shown = ", ".join(f"{key} {getattr(sheet, key)}" for key in ("STUN", "END", "BODY", "OCV", "DCV", "SPD", "PD"))
    return About(sheet.name, f"added to {sheet.side}. {shown}.")


@_tells(ev.CharacterRemoved)
def _removed(event: ev.CharacterRemoved, t: Telling) -> Said:
    return About(t.names[event.who], "off the roster.")


@_tells(ev.SheetChanged)
def _sheet(event: ev.SheetChanged, t: Telling) -> Said:
    changes = (f"{'full ' * (key in ('STUN', 'END', 'BODY'))}{key} {old} -> {new}" for key, old, new in event.values)
    return About(t.names[event.who], f"{', '.join(changes) or 'no change'}.")


def _defined(name: str, what: str, event: Any, describe: Callable[[Any], str]) -> Said:
    if event.new is None:
        return About(name, f"{what} discarded.")
    was = f" (was {describe(event.old)})" if event.old and event.old != event.new else ""
    wielded = f" At their STR it rolls {event.wielded}." if getattr(event, "wielded", "") else ""
    return About(name, f"{what}, {describe(event.new)}{was}.{wielded}")


@_tells(ev.WeaponDefined, ev.ArmourDefined)
def _item(event: Any, t: Telling) -> Said:
    return _defined(t.names[event.who], (event.new or event.old).name, event, getattr(phrases, event.kind))


@_tells(ev.DeadlyBlowDefined)
def _deadly_blow(event: ev.DeadlyBlowDefined, t: Telling) -> Said:
    return _defined(t.names[event.who], "Deadly Blow", event, phrases.deadly_blow)


@_tells(ev.SkillSet)
def _skill(event: Any, t: Telling) -> Said:
    """New skills come many at a time from a file, and are told together."""
    if event.old:
        return _defined(t.names[event.who], event.old[0], event, lambda skill: f"{skill[1]}-")
    alike = (each for each in t.events if isinstance(each, ev.SkillSet) and each.who == event.who and not each.old)
    learned = [each.new for each in alike if each.new]
    listed = ", ".join(f"{skill} {roll}-" for skill, roll in learned)
    return About(t.names[event.who], f"{listed}.") if event.new == learned[0] else None


_UPDATES = {
    "levels": "levels now {}.",
    "equip": "{} equipped.",
    "unequip": "{} unequipped.",
    "reload": "reloads the {}.",
    "join": "in the fight, from the next Segment.",
    "leave": "out of the fight.",
    "mark": "marked {}.",
    "unmark": "no longer {}.",
    "inflicted": "left {}.",
    "woken": "woken.",
    "adjust": "adjusted by the GM.",
    "spend": "spends {}.",
    "sustain": "sustains {}.",
    "release": "lets {} go.",
    "lapse": "{} drops, for want of END.",
    "feint": "the feint gives {}.",
    "aim-lost": "nothing left to aim at.",
    "keep-firing": "suppression fire goes on, {}.",
    "cease-fire": "the {} falls silent.",
    "unstunned": "the head clears.",
    "stabilised": "the bleeding stops.",
    "bleed": "bleeding.",
    "still-out": "too deeply out to recover.",
}


@_tells(ev.Updated)
def _updated(event: ev.Updated, t: Telling) -> Said:
    if event.what == "adjust" and not event.changes:
        return About(t.names[event.who], "no change: they are at that limit already.")
    if event.who == ev.CAMPAIGN:
        return f"Terrain {event.detail} for each MU."
    return About(t.names[event.who], _UPDATES[event.what].format(event.detail)) if event.what in _UPDATES else None


# The frame of play


@_tells(ev.SessionMarked, ev.FightMarked)
def _marked(event: ev.SessionMarked | ev.FightMarked, t: Telling) -> Said:
    text = f"{event.kind.title()} {event.number} {'begins' if event.begins else 'ends'}"
    return f"{text}: {event.title}" if event.title else f"{text}."


@_tells(ev.SegmentOpened)
def _segment(event: ev.SegmentOpened, t: Telling) -> Said:
    ranks = groupby((dealt for dealt in event.order if dealt[0] not in event.out), lambda dealt: dealt[1])
    order = ", ".join(f"{phrases.group([t.names[who] for who, _ in rank])} (DEX {dex})" for dex, rank in ranks)
    parts = [phrases.segment(event.turn, event.segment, by_die=bool(event.die)) + "."]
    parts.append(f"In order: {order}." if order else "Nobody acts." if event.order else "Nobody is dealt a Phase.")
    out = [who for who, _ in event.order if who in event.out]
    for heading, people in (("Out", out), ("Holding", event.holding), ("Given up by aborting", event.aborted)):
        parts += [f"{heading}: {phrases.group([t.names[who] for who in people])}."] * bool(people)
    return " ".join(parts + ["The Turn ends after this."] * event.last)


@_tells(ev.TurnEnded)
def _turn(event: ev.TurnEnded, t: Telling) -> Said:
    free = any(isinstance(each, ev.Recovered) and each.cause == "free" for each in t.events)
    return f"Turn {event.turn} ends{', with a free Recovery' * free}."


@_tells(ev.SegmentClosed)
def _closed(event: ev.SegmentClosed, t: Telling) -> Said:
    going_on = event.idle and any(isinstance(each, ev.SegmentOpened) for each in t.events)
    return f"Did not use their Phase: {phrases.group([t.names[who] for who in event.idle])}." if going_on else None


# Dice and deeds


@_tells(ev.Rolled)
def _rolled(event: ev.Rolled, t: Telling) -> Said:
    faces = f" ({','.join(map(str, event.faces))})" if len(event.faces) > 1 else ""
    return f"{event.dice} comes to {event.total}{faces}." if event.purpose == "roll" else None


_ACTIONS = {
    "hold": "{who} holds {detail}.",
    "stand": "{who} stands up.",
    "move": "{who} moves {detail}.",
    "aim": "{who} aims at {target}: {detail}.",
    "feint": "{who} feints.",
    "dodge": "{who} dodges{aborted}: {detail}.",
    "block": "{who} tries to block {target}{aborted}.",
    "suppress": "{who} suppresses {detail}.",
    "stabilise": "{who} tends {target}.",
}


@_tells(ev.Acted)
def _acted(event: ev.Acted, t: Telling) -> Said:
    words = {"who": t.names[event.who], "target": t.names.get(event.target or ""), "detail": event.detail}
    return _ACTIONS.get(event.action, "").format(**words, aborted=", giving up their next Phase" * event.aborted)


@_tells(ev.Attacked)
def _attacked(event: ev.Attacked, t: Telling) -> Said:
    how = [event.manoeuvre, event.called and f"called {event.called}", event.shots > 1 and f"{event.shots} shots"]
    manner = f" ({', '.join(str(each) for each in how if each)})" if any(how) else ""
    ocv, dcv = ("ECV", "ECV") if event.mental else ("OCV", "DCV")
    roll, total = f"{event.roll} low" if event.low else event.roll, sum(term for _, term in event.ocv)
    reached = event.dcv + event.margin
    hit, against = (f"{value} ({value + 10})" if event.plus_ten else value for value in (reached, event.dcv))
    places = [each.place for each in t.events if isinstance(each, ev.Struck) and each.cause == "attack" and each.place]
    verdict = (
        f"Hit, {places[0]}."
        if event.verdict == "hit" and event.hits == 1 and places
        else phrases.verdict(event.verdict)
    )
    verdict += f" {event.hits} hits." * (event.hits > 1)
    return (
        f"{t.names[event.who]} attacks {listing(t.names[who] for who in event.targets)} with {event.weapon}{manner}: "
        f"{roll} + {ocv} {total} hits {dcv} {hit}, against {against}. {verdict}"
    )


@_tells(ev.Struck)
def _struck(event: ev.Struck, t: Telling) -> Said:
    who, by = t.names[event.who], t.names.get(event.by or "")
    dice = f"{event.dice}{' killing' * event.killing}{' at its maximum' * event.maximum}"
    where = f" to the {event.place}" if event.place else ""
    source = {
        "attack": f"{dice}{where}",
        "hurt": f"{by + ' hurts ' + who if by else who + ' is hurt'}, {dice}{where}",
        "fall": f"{who} falls, {dice}",
        "recoil": f"The impact, {dice}",
    }[event.cause]
    rolled = (
        f"{event.rolled_stun} STUN{f' doubled to {2 * event.rolled_stun}' * event.doubled}, {event.rolled_body} BODY"
    )
    taken = f"takes {event.stun} STUN, {event.body} BODY" if event.stun else "is unharmed"
    return f"{source}: {rolled}. {who} {taken}."


@_tells(ev.DeadlyBlowTried)
def _deadly(event: ev.DeadlyBlowTried, t: Telling) -> Said:
    return f"No Deadly Blow: {event.failure}." if event.failure else f"Deadly Blow by {event.form}: +{event.dice}."


@_tells(ev.Checked)
def _checked(event: ev.Checked, t: Telling) -> Said:
    total, verdict = sum(term for _, term in event.terms), phrases.verdict(event.verdict)
    if event.against is not None:
        roll = f"{event.roll}{' low' * event.low}"
        return f"{roll} + OCV {total} blocks OCV {event.against + event.margin}, against {event.against}. {verdict}"
    how = f"by {abs(event.margin)}" if event.margin else "exactly"
    if event.verdict in ("success", "failure"):
        verdict = f"{event.verdict.title()}, {how}."
    return f"{t.names[event.who]} checks {event.skill}: {event.roll}, needing {total} or less. {verdict}"


@_tells(ev.Contested)
def _contested(event: ev.Contested, t: Telling) -> Said:
    if event.what != "disarm":
        return f"{t.names[event.winner]} goes first." if event.winner else "A tie: they act together."
    outcome = "keeps hold of" if event.winner == event.who[1] else "loses"
    ending = f"{outcome} the {event.item}" if event.item else "has no weapon to lose"
    return f"STR against STR, {event.scores[0]} BODY to {event.scores[1]}: {t.names[event.who[1]]} {ending}."


@_tells(ev.FumbleResolved)
def _fumble(event: ev.FumbleResolved, t: Telling) -> Said:
    parts = [event.text, event.dropped and f"({event.dropped}: lost until `equip`.)"]
    return f"{t.names[event.who]}'s fumble: {' '.join(filter(None, parts)) or 'a fall.'}"


@_tells(ev.EndSpent)
def _spent(event: ev.EndSpent, t: Telling) -> Said:
    return f"{t.names[event.who]} is {event.short} END short, and burns {event.burned} STUN." if event.short else None


@_tells(ev.Recovered)
def _recovered(event: ev.Recovered, t: Telling) -> Said:
    if event.cause == "free":
        return None
    reasons = {"STUN": " No STUN: they took some in this Segment.", "END": " No END: they spent some in this Segment."}
    return About(t.names[event.who], f"a Recovery of {event.rec}.{''.join(reasons[each] for each in event.spoiled)}")


@_tells(ev.RecoverySpoiled)
def _spoiled(event: ev.RecoverySpoiled, t: Telling) -> Said:
    return f"{t.names[event.who]}'s Recovery is spoiled: {event.amount} {event.what} is taken back."


@_tells(ev.Healed)
def _healed(event: ev.Healed, t: Telling) -> Said:
    who = f"{t.names[event.by]} heals {t.names[event.who]}" if event.by else f"{t.names[event.who]} is healed"
    return f"{who}: up to {event.stun} STUN and {event.body} BODY."


# Time and words


def _until(event: ev.Event, t: Telling) -> str:
    """The clock, after the entry's last stretch of time."""
    now = _change(event, "hours")
    return f" It is {phrases.clock(now)}." if now == _change(t.events[-1], "hours") else ""


@_tells(ev.Rested, ev.Waited)
def _passed(event: ev.Rested | ev.Waited, t: Telling) -> Said:
    return f"Everyone {event.kind}s for {phrases.duration(event.hours)}.{_until(event, t)}"


@_tells(ev.Travelled)
def _travelled(event: ev.Travelled, t: Telling) -> Said:
    party = listing(t.names[who] for who, *_ in event.marchers)
    weather = f", weather {decimal(event.weather)}" * (event.weather != "1")
    return (
        f"{party} travel{'s' * (len(event.marchers) == 1)} {decimal(event.km, 1)} km ({event.terrain}{weather}): "
        f"{decimal(event.mu, 1)} MU at BOMR {event.pace}, in {phrases.duration(event.hours)}.{_until(event, t)}"
    )


@_tells(ev.Noted, ev.Warned, ev.Forced)
def _words(event: ev.Noted | ev.Warned | ev.Forced, t: Telling) -> Said:
    return event.text if event.kind == "note" else f"{event.kind.title()}: {event.text}"
