"""`attack`: the roll to hit, and all that follows from it."""

from typing import Self

import attrs

from ledger import limits, names, numbers
from ledger.commands import matching
from ledger.commands.base import Command, not_negative
from ledger.model.frozen import record
from ledger.model.state import Id, State
from ledger.model.vocabulary import Purpose
from ledger.rules import locations
from ledger.rules.manoeuvres import MANOEUVRES


@record
class Attack(Command):
    kind = "attack"
    rolls = (
        Purpose.ATTACK,
        Purpose.CRIT,
        Purpose.DAMAGE,
        Purpose.LOCATION,
        Purpose.MULTIPLIER,
        Purpose.DEADLY,
        Purpose.ANATOMY,
        Purpose.BURN,
    )
    actor: Id
    targets: tuple[Id, ...]
    weapon: str | None = None
    called: str | None = None
    range: str | None = None
    ocv: int = 0
    dcv: int = 0
    target_dcv: int = 0
    strength: int | None = None
    surprise: bool = False
    ambush: bool = False
    no_luck: bool = False
    manoeuvre: str | None = None
    velocity: str | None = None
    suppression: bool = False
    shots: int | None = None
    deadly: bool = False
    anatomy: str | None = None
    anatomy_mod: int = 0

    def normalise(self, state: State) -> Self:
        not_negative(str=self.strength)
        if self.shots is not None:
            limits.within("--shots", self.shots, 1, limits.SHOTS)
        for what, distance in (("The range", self.range), ("The velocity", self.velocity)):
            numbers.inches(distance or 0, what)
        manoeuvre = self.manoeuvre and self.manoeuvre.replace(" ", "-")
        return attrs.evolve(
            self,
            weapon=matching.match_weapon(state.characters[self.actor], self.weapon),
            called=self.called and locations.read_called(self.called),
            manoeuvre=manoeuvre and names.match(manoeuvre, MANOEUVRES, "manoeuvre"),
            anatomy=self.anatomy and names.key(names.clean_name(self.anatomy, "A species")),
        )
