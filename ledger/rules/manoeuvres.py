"""The manoeuvres of `attack --as`. A new one that only changes numbers needs only a row here."""

from typing import NamedTuple

from ledger.model.vocabulary import GRABBED, PRONE


class Manoeuvre(NamedTuple):
    """Each `*_per` is the inches of velocity that change the number by one."""

    ocv: int = 0
    dcv: int = 0
    dc: int = 0
    killing_dc: int = 0
    dc_per: int = 0
    ocv_per: int = 0
    half_str: bool = False
    recoil: int = 0  # the attacker takes one part in this many of the damage rolled
    harmless: bool = False
    inflicts: str | None = None
    disarms: bool = False
    sweeps: bool = False  # several blows, each with its own roll
    melee: bool = False  # not for ranged weapons
    bare_handed: bool = False  # made with the fist unless a weapon is named
    wrestles: bool = False  # the fist's damage, with no location or knockback. One comes free with a grab
    shoves: bool = False

    def ocv_at(self, velocity: int) -> int:
        return self.ocv - (velocity // self.ocv_per if self.ocv_per else 0)

    def dc_at(self, velocity: int, *, killing: bool) -> int:
        return (self.killing_dc if killing else self.dc) + (velocity // self.dc_per if self.dc_per else 0)


STRIKE = Manoeuvre()
HAYMAKER, GRAB, SQUEEZE, THROW = "haymaker", "grab", "squeeze", "throw"
MOVE_THROUGH, MULTIPLE = "move-through", "multiple"
STR_A_METRE_SHOVED = 5
AT_A_DISTANCE = (GRAB, SQUEEZE, THROW, "disarm")
"""What telekinesis can do, besides strike."""
MANOEUVRES = {
    HAYMAKER: Manoeuvre(dcv=-5, dc=4, killing_dc=2),
    GRAB: Manoeuvre(ocv=-1, dcv=-2, harmless=True, inflicts=GRABBED, melee=True, bare_handed=True),
    SQUEEZE: Manoeuvre(melee=True, bare_handed=True, wrestles=True),
    THROW: Manoeuvre(inflicts=PRONE, melee=True, bare_handed=True, wrestles=True),
    "trip": Manoeuvre(ocv=-1, dcv=-2, harmless=True, inflicts=PRONE, melee=True, bare_handed=True),
    "shove": Manoeuvre(ocv=-1, dcv=-1, harmless=True, melee=True, bare_handed=True, shoves=True),
    "disarm": Manoeuvre(ocv=-2, harmless=True, disarms=True),
    "move-by": Manoeuvre(ocv=-2, dcv=-2, dc_per=5, half_str=True, recoil=3, melee=True),
    MOVE_THROUGH: Manoeuvre(dcv=-3, dc_per=3, ocv_per=5, recoil=2, melee=True),
    "sweep": Manoeuvre(sweeps=True),
    MULTIPLE: Manoeuvre(sweeps=True),
}
