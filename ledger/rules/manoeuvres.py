"""The manoeuvres of `attack --as`. A new one that only changes numbers needs only a row here."""

from typing import NamedTuple

from ledger.model.vocabulary import GRABBED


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

    def ocv_at(self, velocity: int) -> int:
        return self.ocv - (velocity // self.ocv_per if self.ocv_per else 0)

    def dc_at(self, velocity: int, *, killing: bool) -> int:
        return (self.killing_dc if killing else self.dc) + (velocity // self.dc_per if self.dc_per else 0)


STRIKE = Manoeuvre()
MANOEUVRES = {
    "haymaker": Manoeuvre(dcv=-5, dc=4, killing_dc=2),
    "grab": Manoeuvre(ocv=-1, dcv=-2, harmless=True, inflicts=GRABBED, melee=True, bare_handed=True),
    "disarm": Manoeuvre(ocv=-2, harmless=True, disarms=True),
    "move-by": Manoeuvre(ocv=-2, dcv=-2, dc_per=5, half_str=True, recoil=3, melee=True),
    "move-through": Manoeuvre(dcv=-3, dc_per=3, ocv_per=5, recoil=2, melee=True),
    "sweep": Manoeuvre(sweeps=True),
}
