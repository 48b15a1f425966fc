"""Deadly Blows. Someone may have one for each weapon, and one for all the rest."""

import re

from cli.importers.hdc import scopes
from cli.importers.hdc.draft import SheetDraft
from cli.importers.hdc.items import Item, excerpt
from ledger import limits, names
from ledger.model.sheet import DeadlyBlow
from ledger.model.vocabulary import DeadlyForm

_LEAST_END = 1


def read(draft: SheetDraft) -> None:
    for item in draft.take("DEADLYBLOW"):
        dice = f"{limits.within(f'The number of dice of {item.label}', max(1, item.count()), 1, limits.DICE)}d6"
        when = excerpt(item.text("OPTION_ALIAS"), 60)
        what = f"Deadly Blow ({when})" if when else "Deadly Blow"
        free = [weapon for weapon in _weapons(draft, item) if all(each.weapon != weapon for each in draft.blows)]
        if not free:
            why = f"{what} is not counted, as there is one already; to use it instead"
            draft.suggest(why, "deadly-blow", DeadlyForm.MAGIC, dice, "--end", _LEAST_END)
            continue
        draft.blows += [DeadlyBlow(DeadlyForm.MAGIC, dice, _LEAST_END, weapon=weapon) for weapon in free]
        weapons = names.listing(weapon or "a killing attack" for weapon in free)
        draft.remind(f"{what} adds {dice} to {weapons} when you give `attack --deadly`.")
        draft.guess(f"A Deadly Blow always works, as by magic, and costs {_LEAST_END} END, the least that one can.")


def _weapons(draft: SheetDraft, item: Item) -> list[str | None]:
    """The killing attacks that it is for. None stands for all of them."""
    killing = [each.weapon for each in draft.attacks if each.weapon.killing]
    melee, ranged = (bool(re.search(words, item.wording)) for words in (r"\b(hth|melee)\b", r"\branged\b"))
    if melee != ranged:
        return [each.name for each in killing if each.ranged == ranged] or [None]
    named = scopes.served(draft, item)
    return [each.name for each in killing if each.name in named] or [None]
