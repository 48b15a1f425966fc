"""Dice and deeds."""

from fractions import Fraction
from typing import NamedTuple

from ledger.model.effects import Tie
from ledger.model.events.base import Event
from ledger.model.frozen import record
from ledger.model.sheet import Weapon
from ledger.model.state import Id, Terms, Working
from ledger.model.vocabulary import (
    Action,
    Cause,
    ContestOf,
    HitStep,
    Measure,
    Purpose,
    RecoveryCause,
    TieChange,
    Verdict,
)
from ledger.numbers import Exact


def _without_kinds(working: Working) -> Terms:
    return tuple([(label, amount) for label, amount, _ in working])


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
class Declared(Event):
    """A result that was called out in place of dice: a figure, or `hit` or `miss`."""

    kind = "declared"
    purpose: Purpose
    value: int | str
    index: int = 0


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
    roll: int | None  # None if the result was declared without one
    ocv_working: Working
    dcv: int
    dcv_working: Working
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
    declared: Purpose | None = None  # how the margin was called out, if it was
    thrown: bool = False
    added: int = 0  # the GM's own modifier, to a DCV that was declared hit
    left_to_player: tuple[str, ...] = ()  # modifiers that were given, and that such a DCV is taken to count already

    one_off: Terms = ()  # what the line changed for this attack alone: `push`, `spread` and so on
    split_ecv: bool = False  # a mental attack is told as OMCV against DMCV
    free: bool = False  # a squeeze or a throw that comes with a grab, and hits without a roll
    private, derived = ("ocv_working", "dcv_working"), ("ocv", "dcv_terms")

    @property
    def ocv(self) -> Terms:
        return _without_kinds(self.ocv_working)

    @property
    def dcv_terms(self) -> Terms:
        return _without_kinds(self.dcv_working)


@record
class Tied(Event):
    """A wind-up or a grab begins, changes or ends."""

    kind = "tie"
    who: Id
    new: Tie | None
    old: Tie | None
    why: TieChange

    @property
    def tie(self) -> Tie:
        return next(each for each in (self.new, self.old) if each)


@record
class FollowedUp(Event):
    """A weapon's `then` lands, with no roll to hit."""

    kind = "follow-up"
    who: Id
    weapon: str
    target: Id


@record
class Scattered(Event):
    """Where a missed area attack goes. `weapon` has the dice that it would roll."""

    kind = "scatter"
    who: Id
    inches: Exact
    weapon: Weapon
    range_known: bool = False  # the range was given, so `inches` is already held to half of it
    metric: bool = False  # it is told in metres


@record
class KnockedBack(Event):
    """Its terms add up to the distance. Below 0 there is no knockback."""

    kind = "knockback"
    who: Id
    terms: Terms
    into: str | None = None  # what they hit, as `--impact` gives it, if that is known
    metric: bool = False  # its terms are in metres

    @property
    def inches(self) -> Fraction:
        return Fraction(sum(amount for _, amount in self.terms), 2 if self.metric else 1)


@record
class ArmourTried(Event):
    """The activation roll of a piece of armour, against one hit."""

    kind = "armour-roll"
    who: Id
    item: str
    roll: int
    needs: int
    works: bool


class Step(NamedTuple):
    """One thing done to a hit's STUN or to its BODY."""

    label: HitStep
    measure: Measure
    result: int
    by: Exact = ""  # the defence subtracted, or the factor; empty where the result is simply set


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
    declared: bool = False  # its STUN and BODY were called out
    effect: str = ""  # the label of the effect that dealt it
    weakness: int = 0  # how many times the defence was halved
    together: int = 0  # its STUN with that of earlier coordinated hits, if there were any

    # The commonest steps by name, so that a script need not search for them.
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
        return int(self._by(HitStep.DEFENCE, Measure.BODY) or self._by(HitStep.REDUCED_PENETRATION, Measure.BODY) or 0)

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
    working: Working
    roll: int
    margin: int
    verdict: Verdict
    against: int | None = None  # for a block, the attacker's OCV
    low: bool = False
    versus: str = ""  # the attacker's weapon, if it moved that OCV
    breakout: str = ""  # the mental power that it is against

    private, derived = ("working",), ("terms",)

    @property
    def terms(self) -> Terms:
        return _without_kinds(self.working)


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
    power: str = ""
    best: tuple[int, int] = (0, 0)  # the STUN and BODY that this power had rolled for them already
