"""Attacks that are bought as one, such as a blade and its poison. The second lands whenever the first hits."""

import re

import attrs

from cli.importers.hdc.draft import BoughtAttack, SheetDraft
from cli.importers.hdc.items import Item
from ledger import names

_NEEDS_A_WOUND = r"(must|has to|only if|needs to)[^;]* (do|does|cause|inflict)s? body"


def read(draft: SheetDraft) -> None:
    for at, attack in enumerate(draft.attacks):
        leads = (place for place, each in enumerate(draft.attacks) if _follows(attack, each))
        if _can_follow(attack) and (lead := next(leads, None)) is not None:
            draft.attacks[lead], draft.attacks[at] = _joined(draft, draft.attacks[lead], attack)
    followers = {attack.weapon.then for attack in draft.attacks}
    together: dict[Item, list[str]] = {}
    for attack in draft.attacks:
        if attack.weapon.name not in followers:
            together.setdefault(attack.item.parts[0], []).append(attack.weapon.name)
    for parts in together.values():
        if len(parts) > 1:
            draft.remind(f"{names.listing(parts)} are one power in the file, and here each is used by itself.")


def _can_follow(attack: BoughtAttack) -> bool:
    """Two plain blows in one purchase are more often two ways to use a weapon, unless one is Linked."""
    weapon = attack.weapon
    is_unusual = weapon.is_power or weapon.no_defence or weapon.vs or weapon.doses
    return weapon.is_attack and not weapon.telekinesis and bool(attack.item.linked_to or is_unusual)


def _follows(attack: BoughtAttack, lead: BoughtAttack) -> bool:
    first, second = lead.weapon, attack.weapon
    if not (lead.item in attack.item.parts or lead.item is attack.item.linked_to):
        return False
    are_aimed_alike = (first.mental, first.area) == (second.mental, second.area)
    return are_aimed_alike and first.is_attack and not (first.then or _can_follow(lead))


def _joined(draft: SheetDraft, lead: BoughtAttack, follower: BoughtAttack) -> tuple[BoughtAttack, BoughtAttack]:
    item, second = follower.item, follower.weapon
    wound = next((each for each in item.modifiers if re.search(_NEEDS_A_WOUND, each.wording)), None)
    item.apply(wound, item.detail("LINKED"))
    first = attrs.evolve(lead.weapon, then=second.name, if_body=wound is not None)
    draft.guess(f"{second.name} lands whenever {first.name} {'does BODY' if wound else 'hits'}.")
    if item.modifier("CHARGES") is lead.item.modifier("CHARGES"):  # one Charge serves both
        follower = follower._replace(weapon=attrs.evolve(second, ammo=None, clips=None, daily=False), magazine=None)
    return lead._replace(weapon=first), follower._replace(occasional=True)
