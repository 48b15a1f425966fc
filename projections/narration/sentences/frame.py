"""The frame of play: game sessions, fights, Turns, Segments, time between fights, and notes."""

from fractions import Fraction
from itertools import groupby

from ledger.model import events as ev
from ledger.names import listing
from ledger.numbers import decimal
from ledger.rules.effects import HOUR
from projections.narration import magic, phrases
from projections.narration.line import Tone, stressed
from projections.narration.sentences.telling import Said, Telling, new_value, tells


@tells(ev.SessionMarked, ev.FightMarked)
def _marked(event: ev.SessionMarked | ev.FightMarked, t: Telling) -> Said:
    text = f"{event.kind.title()} {event.number} {'begins' if event.begins else 'ends'}"
    if isinstance(event, ev.SessionMarked) and event.date:
        text += f" (played {event.date})"
    if isinstance(event, ev.FightMarked) and event.won:
        text += f", won by {phrases.side_name(event.won)}"
    text = f"{text}: {event.title}" if event.title else f"{text}."
    joining = [t.names[who] for who, field, _, new in event.changes if field == "fighting" and new]
    if joining and event.number > 1:  # the last fight's survivors may be among them
        return f"{text}{'' if text[-1] in '.!?' else '.'} In it: {phrases.group(joining)}."
    return text


@tells(ev.SegmentOpened)
def _segment(event: ev.SegmentOpened, t: Telling) -> Said:
    ranks = groupby((dealt for dealt in event.order if dealt[0] not in event.out), lambda dealt: dealt[1])
    order = ", ".join(f"{phrases.group([t.names[who] for who, _ in rank])} (DEX {dex})" for dex, rank in ranks)
    parts = [phrases.segment(event.turn, event.segment, by_die=bool(event.die)) + "."]
    parts.append(f"In order: {order}." if order else "Nobody acts." if event.order else "Nobody is dealt a Phase.")
    out = [who for who, _ in event.order if who in event.out]
    for heading, people in (("Out", out), ("Holding", event.holding), ("Given up by aborting", event.aborted)):
        if people:
            parts.append(f"{heading}: {phrases.group([t.names[who] for who in people])}.")
    if event.due:
        parts.append(f"Due: {phrases.due((t.names[who], what) for who, what in event.due)}.")
    if event.last:
        parts.append("The Turn ends after this.")
    return " ".join(parts)


@tells(ev.TurnEnded)
def _turn(event: ev.TurnEnded, t: Telling) -> Said:
    free = any(isinstance(each, ev.Recovered) and each.cause == "free" for each in t.events)
    return f"Turn {event.turn} ends, with a free Recovery." if free else f"Turn {event.turn} ends."


@tells(ev.SegmentClosed)
def _closed(event: ev.SegmentClosed, t: Telling) -> Said:
    going_on = event.idle and any(isinstance(each, ev.SegmentOpened) for each in t.events)
    return f"Did not use their Phase: {phrases.group([t.names[who] for who in event.idle])}." if going_on else None


def _until(event: ev.Event, t: Telling) -> str:
    """The clock, after the entry's last stretch of time."""
    now = new_value(event, "hours")
    last = next(filter(None, (new_value(each, "hours") for each in reversed(t.events))), "")
    return f" It is {phrases.clock(now)}." if now == last else ""


@tells(ev.Rested, ev.Waited)
def _passed(event: ev.Rested | ev.Waited, t: Telling) -> Said:
    minutes = 60 * Fraction(event.hours)
    length = phrases.count(minutes, "minute") if minutes < 60 and minutes % 6 else phrases.duration(event.hours)
    return f"Everyone {event.kind}s for {length}.{_until(event, t)}"


@tells(ev.Travelled)
def _travelled(event: ev.Travelled, t: Telling) -> Said:
    party = listing(t.names[who] for who, *_ in event.marchers)
    weather = f", weather {decimal(event.weather)}" if event.weather != "1" else ""
    verb = "travels" if len(event.marchers) == 1 else "travel"
    return (
        f"{party} {verb} {decimal(event.km, 1)} km ({event.terrain}{weather}): "
        f"{decimal(event.mu, 1)} MU at BOMR {event.pace}, in {phrases.duration(event.hours)}.{_until(event, t)}"
    )


@tells(ev.TimeStopped)
def _stopped(event: ev.TimeStopped, t: Telling) -> Said:
    fallen = listing(t.names[who] for who in event.fallen)
    after = magic.seconds(Fraction(event.hours) * HOUR)
    return stressed("Stopped early:", Tone.CAUTION) + f" after {after}, a dose has left {fallen} dying or dead."


@tells(ev.DaysRepeated)
def _repeated(event: ev.DaysRepeated, t: Telling) -> Said:
    return f"So it goes for {phrases.count(event.days, 'more day')}, and {decimal(event.km, 1)} km."


@tells(ev.Noted)
def _noted(event: ev.Noted, t: Telling) -> Said:
    return event.text
