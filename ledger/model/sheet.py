"""What is written on a character's sheet: characteristics and gear."""

from ledger.model.frozen import record
from ledger.numbers import Exact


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


@record
class Weapon:
    """Any attack: a blade, a spell or a martial art. `ammo` of None is unlimited."""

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
