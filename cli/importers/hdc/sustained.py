"""Powers that count only while their owner keeps them up. Linked and compound powers are kept up as one."""

from collections import Counter

import attrs

from cli.importers.hdc import bonuses, costs
from cli.importers.hdc.draft import BoughtAttack, SheetDraft, Upkeep
from cli.importers.hdc.items import Item, excerpt
from ledger import limits, names
from ledger.model.sheet import Weapon

_STATES = ("DESOLIDIFICATION", "INVISIBILITY")


def must_be_kept_up(draft: SheetDraft, item: Item) -> bool:
    """Whether it is off until its owner turns it on, by its nature or because it is Linked to such a power."""
    return any(each and _is_constant(each, draft.edition) for each in (item, item.linked_to))


def _is_constant(item: Item, edition: int) -> bool:
    if item.kind in bonuses.SIZES:
        return not (item.has("ALWAYSON") or item.flag("AFFECTS_PRIMARY"))
    return item.kind in _STATES or costs.drains_each_phase(item, free=is_free(item, edition))


def is_free(item: Item, edition: int) -> bool:
    """Whether a lasting power of its kind costs no END. Real armour may be a Force Field, copied from the 6th."""
    is_field = (item.kind, edition) == ("FORCEFIELD", 5) and not item.has("REALARMOR", "MASS")
    return not (is_field or item.kind in (*bonuses.SIZES, *_STATES))


def add(draft: SheetDraft, item: Item, changes: Counter[str], points: int, name: str = "") -> Upkeep:
    """Bring in a power, or one more part of it. `name` is that of its armour, if it has any."""
    host = item.linked_to if item.linked_to and _is_constant(item.linked_to, draft.edition) else item
    whole = host.parts[0]
    if whole not in draft.upkeeps:
        draft.upkeeps[whole] = Upkeep(name if name and host is item else draft.new_name(host.label), host)
    power = draft.upkeeps[whole]
    item.apply(None if host is item else item.detail("LINKED"))
    power.item.applied |= item.applied
    item.applied = power.item.applied
    item.take(name or power.name)
    power.changes.update(changes)
    power.points += points
    power.end += costs.upkeep(draft, item, points, free=is_free(item, draft.edition))
    return power


def read(draft: SheetDraft) -> None:
    """Read Desolidification and Invisibility, and then put every sustained power on the sheet."""
    for item in draft.untaken(*_STATES):
        if (item.kind != "INVISIBILITY" or item.is_of_sight) and not item.is_used_as_an_attack:
            power = add(draft, item, Counter(), costs.flat_points(item))
            power.desolid |= item.kind == "DESOLIDIFICATION"
            power.invisible |= item.kind == "INVISIBILITY"
            if item.kind == "DESOLIDIFICATION" and (still := excerpt(item.text("INPUT"))):
                draft.remind(f"{power.name} is no help against {still}: give such an attack --affects-desolid.")
    for power in draft.upkeeps.values():
        _put_on_the_sheet(draft, power)
    if listed := [power.name for power in draft.upkeeps.values()]:
        draft.note(f"Counted only after `sustain NAME POWER`: {names.listing(listed)}.")


def _put_on_the_sheet(draft: SheetDraft, power: Upkeep) -> None:
    item, end = power.item, limits.within(f"The END cost of {power.name}", power.end)
    gives = tuple(draft.change(key, amount) for key, amount in power.changes.items() if amount)
    weapon = Weapon(power.name, "0", end=end, gives=gives, desolid=power.desolid, invisible=power.invisible)
    weapon = attrs.evolve(weapon, sustained=not weapon.is_sustained)
    draft.add_attack(BoughtAttack(weapon, item, power.points), on=item.is_carried)
