"""What lasts for a while: an effect, which is on one character, and a tie, which is between two."""

from enum import Enum, auto

from ledger.model.frozen import record
from ledger.model.sheet import Weapon
from ledger.model.vocabulary import Hindrance, SpanUnit, TieKind
from ledger.numbers import Exact


class EffectKind(Enum):
    """How an effect wears off."""

    SPAN = auto()  # its span runs out, or it is lifted
    FLASH = auto()  # the same, but its length tells of the defence that it met
    POINTS = auto()  # an Aid or a Drain, which fades
    ENTANGLE = auto()  # it is broken
    MIND = auto()  # its victim breaks out


@record
class Effect:
    """Each counts down for itself, so the campaign keeps no tally of Segments or Phases."""

    label: str
    changes: tuple[tuple[str, int | float], ...] = ()  # added to characteristics; a way to move is in inches
    edition: int = 5  # whose formulae and costs those follow
    hindrances: tuple[Hindrance, ...] = ()
    hurts: Weapon | None = None  # the hit of each dose
    every: Exact = "12"  # seconds between doses. The last comes as its span ends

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
    transparent: bool = False  # it takes none of a hit on its victim
    affects_desolid: bool = False

    # A mental power. After the first breakout roll, `left` is the time until the next step.
    level: int | None = None
    penalty: int = 0  # to the breakout roll, for how well it took hold
    steps: int = 0  # of time, gone by since the first roll
    due: bool = False

    @property
    def kind(self) -> EffectKind:
        if self.level is not None:
            return EffectKind.MIND
        if self.points or self.body:
            return EffectKind.POINTS if self.points else EffectKind.ENTANGLE
        is_flash = Hindrance.BLIND in self.hindrances and self.unit == SpanUnit.SEGMENTS
        return EffectKind.FLASH if is_flash else EffectKind.SPAN

    @property
    def is_for_a_fight(self) -> bool:
        return self.unit in (SpanUnit.SEGMENTS, SpanUnit.PHASES, SpanUnit.FIGHT)


@record
class Tie:
    """A wind-up, or one side of a grab. It is no effect: it has no label, and the GM cannot `lift` it."""

    kind: TieKind
    other: str  # a character's id
    weapon: str = ""
    strength: int = 0  # of a telekinetic grip, which leaves the holder's body free
    ready: bool = False  # it gives an attack that needs no Phase: the haymaker, or a grab's free squeeze or throw
    despite: tuple[str, ...] = ()  # what would spoil a wind-up, but was so already as it began
