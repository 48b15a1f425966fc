"""Hurt and healing that take no attack roll, and conditions set by the GM."""

from typing import Self

import attrs

from ledger import limits, names
from ledger.commands.base import DECLARED_DAMAGE, Command, not_negative
from ledger.errors import Malformed, Refused
from ledger.model.frozen import record
from ledger.model.state import DERIVED, Id, State
from ledger.model.vocabulary import STUNNED, Purpose
from ledger.rules.dice import damage_dice


@record
class Hurt(Command):
    kind = "hurt"
    group = "target"
    rolls = (Purpose.DAMAGE, Purpose.LOCATION, Purpose.MULTIPLIER, *DECLARED_DAMAGE)
    shared_rolls = (Purpose.DAMAGE, *DECLARED_DAMAGE)
    target: Id
    dice: str | None = None  # None if its STUN and BODY are declared
    actor: Id | None = None
    killing: bool = False
    energy: bool = False
    stun_only: bool = False
    no_defence: bool = False
    piercing: int = 0
    general: bool = False
    surprise: bool = False
    ambush: bool = False
    no_luck: bool = False
    sfx: tuple[str, ...] = ()
    penetrating: bool = False
    mental: bool = False
    stun_bonus: int = 0

    def normalise(self, state: State) -> Self:
        not_negative(piercing=self.piercing)
        return attrs.evolve(
            self, dice=None if self.dice is None else str(damage_dice(self.dice)), sfx=read_sfx(self.sfx)
        )


@record
class Fall(Command):
    kind = "fall"
    group = "target"
    rolls = shared_rolls = (Purpose.DAMAGE, Purpose.STUN, Purpose.BODY)
    target: Id
    height: str


@record
class Heal(Command):
    kind = "heal"
    group = "target"
    shared_rolls = (Purpose.HEAL,)
    rolls = (Purpose.HEAL, Purpose.BURN)
    target: Id
    dice: str
    actor: Id | None = None
    end: int = 0

    def normalise(self, state: State) -> Self:
        not_negative(end=self.end)
        if self.end and self.actor is None:
            raise Malformed("--end is what the healer pays, and no healer is named.", "Add --by NAME.")
        return attrs.evolve(self, dice=str(damage_dice(self.dice)))


@record
class Stabilise(Command):
    kind = "stabilise"
    rolls = (Purpose.CHECK,)
    actor: Id
    target: Id
    mod: int = 0


@record
class Adjust(Command):
    kind = "adjust"
    group = "target"
    target: Id
    stun: int = 0
    end: int = 0
    body: int = 0
    lte_lost: int = 0

    def normalise(self, state: State) -> Self:
        if not (self.stun or self.end or self.body or self.lte_lost):
            raise Malformed(
                "`adjust` needs a change: --stun, --end, --body or --lte-lost.",
                "Try `adjust Zosia --stun -5`.",
            )
        return self


def read_sfx(typed: tuple[str, ...]) -> tuple[str, ...]:
    limits.within("The number of special effects", len(typed), 0, limits.COUNT)
    return tuple(dict.fromkeys(names.key(names.clean_name(word, "A special effect")) for word in typed))


def read_mark(typed: str) -> str:
    condition = names.key(names.clean_name(typed, "A condition"))
    if condition in DERIVED:
        raise Refused(
            f"'{condition}' follows from the rules, so it cannot be marked or unmarked.",
            "Change what causes it, with `hurt`, `recover`, `stabilise` or `adjust`.",
        )
    return condition


@record
class Mark(Command):
    kind = "mark"
    targets: tuple[Id, ...]
    condition: str

    def normalise(self, state: State) -> Self:
        condition = STUNNED if names.key(self.condition) == STUNNED else read_mark(self.condition)
        return attrs.evolve(self, condition=condition)


@record
class Unmark(Mark):
    kind = "unmark"
