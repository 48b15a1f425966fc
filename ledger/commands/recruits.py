"""A whole sheet from a file, and merging a newer file's with what has been changed in play."""

from collections.abc import Mapping
from typing import Any, TypeVar

import attrs
from attrs import Factory

from ledger import names
from ledger.commands import roster
from ledger.commands.roster import Values
from ledger.commands.weapons import read_power, read_weapon
from ledger.errors import HeroError
from ledger.model.frozen import record
from ledger.model.sheet import MENTAL_VALUES, Armour, DeadlyBlow, Reserve, Trait, Weapon
from ledger.model.state import Character, Rules, Terms
from ledger.rules import characters


@record
class Recruit:
    """`values` has the keys of `add`, with `side`; those left out are figured."""

    name: str
    values: roster.Values = Factory(dict)
    count: int | None = None
    weapons: tuple[Weapon, ...] = ()
    armour: tuple[Armour, ...] = ()
    skills: Terms = ()
    unequipped: tuple[str, ...] = ()
    traits: tuple[Trait, ...] = ()
    reserves: tuple[Reserve, ...] = ()
    item_ocv: Terms = ()
    item_dc: Terms = ()
    blows: tuple[DeadlyBlow, ...] = ()


T = TypeVar("T")
Item = TypeVar("Item", Weapon, Armour, Reserve)
NOT_ON_EVERY_SHEET = ("name", "side", "species", "load", "xp")
"""An update leaves these alone unless the file gives them."""


def merged(held: Character, former: Recruit | None, new: Recruit, rules: Rules) -> Recruit:
    """The whole sheet as it should be. `former` is None for someone who did not come from a file."""
    values = _values(held, former, new, rules)
    former, new = _loaded_as(held, former or Recruit(held.name)), _loaded_as(held, new)
    weapons = _items(held.weapons, former.weapons, new.weapons)
    armour = _items(held.armour, former.armour, new.armour)
    taken = [weapon for weapon in weapons if weapon not in held.weapons]
    weapons = _with_needed(weapons, new.weapons, {name for weapon in taken for name in (weapon.ammo_from, weapon.then)})
    reserves = _items(held.reserves, former.reserves, new.reserves)
    reserves = _with_needed(reserves, new.reserves, {weapon.reserve for weapon in taken})
    if largest := rules.martial_pool and max((each.martial for each in weapons if each not in held.weapons), default=0):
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
        blows=_blows(held, former, new, weapons),
    )


def _three_way(held: Mapping[Any, T], former: Mapping[Any, T], new: Mapping[Any, T]) -> dict[Any, T]:
    """What the file has changed is taken. What it has dropped goes, unless that was changed by hand."""
    kept = {key: each for key, each in held.items() if key in new or former.get(key) != each}
    return kept | {key: each for key, each in new.items() if former.get(key) != each}


def _values(held: Character, former: Recruit | None, new: Recruit, rules: Rules) -> Values:
    """A value that the file does not give, but that is figured from it, never replaces one that was typed in."""
    values = attrs.asdict(held.sheet)
    given = former.values if former else {key: values[key] for key in characters.PRIMARY}
    was = characters.figure("", given, rules)
    now = characters.figure("", new.values if former else given | new.values, rules)
    for key in characters.KEYS:
        old, latest = getattr(was, key), getattr(now, key)
        spellings = {key, "ECV" if key in MENTAL_VALUES else key}
        if spellings & new.values.keys():
            changed = latest != old or spellings.isdisjoint(given)
        else:
            changed = values[key] == old and (key == "load" or key not in NOT_ON_EVERY_SHEET)
        if changed:
            values[key] = latest
    return characters.as_typed(values, rules)


def _terms(held: Terms, former: Terms, new: Terms) -> Terms:
    return tuple(_three_way(*({names.key(term[0]): term for term in each} for each in (held, former, new))).values())


def _blows(held: Character, former: Recruit, new: Recruit, weapons: tuple[Weapon, ...]) -> tuple[DeadlyBlow, ...]:
    """One that was typed in or corrected stays, since a file says nothing of its form or its cost."""
    mine, was, now = ({names.key(blow.weapon or ""): blow for blow in each.blows} for each in (held, former, new))
    blows = _three_way(mine, was, now) | {key: blow for key, blow in mine.items() if blow != was.get(key)}
    return tuple(blow for key, blow in blows.items() if key in ("", *map(names.key, _names(weapons))))


def _by_sort(traits: tuple[Trait, ...]) -> dict[object, Trait]:
    return {each.slot: each for each in traits}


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
