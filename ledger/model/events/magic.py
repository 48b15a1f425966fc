"""Effects and powers."""

from ledger.model.effects import Effect
from ledger.model.events.base import Event
from ledger.model.frozen import record
from ledger.model.state import Id, Terms
from ledger.model.vocabulary import EffectChange, Impression, PayloadKind, Verdict


@record
class EffectSet(Event):
    """An effect takes the place of any with its label. With no `new`, it ends."""

    kind = "effect"
    who: Id
    label: str
    new: Effect | None
    why: EffectChange


@record
class PowerUsed(Event):
    """A power that needs no roll to hit has worked."""

    kind = "use"
    who: Id
    power: str
    targets: tuple[Id, ...]


@record
class Fizzled(Event):
    kind = "fizzle"
    who: Id
    item: str
    targets: tuple[Id, ...] = ()


@record
class Affected(Event):
    """What a power's roll comes to for one target. Its terms add up to points, Segments or an Entangle's BODY."""

    kind = "affected"
    who: Id
    by: Id
    power: str
    does: PayloadKind
    terms: Terms


@record
class Swayed(Event):
    """Whether a mental power's total takes hold. `level` is None if none was named, and none was reached."""

    kind = "mind"
    who: Id
    by: Id
    power: str
    total: int
    needed: int
    level: int | None
    held: bool


@record
class EscapeTried(Event):
    """`body` is what was rolled, `against` the Entangle's DEF or the holder's normal BODY."""

    kind = "escape"
    who: Id
    body: int
    against: int
    verdict: Verdict
    entangle: str = ""
    holder: Id | None = None
    helper: Id | None = None


@record
class Impressed(Event):
    """One target of a Presence attack. `against` is None for one who cannot be impressed."""

    kind = "presence"
    who: Id
    by: Id
    total: int
    against: int | None
    outcome: Impression
