"""Combat Skill Levels, levels against range, and OCV and DCV that are built into a weapon or a shield."""

import re

import attrs

from cli.importers.hdc import scopes
from cli.importers.hdc.draft import SheetDraft
from cli.importers.hdc.items import Item, Node, excerpt
from cli.importers.hdc.scopes import is_defensive, is_mental
from ledger import limits, names
from ledger.model.sheet import Trait
from ledger.model.vocabulary import TraitKind

KINDS = ("COMBAT_LEVELS", "OCV", "DCV")
POINTS = 5
"""The Active Points of one level."""
_CLASSES_OF_A_WEAPON_MASTER = 3


def take_built_in(draft: SheetDraft, item: Item, name: str, *, with_dcv: bool) -> tuple[int, int]:
    """The OCV and DCV that were bought as part of this attack. DCV that is left is read as a shield's."""
    typed = {each: bonus for each in (*item.adders, *item.modifiers) if (bonus := typed_ocv(each))}
    item.apply(*typed, *(each.detail("ALWAYSOCCURS") for each in typed))
    ocv, dcv = sum(typed.values()), 0
    for part in item.parts:
        if part.kind not in KINDS or is_mental(part) or (is_defensive(part) and not with_dcv):
            continue
        if part is not item and part.only_when not in ("", item.only_when):
            continue
        part.take(name)
        if is_defensive(part):
            dcv += part.count()
        else:
            ocv += part.count()
            if part.kind == "COMBAT_LEVELS":
                draft.guess(f"{name}: the levels built into it count as OCV.")
    return limits.within(f"The OCV of {name}", ocv), limits.within(f"The DCV of {name}", dcv)


def typed_ocv(node: Node) -> int:
    """A custom adder or modifier such as `+1 OCV`, or a Side Effect of `-1 OCV` that always occurs."""
    counts = node.kind in ("ADDER", "MODIFIER") or (node.kind == "SIDEEFFECTS" and node.detail("ALWAYSOCCURS"))
    found = re.search(r"(?:^|; )(?:side effects?\W*?)?([+-][0-9]{1,2}) ?ocv\)?(?:;|$)", node.wording)
    return int(found[1]) if counts and found else 0


def read(draft: SheetDraft) -> None:
    for item in draft.untaken("COMBAT_LEVELS", "MENTAL_COMBAT_LEVELS", "SKILL_LEVELS"):
        if item.count() > 0 and item.is_carried and (item.kind != "SKILL_LEVELS" or item.option == "OVERALL"):
            _read_combat_levels(draft, item)
    for item in draft.untaken("WEAPON_MASTER"):
        if item.count() > 0 and item.is_always_there and (served := scopes.served(draft, item)):
            draft.item_dc.update(dict.fromkeys(served, _CLASSES_OF_A_WEAPON_MASTER * item.count()))
            item.take()
    for item in draft.untaken("PENALTY_SKILL_LEVELS", "RANGE_SKILL_LEVELS"):
        if item.count() > 0 and re.search(r"\brange\b|\br ?mod", f"{item.wording} {item.label}".lower()):
            _read_range_levels(draft, item)


def _read_combat_levels(draft: SheetDraft, item: Item) -> None:
    """Levels for particular attacks go on those attacks' OCV. The rest are the character's to place."""
    count, scope = item.count(), excerpt(item.text("OPTION_ALIAS"), 60) or item.label
    item.take()
    if item.is_always_there and item.kind != "SKILL_LEVELS" and (served := scopes.served(draft, item)):
        draft.item_ocv.update(dict.fromkeys(served, count))
        what = f"{count} Combat Skill {'Level' if count == 1 else 'Levels'} ({scope.removeprefix('with ')})"
        draft.remind(f"{what}: on the OCV of {names.listing(served)}, until `levels --with` moves them.")
        return
    when = "" if item.is_always_there else f" ({item.only_when or f'while {item.label} is on'})"
    draft.add_trait(Trait(TraitKind.LEVELS, str(count), f"{scope}{when}"))
    how = "--with POWER --ocv" if scopes.sounds_mental(item) else "--dcv" if is_defensive(item) else "--ocv"
    draft.note(f"Levels ({scope.removeprefix('with ')}) count once they are placed: `levels NAME {how} {count}`.")


def _read_range_levels(draft: SheetDraft, item: Item) -> None:
    """They are for the weapon that they are part of, or those that they name, or the only one that has range."""
    reaching = [each for each in draft.attacks if each.weapon.ranged or each.item.has("RANGED", "RANGEBASEDONSTR")]
    reaching = [each for each in reaching if each.weapon.is_attack and not each.weapon.mental]
    wanted = {each.weapon.name for each in reaching if each.item in item.parts}
    if item.only_when or not (wanted or item.is_always_there):
        return
    if not wanted and item.option != "ALL":
        wanted = set(scopes.served(draft, item))
    is_for_all = item.option == "ALL" or re.search(r"\b(all|ranged) (attacks|combat)", item.wording)
    if not wanted and (is_for_all or sum(not each.made_with for each in reaching) == 1):
        wanted = {each.weapon.name for each in reaching}
    served = [each.weapon.name for each in reaching if {each.weapon.name, each.made_with} & wanted]
    for at, attack in enumerate(draft.attacks):
        if attack.weapon.name in served:
            bonus = limits.within(f"The levels with {attack.weapon.name}", attack.weapon.range_ocv + item.count())
            draft.attacks[at] = attack._replace(weapon=attrs.evolve(attack.weapon, range_ocv=bonus))
    if served:
        item.take()
        draft.note(f"{item.label}: {item.count():+} against range, with {names.listing(served)}.")
