"""The frame of play: sessions, fights, Turns and Segments, and the hours between fights."""

from ledger.model.events.base import Event
from ledger.model.frozen import record
from ledger.model.state import Id, Terms
from ledger.model.vocabulary import Due
from ledger.numbers import Exact


@record
class SessionMarked(Event):
    kind = "session"
    number: int
    begins: bool
    title: str = ""
    date: str = ""  # YYYY-MM-DD, if it was played on another day than it was entered


@record
class FightMarked(Event):
    kind = "fight"
    number: int
    begins: bool
    title: str = ""
    won: str | None = None  # the side that won, by the GM's word


@record
class SegmentOpened(Event):
    """The phase die, or the chart's next Segment. `order` has who is dealt a Phase, with their acting DEX."""

    kind = "phase"
    turn: int
    segment: int
    die: int | None  # its sides; None on the chart
    order: Terms = ()
    holding: tuple[Id, ...] = ()
    aborted: tuple[Id, ...] = ()  # gave this Phase up in advance
    out: tuple[Id, ...] = ()  # dealt one, but knocked out or asleep
    last: bool = False
    due: tuple[tuple[Id, Due], ...] = ()


@record
class SegmentClosed(Event):
    kind = "segment-end"
    unused: tuple[Id, ...] = ()  # dealt a Phase, and never started it
    idle: tuple[Id, ...] = ()  # those of them who could have


@record
class TurnEnded(Event):
    kind = "turn-end"
    turn: int


@record
class Rested(Event):
    """A day of rest, or the part of one that is left over."""

    kind = "rest"
    hours: Exact
    period: int  # the hours in which REC BODY heals


@record
class Waited(Event):
    kind = "wait"
    hours: Exact
    period: int


@record
class Travelled(Event):
    """One leg. Each of `marchers` is who, their BOMR, and the LTE lost for the load and for distance."""

    kind = "travel"
    km: Exact
    terrain: str
    km_per_mu: Exact
    weather: Exact
    mu: Exact
    pace: int | float
    hours: Exact
    period: int
    marchers: tuple[tuple[Id, int | float, int, int], ...]


@record
class TimeStopped(Event):
    """A dose has left these dying or dead, so only this much of the time that was asked for passes."""

    kind = "time-stopped"
    fallen: tuple[Id, ...]
    hours: Exact


@record
class DaysRepeated(Event):
    """More days of a long journey, each just like the last one told: the same leg, and the same rest after it."""

    kind = "days-repeated"
    days: int
    km: Exact  # in all
