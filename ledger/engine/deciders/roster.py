"""Commands that make, change and remove characters."""

import attrs

from ledger import limits, names
from ledger.commands.roster import Add, Copy, Levels, Remove, Set, Skill, Values, numbered
from ledger.engine import cautions, vitals
from ledger.engine.deciders import decides
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model import events as ev
from ledger.model.sheet import Sheet
from ledger.model.state import Character, Id
from ledger.model.vocabulary import Update
from ledger.rules import characters


def _require_free(scene: Scene, name: str, but: Id | None = None) -> None:
    for other in scene.state.characters.values():
        if names.key(other.name) == names.key(name) and other.id != but:
            raise Refused(
                f"{other.name} is already on the roster.",
                "Choose another name, `set` their values, or `remove` them first. "
                "A newer character file needs --update.",
            )


def _enrol(scene: Scene, model: Character, name: str) -> None:
    """Add someone unhurt, with the sheet and gear of `model`."""
    _require_free(scene, name)
    limits.within("The size of the roster", len(scene.state.characters) + 1, 0, limits.ROSTER)
    sheet = attrs.evolve(model.sheet, name=name)
    gear = ("weapons", "armour", "skills", "blows", "unequipped", "ocv_levels", "dcv_levels")
    character = Character(scene.new_id(), sheet, sheet.STUN, sheet.END, sheet.BODY, fighting=scene.state.fight_open)
    scene.emit(ev.CharacterAdded(attrs.evolve(character, **{field: getattr(model, field) for field in gear})))


def _warn_of(scene: Scene, character: Character, given: Values, *, new: bool = False) -> None:
    sheet = character.sheet
    figured = characters.combat_value(sheet.DEX)
    if "DCV" in given and figured + characters.SUSPICIOUS_DCV <= sheet.DCV:
        scene.warn(f"DCV {sheet.DCV} is far above the {figured} of DEX {sheet.DEX}. Type it plain, without the +10.")
    if new or "luck" in given:
        cautions.warn_of_luck(scene, character)
    if new or "SPD" in given:
        cautions.warn_of_speed(scene, character)


def _warn_of_figured(scene: Scene, sheet: Sheet, given: Values) -> None:
    primary: Values = {key: getattr(sheet, key) for key in characters.PRIMARY}
    old, new = (
        characters.figure("", primary | {key: each[key] for key in primary if key in each}) for each in ({}, given)
    )
    stale = [key for key in characters.FIGURED if getattr(old, key) != getattr(new, key) and key not in given]
    if stale:
        scene.warn(f"`set` figures nothing again, so {names.listing(stale)} did not change.")


@decides(Add)
def _add(scene: Scene, command: Add) -> None:
    sheet = characters.figure(command.name, command.values | ({"side": command.side} if command.side else {}))
    model = Character("", sheet, 0, 0, 0)
    for name in numbered(command.name, command.count):
        _enrol(scene, model, name)
    _warn_of(scene, model, command.values, new=True)


@decides(Copy)
def _copy(scene: Scene, command: Copy) -> None:
    for name in numbered(command.name, command.count):
        _enrol(scene, scene[command.actor], name)
    _warn_of(scene, scene[command.actor], {}, new=True)


@decides(Set)
def _set(scene: Scene, command: Set) -> None:
    for who in command.actors:
        was = scene[who]
        if "name" in command.values:
            _require_free(scene, str(command.values["name"]), but=who)
        largest = max((weapon.martial for weapon in was.weapons), default=0)
        if int(command.values.get("martial", largest)) < largest:
            scene.warn(f"{was.name} has a martial slot of {largest} Active Points, more than the Multipower.")
        values = ((key, getattr(was.sheet, key), new) for key, new in command.values.items())
        scene.emit(ev.SheetChanged(who, tuple(value for value in values if value[1] != value[2])))
        vitals.change(scene, who)
        if was.alive:
            vitals.change_lte(scene, who, 0)
        scene.emit_if_changed(ev.Updated(who, Update.CAPPED))
        _warn_of(scene, scene[who], command.values)
    _warn_of_figured(scene, was.sheet, command.values)


@decides(Remove)
def _remove(scene: Scene, command: Remove) -> None:
    of_side = [who for who, character in scene.state.characters.items() if character.sheet.side == command.side]
    leaving = dict.fromkeys([*(scene[who].id for who in command.actors), *of_side])
    if not leaving:
        raise Refused(f"Nobody is on the side '{command.side}'.", "`hero status` shows the sides.")
    for who in leaving:
        scene.emit(ev.CharacterRemoved(who))
    for character in scene.living():
        if character.aim_at in leaving:
            scene.set(character.id, aim=0, aim_at=None)
            scene.emit(ev.Updated(character.id, Update.AIM_LOST))


@decides(Levels)
def _levels(scene: Scene, command: Levels) -> None:
    for who in command.actors:
        was = scene[who]
        scene.set(who, ocv_levels=command.ocv, dcv_levels=command.dcv)
        detail = f"OCV {was.ocv_levels:+} -> {command.ocv:+}, DCV {was.dcv_levels:+} -> {command.dcv:+}"
        scene.emit(ev.Updated(who, Update.LEVELS, detail))


@decides(Skill)
def _skill(scene: Scene, command: Skill) -> None:
    for who in command.actors:
        old = next((each for each in scene[who].skills if names.key(each[0]) == names.key(command.skill)), None)
        scene.emit(ev.SkillSet(who, (command.skill, command.roll), old))
