"""The frame of play: game sessions, fights, Turns and Segments."""

from itertools import groupby

from ledger.model import events as ev
from projections.narration import phrases
from projections.narration.sentences.telling import Said, Telling, tells


@tells(ev.SessionMarked, ev.FightMarked)
def _marked(event: ev.SessionMarked | ev.FightMarked, t: Telling) -> Said:
    text = f"{event.kind.title()} {event.number} {'begins' if event.begins else 'ends'}"
    if isinstance(event, ev.SessionMarked) and event.date:
        text += f" (played {event.date})"
    if isinstance(event, ev.FightMarked) and event.won:
        text += f", won by {phrases.side_name(event.won)}"
    return f"{text}: {event.title}" if event.title else f"{text}."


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
