"""`add --file`: whole sheets from outside, stored whole and played as the commands that they amount to."""

from collections.abc import Iterator
from typing import Any, Self

import attrs

from ledger import limits, names
from ledger.commands import gear as define
from ledger.commands import roster
from ledger.commands.injuries import Adjust
from ledger.commands.recruits import NOT_ON_EVERY_SHEET, Recruit, merged
from ledger.commands.traits import GiveTrait
from ledger.engine.command import Command, decides, play
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.frozen import record
from ledger.model.sheet import PARTY, Sheet
from ledger.model.state import Character, State
from ledger.rules import characters, gear, locations
from ledger.rules.current import current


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
    return {names.key(character.name): character for character in state.everyone.values()}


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
