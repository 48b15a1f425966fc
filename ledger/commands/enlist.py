"""`add --file`: whole sheets from outside, stored whole and played as the commands that they amount to."""

from collections.abc import Iterator, Mapping
from typing import Any, Self, TypeVar

import attrs
from attrs import Factory

from ledger import limits, names
from ledger.commands import gear as define
from ledger.commands import roster
from ledger.commands.injuries import Adjust
from ledger.commands.roster import Values
from ledger.commands.traits import GiveTrait
from ledger.commands.weapons import read_power, read_weapon
from ledger.engine.command import Command, decides, play
from ledger.engine.scene import Scene
from ledger.errors import HeroError, Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.sheet import MENTAL_VALUES, PARTY, Armour, DeadlyBlow, Reserve, Sheet, Trait, Weapon
from ledger.model.state import Character, Rules, State, Terms
from ledger.rules import characters, gear, locations
from ledger.rules.current import current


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


@record
class Former:
    """What a file brought these characters the last time. They go by their present names."""

    names: tuple[str, ...]
    recruit: Recruit


@record
class Enlist(Command):
    """An update with `former` takes only what has changed in the file since. Without, it replaces the whole sheet."""

    kind = "enlist"
    recruits: tuple[Recruit, ...]
    update: bool = False
    source: str = ""  # the files' names
    shelve: bool = False
    former: tuple[Former, ...] | None = None

    def normalise(self, state: State) -> Self:
        limits.within("The number of characters", len(self.recruits), 1, limits.ROSTER)
        recruits = tuple(
            attrs.evolve(each, name=names.clean_name(each.name), values=roster.read_values(each.values))
            for each in self.recruits
        )
        return attrs.evolve(self, recruits=recruits)


@decides(Enlist)
def _enlist(scene: Scene, command: Enlist) -> None:
    present = _present(scene.state)
    for step in steps(command, scene.state):
        play(scene, step.bind(scene.state))
    if command.former is None:
        return
    scene.reaches_bestiary = True
    for recruit in command.recruits:
        for name in roster.numbered(recruit.name, recruit.count):
            if old := present.get(names.key(name)):
                _tell_what_stays(scene, old, recruit)


def _tell_what_stays(scene: Scene, old: Character, recruit: Recruit) -> None:
    now = scene[old.id]
    if now == old:
        scene.emit(ev.SheetChanged(old.id, ()))
    sheet, given = attrs.asdict(now.sheet), characters.changed(now.sheet, recruit.values, scene.rules)
    if kept := [f"{key} {sheet[key]} (not {value})" for key, value in given.items() if sheet[key] != value]:
        scene.warn(f"{old.name} keeps what was set by hand, unlike the file: {', '.join(kept)}.")


def _present(state: State) -> dict[str, Character]:
    return {names.key(character.name): character for character in (state.characters | state.bestiary).values()}


def steps(command: Enlist, state: State) -> Iterator[Command]:
    """The ordinary commands that do the same, with characters by name."""
    present = _present(state) if command.update else {}
    listed = [name for each in command.recruits for name in roster.numbered(each.name, each.count)]
    if command.update and not any(names.key(name) in present for name in listed):
        raise Refused(
            f"{listed[0]} is not on the roster, so there is nobody to update.",
            "Leave out --update to add them, or give --name NAME for whom to update.",
        )
    former = {names.key(name): each.recruit for each in command.former or () for name in each.names}
    for recruit in command.recruits:
        made = roster.numbered(recruit.name, recruit.count)
        if not command.update:
            yield roster.Add(recruit.name, recruit.values, count=recruit.count, shelve=command.shelve)
        for name in list(made) if command.update else ():
            old = present.get(names.key(name))
            if old is None:
                yield roster.Add(name, recruit.values, shelve=command.shelve)
            elif command.former is None:
                yield from _replacing(old, recruit, state)
            else:
                made.remove(name)
                before = former.get(names.key(name))
                if before and "side" not in before.values and recruit.values.get("side") == old.sheet.side == PARTY:
                    yield roster.Set((old.name,), {"side": PARTY})  # so that the players may see the sheet
                yield from _changing(old, merged(old, before, recruit, state.rules), state)
        if made:
            yield from _equipping(tuple(made), recruit)


def _replacing(old: Character, recruit: Recruit, state: State) -> Iterator[Command]:
    """Every value is set, and whatever the recruit lacks is discarded."""
    sheet = characters.figure(old.name, recruit.values, state.rules)
    keys = (key for key in characters.KEYS if key in recruit.values or key not in NOT_ON_EVERY_SHEET)
    yield roster.Set((old.name,), characters.as_typed({key: getattr(sheet, key) for key in keys}, state.rules))
    yield from _keeping_wounds(old, sheet, state)
    yield from (define.Discard((old.name,), item) for item in _lacking(old, recruit))


