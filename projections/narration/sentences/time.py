"""Time that passes outside a fight."""

from fractions import Fraction

from ledger.model import events as ev
from ledger.names import listing
from ledger.numbers import decimal
from projections.narration import phrases
from projections.narration.sentences.telling import Said, Telling, new_value, tells


def _until(event: ev.Event, t: Telling) -> str:
    """The clock, after the entry's last stretch of time."""
    now, last = (
        new_value(event, "hours"),
        next(filter(None, (new_value(each, "hours") for each in reversed(t.events))), ""),
    )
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


@tells(ev.DaysRepeated)
def _repeated(event: ev.DaysRepeated, t: Telling) -> Said:
    return f"So it goes for {phrases.count(event.days, 'more day')}, and {decimal(event.km, 1)} km."
