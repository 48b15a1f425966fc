"""What happened. Each event has a permanent `kind`, its working, and the values that it changed."""

from typing import ClassVar, NamedTuple

from attrs import field

from ledger.model.frozen import record
from ledger.model.hit import Step
from ledger.model.sheet import Armour, DeadlyBlow, Weapon
from ledger.model.state import Character, Id, Rules, Terms
from ledger.model.vocabulary import Action, Cause, ContestOf, HitStep, Measure, Purpose, RecoveryCause, Update, Verdict
from ledger.numbers import Exact

Value = bool | int | str | tuple[str | tuple[str, int | str], ...] | None
CAMPAIGN = ""
WORDING = ("text", "detail", "failure", "dcv_cut")
"""Fields that are words for a reader. Putting them otherwise is no change of rules."""


class Change(NamedTuple):
    """One field of a `Character`, or of the `State` where `who` is `CAMPAIGN`."""

    who: Id
    field: str
    old: Value
    new: Value


KINDS: dict[str, type["Event"]] = {}


@record
class Event:
    kind: ClassVar[str]
    derived: ClassVar[tuple[str, ...]] = ()  # properties that are public as its fields are, but are not stored
    is_remark: ClassVar[bool] = False  # it only tells the GM something, so a release may add it with no change of rules
    changes: tuple[Change, ...] = field(default=(), kw_only=True)

    def __init_subclass__(cls) -> None:
        KINDS[cls.kind] = cls


# Setting up


@record
class RulesChosen(Event):
    kind = "rules"
    new: Rules
    old: Rules | None = None  # None when the campaign begins
    preset: str | None = None


@record
class CharacterAdded(Event):
    kind = "added"
    character: Character


@record
class CharacterRemoved(Event):
    kind = "removed"
    who: Id


@record
class SheetChanged(Event):
    kind = "sheet"
    who: Id
    values: tuple[tuple[str, int | str, int | str], ...]  # key, old, new


@record
class WeaponDefined(Event):
    kind = "weapon"
    who: Id
    new: Weapon | None
    old: Weapon | None = None
    wielded: str = ""  # the dice at their STR, if those differ


@record
class ArmourDefined(Event):
    kind = "armour"
    who: Id
    new: Armour | None
    old: Armour | None = None


@record
class DeadlyBlowDefined(Event):
    kind = "deadly-blow"
    who: Id
    new: DeadlyBlow | None
    old: DeadlyBlow | None = None


@record
class SkillSet(Event):
    kind = "skill"
    who: Id
    new: tuple[str, int] | None
    old: tuple[str, int] | None = None


@record
class Updated(Event):
    """A change by the GM's word, or one that needs no working."""

    kind = "update"
    who: Id
    what: Update
    detail: str = ""


# The frame of play


@record
class SessionMarked(Event):
    kind = "session"
    number: int
    begins: bool
    title: str = ""


@record
class FightMarked(Event):
    kind = "fight"
    number: int
    begins: bool
    title: str = ""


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


@record
class SegmentClosed(Event):
    kind = "segment-end"
    unused: tuple[Id, ...] = ()  # dealt a Phase, and never started it
    idle: tuple[Id, ...] = ()  # those of them who could have


@record
class TurnEnded(Event):
    kind = "turn-end"
    turn: int


# Dice and deeds


@record
class Rolled(Event):
    """`faces` is empty if only a total was typed; `body` is the normal BODY, where it is known."""

    kind = "roll"
    purpose: Purpose
    dice: str
    total: int
    faces: tuple[int, ...] = ()
    body: int | None = None
    index: int = 0
    typed: bool = True
    who: Id | None = None


@record
class Acted(Event):
    """An action, and the Phase that it took. An attack, check or Recovery follows with its result."""

    kind = "action"
    who: Id
    action: Action
    target: Id | None = None
    detail: str = ""
    aborted: bool = False


