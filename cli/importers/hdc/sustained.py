"""Powers that count only while their owner keeps them up. The parts of a compound power are kept up as one."""

from collections import Counter

from cli.importers.hdc import costs
from cli.importers.hdc.draft import BoughtAttack, SheetDraft, Upkeep
from cli.importers.hdc.items import Item, excerpt
from ledger import limits, names
from ledger.model.sheet import Weapon


def add(draft: SheetDraft, item: Item, changes: Counter[str], points: int, *, free: bool, name: str = "") -> Upkeep:
    """Bring in a power, or one more part of it. It costs END each Phase unless it is `free`."""
    whole = item.parts[0]
    if whole not in draft.upkeeps:
        draft.upkeeps[whole] = Upkeep(name or draft.new_name(item.label), item)
    power = draft.upkeeps[whole]
    power.item.applied |= item.applied
    item.applied = power.item.applied
    item.take(name or power.name)
    power.changes.update(changes)
    power.points += points
    power.end += costs.upkeep(draft, item, points, free=free)
    return power


def read(draft: SheetDraft) -> None:
    """Read Desolidification and Invisibility, and then put every sustained power on the sheet."""
    for item in draft.untaken("DESOLIDIFICATION", "INVISIBILITY"):
        if item.is_of_sight and not item.is_used_as_an_attack:
            power = add(draft, item, Counter(), costs.flat_points(item), free=False)
            power.desolid |= item.kind == "DESOLIDIFICATION"
            power.invisible |= item.kind == "INVISIBILITY"
            if item.kind == "DESOLIDIFICATION" and (still := excerpt(item.text("INPUT"))):
                draft.remind(f"{power.name} is no help against {still}: give such an attack --affects-desolid.")
    listed = [power.name for power in draft.upkeeps.values() if _put_on_the_sheet(draft, power)]
    if listed:
        draft.note(f"Counted only after `sustain NAME POWER`: {names.listing(listed)}.")


def _put_on_the_sheet(draft: SheetDraft, power: Upkeep) -> bool:
    """One that only holds up armour is no power on the sheet, so its END goes in the command that is offered."""
    item, end = power.item, limits.within(f"The END cost of {power.name}", power.end)
    gives = tuple(draft.change(key, amount) for key, amount in power.changes.items() if amount)
    weapon = Weapon(power.name, "0", end=end, gives=gives, desolid=power.desolid, invisible=power.invisible)
    if weapon.is_sustained:
        draft.add_attack(BoughtAttack(weapon, item, power.points), on=item.is_carried)
    else:
        draft.suggest(f"{power.name} protects only while it is kept up", "sustain", power.name, "--end", end)
    return weapon.is_sustained