def _changing(old: Character, wanted: Recruit, state: State) -> Iterator[Command]:
    """The fewest commands that turn one whole sheet into the other."""
    who, sheet = (old.name,), characters.figure(old.name, wanted.values, state.rules)
    if values := {key: value for key, value in wanted.values.items() if getattr(sheet, key) != getattr(old.sheet, key)}:
        # With the figured values named too, `set` does not warn that they are stale.
        figured = {key: wanted.values[key] for key in characters.FIGURED if values.keys() & characters.PRIMARY}
        yield roster.Set(who, {key: wanted.values[key] for key in characters.KEYS if key in values | figured})
        yield from _keeping_wounds(old, sheet, state)
    for at, trait in reversed(list(enumerate(old.traits))):
        if trait not in wanted.traits:
            yield define.Discard(who, str(trait.kind), 1 + sum(each.kind == trait.kind for each in old.traits[:at]))
    discarded = _lacking(old, wanted)
    yield from (define.Discard(who, item) for item in reversed(discarded))  # what draws on an item goes before it

    # `discard` takes all that has the name, so anything else of that name is given again.
    gone = {names.key(item) for item in discarded}
    weapons = [each for each in wanted.weapons if each not in old.weapons or names.key(each.name) in gone]
    changes = Recruit(
        old.name,
        weapons=tuple(sorted(weapons, key=lambda weapon: bool(weapon.ammo_from or weapon.then))),
        armour=tuple(each for each in wanted.armour if each not in old.armour or names.key(each.name) in gone),
        skills=tuple(each for each in wanted.skills if each not in old.skills or names.key(each[0]) in gone),
        traits=tuple(each for each in wanted.traits if each not in old.traits or each.kind in gone),
        reserves=tuple(each for each in wanted.reserves if each not in old.reserves or names.key(each.name) in gone),
        blows=tuple(each for each in wanted.blows if each not in old.blows or names.key(each.weapon or "") in gone),
    )
    yield from _equipping(who, changes, keep=True)
    for name in (weapon.name for weapon in wanted.weapons):
        was, now = (_levels(who, each, name) for each in (old, wanted))
        if now != was:
            yield now
    for name in dict.fromkeys([each.name for each in wanted.weapons] + [each.name for each in wanted.armour]):
        was_off = name in old.unequipped and names.key(name) not in gone
        if was_off != (name in wanted.unequipped):
            yield (define.Equip if was_off else define.Unequip)(who, name)


def _lacking(old: Character, recruit: Recruit) -> list[str]:
    kept = _belongings(recruit)
    return list(dict.fromkeys(name for place, name in _belongings(old).items() if place not in kept))


def _belongings(owner: Character | Recruit) -> dict[tuple[str, str], str]:
    held = {
        "reserve": [reserve.name for reserve in owner.reserves],
        "weapon": [weapon.name for weapon in owner.weapons],
        "armour": [piece.name for piece in owner.armour],
        "skill": [skill for skill, _ in owner.skills],
    }
    return {(kind, names.key(name)): name for kind, items in held.items() for name in items}


def _keeping_wounds(old: Character, sheet: Sheet, state: State) -> Iterator[Command]:
    was, now = current(old), current(attrs.evolve(old, sheet=sheet))
    stun, body = _keep_wound(old.stun, was.STUN, now.STUN), _keep_wound(old.body, was.BODY, now.BODY)
    end = max(0, now.END - was.END) if old.stun > 0 else 0
    if old.id in state.characters and old.alive and (stun or end or body):
        yield Adjust(old.name, stun=stun, end=end, body=body)


def _keep_wound(left: int, old_most: int, new_most: int) -> int:
    """What to add, after `set` has capped it, for the amount lost to stay the same. It never crosses 0."""
    if left <= 0:
        return 0
    return max(1, left + new_most - old_most) - min(left, new_most)


def _levels(who: tuple[str, ...], owner: Character | Recruit, item: str) -> roster.Levels:
    ocv, dc = (gear.lookup(counts, item) or 0 for counts in (owner.item_ocv, owner.item_dc))
    return roster.Levels(who, ocv, weapon=item, dc=dc)


def _equipping(who: tuple[str, ...], recruit: Recruit, *, keep: bool = False) -> Iterator[Command]:
    skills = [roster.Skill(who, skill, roll) for skill, roll in recruit.skills]
    needs_skills = any(weapon.requires for weapon in recruit.weapons)
    if needs_skills:
        yield from skills
    for reserve in recruit.reserves:
        yield define.DefineReserve(who, reserve, keep)
    for weapon in recruit.weapons:
        yield (define.DefinePower if weapon.is_power else define.DefineWeapon)(who, weapon, keep)
    for item in dict.fromkeys(name for name, _ in (*recruit.item_ocv, *recruit.item_dc)):
        yield _levels(who, recruit, item)
    for piece in recruit.armour:
        covered = locations.show_coverage(piece.locations) if piece.locations else None
        fields: dict[str, Any] = attrs.asdict(piece) | {"locations": covered}
        yield define.DefineArmour(who, **fields, keep=keep)
    if not needs_skills:
        yield from skills
    for item in recruit.unequipped:
        yield define.Unequip(who, item)
    for trait in recruit.traits:
        yield GiveTrait.of(who, trait)
    for blow in recruit.blows:
        yield define.DefineDeadlyBlow(who, blow)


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