@record
class Attacked(Event):
    kind = "attack"
    who: Id
    targets: tuple[Id, ...]
    weapon: str
    roll: int
    ocv: Terms  # the terms that add up to the attack's OCV
    dcv: int
    dcv_terms: Terms
    margin: int
    verdict: Verdict
    hits: int
    damage: str
    damage_terms: Terms = ()  # Damage Classes gained and lost
    dcv_cut: str = ""  # why the DCV was halved or nil
    low: bool = False  # the roll counts as 21 less itself
    shots: int = 1
    manoeuvre: str | None = None
    called: str | None = None
    mental: bool = False
    plus_ten: bool = False


@record
class Struck(Event):
    """One hit on one target. `rolled_*` is before doubling and defence; `stun` and `body` are what was taken."""

    kind = "damage"
    who: Id
    cause: Cause
    rolled_stun: int
    rolled_body: int
    stun: int
    body: int
    by: Id | None = None
    dice: str = ""
    killing: bool = False
    multiplier: int | None = None
    location: int | None = None
    place: str | None = None
    maximum: bool = False
    layers: Terms = ()  # each layer of defence; the resistant ones come first
    resistant_layers: int = 0
    pierced: int = 0
    steps: tuple[Step, ...] = ()  # from what was rolled to what was taken

    derived = ("doubled", "stun_defence", "body_defence", "stun_times", "body_times")

    def _by(self, label: HitStep, measure: Measure) -> Exact:
        return next((step.by for step in self.steps if (step.label, step.measure) == (label, measure)), "")

    @property
    def doubled(self) -> bool:
        return bool(self._by(HitStep.DOUBLED, Measure.STUN))

    @property
    def stun_defence(self) -> int:
        return int(self._by(HitStep.DEFENCE, Measure.STUN) or 0)

    @property
    def body_defence(self) -> int:
        return int(self._by(HitStep.DEFENCE, Measure.BODY) or 0)

    @property
    def stun_times(self) -> Exact:
        return self._by(HitStep.LOCATION, Measure.STUN) or "1"

    @property
    def body_times(self) -> Exact:
        return self._by(HitStep.LOCATION, Measure.BODY) or "1"


@record
class DeadlyBlowTried(Event):
    kind = "deadly"
    who: Id
    form: str
    dice: str
    failure: str = ""  # why it added nothing


@record
class Checked(Event):
    """A roll against a number: a skill, a characteristic, a block, or one side of a contest."""

    kind = "check"
    who: Id
    skill: str
    terms: Terms
    roll: int
    margin: int
    verdict: Verdict
    against: int | None = None  # for a block, the attacker's OCV
    low: bool = False


@record
class Contested(Event):
    kind = "contest"
    who: tuple[Id, Id]
    scores: tuple[int, int]
    winner: Id | None
    what: ContestOf
    item: str | None = None


@record
class FumbleResolved(Event):
    kind = "fumble"
    who: Id
    text: str
    dropped: str | None = None
    drawn: bool = False


@record
class EndSpent(Event):
    kind = "end"
    who: Id
    terms: Terms
    short: int = 0
    burned: int = 0


@record
class Recovered(Event):
    kind = "recovery"
    who: Id
    cause: RecoveryCause
    rec: int
    spoiled: tuple[Measure, ...] = ()


@record
class RecoverySpoiled(Event):
    kind = "spoiled"
    who: Id
    what: Measure
    amount: int


@record
class Healed(Event):
    kind = "heal"
    who: Id
    stun: int
    body: int
    by: Id | None = None


# Time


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
    pace: int
    hours: Exact
    period: int
    marchers: tuple[tuple[Id, int, int, int], ...]


# Words


@record
class Noted(Event):
    kind = "note"
    text: str


@record
class Warned(Event):
    kind = "warning"
    is_remark = True
    text: str


@record
class Forced(Event):
    """A refusal that was overridden."""

    kind = "forced"
    text: str
