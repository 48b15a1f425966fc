"""What is written on a character's sheet: characteristics and gear."""

from ledger.model.frozen import record
from ledger.model.vocabulary import DamageType, Measure, PowerKind, TraitKind
from ledger.numbers import Exact

PARTY = "party"
"""The players' side."""
FOES = "foes"


@record
class Sheet:
    """STUN, END and BODY here are the maxima. Running is in inches and the load in kg."""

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
    ECV: int
    MD: int = 0
    running: int = 6
    initiative: int = 0
    load: Exact = "0"
    luck: int = 0
    martial: int = 0
    species: str = "human"
    PowD: int = 0
    FlashD: int = 0
    KBR: int = 0
    xp: int = 0


@record
class Weapon:
    """Any attack or power: a blade, a spell or a martial art. `ammo` of None is unlimited."""

    name: str
    damage: str
    killing: bool = False
    energy: bool = False
    ranged: bool = False
    no_str: bool = False
    hand: bool = False
    area: bool = False
    mental: bool = False
    stun_only: bool = False
    no_defence: bool = False
    str_min: int = 0
    ocv: int = 0
    dcv: int = 0
    end: int = 0
    piercing: int = 0
    stun_bonus: int = 0
    autofire: int = 0
    ammo: int | None = None
    inflicts: str | None = None
    martial: int = 0
    sfx: tuple[str, ...] = ()
    penetrating: bool = False
    if_body: bool = False
    str_per_dc: str = "5"
    grab_str: int = 0  # added to its owner's STR, to keep hold of someone
    escape_str: int = 0  # and to get out of someone's hold

    # Limits
    activation: int | None = None
    requires: str | None = None
    requires_mod: int = 0
    reserve: str | None = None
    ammo_from: str | None = None
    clips: int | None = None
    daily: bool = False

    # A power has exactly one of these six, and a weapon has none. `aid` and `drain` name a characteristic.
    aid: str | None = None
    drain: str | None = None
    heals: bool = False
    heals_body: bool = False
    flash: bool = False
    entangle: bool = False
    fade: str | None = None

    @property
    def is_power(self) -> bool:
        return bool(self.aid or self.drain or self.heals or self.heals_body or self.flash or self.entangle)

    @property
    def does(self) -> list[PowerKind]:
        return [kind for kind in PowerKind if getattr(self, kind.name.lower())]

    @property
    def is_attack(self) -> bool:
        """Whether it is made with `attack`. The rest are made with `use`."""
        return not (self.aid or self.heals or self.heals_body)


@record
class Reserve:
    name: str
    end: int
    rec: int


@record
class Trait:
    kind: TraitKind
    amount: str = ""  # a Vulnerability's factor, a Damage Reduction's percentage, or the BODY regenerated
    text: str = ""  # a Vulnerability's special effect, or the note
    measures: tuple[Measure, ...] = ()  # what a Vulnerability multiplies
    against: tuple[DamageType, ...] = ()  # what a Damage Reduction reduces
    resistant: bool = False
    per_hours: int = 0  # of regeneration; 0 is each Turn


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


@record
class DeadlyBlow:
    """`weapon` of None serves every weapon that has no Deadly Blow of its own."""

    form: str
    damage: str
    end: int
    uses: int | None = None
    versus: tuple[str, ...] = ()
    weapon: str | None = None
