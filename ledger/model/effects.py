"""An effect: something named that is on one character for a while."""

from ledger.model.frozen import record
from ledger.model.sheet import Weapon
from ledger.model.vocabulary import Hindrance, SpanUnit
from ledger.numbers import Exact


@record
class Effect:
    """Each counts down for itself, so the campaign keeps no tally of Segments or Phases."""

    label: str
    changes: tuple[tuple[str, int], ...] = ()  # added to characteristics
    hindrances: tuple[Hindrance, ...] = ()
    hurts: Weapon | None = None  # the hit at each Turn's end

    # How long it lasts. With no `unit`, it is until `lift`.
    unit: SpanUnit | None = None
    left: Exact = "0"
    sustained_by: str | None = None  # a character's id
    power: str = ""  # what they sustain

    # An Aid has points above 0, and a Drain below. `left` is then the time until it next fades.
    points: int = 0
    fade: Exact = "0"  # seconds

    # An Entangle
    body: int = 0
    defence: int = 0
