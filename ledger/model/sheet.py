"""What is written on a character's sheet: characteristics and gear."""

from itertools import compress
from operator import attrgetter

from ledger.model.frozen import part, record
from ledger.model.vocabulary import DamageType, Measure, PayloadKind, TraitKind
from ledger.numbers import Exact, Inches

PARTY = "party"
"""The players' side."""
FOES = "foes"
OBJECTS = "objects"
"""It stands in the place of a side, for a door or a wall."""


@record
class Sheet:
    """STUN, END and BODY here are the maxima. The ways to move are in inches, and the load is in kg."""

    name: str
    side: str
    STR: int
    DEX: int
    CON: int
    BODY: int
    INT: int
    EGO: int
    PRE: int
    PD: int
    ED: int
    SPD: int
    REC: int
    END: int
    STUN: int
    OCV: int
    DCV: int
    OMCV: int
    DMCV: int
    MD: int = 0
    running: Inches = 6
    initiative: int = 0
    load: Exact = "0"
    luck: int = 0
    martial: int = 0
    species: str = "human"
    PowD: int = 0
    FlashD: int = 0
    KBR: int = 0
    xp: int = 0
    flight: Inches = 0
    leaping: Inches = 0
    swimming: Inches = 0
    teleport: Inches = 0
    derived = ("ECV",)

    @property
    def ECV(self) -> int:
        return self.DMCV


MENTAL_VALUES = ("OMCV", "DMCV")
"""`ECV` sets or changes both."""
MODES = ("running", "flight", "leaping", "swimming", "teleport")
"""The ways to move."""


_POWERS = [kind for kind in PayloadKind if kind != PayloadKind.DAMAGE]
_power_fields = attrgetter(*("is_sustained" if kind == PayloadKind.GIVES else kind.name.lower() for kind in _POWERS))


@part
class Named:
    name: str
    damage: str = ""  # its dice, whatever they are for


@part
class Payload(Named):
    """What a weapon or power does to a target."""

    # Damage
    killing: bool = False
    energy: bool = False
    stun_only: bool = False
    no_defence: bool = False
    piercing: int = 0
    penetrating: bool = False
    stun_bonus: int = 0
    sfx: tuple[str, ...] = ()
    no_str: bool = False
    hand: bool = False
    str_per_dc: str = "5"
    inflicts: str | None = None
    then: str | None = None  # another of its owner's, which lands wherever this hits
    if_body: bool = False
    doses: int = 0
    every: str | None = None
    does_knockback: bool = False
    double_knockback: bool = False
    vs: str | None = None  # the only defence that it meets
    does_body: bool = False  # in spite of that, or of meeting none
    reduced_penetration: bool = False
    affects_desolid: bool = False
    telekinesis: int = 0  # its STR
    grab_str: int = 0  # added to its owner's STR, to keep hold of someone
    escape_str: int = 0  # and to get out of someone's hold
    exert_str: int = 0  # and to disarm or shove

    # A power has exactly one of these, and a weapon has none. `aid` and `drain` name a characteristic.
    aid: str | None = None
    drain: str | None = None
    heals: bool = False
    heals_body: bool = False
    flash: bool = False
    entangle: bool = False

    fade: str | None = None
    transparent: bool = False
    extra_def: int = 0
    extra_body: int = 0
    restores: bool = False
    mind: str | None = None  # a `MindPower`
    effect_only: bool = False
    # What its owner is under while they sustain it. Any of these makes it a power.
    gives: tuple[str, ...] = ()
    desolid: bool = False
    invisible: bool = False
    sustained: bool = False  # though it gives nothing, as armour or an object may last only while it does

    @property
    def is_sustained(self) -> bool:
        return bool(self.gives or self.desolid or self.invisible or self.sustained)

    @property
    def powers(self) -> list[PayloadKind]:
        return list(compress(_POWERS, _power_fields(self)))

    @property
    def does(self) -> PayloadKind:
        return self.powers[0] if self.is_power else PayloadKind.DAMAGE

    @property
    def is_power(self) -> bool:
        """It is `bool(self.powers)`, spelt out because every attack asks several times."""
        changes = self.aid or self.drain or self.heals or self.heals_body
        return bool(changes or self.flash or self.entangle or self.mind or self.effect_only or self.is_sustained)

    @property
    def is_attack(self) -> bool:
        """Whether it is made with `attack`. The rest are made with `use` or `sustain`."""
        return NEEDS_A_ROLL_TO_HIT[self.does]

    @property
    def characteristic(self) -> str:
        """The one that it raises or lowers, if any."""
        return self.aid or self.drain or ""


NEEDS_A_ROLL_TO_HIT = {
    **dict.fromkeys((PayloadKind.DAMAGE, PayloadKind.DRAIN, PayloadKind.FLASH, PayloadKind.ENTANGLE), True),
    **dict.fromkeys((PayloadKind.MIND, PayloadKind.EFFECT_ONLY), True),
    **dict.fromkeys((PayloadKind.AID, PayloadKind.HEALS, PayloadKind.HEALS_BODY, PayloadKind.GIVES), False),
}


@part
class Delivery(Named):
    """How a weapon or power reaches its targets."""

    ranged: bool = False
    area: bool = False
    explosion: bool = False
    falloff: str | None = None  # the distance over which it loses a Damage Class
    mental: bool = False
    autofire: int = 0
    ocv: int = 0
    range_ocv: int = 0
    dcv: int = 0
    str_min: int = 0
    martial: int = 0
    manoeuvre: str | None = None  # it is made as this, with its own OCV and DCV in place of that one's


@part
class Limits(Named):
    """What it takes to use a weapon or power. `ammo` of None is unlimited."""

    end: int = 0
    reserve: str | None = None
    ammo: int | None = None
    ammo_from: str | None = None
    clips: int | None = None
    daily: bool = False
    activation: int | None = None
    requires: str | None = None
    requires_mod: int = 0
    reminder: str = ""  # for the GM, each time that it is used


@record
class Weapon(Limits, Delivery, Payload):
    """Any attack or power: a blade, a spell or a martial art. A rule asks for the part that it needs."""

    def __hash__(self) -> int:
        """Every attack looks its weapon up in a cache, and these two of its sixty fields tell most apart."""
        return hash((self.name, self.damage))


@record
class Reserve:
    name: str
    end: int
    rec: int


@record
class Trait:
    kind: TraitKind
    amount: str = ""  # a factor, a percentage, BODY, Damage Classes, points or levels
    text: str = ""  # a special effect, the characteristic that is raised, what levels are for, or the note
    measures: tuple[Measure, ...] = ()  # what a Vulnerability multiplies, or the only thing that is reduced
    against: tuple[DamageType, ...] = ()  # what is reduced, negated or absorbed
    resistant: bool = False
    per_hours: int = 0  # of regeneration; 0 is each Turn

    @property
    def slot(self) -> object:
        """A trait takes the place of one with the same slot, so nobody has two regenerations."""
        return (self.kind, self.text) if self.kind in (TraitKind.REGENERATION, TraitKind.LEVELS) else self


@record
class Armour:
    """`locations` are 3d6 results, and none means all. With a `power` it counts only while that is sustained."""

    name: str
    pd: int
    ed: int
    locations: tuple[int, ...] = ()
    hardened: int = 0
    innate: bool = False
    power: str | None = None
    dcv: int = 0
    impenetrable: bool = False
    activation: int | None = None


@record
class DeadlyBlow:
    """`weapon` of None serves every weapon that has no Deadly Blow of its own."""

    form: str
    damage: str
    end: int
    uses: int | None = None
    versus: tuple[str, ...] = ()
    weapon: str | None = None
