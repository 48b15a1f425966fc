"""Setting up: the rules, the roster, sheets and gear."""

from ledger.model.events.base import Event
from ledger.model.frozen import record
from ledger.model.sheet import Armour, DeadlyBlow, Reserve, Trait, Weapon
from ledger.model.state import Character, Id, Rules
from ledger.model.vocabulary import Update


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
    side_assumed: bool = False  # play had begun and no side was given, so they may not belong in the party


@record
class CharacterRemoved(Event):
    kind = "removed"
    who: Id


@record
class SheetChanged(Event):
    kind = "sheet"
    who: Id
    values: tuple[tuple[str, int | float | str, int | float | str], ...]  # key, old, new
    metric: bool = False  # distances are kept in inches, but told in metres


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


@record
class Shelved(Event):
    """Someone enters the bestiary. If they were on the board, `CharacterRemoved` comes first."""

    kind = "shelved"
    character: Character


@record
class ReserveDefined(Event):
    kind = "reserve"
    who: Id
    new: Reserve | None
    old: Reserve | None = None


@record
class TraitSet(Event):
    kind = "trait"
    who: Id
    new: Trait | None
    old: Trait | None = None
