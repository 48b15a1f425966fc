"""A newer character file laid over a sheet in play. Only what has changed since its last import is taken."""

from collections.abc import Mapping
from typing import Any, TypeVar

import attrs

from ledger import names
from ledger.commands.enlist import Recruit
from ledger.commands.roster import Values
from ledger.commands.weapons import read_power, read_weapon
from ledger.errors import HeroError
from ledger.model.sheet import Armour, Reserve, Trait, Weapon
from ledger.model.state import Character, Terms
from ledger.model.vocabulary import TraitKind
from ledger.rules import characters

T = TypeVar("T")
Item = TypeVar("Item", Weapon, Armour, Reserve)
NOT_ON_EVERY_SHEET = ("name", "side", "species", "load", "xp")
"""An update leaves these alone unless the file gives them."""


def merged(held: Character, former: Recruit | None, new: Recruit) -> Recruit:
    """The whole sheet as it should be. `former` is None for someone who did not come from a file."""
    values = _values(held, former, new)
    former, new = _loaded_as(held, former or Recruit(held.name)), _loaded_as(held, new)
    weapons = _items(held.weapons, former.weapons, new.weapons)
    armour = _items(held.armour, former.armour, new.armour)
    taken = [weapon for weapon in weapons if weapon not in held.weapons]
    weapons = _with_needed(weapons, new.weapons, {weapon.ammo_from for weapon in taken})
    reserves = _items(held.reserves, former.reserves, new.reserves)
    reserves = _with_needed(reserves, new.reserves, {weapon.reserve for weapon in taken})
    if largest := max((weapon.martial for weapon in weapons if weapon not in held.weapons), default=0):
        values["martial"] = max(int(values["martial"]), largest)
    off = _three_way(*({names.key(name): True for name in each.unequipped} for each in (held, former, new)))
    return Recruit(
        held.name,
        values,
        weapons=weapons,
        armour=armour,
        skills=_terms(held.skills, former.skills, new.skills),
        unequipped=tuple(name for name in _names(weapons) + _names(armour) if names.key(name) in off),
        traits=tuple(_three_way(*(_by_sort(each.traits) for each in (held, former, new))).values()),
        reserves=reserves,
        item_ocv=_terms(held.item_ocv, former.item_ocv, new.item_ocv),
        item_dc=_terms(held.item_dc, former.item_dc, new.item_dc),
    )


def _three_way(held: Mapping[Any, T], former: Mapping[Any, T], new: Mapping[Any, T]) -> dict[Any, T]:
    """What the file has changed is taken. What it has dropped goes, unless that was changed by hand."""
    kept = {key: each for key, each in held.items() if key in new or former.get(key) != each}
    return kept | {key: each for key, each in new.items() if former.get(key) != each}


def _values(held: Character, former: Recruit | None, new: Recruit) -> Values:
    """A value that the file does not give, but that is figured from it, never replaces one that was typed in."""
    values: Values = attrs.asdict(held.sheet)
    given = former.values if former else {key: values[key] for key in characters.PRIMARY}
    was = characters.figure("", given)
    now = characters.figure("", new.values if former else given | new.values)
    for key in characters.KEYS:
        old, latest = getattr(was, key), getattr(now, key)
        if key in new.values:
            changed = latest != old or key not in given
        else:
            changed = values[key] == old and (key == "load" or key not in NOT_ON_EVERY_SHEET)
        if changed:
            values[key] = latest
    return values


def _terms(held: Terms, former: Terms, new: Terms) -> Terms:
    return tuple(_three_way(*({names.key(term[0]): term for term in each} for each in (held, former, new))).values())


def _by_sort(traits: tuple[Trait, ...]) -> dict[object, Trait]:
    """Nobody has more than one regeneration."""
    return {each.kind if each.kind == TraitKind.REGENERATION else each: each for each in traits}


def _items(held: tuple[Item, ...], former: tuple[Item, ...], new: tuple[Item, ...]) -> tuple[Item, ...]:
    mine, was, now = ({names.key(item.name): item for item in each} for each in (held, former, new))
    return tuple(
        _blended(mine[key], was.get(key), item) if key in mine and item != mine[key] else item
        for key, item in _three_way(mine, was, now).items()
    )


def _names(items: tuple[Item, ...]) -> list[str]:
    return [item.name for item in items]


def _with_needed(items: tuple[Item, ...], new: tuple[Item, ...], needed: set[str | None]) -> tuple[Item, ...]:
    """What was discarded by hand comes back if something that is taken from the file draws on it."""
    present = set(map(names.key, _names(items)))
    return items + tuple(item for item in new if item.name in needed and names.key(item.name) not in present)


def _blended(held: Item, former: Item | None, new: Item) -> Item:
    """An item that the file has changed keeps its spelling, and any corrections by hand that still make sense."""
    new = attrs.evolve(new, name=held.name)
    if former is None:
        return new
    typed = {key: value for key, value in attrs.asdict(held, recurse=False).items() if value != getattr(former, key)}
    blend = attrs.evolve(new, **{key: each for key, each in typed.items() if getattr(new, key) == getattr(former, key)})
    try:
        if isinstance(blend, Weapon):
            (read_power if blend.is_power else read_weapon)(blend)
    except HeroError:
        return new
    return blend


def _loaded_as(held: Character, recruit: Recruit) -> Recruit:
    """Shared ammunition stays with the item that has it now, since that is where the shots fired are counted."""
    loaded = {names.key(weapon.name) for weapon in held.weapons if weapon.ammo is not None}
    weapons = {weapon.name: weapon for weapon in recruit.weapons}
    for source in recruit.weapons:
        sharing = [each for each in recruit.weapons if each.ammo_from == source.name]
        holder = next((each for each in sharing if names.key(each.name) in loaded), None)
        if holder and names.key(source.name) not in loaded:
            for each in (source, *sharing):
                weapons[each.name] = attrs.evolve(each, ammo=None, clips=None, daily=False, ammo_from=holder.name)
            weapons[holder.name] = attrs.evolve(
                holder, ammo=source.ammo, clips=source.clips, daily=source.daily, ammo_from=None
            )
    return attrs.evolve(recruit, weapons=tuple(weapons.values()))
