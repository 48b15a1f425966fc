"""`add --file`: whole sheets from outside, stored whole and played as the commands that they amount to."""

from collections.abc import Iterator

from ledger import names
from ledger.commands import gear as define
from ledger.commands import roster
from ledger.commands.base import Command
from ledger.commands.enlist import Enlist, Recruit
from ledger.commands.injuries import Adjust
from ledger.commands.traits import GiveTrait
from ledger.engine.deciders import decides, play
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model.state import Character, State
from ledger.rules import characters, locations

_NOT_ON_EVERY_SHEET = ("name", "side", "species", "load", "xp")
"""An update leaves these alone unless the file gives them."""


@decides(Enlist)
def _enlist(scene: Scene, command: Enlist) -> None:
    for step in steps(command, scene.state):
        play(scene, step.bind(scene.state))


def steps(command: Enlist, state: State) -> Iterator[Command]:
    """The ordinary commands that do the same, with characters by name."""
    present = {names.key(character.name): character for character in (state.characters | state.bestiary).values()}
    listed = [name for each in command.recruits for name in roster.numbered(each.name, each.count)]
    if command.update and not any(names.key(name) in present for name in listed):
        raise Refused(
            f"{listed[0]} is not on the roster, so there is nobody to update.",
            "Leave out --update to add them, or give --name NAME for whom to update.",
        )
    for recruit in command.recruits:
        made = tuple(roster.numbered(recruit.name, recruit.count))
        if not command.update:
            yield roster.Add(recruit.name, recruit.values, count=recruit.count, shelve=command.shelve)
        for name in made if command.update else ():
            old = present.get(names.key(name))
            yield from (
                _updating(old, recruit, in_play=old.id in state.characters)
                if old
                else [roster.Add(name, recruit.values, shelve=command.shelve)]
            )
        yield from _equipping(made, recruit)


def _updating(old: Character, recruit: Recruit, *, in_play: bool) -> Iterator[Command]:
    who, sheet = (old.name,), characters.figure(old.name, recruit.values)
    keys = (key for key in characters.KEYS if key in recruit.values or key not in _NOT_ON_EVERY_SHEET)
    yield roster.Set(who, {key: getattr(sheet, key) for key in keys})
    stun, body = (
        _keep_wound(old.stun, old.sheet.STUN, sheet.STUN),
        _keep_wound(old.body, old.sheet.BODY, sheet.BODY),
    )
    end = max(0, sheet.END - old.sheet.END) if old.stun > 0 else 0
    if in_play and old.alive and (stun or end or body):
        yield Adjust(old.name, stun=stun, end=end, body=body)
    kept = _belongings(recruit)
    for item in dict.fromkeys(name for place, name in _belongings(old).items() if place not in kept):
        yield define.Discard(who, item)


def _belongings(owner: Character | Recruit) -> dict[tuple[str, str], str]:
    held = {
        "weapon": [weapon.name for weapon in owner.weapons],
        "armour": [piece.name for piece in owner.armour],
        "skill": [skill for skill, _ in owner.skills],
    }
    return {(kind, names.key(name)): name for kind, items in held.items() for name in items}


def _keep_wound(current: int, old_most: int, new_most: int) -> int:
    """What to add, after `set` has capped it, for the amount lost to stay the same. It never crosses 0."""
    if current <= 0:
        return 0
    return max(1, current + new_most - old_most) - min(current, new_most)


def _equipping(who: tuple[str, ...], recruit: Recruit) -> Iterator[Command]:
    for reserve in recruit.reserves:
        yield define.DefineReserve(who, reserve)
    for weapon in recruit.weapons:
        yield (define.DefinePower if weapon.is_power else define.DefineWeapon)(who, weapon)
    for item in dict.fromkeys(name for name, _ in (*recruit.item_ocv, *recruit.item_dc)):
        yield roster.Levels(
            who, dict(recruit.item_ocv).get(item, 0), weapon=item, dc=dict(recruit.item_dc).get(item, 0)
        )
    for trait in recruit.traits:
        yield GiveTrait.of(who, trait)
    for piece in recruit.armour:
        covered = locations.show_coverage(piece.locations) if piece.locations else None
        yield define.DefineArmour(
            who, piece.name, piece.pd, piece.ed, covered, piece.hardened, piece.innate, piece.power, piece.dcv
        )
    for skill, roll in recruit.skills:
        yield roster.Skill(who, skill, roll)
    for item in recruit.unequipped:
        yield define.Unequip(who, item)
